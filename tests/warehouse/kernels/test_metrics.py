from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from gowh.warehouse.kernels import ranking
from gowh.warehouse.kernels.metrics import evaluate_scores
from tests.support import sklearn_metrics


def evaluate_dense(scores, truth, hidden):
    matrices = (csr_array(np.array(matrix, dtype=float)) for matrix in (truth, hidden))
    return evaluate_scores(np.array(scores, dtype=np.float32), *matrices)


def generate_case(seed, level_count=None, shape=(40, 25)):
    """Return (scores, truth, hidden). Scores are distinct, or quantised to `level_count` values."""
    rng = np.random.default_rng(seed)
    truth = rng.random(shape) < 0.3
    truth[:, 0] = True
    hidden = truth & (rng.random(shape) < 0.3)
    scores = (rng.permutation(truth.size).reshape(shape) + 1) / truth.size
    if level_count:
        scores = np.floor(scores * level_count) / level_count
    return scores.astype(np.float32), truth, hidden


SEEDS = st.integers(0, 2**32)
# Each case has a thousand entries, and scikit-learn is slow.
REDUCED_EXAMPLES = settings(max_examples=12)


@REDUCED_EXAMPLES
@given(SEEDS)
def test_all_metrics_equal_scikit_learn_without_ties(seed):
    case = generate_case(seed)
    assert evaluate_dense(*case).metrics == pytest.approx(
        sklearn_metrics.compute_six_metrics(*case)
    )


def test_metrics_equal_scikit_learn_with_multiple_blocks(monkeypatch):
    monkeypatch.setattr(ranking, "BLOCK_CELL_COUNT", 16 * 25)
    case = generate_case(0)
    assert evaluate_dense(*case).metrics == pytest.approx(
        sklearn_metrics.compute_six_metrics(*case)
    )


@REDUCED_EXAMPLES
@given(SEEDS, st.integers(1, 5))
def test_roc_rank_loss_and_fmax_equal_scikit_learn_with_ties(seed, level_count):
    case = generate_case(seed, level_count)
    actual, expected = evaluate_dense(*case), sklearn_metrics.compute_six_metrics(*case)
    for name in ("avg_roc", "one_minus_rank_loss", "fmax"):
        assert actual.metrics[name] == pytest.approx(expected[name])
    assert np.isnan(actual.term_auc[0])
    assert actual.term_auc[1:] == pytest.approx(sklearn_metrics.compute_term_auc(*case[:2]))


def test_tied_coverage_and_raccuracy_are_the_mean_over_all_tie_breaks():
    scores = np.array([[1, 0.5, 0.5, 0.5, 0.5, 0.1]] * 2)
    truth = np.array([[1, 1, 1, 0, 0, 0], [1, 0, 0, 0, 0, 1]], dtype=bool)
    hidden = truth & (scores < 1)
    tie_break_metrics = [
        sklearn_metrics.compute_six_metrics(scores + np.array([0, *order, 0]) / 1000, truth, hidden)
        for order in permutations(range(4))
    ]
    actual = evaluate_dense(scores, truth, hidden).metrics
    for name in ("coverage", "raccuracy"):
        assert actual[name] == pytest.approx(
            np.mean([metrics[name] for metrics in tie_break_metrics])
        )


def test_metrics_match_worked_example_with_ties_and_zeros():
    scores = [[1, 0.5, 0.5], [1, 0, 0]]
    truth, hidden = [[1, 1, 0], [1, 0, 1]], [[0, 1, 0], [0, 0, 1]]
    # Gene 0 predicts each tied term with probability 1/2; a score of 0 is no prediction (gene 1).
    assert evaluate_dense(scores, truth, hidden).metrics == pytest.approx(
        {
            "macro_f1": (1 + 2 * 0.5 / 1.5 + 0) / 3,
            "avg_roc": (1 + 0) / 2,
            "one_minus_rank_loss": 1 - 1 / 2,
            "fmax": 2 * (5 / 6) * (3 / 4) / (5 / 6 + 3 / 4),
            "raccuracy": (1 / 2 + 0) / 2,
            "coverage": 2.5 - 1,
        }
    )


def test_metrics_of_constant_scores_are_independent_of_term_order():
    first_is_true, last_is_true = [[1, 0, 0, 0]], [[0, 0, 0, 1]]
    for truth in (first_is_true, last_is_true):
        metrics = evaluate_dense([[0.5] * 4], truth, truth).metrics
        assert (metrics["raccuracy"], metrics["coverage"]) == (1 / 4, 1.5)
        assert metrics["one_minus_rank_loss"] == 0


@given(SEEDS)
def test_metrics_are_invariant_to_gene_and_term_permutation(seed):
    case, rng = generate_case(seed, level_count=3), np.random.default_rng(seed)
    order = np.ix_(rng.permutation(40), rng.permutation(25))
    shuffled = evaluate_dense(*(matrix[order] for matrix in case))
    assert shuffled.metrics == pytest.approx(evaluate_dense(*case).metrics)
