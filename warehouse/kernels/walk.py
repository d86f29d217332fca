"""The downward random walk of dRW."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from gowh.warehouse.kernels.arrays import Floats

# Prevents rounding errors from putting an entry that equals its row's mean above that mean.
MEAN_TOLERANCE_FACTOR = 1 + 1e-9


def compute_lin_transitions(parents: csr_array, ic: Floats) -> csr_array:
    """Weight each transition from a term to a child by their Lin similarity.

    Lin is ``2 IC(u) / (IC(u) + IC(v))``. The numerator cancels when a row is normalised, and
    omitting it gives the root, whose IC is 0, non-zero transition probabilities.

    Parameters
    ----------
    parents : csr_array, shape (n_terms, n_terms)
        Non-zero at ``[v, u]`` when ``u`` is a parent of ``v``.
    ic : ndarray, shape (n_terms,)

    Returns
    -------
    csr_array, shape (n_terms, n_terms)
        At ``[u, v]``, the transition probability from ``u`` to ``v``. A leaf's row is empty.
    """
    child, parent = parents.nonzero()
    # Corpus IC is 0 for both terms of an edge if every gene has them.
    return _build_transitions(parents, 1 / np.maximum(ic[parent] + ic[child], 1e-12))


def compute_uniform_transitions(parents: csr_array) -> csr_array:
    """Return a transition matrix in which all children of a term have equal probability."""
    return _build_transitions(parents, np.ones(parents.nnz))


def _build_transitions(parents: csr_array, edge_weights: Floats) -> csr_array:
    child, parent = parents.nonzero()
    probabilities = edge_weights / np.bincount(parent, edge_weights)[parent]
    return csr_array((probabilities, (parent, child)), shape=parents.shape)


def compute_downward_walk(transitions: csr_array, eta: float) -> csr_array:
    """Compute ``(1 - eta) * sum((eta * transitions) ** s)``; drop entries <= their row's mean.

    The graph must be acyclic, so that the series terminates at its longest path length.

    Examples
    --------
    >>> transitions = csr_array(([1.0], ([0], [1])), shape=(4, 4))
    >>> compute_downward_walk(transitions, 0.5).toarray()[0].tolist()
    [0.5, 0.25, 0.0, 0.0]
    """
    term_count = transitions.shape[0]
    total = summand = csr_array((1 - eta) * eye_array(term_count))
    while (summand := eta * (summand @ transitions)).nnz:
        total = total + summand
    row_means = total.sum(axis=1) / term_count
    cutoffs = np.repeat(row_means, np.diff(total.indptr)) * MEAN_TOLERANCE_FACTOR
    total.data[total.data <= cutoffs] = 0
    total.eliminate_zeros()
    return total
