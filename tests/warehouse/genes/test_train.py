"""`gowh train`, the bundled ranker, and the dates of their labels."""

from datetime import date

import pytest

import gowh
from gowh.warehouse.genes.inputs.ranker_provider import BUNDLED_PATH
from gowh.warehouse.genes.ranker_file import read_ranker, serialise_ranker
from tests.support.input_builders import build_gaf
from tests.support.synthetic_history import NEW_SNAPSHOT, OLD_SNAPSHOT, SyntheticHistory

SCORE_QUERY = "SELECT gene_id, term_id, score FROM gene_prediction WHERE run_id = ? ORDER BY ALL"
MODEL_QUERY = "SELECT sha256 FROM run_input WHERE run_id = ? AND kind = 'model'"


@pytest.fixture(scope="module")
def trained_warehouse(create_warehouse):
    history, warehouse = SyntheticHistory(), create_warehouse()
    history.load_new_snapshot(history.load_old_snapshot(warehouse))
    warehouse.model = warehouse.directory / "ranker.json.gz"
    warehouse.run = gowh.train(output=warehouse.model, db=warehouse.db)
    return warehouse


def test_run_records_the_pair_and_the_label_date(trained_warehouse):
    [row] = trained_warehouse.run.summary.to_dict("records")
    assert (row["old_snapshot"], row["new_snapshot"]) == (OLD_SNAPSHOT, NEW_SNAPSHOT)
    assert 200 < row["gained_count"] < row["pair_count"]
    assert read_ranker(trained_warehouse.model).labelled_on == date(2024, 1, 15)


def test_model_replaces_the_bundled_ranker_and_is_recorded(trained_warehouse):
    db, fetch_rows = trained_warehouse.db, trained_warehouse.fetch_rows
    bundled_run_id = gowh.predict(db=db).run_id
    run_id = gowh.predict(model=trained_warehouse.model, db=db).run_id
    assert fetch_rows(SCORE_QUERY, run_id) != fetch_rows(SCORE_QUERY, bundled_run_id)
    assert fetch_rows(MODEL_QUERY, bundled_run_id) == [(read_ranker(BUNDLED_PATH).sha256,)]
    assert fetch_rows(MODEL_QUERY, run_id) == fetch_rows(
        "SELECT sha256 FROM ranker_training WHERE run_id = 1"
    )


def test_model_is_refused_for_a_snapshot_before_its_labels(trained_warehouse):
    options = {"model": trained_warehouse.model, "db": trained_warehouse.db}
    with pytest.raises(gowh.StateError, match="2024-01-15, which would leak"):
        gowh.predict(snapshot=OLD_SNAPSHOT, **options)
    with pytest.raises(gowh.StateError, match="2024-01-15, which would leak"):
        gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, **options)


def test_rerun_writes_the_same_ranker(trained_warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gowh.rerun(1, db=trained_warehouse.db)
    [path] = tmp_path.glob("ranker-*.json.gz")
    assert path.read_bytes() == trained_warehouse.model.read_bytes()


def test_existing_output_is_kept(trained_warehouse):
    with pytest.raises(gowh.StateError, match="--force"):
        gowh.train(output=trained_warehouse.model, db=trained_warehouse.db)


def test_until_drops_later_labels(warehouse, tmp_path):
    history = SyntheticHistory(genes=600)
    history.load_old_snapshot(warehouse)
    dates = "\t20210101\t", "\t20230101\t"
    added_rows = (
        row.replace("\t20190601\t", dates[index % 2])
        for index, row in enumerate(history.added_rows)
    )
    warehouse.load(build_gaf(*history.old_rows, *added_rows, date="2024-01-15"))
    complete, partial = (
        gowh.train(until=until, output=tmp_path / "ranker", force=True, db=warehouse.db).summary
        for until in (None, "2022-01-01")
    )
    assert partial.gained_count.item() < 0.8 * complete.gained_count.item()
    assert read_ranker(tmp_path / "ranker").labelled_on == date(2022, 1, 1)


def test_one_snapshot_is_not_enough(warehouse):
    SyntheticHistory().load_old_snapshot(warehouse)
    with pytest.raises(gowh.StateError, match="two snapshots"):
        gowh.train(db=warehouse.db)


def test_bundled_ranker_is_small_and_unused_before_its_labels(warehouse):
    assert BUNDLED_PATH.stat().st_size < 2_000_000
    assert read_ranker(BUNDLED_PATH).labelled_on == date(2018, 12, 1)
    history = SyntheticHistory()
    warehouse.load(history.ontology.obo)
    for day, expected_count in ("2018-11-30", 0), ("2018-12-01", 1):
        warehouse.load(build_gaf(*history.old_rows, date=day))
        run_id = gowh.predict(db=warehouse.db).run_id
        assert len(warehouse.fetch_rows(MODEL_QUERY, run_id)) == expected_count


@pytest.mark.parametrize(
    "content",
    ["not JSON", "[]", '{"learner": {"attributes": {"labelled_on": "2019-01-01"}}}'],
)
def test_other_file_is_no_model(trained_warehouse, tmp_path, content):
    (path := tmp_path / "model.json").write_text(content)
    with pytest.raises(gowh.InvalidDataError, match="not a ranker"):
        gowh.predict(model=path, db=trained_warehouse.db)


def test_model_with_other_features_is_refused(trained_warehouse, tmp_path):
    trees, labelled_on, _ = read_ranker(trained_warehouse.model)
    trees.feature_names = ["renamed", *trees.feature_names[1:]]
    (path := tmp_path / "model").write_bytes(serialise_ranker(trees, labelled_on)[0])
    with pytest.raises(gowh.GowhError, match="gowh train"):
        gowh.predict(model=path, db=trained_warehouse.db)
