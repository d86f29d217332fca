"""Baseline methods for comparison with GOTA."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, select_top_k_per_row
from gowh.warehouse.kernels.postings import Postings
from gowh.warehouse.kernels.set_similarity import (
    TermGraph,
    compute_best_matches,
    compute_term_similarity,
)
from gowh.warehouse.kernels.text_vectors import compute_bm25
from gowh.warehouse.papers.methods.index import Index, Queries
from gowh.warehouse.papers.methods.interface import NEIGHBOUR_COUNT, Exponents, PaperMethod, Scores
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase

MAX_SIMILARITY_MATRIX_SIZE = 2**26
ROUNDING_TOLERANCE = 1e-6


class AuthorKnn(PaperMethod):
    """Nearest-neighbour vote, weighted by the Jaccard similarity of the author sets."""

    levels = ("AN",)
    reads_text = False

    def score(self, queries: Queries) -> Scores:
        intersection_sizes = (queries.authors @ self.index.authors.T).toarray()
        union_sizes = (
            np.add.outer(queries.author_counts, np.diff(self.index.authors.indptr))
            - intersection_sizes
        )
        return self.aggregate_votes(
            _select_neighbours(intersection_sizes / np.maximum(union_sizes, 1), queries)
        )


class Bm25Knn(PaperMethod):
    levels = ("T+A", "T")

    def fit(self, knowledge_base: KnowledgeBase, index: Index, exponents: Exponents) -> Self:
        self.bm25_postings = Postings(compute_bm25(index.counts))
        return super().fit(knowledge_base, index, exponents)

    def score(self, queries: Queries) -> Scores:
        return self.aggregate_votes(
            _select_neighbours(self.bm25_postings.dot(queries.texts.for_papers.sign()), queries)
        )


class RandFr(PaperMethod):
    """Scores a term by its label frequency among the papers other than the query."""

    levels = ("N/A",)
    reads_text = False

    def fit(self, knowledge_base: KnowledgeBase, index: Index, exponents: Exponents) -> Self:
        self.totals = self.sum_term_scores(index.labels, knowledge_base.terms.graph)
        self.graph = knowledge_base.terms.graph
        return super().fit(knowledge_base, index, exponents)

    def sum_term_scores(self, labels: csr_array, graph: TermGraph) -> Floats:
        """Return the score of each term, summed over the papers (rows) of `labels`."""
        return np.asarray(labels.sum(axis=0), dtype=float)

    def score(self, queries: Queries) -> Scores:
        totals = np.tile(self.totals, (len(queries.years), 1))
        for query, paper_row in zip(*queries.query_rows.nonzero(), strict=True):
            totals[query] -= self.sum_term_scores(
                self.index.labels[paper_row : paper_row + 1], self.graph
            )
        totals[(totals < ROUNDING_TOLERANCE) | self.index.is_root] = 0
        return Scores(totals / max(len(self.index.rows), 1))


class RandIc(RandFr):
    """Scores a term by its maximum Lin similarity to a paper's labels, averaged over papers."""

    def sum_term_scores(self, labels: csr_array, graph: TermGraph) -> Floats:
        label_terms, all_terms = np.unique(labels.indices), np.arange(len(graph.ic))
        labels = csr_array(labels[:, label_terms])
        if labels.shape[0] == 1:  # For one paper, it is faster to use its labels as the columns.
            return np.asarray(
                compute_term_similarity(graph, all_terms, label_terms, "lin").max(axis=1), float
            )
        chunk_count = (
            len(all_terms) * max(*labels.shape, len(all_terms)) // MAX_SIMILARITY_MATRIX_SIZE + 1
        )
        matches = (
            compute_best_matches(compute_term_similarity(graph, label_terms, terms, "lin"), labels)
            for terms in np.array_split(all_terms, chunk_count)
        )
        return np.concatenate([chunk.sum(axis=0, dtype=float) for chunk in matches])


def _select_neighbours(similarity: Floats, queries: Queries) -> csr_array:
    similarity[queries.query_rows.nonzero()] = 0
    top_entries = select_top_k_per_row(similarity, NEIGHBOUR_COUNT)
    return csr_array(
        (top_entries.value, (top_entries.row, top_entries.column)),
        shape=(len(similarity), similarity.shape[1]),
    )
