"""Converts the pairs that a query returns to a sparse matrix."""

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.store.steps import Arrays


def build_pair_matrix(pairs: Arrays, shape: tuple[int, int]) -> csr_array:
    """Return a matrix with 1 at each row and column index in the first two arrays of `pairs`."""
    rows, columns, *_ = pairs.values()
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def build_hierarchy_matrices(pairs: Arrays, term_count: int) -> tuple[csr_array, csr_array]:
    """Return the parents and the ancestors of each term, from `term`, `ancestor` and `distance`."""
    is_edge = pairs["distance"] == 1
    edges = {name: values[is_edge] for name, values in pairs.items()}
    shape = term_count, term_count
    return build_pair_matrix(edges, shape), build_pair_matrix(pairs, shape)
