"""Properties of every built-in gene method."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gowh
from gowh.warehouse.genes.evaluation.benchmark import tasks
from gowh.warehouse.genes.evaluation.benchmark.tasks import score_all_genes
from gowh.warehouse.genes.method_registry import BUILTIN_METHODS
from gowh.warehouse.store.database import open_write_transaction
from tests.support.random_ontologies import SyntheticAnnotations, draw_annotated_dag, fit_on_dag

# test_other_species.py covers homology, which needs sequences.
pytestmark = pytest.mark.parametrize(
    "name", [name for name in BUILTIN_METHODS if name != "homology"]
)


@given(dag=draw_annotated_dag())
def test_scores_are_in_unit_interval_and_one_marks_known_terms(name, dag):
    method, known = fit_on_dag(name, dag), dag[0]
    scores = score_all_genes(method, method.known)
    assert scores.shape == known.shape
    assert ((scores >= 0) & (scores <= 1)).all()
    assert np.array_equal(scores == 1, known) or name == "naive"


def test_scores_of_unannotated_and_root_only_genes(name):
    annotations = SyntheticAnnotations()
    known = annotations.known.copy()
    known[:2] = False
    known[1, 0] = True
    dag = known, annotations.parents, np.linspace(0, 1, len(annotations.parents))
    empty_scores, root_only_scores = fit_on_dag(name, dag, k=40).score(np.arange(2))
    assert empty_scores.any() == (name in ("naive", "inferred", "learned"))
    assert root_only_scores[1:].any()


@given(dag=draw_annotated_dag(), batch_count=st.integers(2, 5))
def test_scores_are_deterministic_and_independent_of_batching(name, dag, batch_count):
    method, genes = fit_on_dag(name, dag), np.arange(len(dag[0]))
    batch_scores = [
        method.score(batch) for batch in np.array_split(genes, batch_count) if len(batch)
    ]
    assert np.array_equal(np.vstack(batch_scores), fit_on_dag(name, dag).score(genes))


def test_hidden_annotations_do_not_affect_scores(name, warehouse, monkeypatch):
    """Delete some hidden rows from the split and the snapshot; the training rows are unchanged."""
    annotations, calls = SyntheticAnnotations(genes=100), []
    warehouse.load(annotations.obo, annotations.gaf)
    evaluate_scores = tasks.evaluate_scores
    monkeypatch.setattr(
        tasks,
        "evaluate_scores",
        lambda *arguments: calls.append(arguments) or evaluate_scores(*arguments),
    )
    options = {"method": name, "missing": 1, "repeats": 1, "db": warehouse.db}
    options["tune"] = name in ("drw-knn", "itss")

    gowh.benchmark_genes(**options)
    with open_write_transaction(warehouse.db) as con:
        con.execute("""
            DELETE FROM masked_term WHERE hidden_at = 1 AND gene_id LIKE '%P1_';
            CREATE TEMP TABLE template AS FROM history.annotation LIMIT 1;
            DELETE FROM history.annotation WHERE gene_id LIKE '%P1_';
            INSERT INTO history.annotation
            SELECT template.* REPLACE (
                remaining.gene_id AS gene_id, remaining.term_id AS written_term_id,
                1000 + row_number() OVER () AS line
            )
            FROM template, masked_term AS remaining WHERE remaining.gene_id LIKE '%P1_';
        """)
    gowh.benchmark_genes(**options)

    (scores, _, hidden), (later_scores, _, later_hidden) = calls
    assert later_hidden.nnz < hidden.nnz
    assert np.array_equal(scores, later_scores)


def test_predict_stores_only_new_pairs_with_scores_below_one(name, warehouse):
    annotations = SyntheticAnnotations()
    warehouse.load(annotations.obo, annotations.gaf)
    gowh.predict(method=name, db=warehouse.db)
    [(min_score, max_score)] = warehouse.fetch_rows(
        "SELECT min(score), max(score) FROM gene_prediction"
    )
    assert 0 < min_score < max_score < 1
    assert (
        warehouse.fetch_rows("FROM gene_prediction JOIN gene_term USING (gene_id, term_id)") == []
    )
