import hashlib
import json

import numpy as np
import pytest

import gowh
from gowh.warehouse.genes import scoring
from gowh.warehouse.genes.settings import PredictSettings
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.runner import run_job
from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    F,
    M,
    R,
    build_gaf,
    build_obo,
    build_row,
    build_term,
)
from tests.support.random_ontologies import SyntheticAnnotations
from tests.support.reference_implementations import finalise_scores, score_drw, score_drw_knn

PREDICTION_TABLE = "gene_prediction"


@pytest.mark.parametrize("method", ["drw", "drw-knn"])
def test_stored_scores_equal_dense_reference(warehouse, monkeypatch, method):
    annotations = SyntheticAnnotations()
    known, parents, ids = annotations.known, annotations.parents, annotations.ids
    warehouse.load(annotations.obo, annotations.gaf)
    monkeypatch.setattr(scoring, "BATCH_CELL_COUNT", 0)
    monkeypatch.setattr(scoring, "MIN_BATCH_SIZE", 7)

    gowh.predict(method=method, k=50 if method == "drw" else 3, all_terms=True, db=warehouse.db)

    raw_scores = score_drw(known, parents) if method == "drw" else score_drw_knn(known, parents, 3)
    actual = np.zeros(known.shape)
    for symbol, term_id, score in warehouse.fetch_rows(
        "SELECT symbol, term_id, score FROM gene_prediction"
    ):
        actual[int(symbol[1:]), ids.index(term_id)] = score
    np.testing.assert_allclose(actual, finalise_scores(raw_scores, known), atol=1e-6)
    assert 0 < actual.max() < 1


def test_ranks_follow_scores_and_are_limited_by_top(warehouse):
    warehouse.load(
        build_obo(),
        build_gaf(build_row("P1", R), build_row("P2", C), build_row("P3", D), build_row("P4", E)),
    )
    gowh.predict(top=3, db=warehouse.db)
    ranks = warehouse.fetch_column(
        "SELECT rank FROM gene_prediction WHERE symbol = 'p1' ORDER BY score DESC"
    )
    assert ranks == [1, 2, 3]


def test_not_qualifier_excludes_term_and_descendants(warehouse):
    rows = [
        build_row("P1", R),
        build_row("P1", B, "IEA", "NOT"),
        build_row("P2", C),
        build_row("P3", R),
    ]
    warehouse.load(build_obo(), build_gaf(*rows))
    gowh.predict(db=warehouse.db)
    assert warehouse.fetch_terms("P1", PREDICTION_TABLE) == {A}
    assert warehouse.fetch_terms("P3", PREDICTION_TABLE) == {A, B, C}


def test_predicted_genes_depend_on_object_class_and_method(warehouse):
    rows = [
        build_row("X1", A, type="protein_complex"),
        build_row("X2", R, "ND"),
        build_row("X3", A, "IEA"),
    ]
    warehouse.load(build_obo(), build_gaf(*rows, build_row("P1", A), build_row("P2", C)))
    gowh.predict(method=["drw-knn", "learned"], db=warehouse.db)
    query = "SELECT DISTINCT symbol FROM gene_prediction WHERE method = ? ORDER BY 1"
    assert warehouse.fetch_column(query, "drw-knn") == ["p1"]
    assert warehouse.fetch_column(query, "learned") == ["p1", "x2", "x3"]


def test_term_set_is_limited_to_species_unless_all_terms(warehouse):
    extra_term_ids = [f"GO:{number:07}" for number in range(100, 120)]
    human_rows = [
        build_row("P1", A),
        *(build_row("P2", term_id, "IEA") for term_id in [E, *extra_term_ids]),
    ]
    plant_row = build_row("Q1", B, taxon="taxon:3702")
    warehouse.load(
        build_obo(*(build_term(term_id, f"is_a: {R}") for term_id in extra_term_ids)),
        build_gaf(*human_rows),
        build_gaf(plant_row),
    )
    gowh.predict(species="human", db=warehouse.db)
    assert warehouse.fetch_terms("P1", PREDICTION_TABLE) & {B, E} == {E}
    gowh.predict(species="human", all_terms=True, db=warehouse.db)
    assert warehouse.fetch_terms("P1", PREDICTION_TABLE) & {B, E} == {B, E}


