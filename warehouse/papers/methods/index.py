"""The vectorised knowledge base and queries, shared by all paper methods."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.postings import Postings
from gowh.warehouse.kernels.text_vectors import (
    compute_idf,
    compute_tf_idf,
    count_words,
    normalise_l2_rows,
)
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase, Paper


class Vectors(NamedTuple):
    """TF-IDF vectors of the same texts, weighted by `paper_idf` and by `term_idf`."""

    for_papers: csr_array
    for_terms: csr_array


class Queries(NamedTuple):
    """A batch of vectorised query papers. A missing field is an empty row or NaN.

    If a query is in the index, `query_rows` is 1 at its row and `query_labels` has its labels,
    which methods subtract from their counts (leave-one-out). The cosines with all papers or all
    terms are computed on the first call and cached.
    """

    papers: Sequence[Paper]
    texts: Vectors
    titles: Vectors
    has_title: Floats
    cited_terms: csr_array
    years: Floats
    authors: csr_array
    author_counts: Indices
    query_rows: csr_array
    query_labels: csr_array
    get_paper_cosines: Callable[[], Floats]
    get_description_cosines: Callable[[], Floats]
    get_name_cosines: Callable[[], Floats]

    def restrict_to_text(self) -> Self:
        """Return the queries at level T+A, without years and references."""
        return self._replace(
            papers=[paper.restrict_to_level("T+A") for paper in self.papers],
            years=np.full_like(self.years, np.nan),
            cited_terms=csr_array(np.zeros(self.cited_terms.shape, dtype=np.float32)),
        )


class Index:
    def __init__(self, knowledge_base: KnowledgeBase) -> None:
        papers, terms = knowledge_base.papers, knowledge_base.terms
        self.labels = knowledge_base.labels.astype(np.float32)
        self.is_root = terms.is_root
        self.rows = {paper.paper_id: row for row, paper in enumerate(papers)}
        all_paper_ids = [*self.rows, *knowledge_base.textless_ids]
        self.label_rows = {paper_id: row for row, paper_id in enumerate(all_paper_ids)}
        self.all_labels = vstack([self.labels, knowledge_base.textless_labels], "csr", np.float32)
        self.label_counts = self.all_labels.sum(axis=0)

        self.stems: dict[str, int] = {}
        counts = [
            count_words(documents, self.stems)
            for documents in (
                (paper.text for paper in papers),
                (paper.title for paper in papers),
                terms.descriptions,
                terms.names,
            )
        ]
        stem_count = len(self.stems)
        texts, titles, descriptions, names = (
            csr_array(
                (matrix.data, matrix.indices, matrix.indptr), shape=(matrix.shape[0], stem_count)
            )
            for matrix in counts
        )
        # The last index is for out-of-vocabulary stems.
        self.paper_idf = compute_idf(texts, column_count=stem_count + 1)
        self.term_idf = compute_idf(texts, descriptions, column_count=stem_count + 1)

        self.counts = texts
        self.text_postings = Postings(compute_tf_idf(texts, self.paper_idf))
        self.titles = compute_tf_idf(titles, self.paper_idf)
        self.citations = self._build_citation_matrix(papers)
        self.cited_terms = normalise_l2_rows(self.citations @ self.labels)
        self.years = _collect_years(papers)
        author_ids = dict.fromkeys(author for paper in papers for author in paper.author_ids)
        self.author_columns = {author: column for column, author in enumerate(author_ids)}
        self.authors = _encode_sets((paper.author_ids for paper in papers), self.author_columns)

        self.descriptions = compute_tf_idf(descriptions, self.term_idf)
        self.description_postings = Postings(self.descriptions)
        self.names = compute_tf_idf(names, self.term_idf)
        self.name_postings = Postings(self.names)
        # Row 0 is the number of known years and row 1 their sum, by paper and by term.
        self.paper_year_sums = np.stack(
            [~np.isnan(self.years), np.nan_to_num(self.years)], dtype=float
        )
        self.term_year_sums = self.paper_year_sums @ self.labels

    def vectorise_papers(self, papers: Sequence[Paper]) -> Queries:
        texts = self.vectorise_texts([paper.text for paper in papers])
        titles = self.vectorise_texts([paper.title for paper in papers])
        has_title = np.array([bool(paper.title) for paper in papers], dtype=np.float32)
        title_or_text = titles.for_terms + texts.for_terms.multiply(1 - has_title[:, None])
        return Queries(
            papers=papers,
            texts=texts,
            titles=titles,
            has_title=has_title,
            cited_terms=normalise_l2_rows(self._build_citation_matrix(papers) @ self.labels),
            years=_collect_years(papers),
            authors=_encode_sets((paper.author_ids for paper in papers), self.author_columns),
            author_counts=np.array([len(set(paper.author_ids)) for paper in papers]),
            query_rows=_encode_sets(([paper.paper_id] for paper in papers), self.rows),
            query_labels=_encode_sets(([paper.paper_id] for paper in papers), self.label_rows)
            @ self.all_labels,
            get_paper_cosines=cache(lambda: self.text_postings.dot(texts.for_papers)),
            get_description_cosines=cache(lambda: self.description_postings.dot(texts.for_terms)),
            get_name_cosines=cache(lambda: self.name_postings.dot(csr_array(title_or_text))),
        )

    def vectorise_texts(self, texts: list[str]) -> Vectors:
        """Vectorise `texts`. Unknown stems count toward the norm, so off-topic texts score low."""
        batch_stems: dict[str, int] = {}
        counts, unknown_column = count_words(texts, batch_stems), len(self.stems)
        stems = list(batch_stems) or [""]
        columns = np.array([self.stems.get(stem, unknown_column) for stem in stems])
        stem_mapping = _encode_sets(([stem] for stem in stems), self.stems)

        def apply_idf(idf: Floats) -> csr_array:
            return csr_array(compute_tf_idf(counts, idf[columns]) @ stem_mapping)

        return Vectors(apply_idf(self.paper_idf), apply_idf(self.term_idf))

    def _build_citation_matrix(self, papers: Sequence[Paper]) -> csr_array:
        return _encode_sets(
            (set(paper.cited_ids) - {paper.paper_id} for paper in papers), self.rows
        )


def _collect_years(papers: Sequence[Paper]) -> Floats:
    return np.array([paper.year for paper in papers], dtype=np.float32)


def _encode_sets(sets: Iterable[Iterable[str]], columns: Mapping[str, int]) -> csr_array:
    """Return one row per set, with 1 at `columns[key]` for each of its keys in `columns`."""
    rows = [sorted({columns[key] for key in keys if key in columns}) for keys in sets]
    # With int64 indices, SciPy would upcast the other operand's indices in every product.
    indptr = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    indices = np.array([column for row in rows for column in row], dtype=np.int32)
    ones = np.ones(len(indices), dtype=np.float32)
    return csr_array((ones, indices, indptr), shape=(len(rows), len(columns)))
