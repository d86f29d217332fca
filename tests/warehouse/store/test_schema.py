import shutil

import duckdb
import pytest

import gowh
from gowh.warehouse.store import schema
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import A, B, R, build_gaf, build_obo, build_row


@pytest.fixture
def warehouse(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    return warehouse


@pytest.fixture
def add_migration(warehouse, monkeypatch):
    def write_migration(script):
        directory = shutil.copytree(schema.MIGRATIONS_DIRECTORY, warehouse.directory / "migrations")
        version_directory = directory / str(schema.get_latest_format().version + 1)
        version_directory.mkdir()
        (version_directory / "change.sql").write_text(script)
        monkeypatch.setattr(schema, "MIGRATIONS_DIRECTORY", directory)

    return write_migration


def test_open_migrates_older_format(warehouse, add_migration):
    add_migration("UPDATE history.annotation SET symbol = upper(symbol)")
    assert warehouse.fetch_column("SELECT DISTINCT symbol FROM gene_term") == ["P1"]
    assert warehouse.fetch_column("SELECT schema_version FROM warehouse_info") == [
        schema.get_latest_format().version
    ]


def test_failed_migration_leaves_file_unchanged(warehouse, add_migration):
    before = warehouse.db.read_bytes()
    add_migration("DELETE FROM history.annotation; FROM nowhere")
    with pytest.raises(duckdb.CatalogException):
        gowh.status(db=warehouse.db)
    assert warehouse.db.read_bytes() == before


def test_load_rejects_newer_format(warehouse):
    with open_write_transaction(warehouse.db) as con:
        con.execute("UPDATE warehouse_info SET schema_version = 999")
    warehouse.assert_load_rejected(
        build_obo(date="2021-01-01"), match="format 999.*Upgrade go-warehouse"
    )


def test_rebuild_replaces_definitions_and_preserves_user_objects(warehouse):
    with open_write_transaction(warehouse.db) as con:
        con.execute("""
            CREATE OR REPLACE VIEW term AS SELECT 'outdated' AS term_id;
            CREATE VIEW retired AS SELECT 1;
            CREATE VIEW user_view AS SELECT count(*) AS genes FROM gene;
            INSERT INTO evidence_set VALUES ('user_set', 'IDA');
            UPDATE warehouse_info SET definitions_sha256 = 'old',
                defined_objects = list_append(defined_objects, 'VIEW retired');
        """)
    assert B in warehouse.fetch_column("SELECT term_id FROM term")
    assert warehouse.fetch_rows("FROM duckdb_views() WHERE view_name = 'retired'") == []
    assert warehouse.fetch_column("FROM user_view") == [1]
    assert warehouse.fetch_terms("P1", "gene_term_at('present', 'user_set')") == {B, A, R}


def test_outdated_warehouse_in_read_only_directory_is_readable(warehouse, monkeypatch):
    with open_write_transaction(warehouse.db) as con:
        con.execute("UPDATE warehouse_info SET definitions_sha256 = 'old'")

    def deny_permission(**_):  # Root may write anywhere.
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", deny_permission)
    before = warehouse.db.read_bytes()
    latest_checksum = schema.get_latest_format().definitions_sha256
    assert warehouse.fetch_column("SELECT definitions_sha256 FROM warehouse_info") == [
        latest_checksum
    ]
    assert warehouse.db.read_bytes() == before
