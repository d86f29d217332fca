import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from gowh.warehouse.kernels import propagated_similarity
from gowh.warehouse.kernels.arrays import select_top_k_per_row
from gowh.warehouse.kernels.propagated_similarity import compute_gene_similarity, find_nearest_genes
from gowh.warehouse.kernels.set_similarity import (
    TermGraph,
    compute_best_match_average,
    compute_set_similarity,
    compute_term_similarity,
)
from gowh.warehouse.kernels.sparse_top_k import (
    find_nearest_rows,
    get_csr_arrays,
    select_top_k_of_sum,
)
from gowh.warehouse.kernels.walk import compute_downward_walk, compute_lin_transitions
from tests.support.random_ontologies import draw_annotated_dag, fit_on_dag
from tests.support.reference_implementations import (
    compute_closure,
    compute_dense_similarity,
    compute_lin,
    compute_structural_ic,
    compute_walk,
    score_drw,
    score_drw_corpus,
    score_drw_equal,
    score_pill,
)

# Covers the float64 rounding of the reference only, not the kernel's fixed-point error.
TIE_TOLERANCE = 1e-12


@given(draw_annotated_dag(), st.floats(0.1, 0.9))
def test_walk_equals_reference(dag, eta):
    _, parents, ic = dag
    actual = compute_downward_walk(compute_lin_transitions(csr_array(parents), ic), eta)
    np.testing.assert_allclose(actual.toarray(), compute_walk(parents, ic, eta), atol=1e-12)


@given(draw_annotated_dag())
def test_gene_similarity_equals_reference(dag):
    known, parents, ic = dag
    expected = compute_dense_similarity(known, compute_lin(compute_closure(parents), ic))
    actual = compute_gene_similarity(
        csr_array(known), csr_array(parents), ic, np.arange(len(known))
    )
    np.testing.assert_allclose(actual, expected, atol=1e-6)


@given(draw_annotated_dag())
def test_drw_equals_reference(dag):
    known, parents, _ = dag
    actual = fit_on_dag("drw", dag).score(np.arange(len(known)))
    np.testing.assert_allclose(actual, score_drw(known, parents), atol=1e-12)


def compute_verified_weights(dag, k, threshold=0):
    """Return the reference similarity / k of the kernel's neighbours, and assert they are a top k.

    The choice among equally similar genes at rank k is unspecified: the kernel rounds each term
    match to fixed point, so equal sums of different matches can differ in their last bit.
    """
    known, parents, ic = dag
    matches = compute_lin(compute_closure(parents), ic)
    similarity = compute_dense_similarity(known, np.where(matches < threshold, 0, matches))
    np.fill_diagonal(similarity, 0)
    genes = np.arange(len(known))
    nearest = find_nearest_genes(csr_array(known), csr_array(parents), ic, genes, k, threshold)
    neighbour_similarity = np.zeros(similarity.shape)
    neighbour_similarity[nearest.row, nearest.column] = similarity[nearest.row, nearest.column]
    expected = np.sort(similarity)
    expected[:, :-k] = 0
    np.testing.assert_allclose(np.sort(neighbour_similarity), expected, rtol=0, atol=TIE_TOLERANCE)
    return neighbour_similarity / k


def build_tied_dag():
    """Return a DAG in which gene 0 has similarity 2/3 to both gene 1 and gene 2."""
    known = np.array([[1, 1, 0, 0], [1, 0, 0, 0], [0, 1, 1, 0]], dtype=bool)
    parents = np.zeros((4, 4), dtype=bool)
    parents[2, 1] = True
    return known, parents, compute_structural_ic(compute_closure(parents))


@given(draw_annotated_dag(), st.integers(1, 60))
@example(build_tied_dag(), 1)
def test_drw_knn_equals_reference(dag, k):
    known, parents, _ = dag
    walk_scores = score_drw(known, parents)
    expected = walk_scores + compute_verified_weights(dag, k) @ np.where(known, 1, walk_scores)
    actual = fit_on_dag("drw-knn", dag, k=k).score(np.arange(len(known)))
    np.testing.assert_allclose(actual, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "score_reference"),
    [("drw-corpus", score_drw_corpus), ("drw-equal", score_drw_equal), ("pill", score_pill)],
)
@given(dag=draw_annotated_dag())
def test_method_equals_reference(name, score_reference, dag):
    known, parents, _ = dag
    actual = fit_on_dag(name, dag).score(np.arange(len(known)))
    np.testing.assert_allclose(actual, score_reference(known, parents), atol=1e-9)


@given(draw_annotated_dag(), st.integers(1, 60), st.sampled_from([0, 0.55, 0.9, 1]))
@example(build_tied_dag(), 1, 0)
def test_itss_equals_reference(dag, k, threshold):
    known, _, _ = dag
    expected = compute_verified_weights(dag, k, threshold) @ known
    actual = fit_on_dag("itss", dag, k=k, threshold=threshold).score(np.arange(len(known)))
    np.testing.assert_allclose(actual, expected, atol=1e-6)


