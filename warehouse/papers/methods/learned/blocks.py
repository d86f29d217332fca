"""Extracts one small submatrix (block) per paper of a batch from a large sparse matrix.

Indexing a SciPy matrix costs more than the arithmetic on one block, so it is done once per batch.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csc_array, csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices


class RaggedIndices(NamedTuple):
    """(paper, item) index pairs, sorted by paper. An item is a term, a token or a neighbour."""

    paper: Indices
    item: Indices

    @classmethod
    def from_rows(cls, items: Indices) -> Self:
        papers = np.arange(len(items), dtype=np.int32)
        return cls(np.repeat(papers, items.shape[1]), items.astype(np.int32).ravel())

    @classmethod
    def from_entries(cls, matrix: csr_array) -> Self:
        """Return the coordinates of the stored entries, in the order of `matrix.data`."""
        return cls(*matrix.tocoo(copy=False).coords)

    def gather_values(self, matrix: csr_array) -> Floats:
        """Return `matrix[paper, item]` for each pair."""
        if not len(self.item):
            return np.zeros(0, np.float32)
        return np.asarray(matrix.sorted_indices()[self.paper, self.item])


def extract_blocks(matrix: csr_array, rows: RaggedIndices, columns: RaggedIndices) -> csr_array:
    """Return a block-diagonal matrix of each paper's `rows` and `columns` of `matrix`."""
    unique_columns, column_indices = np.unique(columns.item, return_inverse=True)
    width = len(unique_columns)
    paper_count = int(max(rows.paper.max(initial=0), columns.paper.max(initial=0))) + 1
    column_lookup = np.full(paper_count * width, -1, dtype=np.int32)
    column_lookup[columns.paper * width + column_indices] = np.arange(len(column_indices))
    submatrix = matrix[rows.item][:, unique_columns]
    offsets = np.repeat(rows.paper * width, np.diff(submatrix.indptr))
    output_columns = column_lookup[offsets + submatrix.indices]
    entries = np.flatnonzero(output_columns >= 0)
    return csr_array(
        (
            submatrix.data[entries],
            output_columns[entries],
            np.searchsorted(entries, submatrix.indptr),
        ),
        shape=(len(rows.item), len(columns.item)),
    )


def extract_stacked_blocks(matrix: csr_array, rows: RaggedIndices, columns: Indices) -> Floats:
    """Return the blocks as one dense, vertically stacked array. `columns` has a row per paper."""
    unique_rows, row_indices = np.unique(rows.item, return_inverse=True)
    unique_columns, column_indices = np.unique(columns, return_inverse=True)
    submatrix = matrix[unique_rows][:, unique_columns].toarray()
    flat_indices = row_indices[:, None] * len(unique_columns) + column_indices[rows.paper]
    return np.asarray(submatrix.take(flat_indices))


def compute_max_product(matrix: csr_array | csc_array, weights: Floats) -> Floats:
    """Compute `matrix @ weights` with max instead of sum, and a lower bound of 0."""
    entries = matrix.tocoo(copy=False)
    products = entries.data * weights[entries.col]
    maxima = np.zeros(matrix.shape[0], products.dtype)
    np.maximum.at(maxima, entries.row, products)
    return maxima
