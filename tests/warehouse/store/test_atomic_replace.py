"""Replacing files, under POSIX rules and under a simulation of Windows' documented rules."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import gowh
from gowh.warehouse.errors import StorageBusyError
from gowh.warehouse.store import atomic_replace, connection, disk
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import B, build_gaf, build_obo, build_padding_rows, build_row

COUNT_QUERY = "SELECT count(*) FROM annotation"
NEWER_GAF = build_gaf(*build_padding_rows(5), date="2021-01-01")
DESCRIPTORS = Path("/proc/self/fd")


def is_open(path):
    return any(link.resolve() == path for link in DESCRIPTORS.iterdir())


def is_read_only(path, dir_fd=None):
    try:
        return not os.stat(path, dir_fd=dir_fd).st_mode & stat.S_IWRITE
    except FileNotFoundError:
        return False


def list_files(directory):
    return {path.name for path in directory.iterdir() if not path.name.startswith("input")}


@pytest.fixture
def warehouse(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    return warehouse


@pytest.fixture
def windows(monkeypatch):
    """Apply the rules of FILE_RENAME_INFORMATION and DeleteFile to this process."""
    if not DESCRIPTORS.is_dir():
        pytest.skip("needs /proc to list open files")
    posix_replace, posix_unlink = os.replace, os.unlink

    def replace(source, target):
        if is_open(Path(source)) or is_open(Path(target)) or is_read_only(target):
            raise PermissionError(errno.EACCES, "Access is denied")
        posix_replace(source, target)

    def unlink(path, *, dir_fd=None):
        if is_read_only(path, dir_fd):
            raise PermissionError(errno.EACCES, "Access is denied")
        posix_unlink(path, dir_fd=dir_fd)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(os, "unlink", unlink)
    monkeypatch.setattr(atomic_replace, "IS_WINDOWS", True)
    monkeypatch.setattr(atomic_replace, "REPLACE_TIMEOUT_SECONDS", 0.3)


def test_posix_excludes_read_write_clients_during_the_rename(warehouse, monkeypatch):
    posix_replace, client_errors = os.replace, []

    def replace(source, target):
        program = "import duckdb, sys; duckdb.connect(sys.argv[1])"
        client = subprocess.run([sys.executable, "-c", program, target], capture_output=True)
        client_errors.append(client.stderr)
        posix_replace(source, target)

    warehouse.db.chmod(0o644)
    monkeypatch.setattr(os, "replace", replace)
    with open_write_transaction(warehouse.db):
        pass
    [error] = client_errors
    assert b"Conflicting lock" in error


def test_windows_replaces_the_read_only_warehouse(warehouse, windows):
    warehouse.load(NEWER_GAF)
    assert warehouse.fetch_column(COUNT_QUERY) == [5]
    assert is_read_only(warehouse.db)


def test_windows_creates_a_warehouse(create_warehouse, windows):
    warehouse = create_warehouse()
    warehouse.load_without_template(build_obo(), NEWER_GAF)
    assert warehouse.fetch_column(COUNT_QUERY) == [5]


def test_windows_reports_a_reader_and_changes_nothing(warehouse, windows):
    expected_files = list_files(warehouse.directory)
    with gowh.connect(warehouse.db):
        warehouse.assert_load_rejected(
            NEWER_GAF, match=r"Cannot replace .*gowh\.duckdb: .* Close the programs"
        )
    assert is_read_only(warehouse.db)
    assert list_files(warehouse.directory) == expected_files


def test_windows_retries_until_a_reader_closes(warehouse, windows, monkeypatch):
    monkeypatch.setattr(atomic_replace, "REPLACE_TIMEOUT_SECONDS", 60)
    reader = gowh.connect(warehouse.db)
    with open_write_transaction(warehouse.db) as con:
        con.execute("CREATE TABLE notes AS SELECT 42")
        monkeypatch.setattr("time.sleep", lambda _: reader.close())
    assert warehouse.fetch_column("FROM notes") == [42]


def test_windows_detects_an_edit_between_retries(warehouse, windows, monkeypatch):
    def close_reader_and_edit(_seconds):
        reader.close()
        warehouse.db.chmod(0o644)
        duckdb.connect(warehouse.db).execute("CREATE TABLE notes AS SELECT 42").close()

    monkeypatch.setattr(atomic_replace, "REPLACE_TIMEOUT_SECONDS", 60)
    reader = gowh.connect(warehouse.db)
    with (
        pytest.raises(StorageBusyError, match=r"changed .* during this write"),
        open_write_transaction(warehouse.db),
    ):
        monkeypatch.setattr("time.sleep", close_reader_and_edit)
    assert warehouse.fetch_column("FROM notes") == [42]


def test_windows_removes_the_read_only_copy_of_a_killed_writer(warehouse, windows):
    staging_directory = warehouse.directory / ".gowh.duckdb.draft"
    staging_directory.mkdir()
    (staging_directory / "draft.duckdb").touch(mode=0o444)
    warehouse.load(NEWER_GAF)
    assert warehouse.fetch_column(COUNT_QUERY) == [5]
    assert not staging_directory.exists()


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_windows_replaces_a_read_only_export_unless_it_is_open(warehouse, windows, name):
    target = warehouse.write_file("old", name)
    target.chmod(0o444)
    expected_files = list_files(warehouse.directory)
    with target.open(), pytest.raises(StorageBusyError, match=f"Cannot replace .*{name}"):
        gowh.export("gene", target, force=True, db=warehouse.db)
    assert target.read_bytes() == b"old"
    gowh.export("gene", target, force=True, db=warehouse.db)
    assert target.read_bytes() != b"old"
    assert is_read_only(target)
    assert list_files(warehouse.directory) == expected_files


def test_lock_holder_is_parsed_from_windows_error():
    message = (
        'IO Error: Cannot open file "gowh.duckdb": The process cannot access the file because it '
        "is being used by another process.\r\n\nFile is already open in \nC:\\dbeaver.exe (PID 7)"
    )
    assert connection.LOCK_HOLDER_PATTERN.search(message)[1] == r"C:\dbeaver.exe (PID 7)"


def test_windows_disk_full_error_names_tmpdir():
    message = 'Could not write file "x": There is not enough space on the disk.'
    with (
        pytest.raises(gowh.GowhError, match=r"not enough space.*TMPDIR"),
        disk.create_temporary_directory(),
    ):
        raise duckdb.IOException(message)
