"""Sparse vectors of the stemmed words of texts."""

import re
from array import array
from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_array, csr_array
from Stemmer import Stemmer

from gowh.warehouse.kernels.arrays import Floats

WORD_PATTERN = re.compile(r"[^\W_]{2,}")
STOP_WORDS = frozenset(
    """about above across after again against all almost along already also although always am
    among an and another any are around as at be became because become becomes been before being
    below between both but by can cannot could did do does done due during each either et etc even
    ever few for from further furthermore had has have having he hence her here his how however if
    in indeed into is it its itself least less many may me might more moreover most much must my
    neither nevertheless no nor not now of off often on once only onto or other others our out over
    own per perhaps rather same several she should since so some still such than that the their
    them themselves then there thereby therefore these they this those though through throughout
    thus to together too toward towards under until up upon us very via was we well were what when
    where whereas whereby whether which while who whom whose why will with within without would yet
    you your""".split()  # noqa: SIM905
)
BM25_K1, BM25_B = 1.2, 0.75


class _WordColumnCache(dict[str, int]):
    """The column index of each word, computed on first access; -1 for a stop word or a number."""

    def __init__(self, vocabulary: dict[str, int]) -> None:
        self.stemmer, self.vocabulary = Stemmer("porter", maxCacheSize=0), vocabulary

    def __missing__(self, word: str) -> int:
        if word in STOP_WORDS or word.isdigit():
            return self.setdefault(word, -1)
        stem = self.stemmer.stemWord(word)
        return self.setdefault(word, self.vocabulary.setdefault(stem, len(self.vocabulary)))


def encode_stem_sequences(texts: Iterable[str], vocabulary: dict[str, int]) -> coo_array:
    """Return one entry of 1 per stem occurrence, in text order. Add new stems to `vocabulary`.

    Examples
    --------
    >>> encode_stem_sequences(["The kinase binds kinases"], {}).col.tolist()
    [0, 1, 0]
    """
    get_column, columns, indptr = _WordColumnCache(vocabulary).__getitem__, array("i"), [0]
    for text in texts:
        columns.extend(map(get_column, WORD_PATTERN.findall(text.lower())))
        indptr.append(len(columns))
    stems, rows = np.asarray(columns), np.arange(len(indptr) - 1, dtype=np.int32)
    coordinates = np.repeat(rows, np.diff(indptr))[stems >= 0], stems[stems >= 0]
    ones = np.ones(len(coordinates[0]), dtype=np.float32)
    return coo_array((ones, coordinates), shape=(len(rows), max(len(vocabulary), 1)))


def count_words(texts: Iterable[str], vocabulary: dict[str, int]) -> csr_array:
    """Count the stems of each text. Add new stems to `vocabulary`, which maps stem to column.

    Examples
    --------
    >>> vocabulary = {}
    >>> count_words(["The kinase binds kinases"], vocabulary).toarray().tolist(), vocabulary
    ([[2.0, 1.0]], {'kinas': 0, 'bind': 1})
    """
    return encode_stem_sequences(texts, vocabulary).tocsr()


def map_stems_to_words(text: str) -> dict[str, str]:
    """Map each stem in `text` to the first word with that stem."""
    words = [
        word for word in reversed(WORD_PATTERN.findall(text)) if word.lower() not in STOP_WORDS
    ]
    stems = Stemmer("porter", maxCacheSize=0).stemWords([word.lower() for word in words])
    return dict(zip(stems, words, strict=True))


def compute_idf(*counts: csr_array, column_count: int) -> Floats:
    """Return the inverse document frequency of `column_count` stems over all `counts`."""
    text_count = sum(matrix.shape[0] for matrix in counts)
    document_frequency = sum(
        np.bincount(matrix.indices, minlength=column_count) for matrix in counts
    )
    return np.asarray(np.log((1 + text_count) / (1 + document_frequency)) + 1)


def compute_tf_idf(counts: csr_array, idf: Floats) -> csr_array:
    """Return sublinear TF-IDF weights, with L2-normalised rows."""
    weights = counts.copy()
    weights.data = (1 + np.log(counts.data)) * idf.astype(np.float32)[counts.indices]
    return normalise_l2_rows(weights)


def compute_bm25(counts: csr_array) -> csr_array:
    """Return weights whose sum over a query's stems is its BM25 score against each text."""
    document_frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log(1 + (counts.shape[0] - document_frequency + 0.5) / (document_frequency + 0.5))
    lengths = counts.sum(axis=1)
    length_norms = BM25_K1 * (1 - BM25_B + BM25_B * lengths / max(lengths.mean(), 1))
    weights = counts.copy()
    weights.data *= (BM25_K1 + 1) * idf[counts.indices]
    weights.data /= counts.data + np.repeat(length_norms, np.diff(counts.indptr))
    return weights


def normalise_l2_rows(matrix: csr_array) -> csr_array:
    scaled: csr_array = matrix.astype(np.float32)
    scaled.data /= np.repeat(np.sqrt(scaled.power(2).sum(axis=1)), np.diff(scaled.indptr))
    return scaled
