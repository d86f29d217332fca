"""Propagation of scores through the ontology hierarchy, and sums over ancestors."""

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.compilation import compile_kernel


def propagate_max_to_ancestors(scores: Floats, parents: csr_array) -> Floats:
    """Set each term's score, in place, to the maximum over the term and its descendants.

    A parent must have a lower index than its children.

    Examples
    --------
    >>> import numpy as np
    >>> propagate_max_to_ancestors(np.array([[0.1, 0.4]]), csr_array([[0, 0], [1, 0]])).tolist()
    [[0.4, 0.4]]
    """
    _propagate_max(scores, parents.indptr, parents.indices)
    return scores


@compile_kernel()
def _propagate_max(scores: Floats, parent_indptr: Indices, parent_indices: Indices) -> None:
    for row in scores:
        for term in range(len(row) - 1, -1, -1):
            if row[term] > 0:
                for edge in range(parent_indptr[term], parent_indptr[term + 1]):
                    row[parent_indices[edge]] = max(row[parent_indices[edge]], row[term])


def sum_missing_ancestors(
    has_term: csr_array, ancestors: csr_array, weights: Floats, genes: Indices, terms: Indices
) -> Floats:
    """Return, for each gene-term pair, the sum of `weights` over the ancestors that the gene lacks.

    `weights` is terms by columns. The pairs of a gene should be adjacent, for speed.

    Examples
    --------
    >>> ancestors, weights = csr_array(np.tri(3)), np.array([[1.0], [2.0], [4.0]])
    >>> pair = np.array([0]), np.array([2])
    >>> sum_missing_ancestors(csr_array([[1, 0, 0]]), ancestors, weights, *pair).tolist()
    [[6.0]]
    """
    sums = np.zeros((len(genes), weights.shape[1]), np.float32)
    _sum_missing(
        has_term.indptr, has_term.indices, ancestors.indptr, ancestors.indices, weights,
        genes, terms, sums,
    )  # fmt: skip
    return sums


@compile_kernel()
def _sum_missing(
    term_indptr: Indices,
    term_indices: Indices,
    ancestor_indptr: Indices,
    ancestor_indices: Indices,
    weights: Floats,
    genes: Indices,
    terms: Indices,
    sums: Floats,
) -> None:
    # The last gene that had each term, so that the array needs no reset between genes.
    gene_by_term = np.full(len(weights), -1)
    for pair, gene in enumerate(genes):
        if pair == 0 or gene != genes[pair - 1]:
            gene_by_term[term_indices[term_indptr[gene] : term_indptr[gene + 1]]] = gene
        for entry in range(ancestor_indptr[terms[pair]], ancestor_indptr[terms[pair] + 1]):
            ancestor = ancestor_indices[entry]
            if gene_by_term[ancestor] != gene:
                for column in range(weights.shape[1]):
                    sums[pair, column] += weights[ancestor, column]
