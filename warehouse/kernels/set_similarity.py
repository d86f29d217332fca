"""Semantic similarity between terms, and between term sets that need not be propagated."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices

Similarities = NDArray[np.float32]

ROW_BATCH_SIZE = 64


@dataclass(frozen=True)
class TermGraph:
    """Terms, indexed in topological order with parents first.

    `parents` and `ancestors` are non-zero at ``[term, ancestor]``; a term is its own ancestor.
    `disjoint` has (term, term, path length) for classes declared disjoint, in both directions.
    """

    parents: csr_array
    ancestors: csr_array
    ic: Floats
    disjoint: Sequence[tuple[int, int, int]] = ()


def compute_term_similarity(
    graph: TermGraph, rows: Indices, columns: Indices, measure: str
) -> Similarities:
    """Compare the terms `rows` with the terms `columns`. `measure` is lin, resnik or disjoint."""
    ic = graph.ic.astype(np.float32)
    parent_ic = graph.parents.multiply(ic).max(axis=1).toarray().astype(np.float32)
    # Rank 0 is reserved for pairs with no common ancestor.
    order = np.lexsort((parent_ic, ic))
    ic_by_rank, parent_ic_by_rank = (np.insert(values[order], 0, 0) for values in (ic, parent_ic))
    ancestor_ranks = _find_common_ancestor_ranks(graph, np.argsort(order) + 1, columns)
    half_ic = ic / 2 + np.finfo(np.float32).tiny

    similarity = np.empty((len(rows), len(columns)), dtype=np.float32)
    # Rows are processed in batches, so that the intermediate arrays fit in the CPU cache.
    for start in range(0, len(rows), ROW_BATCH_SIZE):
        batch = rows[start : start + ROW_BATCH_SIZE]
        block = similarity[start : start + ROW_BATCH_SIZE]
        ic_by_rank.take(ancestor_ranks[batch], out=block, mode="clip")
        if measure == "lin":
            block /= np.add.outer(half_ic[batch], half_ic[columns])
            block[np.equal.outer(batch, columns)] = 1
        elif measure == "disjoint":
            disjoint_weights = _compute_disjoint_weights(graph, batch, columns)
            block -= (block - parent_ic_by_rank[ancestor_ranks[batch]]) * disjoint_weights
        elif measure != "resnik":
            raise ValueError(f"measure must be lin, resnik or disjoint; got {measure!r}")
    return similarity


def compute_paired_lin(graph: TermGraph, left_terms: Indices, right_terms: Indices) -> Floats:
    """Compute Lin element-wise, for inputs whose all-pairs matrix would be too large."""
    keys = left_terms.astype(np.int64) * len(graph.ic) + right_terms
    unique_keys, inverse = np.unique(keys, return_inverse=True)
    left, right = np.divmod(unique_keys, len(graph.ic))
    common_ancestors = graph.ancestors[left].multiply(graph.ancestors[right])
    common_ancestors.data = graph.ic[common_ancestors.indices]
    common_ic = common_ancestors.max(axis=1).toarray()
    lin = 2 * common_ic / (graph.ic[left] + graph.ic[right] + np.finfo(float).tiny)
    return np.where(left == right, 1, lin)[inverse].reshape(keys.shape)


def _find_common_ancestor_ranks(graph: TermGraph, ranks: Indices, terms: Indices) -> Indices:
    """Return the maximum of `ranks` over the common ancestors of every term and each of `terms`."""
    max_ranks = np.zeros((len(ranks), len(terms)), dtype=np.min_scalar_type(len(ranks)))
    column, ancestor = graph.ancestors[terms].nonzero()
    max_ranks[ancestor, column] = ranks[ancestor]
    for child, parent in zip(*graph.parents.nonzero(), strict=True):
        np.maximum(max_ranks[child], max_ranks[parent], out=max_ranks[child])
    return max_ranks


def _compute_disjoint_weights(graph: TermGraph, rows: Indices, columns: Indices) -> Similarities:
    """Return 1 / path_length for descendants of two disjoint classes, and 0 for other pairs."""
    weights = np.zeros((len(rows), len(columns)), dtype=np.float32)
    row_ancestors = graph.ancestors[rows].tocsc()
    column_ancestors = graph.ancestors[columns].tocsc()
    for left, right, path_length in sorted(graph.disjoint, key=lambda pair: -pair[2]):
        left_descendants = row_ancestors[:, [left]].nonzero()[0]
        right_descendants = column_ancestors[:, [right]].nonzero()[0]
        weights[np.ix_(left_descendants, right_descendants)] = 1 / path_length
    # A term is never disjoint from its own ancestor, even if it is part of two disjoint classes.
    weights[(row_ancestors[:, columns] + column_ancestors[:, rows].T).nonzero()] = 0
    return weights


def compute_best_match_average(
    similarity: Similarities, left: csr_array, right: csr_array
) -> Floats:
    """Average each term's best match in the other set, over the terms of both sets.

    Parameters
    ----------
    similarity : ndarray, shape (n_left_terms, n_right_terms)
    left : csr_array, shape (n_left_sets, n_left_terms)
    right : csr_array, shape (n_right_sets, n_right_terms)
        1 where a set has a term. No set is empty. If `right` is `left`, `similarity` must be
        symmetric.

    Returns
    -------
    ndarray, shape (n_left_sets, n_right_sets)
    """
    right_sums = right @ compute_best_matches(similarity, left).T
    if left is right:  # By symmetry, both directions have the same sums.
        left_sums = right_sums
    else:
        left_sums = left @ compute_best_matches(np.ascontiguousarray(similarity.T), right).T
    term_counts = np.add.outer(np.diff(left.indptr), np.diff(right.indptr))
    return np.asarray((left_sums + right_sums.T) / term_counts)


def compute_best_matches(similarity: Similarities, sets: csr_array) -> Similarities:
    """Return the maximum `similarity` of each column term to each set of row terms."""
    best_matches = np.empty((sets.shape[0], similarity.shape[1]), dtype=np.float32)
    for row, (start, end) in zip(best_matches, pairwise(sets.indptr), strict=True):
        similarity[sets.indices[start:end]].max(axis=0, out=row)
    return best_matches


def compute_set_similarity(
    graph: TermGraph, left: csr_array, right: csr_array, measure: str
) -> Floats:
    """Return the best-match average of each row of `left` with each row of `right`.

    Both matrices have one column for each term of `graph`.
    """
    rows, columns = np.unique(left.indices), np.unique(right.indices)
    similarity = compute_term_similarity(graph, rows, columns, measure)
    left_sets = csr_array(left[:, rows])
    right_sets = left_sets if left is right else csr_array(right[:, columns])
    return compute_best_match_average(similarity, left_sets, right_sets)
