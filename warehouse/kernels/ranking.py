"""Tie-aware rank statistics of the true entries in each row of a score matrix."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices

Scores = NDArray[np.float32]

# The number of matrix cells per block; small enough to fit in the CPU cache.
BLOCK_CELL_COUNT = 2**19


class SortedRowIndex:
    """The sorted values of many rows, for vectorised counts by binary search."""

    def __init__(self, rows: Indices, sorted_values: Scores, row_lengths: Indices) -> None:
        self.keys = _encode_sort_keys(rows, sorted_values).ravel()
        self.ends = np.cumsum(row_lengths)

    def count_greater(self, rows: Indices, values: Scores) -> Indices:
        keys = _encode_sort_keys(rows, values)
        return self.ends[rows] - np.searchsorted(self.keys, keys, "right")

    def count_greater_equal(self, rows: Indices, values: Scores) -> Indices:
        keys = _encode_sort_keys(rows, values)
        return self.ends[rows] - np.searchsorted(self.keys, keys, "left")


def _encode_sort_keys(rows: Indices, values: Scores) -> NDArray[np.int64]:
    """Return keys that sort by row, then by value. Non-negative floats sort as their bits do."""
    return np.asarray((rows.astype(np.int64) << 32) | values.view(np.int32))


class RankedRows:
    """A block of score rows, with one index of all entries and one of the true entries."""

    def __init__(self, scores: Scores, truth: csr_array) -> None:
        self.scores = np.ascontiguousarray(scores)
        self.row_count, self.column_count = scores.shape
        self.rows = np.arange(self.row_count)
        self.sorted_scores = np.sort(self.scores, axis=1)
        row_lengths = np.full(self.row_count, self.column_count)
        self.full_index = SortedRowIndex(self.rows[:, None], self.sorted_scores, row_lengths)

        self.true_counts = np.diff(truth.indptr)
        self.true_rows, self.true_values, self.true_index = self._index_entries(truth)

    def _index_entries(self, entries: csr_array) -> tuple[Indices, Scores, SortedRowIndex]:
        row_lengths = np.diff(entries.indptr)
        rows = np.repeat(self.rows, row_lengths)
        values = self.scores[rows, entries.indices]
        sorted_values = values[np.argsort(_encode_sort_keys(rows, values))]
        return rows, sorted_values, SortedRowIndex(rows, sorted_values, row_lengths)

    def compute_recovered_fractions(self, hidden: csr_array) -> Floats:
        """Return, per row with h > 0 `hidden` entries, their fraction in the top h unknown ones."""
        rows, values, hidden_index = self._index_entries(hidden)
        greater, greater_equal = (
            count_entries(self.full_index, rows, values)
            - count_entries(self.true_index, rows, values)
            + count_entries(hidden_index, rows, values)
            for count_entries in (SortedRowIndex.count_greater, SortedRowIndex.count_greater_equal)
        )
        hidden_counts = np.diff(hidden.indptr)
        tied = greater_equal - greater
        probabilities = np.clip((hidden_counts[rows] - greater) / tied, 0, 1) * (values > 0)
        recovered_counts = np.bincount(rows, probabilities, self.row_count)
        return np.asarray(recovered_counts[hidden_counts > 0] / hidden_counts[hidden_counts > 0])

    def compute_misordered_fractions(self, tie_weight: float) -> Floats:
        """Return each row's fraction of misordered (true, false) pairs; NaN if it has no pairs."""
        entries = self.true_rows, self.true_values
        greater = self.full_index.count_greater(*entries) - self.true_index.count_greater(*entries)
        tied = (
            self.full_index.count_greater_equal(*entries)
            - self.true_index.count_greater_equal(*entries)
            - greater
        )
        misordered_counts = np.bincount(self.true_rows, greater + tie_weight * tied, self.row_count)
        pair_counts = self.true_counts * (self.column_count - self.true_counts)
        return np.asarray(misordered_counts / np.where(pair_counts > 0, pair_counts, np.nan))

    def compute_last_true_ranks(self) -> Floats:
        """Return the expected 1-based rank of the lowest-scoring true entry of each row."""
        lowest_entries = self.rows, self.true_values[self.true_index.ends - self.true_counts]
        greater = self.full_index.count_greater(*lowest_entries)
        tied = self.full_index.count_greater_equal(*lowest_entries) - greater
        true_tied = self.true_counts - self.true_index.count_greater(*lowest_entries)
        return np.asarray(greater + true_tied * (tied + 1) / (true_tied + 1))

    def compute_top_probabilities(self) -> csr_array:
        """Return the probability that each positive score is in its row's top `true_counts`."""
        cutoff = self.sorted_scores[self.rows, self.column_count - self.true_counts]
        greater = self.full_index.count_greater(self.rows, cutoff)
        tied = self.full_index.count_greater_equal(self.rows, cutoff) - greater
        tie_probability = (self.true_counts - greater) / tied
        min_score = np.maximum(cutoff, np.finfo(np.float32).tiny)
        flat_indices = np.flatnonzero(self.scores >= min_score[:, None])
        rows, columns = np.divmod(flat_indices, self.column_count)
        probability = np.where(self.scores[rows, columns] > cutoff[rows], 1, tie_probability[rows])
        return csr_array((probability, (rows, columns)), shape=(self.row_count, self.column_count))

    def count_at_thresholds(self, thresholds: Scores) -> tuple[Indices, Indices]:
        """Count all entries and true entries with a score >= threshold, per row and threshold."""
        grid = self.rows[:, None], thresholds[None, :]
        predicted_counts = self.full_index.count_greater_equal(*grid)
        return predicted_counts, self.true_index.count_greater_equal(*grid)


def iterate_ranked_blocks(scores: Scores, truth: csr_array) -> Iterator[tuple[slice, RankedRows]]:
    rows_per_block = max(BLOCK_CELL_COUNT // scores.shape[1], 16)
    for start in range(0, len(scores), rows_per_block):
        rows = slice(start, start + rows_per_block)
        yield rows, RankedRows(scores[rows], truth[rows])