@given(draw_annotated_dag())
def test_lin_term_and_set_similarity_equal_reference(dag):
    known, parents, ic = dag
    ancestors = compute_closure(parents)
    graph, terms = TermGraph(csr_array(parents), csr_array(ancestors), ic), np.arange(len(ic))
    lin = compute_lin(ancestors, ic)
    np.testing.assert_allclose(compute_term_similarity(graph, terms, terms, "lin"), lin, atol=1e-6)
    sets = np.vstack([np.roll(known[known.any(axis=1)], 1, axis=1), terms == 0])  # Not propagated.
    actual = compute_set_similarity(graph, csr_array(sets[:5]), csr_array(sets), "lin")
    np.testing.assert_allclose(actual, compute_dense_similarity(sets, lin)[:5], atol=1e-6)


def test_best_match_average_pools_matches_of_both_sets():
    similarity = np.array([[0.2], [0.8]], dtype=np.float32)
    average = compute_best_match_average(similarity, csr_array([[1, 1]]), csr_array([[1]]))
    assert average.item() == pytest.approx(0.6)


def test_walk_equals_hand_computed_probabilities():
    # A root with a leaf and an inner child; 20 more roots keep the row means low.
    parents = csr_array(([1, 1, 1], ([1, 2, 3], [0, 0, 1])), shape=(24, 24))
    ic = np.array([0, 0.5, *[1] * 22])
    probabilities = compute_downward_walk(compute_lin_transitions(parents, ic), 0.5).toarray()
    # The steps from the root weigh 1/0.5 and 1/1, so 2/3 and 1/3.
    assert probabilities[0, :4] == pytest.approx([1 / 2, 1 / 6, 1 / 12, 1 / 12])


@given(st.lists(st.lists(st.integers(0, 3), min_size=6, max_size=6), min_size=1), st.integers(1, 8))
def test_top_k_per_row_breaks_ties_by_column(rows, k):
    expected = [
        (row, column, -negated, rank)
        for row, values in enumerate(rows)
        for rank, (negated, column) in enumerate(
            sorted((-value, column) for column, value in enumerate(values) if value)[:k], 1
        )
    ]
    assert list(zip(*select_top_k_per_row(np.array(rows, dtype=float), k), strict=True)) == expected


def generate_integer_matrix(seed, *shape):
    """Return sparse small integers as floats, which have many ties and sum exactly."""
    return np.random.default_rng(seed).integers(-6, 4, shape).clip(0).astype(np.float32)


@pytest.mark.parametrize("k", [1, 70, 999])
def test_top_k_of_wide_rows_equals_stable_sort(k):
    matrix = generate_integer_matrix(0, 5, 1000) * generate_integer_matrix(1, 5, 1000)
    matrix[0, -1] = 10
    top_k = select_top_k_per_row(matrix, k)
    for row, values in enumerate(matrix):
        expected = np.argsort(-values, kind="stable")[: min(k, np.count_nonzero(values))]
        assert top_k.column[top_k.row == row].tolist() == expected.tolist()


def test_nearest_rows_equal_dense_top_k():
    vectors, rows, candidate_rows = (
        generate_integer_matrix(0, 600, 9),
        np.arange(9, 600),
        np.arange(0, 600, 2),
    )
    products = vectors[rows] @ vectors.T
    products[:, 1::2] = products[np.arange(len(rows)), rows] = 0
    actual = find_nearest_rows(csr_array(vectors), rows, candidate_rows, 5)
    np.testing.assert_array_equal(actual, select_top_k_per_row(products, 5))


def test_top_k_of_sum_equals_dense_top_k():
    pairs = [
        (generate_integer_matrix(seed, 20, 4), generate_integer_matrix(seed + 7, 4, 30))
        for seed in range(7)
    ]
    products = np.stack([left @ right for left, right in pairs], axis=2)
    prior, excluded, rows = (
        generate_integer_matrix(20, 30),
        generate_integer_matrix(21, 20, 30),
        np.arange(3, 20),
    )
    weights = [2, 0, 0.5, 0, 0, 0, 0]
    expected_sums = ((prior + products @ weights) * (excluded == 0))[rows]
    expected = select_top_k_per_row(expected_sums, 12)
    sparse_pairs = [
        (get_csr_arrays(csr_array(left)), get_csr_arrays(csr_array(right))) for left, right in pairs
    ]
    sums, top_k, product_values = select_top_k_of_sum(
        sparse_pairs, weights, prior, get_csr_arrays(csr_array(excluded)), rows, 12
    )
    np.testing.assert_array_equal(sums, expected_sums)
    np.testing.assert_array_equal(top_k, expected)
    np.testing.assert_array_equal(product_values, products[rows[top_k.row], top_k.column])


@given(draw_annotated_dag(), st.integers(1, 5))
def test_nearest_genes_are_independent_of_comparison_batch_size(dag, k):
    known, parents, ic = dag
    arguments = csr_array(known), csr_array(parents), ic, np.arange(len(known))
    expected = select_top_k_per_row(
        compute_gene_similarity(*arguments) * (1 - np.eye(len(known))), k
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(propagated_similarity, "COMPARISON_BATCH_SIZE", 3)
        np.testing.assert_array_equal(find_nearest_genes(*arguments, k), expected)
