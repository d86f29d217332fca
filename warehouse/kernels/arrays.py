"""Array types shared by the kernels, and row-wise matrix helpers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

Floats = NDArray[np.floating]
Indices = NDArray[np.integer]


class TopKEntries(NamedTuple):
    """Matrix entries, sorted by row and then by descending value. `rank` starts at 1 per row."""

    row: Indices
    column: Indices
    value: Floats
    rank: Indices


def build_indicator_matrix(rows: Indices, columns: Indices, shape: tuple[int, int]) -> csr_array:
    """Return a matrix that is 1 at each (row, column) pair, including duplicated pairs."""
    return csr_array(csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign())


def find_nonempty_rows(matrix: csr_array) -> Indices:
    return np.flatnonzero(np.diff(matrix.indptr))


def normalise_rows(weights: csr_array, pseudocount: float = 0) -> csr_array:
    """Divide each row of `weights` by its sum plus `pseudocount`."""
    totals = weights.sum(axis=1) + pseudocount
    return csr_array(diags_array(1 / np.maximum(totals, 1e-9)) @ weights)


def select_voters(weights: csr_array, terms: csr_array) -> csr_array:
    """Keep the columns of `weights` whose row of `terms` is not empty."""
    return csr_array(weights @ diags_array(np.diff(terms.indptr) > 0, dtype=weights.dtype))


def select_top_k_per_row(matrix: Floats, k: int) -> TopKEntries:
    """Select the `k` largest positive entries of each row. The lower column index breaks ties.

    Examples
    --------
    >>> select_top_k_per_row(np.array([[0.5, 0.0, 0.9, 0.5]]), 2).column.tolist()
    [2, 0]
    """
    columns = []
    for values, lower_bound in zip(matrix, _compute_lower_bounds(matrix, k), strict=True):
        candidates = np.flatnonzero(values >= lower_bound if lower_bound > 0 else values > 0)
        columns.append(candidates[np.argsort(-values[candidates], kind="stable")[:k]])
    entry_counts = [len(row_columns) for row_columns in columns]
    row = np.repeat(np.arange(len(matrix)), entry_counts)
    column = np.concatenate(columns)
    rank = np.arange(len(row)) - np.searchsorted(row, row) + 1
    return TopKEntries(row, column, matrix[row, column], rank)


def _compute_lower_bounds(matrix: Floats, k: int) -> Floats:
    """Return a close lower bound of the `k`-th largest value of each row.

    The bound is selected among the maxima of column groups, which is faster than a full sort.
    """
    row_count, column_count = matrix.shape
    if k >= column_count:
        return np.zeros(row_count)
    group_count = min(max(4 * k, 256), column_count)
    grouped_columns = matrix[:, : column_count - column_count % group_count]
    maxima = grouped_columns.reshape(row_count, -1, group_count).max(axis=1)
    return np.sort(maxima, axis=1)[:, -k]


def select_sparse_top_k_per_row(matrix: csr_array, k: int) -> csr_array:
    """Select the `k` largest positive entries of each row. The lower column index breaks ties."""
    selected = matrix.sorted_indices()
    for row in np.flatnonzero(np.diff(selected.indptr) > k):
        values = selected.data[selected.indptr[row] : selected.indptr[row + 1]]
        values[np.argsort(-values, kind="stable")[k:]] = 0
    np.maximum(selected.data, 0, out=selected.data)
    selected.eliminate_zeros()
    return csr_array(selected)
