"""Similarity between genes: the pooled best-match average of Lin over propagated terms.

No terms-by-terms matrix is needed. A propagated set contains every ancestor of its terms, and IC
never increases towards the root, so a term's best match in a set is its most informative ancestor
in that set. One pass in topological order finds that ancestor for every term.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices, TopKEntries, select_top_k_per_row
from gowh.warehouse.kernels.compilation import compile_kernel

# The number of genes processed together, so that the innermost loops compile to SIMD instructions.
LANE_COUNT = 64
# The number of genes compared with a batch at a time, so that memory is independent of gene count.
COMPARISON_BATCH_SIZE = 20_000

# The indptr and indices arrays of a CSR matrix.
SparsityPattern = tuple[NDArray[np.uint32], NDArray[np.uint32]]


def compute_gene_similarity(
    known: csr_array,
    parents: csr_array,
    ic: Floats,
    genes: Indices,
    threshold: float = 0,
    target_genes: slice = slice(None),
) -> Floats:
    """Compute the similarity of each of `genes` to each of `target_genes`.

    Parameters
    ----------
    known : csr_array, shape (n_genes, n_terms)
        Non-zero where a gene has a term; propagated.
    parents : csr_array, shape (n_terms, n_terms)
        Non-zero at ``[v, u]`` when ``u`` is a parent of ``v``. Parents have the lower index.
    ic : ndarray, shape (n_terms,)
    genes : ndarray of int, shape (n_batch,)
    threshold : float
        A term similarity below `threshold` counts as 0.

    Returns
    -------
    ndarray, shape (n_batch, n_targets)
        In [0, 1], accurate to about six decimals; 0 for a gene without terms.
    """
    term_counts = np.diff(known.indptr)
    # Matches are summed as fixed-point integers. Integer sums are independent of their order, so
    # genes with the same matches tie exactly, in any batch and on any machine.
    scale = 2 ** (30 - int(term_counts.max(initial=1)).bit_length())
    graph = _get_pattern(parents), ic.astype(np.float32), np.float32(threshold), np.float32(scale)
    targets, batch = _get_pattern(known[target_genes]), _get_pattern(known[genes])
    totals = np.zeros((len(genes), len(term_counts[target_genes])), dtype=np.int32)
    _add_best_matches(targets, batch, *graph, totals)
    _add_best_matches(batch, targets, *graph, totals.T)
    denominators = np.add.outer(
        term_counts[genes] * float(scale), term_counts[target_genes] * float(scale)
    )
    return np.divide(totals, denominators, out=denominators, where=denominators > 0)


def find_nearest_genes(
    known: csr_array, parents: csr_array, ic: Floats, genes: Indices, k: int, threshold: float = 0
) -> TopKEntries:
    """Find the `k` most similar other genes of each of `genes`, by `compute_gene_similarity`."""
    starts = range(0, known.shape[0], COMPARISON_BATCH_SIZE)
    entries_per_batch = min(k, COMPARISON_BATCH_SIZE, known.shape[0])
    values = np.zeros((len(genes), len(starts) * entries_per_batch))
    columns = np.zeros(values.shape, dtype=int)
    for batch_index, start in enumerate(starts):
        target_genes = slice(start, start + COMPARISON_BATCH_SIZE)
        similarity = compute_gene_similarity(known, parents, ic, genes, threshold, target_genes)
        self_match_rows = np.flatnonzero(genes // COMPARISON_BATCH_SIZE == batch_index)
        similarity[self_match_rows, genes[self_match_rows] - start] = 0
        top_k = select_top_k_per_row(similarity, k)
        coordinates = top_k.row, batch_index * entries_per_batch + top_k.rank - 1
        values[coordinates], columns[coordinates] = top_k.value, start + top_k.column
    top_k = select_top_k_per_row(values, k)
    return top_k._replace(column=columns[top_k.row, top_k.column])


def _get_pattern(matrix: csr_array) -> SparsityPattern:
    # With unsigned indices, Numba omits its check for negative indices.
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)


@compile_kernel(error_model="numpy")
def _add_best_matches(
    targets: SparsityPattern,
    queries: SparsityPattern,
    parents: SparsityPattern,
    ic: NDArray[np.float32],
    threshold: np.float32,
    scale: np.float32,
    totals: NDArray[np.int32],
) -> None:
    """Add to ``totals[i, j]`` the best match in target gene j of each term of query gene i."""
    target_indptr, target_terms = targets
    query_indptr, query_terms = queries
    parent_indptr, parent_terms = parents
    ancestor_ic = np.empty((len(ic), LANE_COUNT), dtype=np.float32)
    matches = np.empty((len(ic), LANE_COUNT), dtype=np.int32)
    lane_totals = np.empty(LANE_COUNT, dtype=np.int32)
    exact_match = np.int32(scale)
    is_query_term = np.zeros(len(ic), dtype=np.bool_)
    for query_term in query_terms:
        is_query_term[query_term] = True

    for start in range(0, totals.shape[1], LANE_COUNT):
        lane_count = min(LANE_COUNT, totals.shape[1] - start)
        for term in range(len(ic)):
            if is_query_term[term]:
                matches[term] = 0
        for lane in range(lane_count):
            for entry in range(target_indptr[start + lane], target_indptr[start + lane + 1]):
                matches[target_terms[entry], lane] = exact_match

        for term, term_ic in enumerate(ic):
            if not is_query_term[term]:
                continue
            for lane in range(LANE_COUNT):
                ancestor_ic[term, lane] = term_ic if matches[term, lane] else np.float32(0)
            for entry in range(parent_indptr[term], parent_indptr[term + 1]):
                parent = parent_terms[entry]
                for lane in range(LANE_COUNT):
                    ancestor_ic[term, lane] = max(
                        ancestor_ic[term, lane], ancestor_ic[parent, lane]
                    )
            if term_ic > 0:
                for lane in range(LANE_COUNT):
                    common_ic = ancestor_ic[term, lane]
                    lin = (common_ic + common_ic) / (term_ic + common_ic)
                    matches[term, lane] = np.int32(lin * scale) if lin >= threshold else 0

        for gene in range(totals.shape[0]):
            lane_totals[:] = 0
            for entry in range(query_indptr[gene], query_indptr[gene + 1]):
                query_term = query_terms[entry]
                for lane in range(LANE_COUNT):
                    lane_totals[lane] += matches[query_term, lane]
            for lane in range(lane_count):
                totals[gene, start + lane] += lane_totals[lane]
