from itertools import combinations
from math import comb

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import kstest

from gowh.warehouse.kernels.gsea import run_gsea
from tests.support.reference_implementations import compute_enrichment_score


def build_sets(position_lists, gene_count):
    matrix = np.zeros((len(position_lists), gene_count), np.int8)
    for row, positions in zip(matrix, position_lists, strict=True):
        row[list(positions)] = 1
    return csr_array(matrix)


def build_ranking(gene_count, shift=0):
    return np.sort(np.random.default_rng(0).normal(shift, size=gene_count))[::-1]


@pytest.mark.parametrize("shift", [0, 1])
def test_random_sets_have_the_plain_scores_and_uniform_p_values(shift):
    rng, scores = np.random.default_rng(1), build_ranking(2000, shift)
    sets = [rng.choice(2000, size, replace=False) for size in rng.integers(5, 200, 3000)]
    result = run_gsea(scores, build_sets(sets, 2000), seed=0)
    expected = [compute_enrichment_score(scores, positions) for positions in sets[:200]]
    assert result.score[:200] == pytest.approx(expected, abs=1e-9)
    assert kstest(result.p_value, "uniform").pvalue > 0.001
    assert np.abs(result.normalised_score).mean() == pytest.approx(1, abs=0.02)


def test_small_p_values_equal_those_of_all_sets():
    scores, sets = build_ranking(30), list(combinations(range(30), 4))
    null_scores = np.array([compute_enrichment_score(scores, positions) for positions in sets])
    positive_scores = null_scores[null_scores >= 0]
    indices = np.argsort(-null_scores)[[0, 5, 20, 200, 2000]]
    expected = [np.mean(positive_scores >= null_scores[index] - 1e-9) for index in indices]
    result = run_gsea(scores, build_sets([sets[index] for index in indices], 30), seed=0)
    assert np.log2(result.p_value) == pytest.approx(np.log2(expected), abs=1.5)


@pytest.mark.parametrize("size", [12, 17, 23])
def test_p_values_far_below_the_permutations_equal_the_exact_ones(size):
    """With equal weights, the running sum is a lattice path, and the paths can be counted."""
    gene_count, miss_count = 400, 400 - size
    scores = np.repeat([1.0, -1.0], gene_count // 2)
    positions = range(0, 3 * size, 3)
    score = compute_enrichment_score(scores, positions)
    path_counts = [1] + [0] * miss_count  # The paths that have stayed below the score.
    for hit_count in range(size + 1):
        for misses in range(miss_count + 1):
            path_counts[misses] += path_counts[misses - 1] if misses else 0
            path_counts[misses] *= int(hit_count / size - misses / miss_count < score - 1e-9)
    expected = 2 * (comb(gene_count, size) - path_counts[-1]) / comb(gene_count, size)
    mirrored = [gene_count - 1 - position for position in positions]
    # The further sets put `size` between two sampled sizes.
    sets = build_sets([positions, mirrored, range(50, 60), range(50, 80)], gene_count)
    assert expected < 1e-10
    p_values = run_gsea(scores, sets, seed=0).p_value[:2]
    assert np.log10(p_values) == pytest.approx([np.log10(expected)] * 2, abs=1)


def test_leading_edge_ends_at_the_peak_and_zero_scores_have_equal_steps():
    scores = np.array([3.0, 2, 1, 0, 0, 0, -1, -2, -3, -4])
    result = run_gsea(scores, build_sets([[0, 1, 6], [2, 8, 9], [3, 4]], 10), seed=0)
    assert result.edge_size[:2].tolist() == [2, 2]
    assert result.score == pytest.approx([5 / 6, -7 / 8, 5 / 8])
