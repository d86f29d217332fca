"""Explains a suggestion by the nearest papers that have its term, and by the matched words."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import TopKEntries, select_sparse_top_k_per_row
from gowh.warehouse.kernels.text_vectors import (
    compute_tf_idf,
    map_stems_to_words,
    normalise_l2_rows,
)
from gowh.warehouse.papers.methods.index import Index, Queries

MAX_NEAREST_PAPERS = 3
MAX_MATCHED_WORDS = 5
# A match with the term's description is more informative than a match with a neighbour.
TERM_TEXT_WEIGHT = 3


def find_nearest_papers(index: Index, neighbours: csr_array, top_terms: TopKEntries) -> csr_array:
    """Return, for each suggestion, the weights of the top neighbours that have its term."""
    weights = neighbours[top_terms.row]
    if weights.nnz:
        terms = np.repeat(top_terms.column, np.diff(weights.indptr))
        weights.data *= index.labels[weights.indices, terms]
    return select_sparse_top_k_per_row(weights, MAX_NEAREST_PAPERS)


def find_matched_words(
    index: Index, queries: Queries, top_terms: TopKEntries, nearest_papers: csr_array
) -> Iterator[list[str]]:
    """Yield, for each suggestion, the unstemmed query words with the highest match weights."""
    paper_rows = np.unique(nearest_papers.indices)
    neighbour_vectors = normalise_l2_rows(
        csr_array(nearest_papers[:, paper_rows])
    ) @ compute_tf_idf(index.counts[paper_rows], index.paper_idf)
    target_vectors = neighbour_vectors + TERM_TEXT_WEIGHT * index.descriptions[top_terms.column]
    matches = csr_array(queries.texts.for_terms[top_terms.row].multiply(target_vectors))
    words_by_stem = [
        {index.stems.get(stem): word for stem, word in map_stems_to_words(paper.text).items()}
        for paper in queries.papers
    ]
    for row, stems in zip(
        top_terms.row,
        iterate_sorted_columns(select_sparse_top_k_per_row(matches, MAX_MATCHED_WORDS)),
        strict=True,
    ):
        yield [words_by_stem[row][stem] for stem in stems if stem in words_by_stem[row]]


def iterate_sorted_columns(matrix: csr_array) -> Iterator[list[int]]:
    """Yield the column indices of each row, in order of descending value."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    columns = matrix.indices[np.lexsort((matrix.indices, -matrix.data, rows))].tolist()
    return (columns[start:end] for start, end in pairwise(matrix.indptr))
