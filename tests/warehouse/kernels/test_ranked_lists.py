import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import ttest_rel

from gowh.warehouse.kernels import ranked_lists
from gowh.warehouse.kernels.set_similarity import TermGraph, compute_term_similarity


def build_graph(parents, ic):
    ancestors = np.linalg.matrix_power(parents + np.eye(len(ic)), len(ic)) > 0
    return TermGraph(csr_array(parents), csr_array(ancestors.astype(float)), np.array(ic))


def compute_all_metrics(ranked, labels, graph):
    return (
        ranked_lists.compute_exact_metrics(ranked, labels)
        | ranked_lists.compute_hierarchical_metrics(ranked, labels, graph)
        | ranked_lists.compute_information_metrics(ranked, labels, graph)
    )


def test_metrics_match_worked_example():
    # The root 0 has children 1 and 4; 1 has children 2 and 3. Labels: 2, 4. Predictions: 3, 4.
    parents = np.zeros((5, 5))
    parents[[1, 2, 3, 4], [0, 1, 1, 0]] = 1
    graph = build_graph(parents, [0, 0.5, 1, 1, 1])
    metrics = compute_all_metrics(np.array([[3, 4, -1]]), csr_array([[0.0, 0, 1, 0, 1]]), graph)
    assert {metric: values[0].tolist() for metric, values in metrics.items()} == {
        "mrr": [0, 1 / 2, 1 / 2],
        "recall": [0, 1 / 2, 1 / 2],
        "hit_rate": [0, 1, 1],
        "hp": [2 / 3, 3 / 4, 3 / 4],
        "hr": [2 / 4, 3 / 4, 3 / 4],
        "ip": [0.5, 0.75, 0.75],
        "ir": [0.25, 0.75, 0.75],
    }


@given(st.integers(0, 2**32))
def test_metrics_equal_set_based_reference(seed):
    rng, term_count = np.random.default_rng(seed), 12
    graph = build_graph(
        np.tril(rng.random((term_count, term_count)) < 0.2, -1) * 1.0,
        np.linspace(0.1, 1, term_count),
    )
    lin = compute_term_similarity(graph, np.arange(term_count), np.arange(term_count), "lin")
    truths = [rng.choice(term_count, rng.integers(1, 4), replace=False) for _ in range(5)]
    predictions = [rng.choice(term_count, rng.integers(0, 5), replace=False) for _ in range(5)]
    ranked = np.array([[*terms, *[-1] * (4 - len(terms))] for terms in predictions])
    labels = csr_array([np.isin(range(term_count), terms) * 1.0 for terms in truths])
    metrics = compute_all_metrics(ranked, labels, graph)
    for paper, (truth, prediction) in enumerate(zip(truths, predictions, strict=True)):
        top_terms = prediction[:3]
        ancestors, true_ancestors = (
            set(graph.ancestors[terms].indices) for terms in (top_terms, truth)
        )
        reciprocal_ranks = [1 / rank for rank, term in enumerate(top_terms, 1) if term in truth]
        matches = lin[np.ix_(top_terms, truth)]
        assert {metric: values[paper, 2] for metric, values in metrics.items()} == pytest.approx(
            {
                "mrr": max(reciprocal_ranks, default=0),
                "recall": len(reciprocal_ranks) / len(truth),
                "hit_rate": int(bool(reciprocal_ranks)),
                "hp": len(ancestors & true_ancestors) / max(len(ancestors), 1),
                "hr": len(ancestors & true_ancestors) / len(true_ancestors),
                "ip": matches.max(axis=1).mean() if len(top_terms) else 0,
                "ir": matches.max(axis=0, initial=0).mean(),
            },
            abs=1e-6,
        )


def test_paired_t_test_equals_scipy():
    sample, baseline = np.random.default_rng(0).random((2, 30))
    expected = ttest_rel(sample, baseline, alternative="greater").pvalue
    assert ranked_lists.compute_paired_t_test_p_value(sample - baseline) == pytest.approx(expected)
    assert ranked_lists.compute_paired_t_test_p_value(np.ones(3)) == 0
    assert ranked_lists.compute_paired_t_test_p_value(np.zeros(3)) is None
