"""Shortlist precision against a plain implementation."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from gowh.warehouse.kernels import shortlist


@pytest.mark.parametrize("seed", range(3))
def test_metrics_equal_plain_implementation(seed):
    rng, shape = np.random.default_rng(seed), (900, 40)
    known = rng.random(shape) < np.linspace(0, 0.04, shape[1])
    known[:800, 0] = True
    scores, truth, implied = rng.random(shape) * ~known, *(rng.random((2, *shape)) < 0.3)
    is_specific = known.sum(axis=0) <= 0.02 * known.any(axis=1).sum()
    best_terms = shortlist.find_best_terms(scores, *map(csr_array, (known, truth, implied)))
    metrics = shortlist.compute_metrics(best_terms)
    for name, is_excluded in ("shortlist", known), ("novel_shortlist", known | implied):
        rows = [
            max((scores[gene, term], truth[gene, term]) for term in np.flatnonzero(is_allowed))
            for gene, is_allowed in enumerate(is_specific & ~is_excluded)
        ]
        mean_score, precision = np.mean(sorted(rows)[-500:], axis=0)
        assert metrics[f"{name}_precision"] == pytest.approx(precision)
        assert metrics[f"{name}_mean_score"] == pytest.approx(mean_score)


def test_ties_count_at_their_expected_value():
    scores, truth, empty = np.full((1000, 2), 0.5), np.zeros((1000, 2)), csr_array((1000, 2))
    truth[:400, 0] = 1
    best_terms = shortlist.find_best_terms(scores, empty, csr_array(truth), empty)
    assert shortlist.compute_metrics(best_terms)["shortlist_precision"] == pytest.approx(0.2)
