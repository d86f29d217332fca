import random
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import duckdb
import pytest

import gowh
from gowh.warehouse.errors import StorageBusyError
from gowh.warehouse.store import connection
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import B, C, build_gaf, build_obo, build_padding_rows, build_row

CLIENT_PROGRAM = """
import sys, duckdb
con = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
print("open", flush=True)
for query in sys.stdin:
    print(con.execute(query).fetchall(), flush=True)
"""
COUNT_QUERY = "SELECT count(*) FROM annotation"
NEWER_GAF = build_gaf(*build_padding_rows(5), date="2021-01-01")


@contextmanager
def start_client(path, *, read_only):
    """Start a plain DuckDB client, and yield its process and a function that executes a query."""
    if not read_only:
        path.chmod(0o644)
    command = [sys.executable, "-c", CLIENT_PROGRAM, path, str(read_only)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def execute_query(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        assert process.stdout.readline() == "open\n"
        yield process, execute_query


@pytest.fixture
def warehouse(warehouse, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_TIMEOUT_SECONDS", 0.2)
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    return warehouse


def test_warehouse_is_one_read_only_file_of_storage_version_1_5(warehouse):
    assert [path.name for path in warehouse.directory.glob("gowh*")] == ["gowh.duckdb"]
    assert warehouse.db.stat().st_mode & 0o222 == 0
    [tags] = warehouse.fetch_column(
        "SELECT tags FROM duckdb_databases() WHERE database_name = 'gowh'"
    )
    assert tags["storage_version"].startswith("v1.5.0")


def test_open_reader_does_not_block_load_and_keeps_old_data(warehouse):
    with start_client(warehouse.db, read_only=True) as (_, execute_query):
        warehouse.load(NEWER_GAF)
        assert execute_query(COUNT_QUERY) == "[(1,)]"
        assert warehouse.fetch_column(COUNT_QUERY) == [5]


def test_new_connection_reads_new_data_while_old_connection_is_open(warehouse):
    with gowh.connect(warehouse.db) as old_connection:
        warehouse.load(NEWER_GAF)
        assert (
            old_connection.execute(COUNT_QUERY).fetchall(),
            warehouse.fetch_column(COUNT_QUERY),
        ) == ([(1,)], [5])


def test_write_transaction_does_not_block_readers(warehouse):
    with open_write_transaction(warehouse.db) as con:
        con.execute("DELETE FROM history.annotation")
        with start_client(warehouse.db, read_only=True) as (_, execute_query):
            assert execute_query(COUNT_QUERY) == "[(1,)]"


def test_external_write_lock_raises_busy_error_with_pid(warehouse):
    with start_client(warehouse.db, read_only=False) as (process, _):
        for operation in (
            lambda: warehouse.load(NEWER_GAF),
            lambda: warehouse.fetch_rows(COUNT_QUERY),
        ):
            with pytest.raises(
                StorageBusyError, match=rf"\(PID {process.pid}\) has .* for writing"
            ):
                operation()


def test_load_preserves_user_objects(warehouse):
    with start_client(warehouse.db, read_only=False) as (_, execute_query):
        execute_query("CREATE SCHEMA lab; CREATE TABLE lab.notes AS SELECT 42")
    warehouse.load(NEWER_GAF)
    assert warehouse.fetch_column("FROM lab.notes") == [42]


def test_write_ahead_log_of_crashed_client_blocks_load_until_recovered(warehouse):
    with start_client(warehouse.db, read_only=False) as (process, execute_query):
        execute_query("CREATE TABLE notes AS SELECT 42")
        process.kill()
    warehouse.assert_load_rejected(NEWER_GAF, match="unsaved changes")
    duckdb.connect(warehouse.db).close()
    warehouse.load(NEWER_GAF)
    assert warehouse.fetch_column("FROM notes") == [42]


def test_external_change_during_write_raises_busy_error(warehouse):
    with (
        pytest.raises(StorageBusyError, match=r"changed .* during this write"),
        open_write_transaction(warehouse.db),
        start_client(warehouse.db, read_only=False) as (_, execute_query),
    ):
        execute_query("CREATE TABLE notes AS SELECT 42")
    assert warehouse.fetch_column("FROM notes") == [42]


def test_concurrent_loads_are_all_stored(create_warehouse):
    warehouse = create_warehouse()
    ontology = warehouse.write_file(build_obo())
    files = [
        warehouse.write_file(build_gaf(build_row("P1", C, taxon=f"taxon:{taxon}")))
        for taxon in (1, 2, 3)
    ]
    for writer in [warehouse.start_cli("load", ontology, path) for path in files]:
        _, errors = writer.communicate()
        assert writer.returncode == 0, errors
    assert warehouse.fetch_column("SELECT DISTINCT taxon_id FROM gene_term ORDER BY 1") == [1, 2, 3]
    assert warehouse.fetch_column("SELECT count(*) FROM release") == [1]


def test_killed_load_is_atomic(warehouse):
    files = [
        warehouse.write_file(build_obo(date="2021-01-01")),
        warehouse.write_file(build_gaf(*build_padding_rows(30_000), date="2021-01-15")),
    ]
    state_query = (
        "SELECT (SELECT count(*) FROM release), (SELECT count(*) FROM history.annotation), "
        "(SELECT count(*) FROM gene_term)"
    )
    original_copy = shutil.copy(warehouse.db, warehouse.directory / "pristine")
    before, start_time = warehouse.fetch_rows(state_query), time.monotonic()
    assert warehouse.run_cli("load", *files).returncode == 0
    after, duration = warehouse.fetch_rows(state_query), time.monotonic() - start_time

    generator, interrupted_write_count = random.Random(0), 0
    for _ in range(10):
        warehouse.db.unlink()
        shutil.copy(original_copy, warehouse.db)
        with warehouse.start_cli("load", *files, TMPDIR=str(warehouse.directory)) as process:
            time.sleep(generator.uniform(0.3, 1.1) * duration)
            process.kill()
        assert warehouse.fetch_rows(state_query) in (before, after)
        interrupted_write_count += (warehouse.directory / ".gowh.duckdb.draft").exists()

    assert interrupted_write_count, "no process was killed during the write"
    gowh.load(files, db=warehouse.db)
    assert warehouse.fetch_rows(state_query) == after != before


def test_load_preserves_symbolic_link_and_permissions(warehouse):
    warehouse.db.chmod(0o600)
    link = warehouse.directory / "link.duckdb"
    link.symlink_to(warehouse.db)
    gowh.load(warehouse.write_file(NEWER_GAF), db=link)
    assert link.is_symlink()
    assert warehouse.db.stat().st_mode & 0o777 == 0o400
    assert warehouse.fetch_column(COUNT_QUERY) == [5]


def test_path_may_contain_special_characters_except_question_mark(warehouse):
    path = warehouse.directory / "l'été [1]" / "my db.x"
    gowh.load(warehouse.write_file(build_obo()), db=path)
    gowh.load(warehouse.write_file(NEWER_GAF), db=path)
    assert len(gowh.sql("FROM annotation", db=path)) == 5
    with pytest.raises(gowh.GowhError, match="question mark"):
        gowh.load(warehouse.write_file(build_obo()), db=warehouse.directory / "what?.duckdb")


def test_load_rejects_non_warehouse_database(create_warehouse):
    warehouse = create_warehouse()
    warehouse.db.write_text("my thesis")
    warehouse.assert_load_rejected(build_obo(), match="not a valid DuckDB")
    warehouse.db.unlink()
    duckdb.connect(warehouse.db).execute("CREATE TABLE term (x INTEGER)").close()
    warehouse.assert_load_rejected(build_obo(), match="not a warehouse")


def test_read_does_not_create_warehouse(create_warehouse):
    warehouse = create_warehouse()
    with pytest.raises(gowh.GowhError, match="no warehouse at"):
        gowh.status(db=warehouse.db)
    assert list(warehouse.directory.iterdir()) == []