def test_run_records_settings_and_inputs(warehouse):
    annotations = build_gaf(
        build_row("P1", B), build_row("P2", C, "HDA"), build_row("P1", M), build_row("P2", F)
    )
    warehouse.load(build_obo(), annotations)
    run = gowh.predict(evidence="experimental", aspect=["mf", "MF"], db=warehouse.db)
    [(run_id, kind, status, parameters)] = warehouse.fetch_rows(
        "SELECT run_id, kind, status, parameters FROM run"
    )
    assert (run_id, kind, status) == (run.run_id, "predict", "completed")
    assert json.loads(parameters).items() >= {"evidence": "experimental", "k": 50}.items()
    checksums = [hashlib.sha256(text.encode()).hexdigest() for text in (annotations, build_obo())]
    assert warehouse.fetch_column("SELECT aspect FROM run_scope") == ["MF"]
    assert (
        warehouse.fetch_column(
            "SELECT sha256 FROM run_input WHERE kind != 'model' ORDER BY kind DESC"
        )
        == checksums
    )


def test_prediction_from_named_snapshot_ignores_later_data(warehouse):
    warehouse.load(
        build_obo(),
        build_gaf(build_row("P1", A), build_row("P2", C), build_row("P3", E)),
        name="old",
    )
    gowh.predict(snapshot="old", db=warehouse.db)
    later_gaf = build_gaf(
        build_row("P1", B, qualifier="NOT"), build_row("P1", D), date="2021-01-15"
    )
    warehouse.load(build_obo(build_term(C, f"is_a: {E}"), date="2021-01-01"), later_gaf)
    gowh.predict(snapshot="old", db=warehouse.db)
    query = "SELECT * EXCLUDE run_id FROM gene_prediction WHERE run_id = ? ORDER BY ALL"
    assert warehouse.fetch_rows(query, 1) == warehouse.fetch_rows(query, 2) != []


def test_run_stores_no_predictions_if_input_is_removed(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", A), build_row("P2", C)), name="temporary")

    class SnapshotRemovingExecutor(Executor):
        def map_items(self, function, items):
            gowh.remove("temporary", db=warehouse.db)
            return map(function, items)

    with pytest.raises(gowh.GowhError, match="temporary was removed during the run"):
        run_job(warehouse.db, PredictSettings(), SnapshotRemovingExecutor())
    assert warehouse.fetch_rows("SELECT status FROM run") == [("failed",)]
    assert warehouse.fetch_rows("FROM gene_prediction") == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--evidence all"),
        ({"method": "magic"}, "Choose from: .*learned"),
        ({"k": 3}, "--k=3 requires --method drw-knn"),
        ({"method": []}, "--method needs at least one"),
        ({"aspect": "XX"}, "BP, MF, CC"),
        ({"evidence": "good"}, "all, curated"),
        ({"species": "mouse"}, "Choose from: human"),
        ({"snapshot": "x"}, "Choose from: human-2020-01-15"),
        ({"species": "human", "snapshot": "x"}, "not both"),
        ({"top": 0}, "at least 1"),
    ],
)
def test_predict_rejects_invalid_options(warehouse, options, message):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B, "IEA")))
    with pytest.raises(gowh.GowhError, match=message):
        gowh.predict(db=warehouse.db, **options)


def test_options_accept_numpy_values(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", A), build_row("P2", C)))
    gowh.predict(top=np.int64(3), species=np.int64(9606), aspect=np.array(["BP"]), db=warehouse.db)
    assert len(gowh.gene("p1", top=np.int64(1), db=warehouse.db)) == 2


def test_predict_requires_annotations(warehouse):
    warehouse.load(build_obo())
    with pytest.raises(gowh.GowhError, match="and annotations"):
        gowh.predict(db=warehouse.db)
