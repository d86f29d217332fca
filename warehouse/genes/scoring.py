"""Calls a gene method, and validates what it returns."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.inputs.provider_registry import list_declared_inputs
from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs, ProvidedInputs
from gowh.warehouse.jobs.method_registry import translate_method_errors
from gowh.warehouse.jobs.score_validation import validate_scores
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.propagated_similarity import COMPARISON_BATCH_SIZE

# A batch holds a few dense arrays, each of its genes by many other genes or by all terms.
BATCH_CELL_COUNT = 2**23
MIN_BATCH_SIZE = 128
CUTOFF_SAMPLE_SIZE = 1024
RESCALING_MARGIN = 1.001


def requires_all_genes(method: GeneMethod) -> bool:
    """Provided inputs are indexed by all genes, so `known` must have the same rows."""
    return method.scores_any_gene or bool(list_declared_inputs(type(method)))


def fit_method(method: GeneMethod, known: csr_array, context: MethodInputs) -> None:
    """Fit `method` with the inputs that it declares, and no others."""
    names = list_declared_inputs(type(method))
    provided = ProvidedInputs(
        {key: context.provided[key] for key in names if key in context.provided}
    )
    # Methods share these arrays, so one that modified them would change the others' results.
    known, context = deepcopy((known, replace(context, provided=provided)))
    # This sets `method.known` even if the subclass does not call `super().fit`.
    GeneMethod.fit(method, known, context)
    with translate_method_errors(f"{type(method).__name__}.fit failed"):
        method.fit(known, context)


def compute_scores(method: GeneMethod, genes: Indices) -> Floats:
    """Return the scores of `genes` as an array that the caller may modify."""
    name = f"{type(method).__name__}.score"
    with translate_method_errors(f"{name} failed"):
        scores = method.score(genes)
    shape = len(genes), len(method.context.ic)
    return validate_scores(name, scores, shape, maximum=1 if method.is_bounded else np.inf)


def estimate_score_scale(method: GeneMethod, known: csr_array) -> float:
    """Return the median of the best new score, over a sample of the genes that have one."""
    genes = np.unique(np.linspace(0, known.shape[0] - 1, MIN_BATCH_SIZE, dtype=np.int64))
    scores = compute_scores(method, genes)
    scores[known[genes].nonzero()] = 0
    best_scores = scores.max(axis=1)
    return float(np.median(best_scores[best_scores > 0])) if best_scores.any() else 1


def estimate_term_cutoffs(method: GeneMethod, excluded: csr_array, gene_count: int) -> Floats:
    """Return, for each term, a score that its `gene_count` best genes almost surely exceed.

    It comes from a random sample of the genes, so that each batch can discard the other scores.
    The pairs of `excluded` do not count toward `gene_count`.
    """
    genes = np.sort(np.random.default_rng(0).permutation(excluded.shape[0])[:CUTOFF_SAMPLE_SIZE])
    expected_count = gene_count * len(genes) / excluded.shape[0]
    rank = int(expected_count + 4 * np.sqrt(expected_count) + 4)
    if rank > len(genes):
        return np.zeros(excluded.shape[1], np.float32)
    scores = compute_scores(method, genes)
    scores[excluded[genes].nonzero()] = 0
    cutoffs = np.partition(np.ascontiguousarray(scores.T), -rank, axis=1)[:, -rank]
    return np.minimum(cutoffs, method.min_suggestion_score * (1 - 1e-6))


def split_into_batches(gene_count: int, shape: tuple[int, int]) -> list[slice]:
    """Split `gene_count` genes into batches that suit a genes-by-terms matrix of `shape`."""
    width = max(min(shape[0], COMPARISON_BATCH_SIZE), shape[1])
    size = max(BATCH_CELL_COUNT // width, MIN_BATCH_SIZE)
    return [slice(start, min(start + size, gene_count)) for start in range(0, gene_count, size)]


def rescale_scores(scores: Floats, max_score: float) -> None:
    """Scale `scores` below 1 in place, as 1 denotes a known term. `max_score` is over all genes."""
    if max_score >= 1:
        scores /= RESCALING_MARGIN * max_score
