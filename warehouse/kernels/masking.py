"""Masking of a gene's terms, leaves first, so that the remaining set stays propagated."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.compilation import compile_kernel


def sample_masking_order(known: csr_array, parents: csr_array, rng: Generator) -> NDArray[np.int32]:
    """Sample an order that masks, at each step, a uniformly random leaf of each gene's terms.

    Returns
    -------
    ndarray of int, shape (known.nnz,)
        For each entry of `known`, the 1-based step that masks it; 0 for the one unmasked term.
    """
    steps = np.zeros(known.nnz, dtype=np.int32)
    draws = rng.random(known.nnz)
    _assign_steps(known.indptr, known.indices, parents.indptr, parents.indices, draws, steps)
    return steps


@compile_kernel()
def _assign_steps(
    term_indptr: Indices,
    terms: Indices,
    parent_indptr: Indices,
    parents: Indices,
    draws: Floats,
    steps: NDArray[np.int32],
) -> None:
    child_counts = np.zeros(len(parent_indptr), dtype=np.int64)
    entry_by_term = np.zeros(len(parent_indptr), dtype=np.int64)
    for gene in range(len(term_indptr) - 1):
        start, end = term_indptr[gene], term_indptr[gene + 1]
        for entry in range(start, end):
            entry_by_term[terms[entry]] = entry
            for edge in range(parent_indptr[terms[entry]], parent_indptr[terms[entry] + 1]):
                child_counts[parents[edge]] += 1
        leaves = [terms[entry] for entry in range(start, end) if not child_counts[terms[entry]]]
        for step in range(1, end - start):
            leaf = leaves.pop(int(draws[start + step] * len(leaves)))
            steps[entry_by_term[leaf]] = step
            for edge in range(parent_indptr[leaf], parent_indptr[leaf + 1]):
                child_counts[parents[edge]] -= 1
                if not child_counts[parents[edge]]:
                    leaves.append(parents[edge])
