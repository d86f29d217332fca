"""GSEA's weighted running sum, and its null distribution under gene permutation.

The null depends only on a set's size. It is sampled at a geometric grid of sizes and interpolated.
P-values that the samples cannot resolve come from multilevel splitting (Korotkevich et al., 2021).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.compilation import compile_kernel
from gowh.warehouse.kernels.gsea_sampling import (
    compute_extremes,
    estimate_tail,
    sample_null_scores,
)
from gowh.warehouse.kernels.threads import map_in_threads

SIZE_RATIO = 1.2
PERMUTATION_BATCH_COUNT, PERMUTATION_BATCH_SIZE = 4, 2500
# With fewer null scores as extreme as a set's, its P-value comes from multilevel splitting.
MIN_EXCEEDANCE_COUNT = 25
PARTICLE_COUNT = 128
MIN_P_VALUE = 1e-50
# Equal sums may differ by their rounding errors.
SCORE_TOLERANCE = 1e-9


class GseaResult(NamedTuple):
    """One value per set. A leading edge is `edge_size` members, from the end of `score`'s sign."""

    score: Floats
    edge_size: Indices
    normalised_score: Floats
    p_value: Floats


def compute_weights(ranked_scores: Floats) -> Floats:
    """Return positive weights, so that a set whose scores are all 0 has equal steps."""
    magnitudes = np.abs(ranked_scores)
    return np.asarray(magnitudes / (magnitudes.max() or 1) + 1e-15)


def compute_running_sum(weights: Floats, positions: Indices) -> Floats:
    """Return the running sum after each gene.

    Examples
    --------
    >>> compute_running_sum(np.array([3.0, 2, 1, 1]), np.array([0, 2])).tolist()
    [0.75, 0.25, 0.5, 0.0]
    """
    steps = np.full(len(weights), -1 / (len(weights) - len(positions)))
    steps[positions] = weights[positions] / weights[positions].sum()
    return np.cumsum(steps)


def run_gsea(ranked_scores: Floats, sets: csr_array, seed: int) -> GseaResult:
    """Test `sets`, which are by position in the descending `ranked_scores`, and not full."""
    weights, sets = compute_weights(ranked_scores), sets.sorted_indices()
    scores, edge_sizes = _score_sets(weights, sets.indptr, sets.indices.astype(np.int64))
    sizes = np.diff(sets.indptr)
    grid = _build_size_grid(int(sizes.min()), int(sizes.max()))
    # The weights of linear interpolation, as grid sizes by sets.
    size_weights = np.array([np.interp(sizes, grid, unit) for unit in np.eye(len(grid))])
    null_scores = np.hstack(
        list(
            map_in_threads(
                lambda batch: sample_null_scores(
                    weights, grid, PERMUTATION_BATCH_SIZE, np.random.default_rng([seed, batch])
                ),
                range(PERMUTATION_BATCH_COUNT),
            )
        )
    )

    def compare_with_null(task: tuple[int, int]) -> Floats:
        index, sign = task
        selected = (size_weights[index] > 0) & ((scores >= 0) == (sign > 0))
        contributions = np.zeros((2, len(scores)))
        if selected.any():
            contributions[:, selected] = size_weights[index, selected] * _compare_scores(
                sign * scores[selected],
                sign * null_scores[index],
                np.ascontiguousarray(weights[::sign]),
                int(grid[index]),
                np.random.default_rng([seed, int(grid[index]), sign + 2]),
            )
        return contributions

    tasks = [(index, sign) for index in reversed(range(len(grid))) for sign in (1, -1)]
    log_p_values, null_means = np.sum(list(map_in_threads(compare_with_null, tasks)), axis=0)
    p_values = np.exp(log_p_values).clip(MIN_P_VALUE, 1)
    return GseaResult(scores, edge_sizes, scores / null_means, p_values)


def _build_size_grid(min_size: int, max_size: int) -> Indices:
    sizes = [min_size]
    while sizes[-1] < max_size:
        sizes.append(min(max(sizes[-1] + 1, int(sizes[-1] * SIZE_RATIO)), max_size))
    return np.array(sizes)


def _compare_scores(
    scores: Floats, null_scores: Floats, weights: Floats, size: int, rng: Generator
) -> Floats:
    """Return the log P-values of the non-negative `scores`, and their mean null score."""
    same_signed = np.sort(null_scores[null_scores >= 0])
    scores = scores - SCORE_TOLERANCE
    counts = len(same_signed) - np.searchsorted(same_signed, scores)
    log_p_values = np.log((counts + 1) / (len(same_signed) + 1))
    if (is_extreme := counts < MIN_EXCEEDANCE_COUNT).any():
        # The margin keeps the interpolation between two sizes valid down to MIN_P_VALUE.
        thresholds, log_tails = estimate_tail(
            weights, size, float(scores.max()), 1.2 * np.log(MIN_P_VALUE), PARTICLE_COUNT, rng
        )
        log_sign_probability = np.log((len(same_signed) + 1) / (len(null_scores) + 1))
        # The tail also has sets whose opposite extreme is larger, so it is an upper bound.
        log_tail = np.interp(scores[is_extreme], thresholds, log_tails)
        # No score is rarer than one of all possible sets.
        estimates = np.maximum(log_tail, -math.log(math.comb(len(weights), size)))
        estimates -= log_sign_probability
        upper_bound = np.log((2 * MIN_EXCEEDANCE_COUNT + 1) / (len(same_signed) + 1))
        log_p_values[is_extreme] = np.minimum(estimates, upper_bound)
    mean = same_signed.mean() if len(same_signed) else np.abs(null_scores).mean()
    return np.array([log_p_values, np.full(len(scores), mean)])


@compile_kernel()
def _score_sets(weights: Floats, indptr: Indices, positions: Indices) -> tuple[Floats, Indices]:
    scores, edge_sizes = np.zeros(len(indptr) - 1), np.zeros(len(indptr) - 1, np.int64)
    for index in range(len(scores)):
        members = positions[indptr[index] : indptr[index + 1]]
        maximum, top_count, minimum, bottom_count = compute_extremes(weights, members)
        is_positive = maximum >= -minimum
        scores[index] = maximum if is_positive else minimum
        edge_sizes[index] = top_count if is_positive else bottom_count
    return scores, edge_sizes
