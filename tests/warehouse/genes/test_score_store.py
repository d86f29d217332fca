"""`gowh score --store`: a file's rows as the predictions of its run."""

import shutil

import pytest

import gowh
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import A, B, C, D, E, F, M, build_gaf, build_obo, build_row
from tests.support.synthetic_history import NEW_SNAPSHOT, OLD_SNAPSHOT

OLD_ROWS = (
    build_row("P1", B),
    build_row("P1", M),
    build_row("P2", A),
    build_row("P2", B, qualifier="NOT"),
    build_row("P3", C),
)
ADDED_ROWS = build_row("P1", C), build_row("P1", F), build_row("P3", E, qualifier="NOT")
PREDICTION_TEXT = f"""
P1 {D} 0.25
P1 {C} 0.125
P1 {E} 0.5
P1 {C} 0.75
P1 {C} 0.375
P1 {B} 1
P1 {A} 1
P1 {F} 0.125
P2 {B} 0.875
P2 {C} 0.875
P2 {E} 0.25
P3 {E} 0.5
P3 {D} 0
"""
# symbol, aspect, rank, term_id and score.
EXPECTED_ROWS = [
    ("p1", "BP", 1, C, 0.75),
    ("p1", "BP", 2, E, 0.5),
    ("p1", "BP", 3, D, 0.25),
    ("p1", "MF", 1, F, 0.125),
    ("p2", "BP", 1, E, 0.25),
    ("p3", "BP", 1, E, 0.5),
]


@pytest.fixture(scope="module")
def backtested_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo())
    warehouse.load(build_gaf(*OLD_ROWS), name=OLD_SNAPSHOT)
    warehouse.load(build_gaf(*OLD_ROWS, *ADDED_ROWS, date="2024-01-15"), name=NEW_SNAPSHOT)
    gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method="naive", db=warehouse.db)
    return warehouse


@pytest.fixture
def warehouse(warehouse, backtested_warehouse):
    shutil.copyfile(backtested_warehouse.db, warehouse.db)
    return warehouse


def score_text(warehouse, text=PREDICTION_TEXT, **options):
    path = warehouse.write_file(text, "predictions.tsv")
    return gowh.score(path, name="custom", db=warehouse.db, **options)


def fetch_predictions(warehouse, run):
    return warehouse.fetch_rows(
        "SELECT symbol, aspect, rank, term_id, score FROM gene_prediction "
        "WHERE run_id = ? AND method = 'custom' ORDER BY ALL",
        run.run_id,
    )


def assert_nothing_stored(warehouse):
    for relation in ("gene_prediction", "run_scope", "ledger"):
        assert warehouse.fetch_rows(f"FROM {relation}") == [], relation


def test_store_ranks_new_pairs_by_their_highest_score(warehouse):
    run = score_text(warehouse, store=True)
    assert fetch_predictions(warehouse, run) == EXPECTED_ROWS
    assert warehouse.fetch_rows(
        "SELECT run_id, snapshot, aspect, prediction_count FROM run_scope ORDER BY aspect"
    ) == [(run.run_id, OLD_SNAPSHOT, "BP", 5), (run.run_id, OLD_SNAPSHOT, "MF", 1)]


def test_store_accepts_aspect_without_lines_or_without_new_pairs(warehouse):
    assert fetch_predictions(warehouse, score_text(warehouse, f"P1 {B} 1\n", store=True)) == []
    assert warehouse.fetch_column("SELECT prediction_count FROM run_scope") == [0, 0]


def test_score_without_store_has_same_metrics_and_no_predictions(warehouse):
    run = score_text(warehouse)
    assert_nothing_stored(warehouse)
    stored_run = score_text(warehouse, store=True)
    query = "SELECT * EXCLUDE run_id FROM metric WHERE run_id = ? ORDER BY ALL"
    metrics = warehouse.fetch_rows(query, run.run_id)
    assert warehouse.fetch_rows(query, stored_run.run_id) == metrics != []


def test_stored_rows_appear_in_ledger(warehouse):
    run = score_text(warehouse, store=True)
    assert warehouse.fetch_rows(
        "SELECT symbol, term_id, outcome FROM ledger WHERE run_id = ? ORDER BY ALL", run.run_id
    ) == [
        ("p1", C, "confirmed"),
        ("p1", D, "open"),
        ("p1", E, "open"),
        ("p1", F, "confirmed"),
        ("p2", E, "open"),
        ("p3", E, "contradicted"),
    ]


def test_stored_rows_never_appear_in_gene_suggestion(warehouse):
    query = "FROM gene_suggestion ORDER BY ALL"
    score_text(warehouse, store=True)
    assert warehouse.fetch_rows(query) == []
    gowh.predict(snapshot=OLD_SNAPSHOT, db=warehouse.db)
    suggestions = warehouse.fetch_rows(query)
    score_text(warehouse, store=True)
    assert warehouse.fetch_rows(query) == suggestions != []


def test_rerun_stores_and_compares_predictions(warehouse):
    run = score_text(warehouse, store=True)
    rerun = gowh.rerun(run, db=warehouse.db)
    assert rerun.summary.same_rows.item()
    assert fetch_predictions(warehouse, rerun) == EXPECTED_ROWS
    with open_write_transaction(warehouse.db) as con:
        con.execute("DELETE FROM gene_prediction WHERE run_id = ? AND rank = 3", [run.run_id])
    [comparison] = gowh.rerun(run, db=warehouse.db).summary.itertuples()
    assert (comparison.same_rows, comparison.rows_gone, comparison.rows_new) == (False, 0, 1)


def test_prune_deletes_stored_rows(warehouse):
    gowh.prune(score_text(warehouse, store=True), db=warehouse.db)
    assert_nothing_stored(warehouse)


@pytest.mark.parametrize("snapshot", [OLD_SNAPSHOT, NEW_SNAPSHOT])
def test_removing_either_snapshot_deletes_stored_rows(warehouse, snapshot):
    run = score_text(warehouse, store=True)
    gowh.remove(snapshot, db=warehouse.db)
    assert_nothing_stored(warehouse)
    query = "SELECT status FROM run WHERE run_id = ?"
    assert warehouse.fetch_column(query, run.run_id) == ["withdrawn"]


@pytest.mark.parametrize(("store", "expected_column"), [(True, "rank"), (False, "metric")])
def test_export_of_the_run_has_the_stored_predictions_or_else_the_metrics(
    warehouse, store, expected_column
):
    run = score_text(warehouse, store=store)
    gowh.export(run, path := warehouse.directory / "run.csv", db=warehouse.db)
    assert expected_column in path.read_text().splitlines()[0].split(",")
