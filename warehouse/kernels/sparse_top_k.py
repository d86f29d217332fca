"""Row-wise top-k of sparse matrix products that are too large to materialise.

Every sum is accumulated in the order of its row's entries, so no result depends on the batch.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices, TopKEntries
from gowh.warehouse.kernels.compilation import compile_kernel

# The number of rows processed together, so that the innermost loops compile to SIMD instructions.
LANE_COUNT = 128

# A CSR matrix in a form that Numba accepts: indptr, indices and data.
CsrArrays = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]


def get_csr_arrays(matrix: csr_array) -> CsrArrays:
    """Return the arrays of `matrix`, copying only where a dtype must be converted."""
    matrix32 = matrix.astype(np.float32, copy=False)
    indptr, indices = np.asarray(matrix32.indptr, np.int32), np.asarray(matrix32.indices, np.int32)
    return indptr, indices, matrix32.data


def find_nearest_rows(
    vectors: csr_array, rows: Indices, candidates: Indices, k: int
) -> TopKEntries:
    """Find, for each of `rows`, the `k` other rows in `candidates` with the largest dot product.

    Examples
    --------
    >>> vectors = csr_array([[1, 0], [2, 1], [3, 0], [0, 1]])
    >>> find_nearest_rows(vectors, np.array([0]), np.arange(4), 3).column.tolist()
    [2, 1]
    """
    values, columns = _allocate_buffers(len(rows), k)
    _fill_nearest_rows(get_csr_arrays(vectors), vectors.shape[1], rows, candidates, values, columns)
    return _collect_entries(values, columns)


def select_top_k_of_sum(
    products: Sequence[tuple[CsrArrays, CsrArrays]],
    weights: Sequence[float],
    bias: Floats,
    excluded: CsrArrays,
    rows: Indices,
    k: int,
) -> tuple[Floats, TopKEntries, Floats]:
    """Select the `k` largest entries in each of `rows` of a weighted sum of matrix products.

    Parameters
    ----------
    products : pairs of shapes (n_rows, any) and (any, n_columns)
    weights : sequence
        One for each product.
    bias : ndarray, shape (n_columns,)
        The initial value of each row's sum.
    excluded : shape (n_rows, n_columns)
        Entries that are never selected.

    Returns
    -------
    The sums, shape (len(rows), n_columns); the selected entries; and each product's values at
    them, shape (n_entries, n_products).
    """
    values, columns = _allocate_buffers(len(rows), k)
    product_values = np.empty((len(rows), k, len(products)), np.float32)
    sums, weight_array = np.empty((len(rows), len(bias)), np.float32), np.array(weights, np.float32)
    _fill_top_k_of_sum(
        tuple(products), weight_array, bias, excluded, rows, sums, values, columns, product_values
    )
    return sums, _collect_entries(values, columns), product_values[values > 0]


def _allocate_buffers(row_count: int, k: int) -> tuple[Floats, Indices]:
    return np.zeros((row_count, k), np.float32), np.zeros((row_count, k), np.int32)


def _collect_entries(values: Floats, columns: Indices) -> TopKEntries:
    row, index = np.nonzero(values)
    return TopKEntries(row, columns[row, index], values[row, index], index + 1)


@compile_kernel(inline="always")
def _insert_entry(values: Floats, columns: Indices, row: int, value: float, column: int) -> None:
    """Insert `value` into the descending `values[row]`, after equal values; discard the last."""
    index = values.shape[1] - 1
    while index > 0 and values[row, index - 1] < value:
        values[row, index], columns[row, index] = values[row, index - 1], columns[row, index - 1]
        index -= 1
    values[row, index], columns[row, index] = value, column


# With unsigned indices, Numba omits its check for negative indices.
@compile_kernel()
def _fill_nearest_rows(
    vectors: CsrArrays,
    feature_count: int,
    rows: Indices,
    candidates: Indices,
    values: Floats,
    columns: Indices,
) -> None:
    indptr, features, weights = vectors
    sums, cutoffs = np.empty(LANE_COUNT, np.float32), np.empty(LANE_COUNT, np.float32)
    slots, factors = np.zeros(feature_count + 3, np.uint32), np.zeros(feature_count + 3, np.float32)
    for start in range(0, len(rows), LANE_COUNT):
        batch = rows[start : start + LANE_COUNT]
        # Only the features of `batch` get a slot, so that `queries` fits in the CPU cache.
        slot_by_feature, slot_count = np.zeros(feature_count, np.uint32), 0
        queries = np.zeros(((indptr[batch + 1] - indptr[batch]).sum() + 1, LANE_COUNT), np.float32)
        for lane, row in enumerate(batch):
            for index in range(indptr[row], indptr[row + 1]):
                if not slot_by_feature[features[index]]:
                    slot_by_feature[features[index]] = slot_count = slot_count + 1
                queries[slot_by_feature[features[index]], lane] = weights[index]

        cutoffs[:] = 0
        for candidate in candidates:
            match_count = 0
            for index in range(np.uint32(indptr[candidate]), np.uint32(indptr[candidate + 1])):
                slots[match_count], factors[match_count] = (
                    slot_by_feature[np.uint32(features[index])],
                    weights[index],
                )
                match_count += slots[match_count] > 0
            for index in range(match_count, match_count + 3):
                slots[index] = 0
            for lane in range(LANE_COUNT):
                sums[lane] = 0
            # Unrolled by 4, because a store costs more than an addition. Slot 0 is all zeros.
            for index in range(0, match_count, 4):
                a, b, c, d = slots[index], slots[index + 1], slots[index + 2], slots[index + 3]
                u, v = factors[index], factors[index + 1]
                w, x = factors[index + 2], factors[index + 3]
                for lane in range(LANE_COUNT):
                    partial_sum = sums[lane] + queries[a, lane] * u + queries[b, lane] * v
                    sums[lane] = partial_sum + queries[c, lane] * w + queries[d, lane] * x
            exceeds_cutoff = False
            for lane in range(LANE_COUNT):
                exceeds_cutoff |= sums[lane] > cutoffs[lane]
            for lane in range(len(batch) if exceeds_cutoff else 0):
                if sums[lane] > cutoffs[lane] and batch[lane] != candidate:
                    _insert_entry(values, columns, start + lane, sums[lane], candidate)
                    cutoffs[lane] = values[start + lane, -1]


@compile_kernel()
def _fill_top_k_of_sum(
    products: tuple[tuple[CsrArrays, CsrArrays], ...],
    weights: Floats,
    bias: Floats,
    excluded: CsrArrays,
    rows: Indices,
    sums: Floats,
    values: Floats,
    columns: Indices,
    product_values: Floats,
) -> None:
    weighted_products, other_products = np.flatnonzero(weights), np.flatnonzero(weights == 0)
    product_rows = np.empty((len(weighted_products) + 1, len(bias)), np.float32)
    for row_index, row in enumerate(rows):
        total = sums[row_index]
        total[:] = bias
        for slot, product in enumerate(weighted_products):
            product_row, weight = product_rows[slot], weights[product]
            _multiply_row(products[product][0], products[product][1], row, product_row)
            for column in range(len(total)):
                total[column] += weight * product_row[column]
        total[excluded[1][excluded[0][row] : excluded[0][row + 1]]] = 0
        for column, value in enumerate(total):
            if value > values[row_index, -1]:
                _insert_entry(values, columns, row_index, value, column)
        for slot, product in enumerate(weighted_products):
            product_values[row_index, :, product] = product_rows[slot][columns[row_index]]
        # These share one buffer, which then stays in the CPU cache.
        for product in other_products:
            _multiply_row(products[product][0], products[product][1], row, product_rows[-1])
            product_values[row_index, :, product] = product_rows[-1][columns[row_index]]


@compile_kernel()
def _multiply_row(left: CsrArrays, right: CsrArrays, row: int, output: Floats) -> None:
    (left_indptr, left_indices, left_data), (right_indptr, right_indices, right_data) = left, right
    output[:] = 0
    for left_entry in range(left_indptr[row], left_indptr[row + 1]):
        weight, right_row = left_data[left_entry], left_indices[left_entry]
        start, end = np.uint32(right_indptr[right_row]), np.uint32(right_indptr[right_row + 1])
        for right_entry in range(start, end):
            output[np.uint32(right_indices[right_entry])] += weight * right_data[right_entry]
