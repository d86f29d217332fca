import duckdb
import pytest

import gowh
from gowh.warehouse.store.database import open_write_transaction
from tests.support.random_ontologies import SyntheticAnnotations

CATALOG_QUERY = """
    SELECT schema_name, table_name, comment FROM duckdb_tables()
    UNION ALL SELECT schema_name, view_name, comment FROM duckdb_views() WHERE NOT internal
    UNION ALL SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal
    UNION ALL SELECT schema_name, function_name, comment FROM duckdb_functions() WHERE NOT internal
    UNION ALL SELECT table_name, index_name, comment FROM duckdb_indexes()
    ORDER BY ALL
"""
USER_OBJECTS_SQL = """
    CREATE SEQUENCE my.counter;
    CREATE TYPE my.mood AS ENUM ('good', 'bad');
    CREATE TABLE my.z_list (id INTEGER PRIMARY KEY DEFAULT nextval('my.counter'), mood my.mood);
    CREATE TABLE my.a_note (id INTEGER REFERENCES my.z_list (id), note VARCHAR);
    CREATE INDEX by_note ON my.a_note (note);
    CREATE VIEW my.noted AS FROM my.a_note, (SELECT count(*) FROM gene_term);
    COMMENT ON TABLE my.a_note IS 'Mine';
    INSERT INTO my.z_list (mood) VALUES ('good');
    INSERT INTO my.a_note VALUES (1, 'kept');
    INSERT INTO evidence_set VALUES ('mine', 'IDA');
"""


@pytest.fixture
def warehouse(warehouse):
    annotations = SyntheticAnnotations()
    warehouse.load(annotations.obo, annotations.gaf)
    for method in ("learned", "learned", "naive", "naive"):
        gowh.predict(method=method, db=warehouse.db)
    return warehouse


def test_prune_keeps_newest_run_per_settings_and_referenced_runs(warehouse):
    def list_prunable_runs(**options):
        return gowh.prune(dry_run=True, db=warehouse.db, **options).run_id.tolist()

    assert (
        list_prunable_runs(keep=1),
        list_prunable_runs(keep=0),
        list_prunable_runs(before="2000-01-01"),
    ) == ([1, 3], [1, 3, 4], [])
    suggestions = warehouse.fetch_rows("FROM gene_suggestion ORDER BY ALL")
    assert (list_prunable_runs(before="2999-01-01"), list_prunable_runs(runs="3")) == ([1, 3], [3])
    gowh.prune(keep=0, db=warehouse.db)
    assert warehouse.fetch_column("SELECT DISTINCT run_id FROM gene_prediction") == [2]
    assert warehouse.fetch_rows("FROM gene_suggestion ORDER BY ALL") == suggestions
    assert gowh.rerun(4, db=warehouse.db).summary[["run_id", "same_inputs"]].values.tolist() == [
        [5, True]
    ]


def test_prune_shrinks_file_and_preserves_other_objects(warehouse):
    with open_write_transaction(warehouse.db) as con:
        con.execute(USER_OBJECTS_SQL)
        con.execute("""INSERT INTO gene_prediction SELECT 1, 'x', md5(n::VARCHAR), '', 1, '', '',
            random(), 1 FROM range(300_000) AS numbers (n)""")
    gowh.predict(method="drw", db=warehouse.db)
    queries = [
        CATALOG_QUERY,
        "FROM my.noted",
        "FROM my.z_list",
        "FROM evidence_set",
        "FROM history.annotation",
    ]
    expected_rows, original_size = (
        list(map(warehouse.fetch_rows, queries)),
        warehouse.db.stat().st_size,
    )
    gowh.prune(1, db=warehouse.db)
    assert warehouse.db.stat().st_size < original_size - 5e6
    assert list(map(warehouse.fetch_rows, queries)) == expected_rows
    with duckdb.connect(warehouse.db, read_only=True) as con:
        [(tags,)] = con.execute(
            "SELECT tags FROM duckdb_databases() WHERE path NOT NULL"
        ).fetchall()
    assert tags["storage_version"].startswith("v1.5.0")


def test_splits_are_deleted_with_last_benchmark_that_uses_them(warehouse):
    runs = [
        gowh.benchmark_genes(method="drw", missing=1, repeats=1, db=warehouse.db) for _ in range(2)
    ]
    for run, has_remaining_run in zip(runs, (True, False), strict=True):
        gowh.prune(run.run_id, db=warehouse.db)
        assert (
            bool(warehouse.fetch_rows("FROM masked_term"))
            == bool(warehouse.fetch_rows("FROM metric"))
            == has_remaining_run
        )


@pytest.mark.parametrize(
    "options", [{}, {"runs": 1, "keep": 1}, {"runs": 9}, {"keep": -1}, {"runs": "13"}]
)
def test_prune_rejects_invalid_options(warehouse, options):
    with pytest.raises(gowh.GowhError):
        gowh.prune(db=warehouse.db, **options)
