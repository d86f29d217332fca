"""A warehouse that commit 04266cb wrote, opened by the current code."""

import json
import lzma
from pathlib import Path

import duckdb
import pytest

import gowh
from tests.support.synthetic_corpus import CLOCK, FLOWER

CONTENT = lzma.decompress(Path(__file__).with_name("version-1.duckdb.xz").read_bytes())
DATA_TABLES = """
    SELECT if(schema_name = 'main', '', schema_name || '.') || table_name AS name
    FROM duckdb_tables()
    WHERE name != 'warehouse_info'
"""


@pytest.fixture
def released(warehouse):
    warehouse.db.write_bytes(CONTENT)
    return warehouse


def test_migration_keeps_every_row_of_every_table(released):
    with duckdb.connect(released.write_file(CONTENT, "original.duckdb"), read_only=True) as con:
        assert con.execute("SELECT schema_version FROM warehouse_info").fetchall() == [(1,)]
        # The migration of run.parameters has its own test.
        queries = {
            name: f"SELECT COLUMNS({con.table(name).columns}) FROM {name} ORDER BY ALL".replace(
                "'parameters', ", ""
            )
            for (name,) in con.execute(DATA_TABLES).fetchall()
        }
        expected = {name: con.execute(query).fetchall() for name, query in queries.items()}
    nonempty_tables = {name for name, rows in expected.items() if rows}
    assert nonempty_tables >= {
        *("history.annotation", "history.paper_record", "history.id_entry", "rejected_row"),
        *("run", "gene_prediction", "paper_prediction", "metric", "review", "workflow", "my.hits"),
    }
    assert {name: released.fetch_rows(query) for name, query in queries.items()} == expected
    assert released.fetch_column("SELECT schema_version FROM warehouse_info") == [6]


def test_decisions_follow_the_gene_after_removal_of_the_old_snapshot(released, caplog):
    gowh.remove("arabidopsis-2019-11-01", db=released.db)
    assert released.fetch_rows("FROM rejected_pair") == [("UniProtKB:NEW1", FLOWER)]
    gowh.export("accepted_annotation", path := released.directory / "accepted.gaf", db=released.db)
    [line] = [line for line in path.read_text().splitlines() if not line.startswith("!")]
    assert line.split("\t")[:5] == ["UniProtKB", "NEW1", "CCA1", "involved_in", CLOCK]
    assert "GORULE:0000027" in caplog.text


def test_old_rna_predictions_are_stored_but_not_suggested(released):
    query = "SELECT DISTINCT gene_id FROM {} WHERE symbol IN ('urs01', 'p3') ORDER BY 1"
    assert released.fetch_column(query.format("gene_prediction")) == [
        "RNAcentral:URS01",
        "UniProtKB:P3",
    ]
    assert released.fetch_column(query.format("gene_suggestion")) == ["UniProtKB:P3"]


def test_old_warehouse_opens_in_a_read_only_directory(released, monkeypatch):
    # Root may write anywhere.
    monkeypatch.setattr("gowh.warehouse.store.database.is_writable", lambda _path: False)
    assert set(gowh.gene("819296", db=released.db).symbol) == {"CCA1"}
    assert released.db.read_bytes() == CONTENT


def test_migrated_parameters_keep_their_values_and_equal_those_of_a_rerun(released):
    query = "SELECT run_id, parameters FROM run ORDER BY 1"
    with duckdb.connect(released.write_file(CONTENT, "original.duckdb"), read_only=True) as con:
        original = dict(con.execute(query).fetchall())
    for run_id, parameters in released.fetch_rows(query):
        added = {"method_parameters": {}, "parameters_version": 2}
        assert json.loads(parameters) == json.loads(original[run_id]) | added
        new_run_id = gowh.rerun(run_id, db=released.db).run_id
        # A rerun also stores the options that were added since.
        new_parameters = json.loads(dict(released.fetch_rows(query))[new_run_id])
        assert new_parameters.items() >= json.loads(parameters).items()
    assert gowh.workflow_list(db=released.db).name.tolist() == ["arabidopsis"]
