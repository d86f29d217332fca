"""TF-IDF vectors of stem bigrams."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from scipy.sparse import coo_array, csr_array

from gowh.warehouse.kernels.text_vectors import compute_idf, compute_tf_idf, encode_stem_sequences

# A bigram that is in no term description needs this many occurrences in the papers.
MIN_BIGRAM_COUNT = 3


class BigramVectoriser:
    """A bigram's key combines the checksums of its stems: integers unpickle faster than strings."""

    def fit(
        self, papers: Iterable[str], names: Iterable[str], descriptions: Iterable[str]
    ) -> tuple[csr_array, csr_array, csr_array]:
        """Fit the vocabulary. Return counts for `papers`, TF-IDF for `names` and `descriptions`."""
        bigrams = list(map(_extract_bigrams, (papers, names, descriptions)))
        paper_bigrams, _, description_bigrams = bigrams
        keys, key_counts = np.unique(paper_bigrams.col, return_counts=True)
        self.vocabulary = np.union1d(keys[key_counts >= MIN_BIGRAM_COUNT], description_bigrams.col)
        counts = list(map(self._count_bigrams, bigrams))
        self.idf = compute_idf(counts[0], counts[2], column_count=len(self.vocabulary)).astype(
            np.float32
        )
        return counts[0], compute_tf_idf(counts[1], self.idf), compute_tf_idf(counts[2], self.idf)

    def vectorise_texts(self, texts: Iterable[str]) -> csr_array:
        return compute_tf_idf(self._count_bigrams(_extract_bigrams(texts)), self.idf)

    def _count_bigrams(self, bigrams: coo_array) -> csr_array:
        # searchsorted is faster on sorted keys.
        keys, key_indices = np.unique(bigrams.col, return_inverse=True)
        columns = np.searchsorted(self.vocabulary, keys).astype(np.int32)
        is_known = (np.searchsorted(self.vocabulary, keys, side="right") > columns)[key_indices]
        coordinates = bigrams.row[is_known].astype(np.int32), columns[key_indices[is_known]]
        shape = bigrams.shape[0], len(self.vocabulary)
        return csr_array((bigrams.data[is_known], coordinates), shape=shape)


def _extract_bigrams(texts: Iterable[str]) -> coo_array:
    """Return a texts-by-keys matrix with one entry per bigram occurrence."""
    columns: dict[str, int] = {}
    stems = encode_stem_sequences(texts, columns)
    checksums = np.array([crc32(stem.encode()) >> 1 for stem in columns], dtype=int)[stems.col]
    starts = np.flatnonzero(stems.row[1:] == stems.row[:-1])
    keys = checksums[starts] << 31 | checksums[starts + 1]
    return coo_array((stems.data[starts], (stems.row[starts], keys)), shape=(stems.shape[0], 2**62))
