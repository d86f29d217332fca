"""Read and write the warehouse without readers and writers blocking each other.

DuckDB cannot write a file that another process has open. A writer therefore takes a lock, modifies
a staging copy and renames it over the original. Writes are atomic; open readers keep the old file.
"""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Literal

import duckdb
from duckdb import DuckDBPyConnection
lazy from filelock import FileLock, Timeout

from gowh.warehouse.errors import (
    InvalidOptionError,
    NotFoundError,
    StateError,
    StorageBusyError,
    StorageError,
)
from gowh.warehouse.log import log
from gowh.warehouse.resources import get_cache_directory
from gowh.warehouse.store import schema
from gowh.warehouse.store.atomic_replace import create_staging_directory, replace_file
from gowh.warehouse.store.connection import attach_database
from gowh.warehouse.store.disk import is_writable, translate_write_errors
from gowh.warehouse.store.steps import quote_literal

# The staging copy is discarded after a crash, so it needs no write-ahead log.
STAGING_OPTIONS = "STORAGE_VERSION 'v1.5.0', RECOVERY_MODE 'no_wal_writes'"
# Checkpoint only at the end, and skip codec selection: dict_fsst suits the repetitive text.
STAGING_SETTINGS = "SET checkpoint_threshold = '1TB'; SET force_compression = 'dict_fsst'"
WRITE_BITS = 0o222

Fingerprint = tuple[int, int, int]


def is_nonempty_file(path: Path) -> bool:
    """Return whether `path` has content. An empty file, as mktemp creates, counts as absent."""
    return path.exists() and path.stat().st_size > 0


def open_read_only(path: Path) -> DuckDBPyConnection:
    """Open the warehouse read-only, after upgrading it if its format is outdated."""
    _require_warehouse(path)
    with ExitStack() as exit_stack:
        con = exit_stack.enter_context(attach_database(path.resolve()))
        if schema.read_stored_format(con, path) == schema.get_latest_format():
            exit_stack.pop_all()
            return con
    if not is_writable(path):
        return attach_database(_upgrade_cached_copy(path.resolve()))
    _upgrade_in_place(path)
    return attach_database(path.resolve())


def _upgrade_cached_copy(path: Path) -> Path:
    """Return an upgraded copy of a warehouse that is in a read-only directory."""
    directory = get_cache_directory("upgraded") / hashlib.sha256(bytes(path)).hexdigest()[:16]
    status = path.stat()
    checksum = schema.get_latest_format().definitions_sha256
    cached_path = directory / f"{status.st_mtime_ns}-{status.st_size}-{checksum[:16]}.duckdb"
    with (
        translate_write_errors(directory),
        _acquire_file_lock(directory.with_suffix(".lock"), "another upgrade"),
    ):
        if not cached_path.exists():
            shutil.rmtree(directory, ignore_errors=True)  # Remove outdated copies.
            directory.mkdir(exist_ok=True)
            _upgrade_in_place(temporary_path := shutil.copyfile(path, directory / path.name))
            temporary_path.rename(cached_path)
    return cached_path


def _upgrade_in_place(path: Path) -> None:
    with open_write_transaction(path):  # Every write upgrades first.
        log.info("Upgrading %s", path)


@contextmanager
def open_write_transaction(
    path: Path, *, create: bool = False, compact: bool = False
) -> Iterator[DuckDBPyConnection]:
    """Yield a connection to a staging copy, which replaces `path` unless the block raises.

    `compact` copies the result to a new file, because DuckDB reuses free blocks but never
    shrinks a file.
    """
    if not create:
        _require_warehouse(path)
    path = path.resolve()  # Follow a symbolic link instead of replacing it.
    if "?" in str(path):
        raise InvalidOptionError(
            f"Cannot write {path}: DuckDB does not support a question mark in a path."
        )
    with (
        translate_write_errors(path),
        _acquire_file_lock(path.with_name(f".{path.name}.lock"), "another write"),
        create_staging_directory(path.with_name(f".{path.name}.draft")) as staging_directory,
    ):
        staging_path = staging_directory / "draft.duckdb"
        original_fingerprint = _read_fingerprint(path)
        if original_fingerprint:
            shutil.copyfile(path, staging_path)
        with attach_database(
            staging_path, STAGING_OPTIONS, spill_directory=staging_path.with_name("spill")
        ) as con:
            con.execute(STAGING_SETTINGS)
            schema.upgrade_schema(con, path, is_new=not original_fingerprint)
            yield con
            con.execute("CHECKPOINT")  # close() also checkpoints, but suppresses errors.
            result_path = (
                _write_compacted_copy(con, staging_path.with_name("compact.duckdb"))
                if compact
                else staging_path
            )
        _replace_warehouse(result_path, path, original_fingerprint)


@contextmanager
def open_checkpoint_directory(path: Path, key: str) -> Iterator[Path]:
    """Yield the checkpoint directory for `key`, next to `path`. Remove it on exit if empty."""
    path = path.resolve()
    directory = path.with_name(f".{path.name}.run-{key}")
    with acquire_job_lock(path, "benchmark"):
        directory.mkdir(mode=0o700, exist_ok=True)
        yield directory
        if not any(directory.iterdir()):
            directory.rmdir()


def acquire_job_lock(
    path: Path, job: Literal["benchmark", "refresh", "serve"]
) -> AbstractContextManager[None]:
    """Return a lock that serialises the jobs of type `job` on the warehouse at `path`."""
    _require_warehouse(path)
    path = path.resolve()
    return _acquire_file_lock(path.with_name(f".{path.name}.{job}.lock"), f"another gowh {job}")


def _write_compacted_copy(con: DuckDBPyConnection, target: Path) -> Path:
    try:
        con.execute(f"ATTACH {quote_literal(target)} AS compact ({STAGING_OPTIONS})")
        con.execute("COPY FROM DATABASE gowh TO compact; CHECKPOINT compact; DETACH compact")
    except (duckdb.ProgrammingError, duckdb.IntegrityError) as error:
        cause = str(error).splitlines()[0]
        raise StateError(
            f"Cannot copy an object that was added to the warehouse: {cause}"
        ) from None
    return target


def _require_warehouse(path: Path) -> None:
    if not is_nonempty_file(path):
        raise NotFoundError(
            f"There is no warehouse at {path}. Create one with `gowh load` or `gowh demo`, "
            "or specify another path with --db."
        )


@contextmanager
def _acquire_file_lock(lock_file: Path, holder_description: str) -> Iterator[None]:
    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for %s to finish", holder_description)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _block_external_writers(path: Path) -> Iterator[Fingerprint | None]:
    """Prevent read-write clients from opening `path`, and yield the file's fingerprint.

    Their write-ahead log would remain next to the new file after a rename, and DuckDB would reject
    that file or replay the log into it. A read-only open fails while such a client is connected.
    """
    with ExitStack() as exit_stack:
        if is_nonempty_file(path):
            exit_stack.enter_context(attach_database(path))
        wal_path = path.with_name(f"{path.name}.wal")
        if wal_path.exists():
            raise StorageError(
                f"{wal_path} contains another program's unsaved changes. Open the warehouse "
                "read-write in that program and close it again to keep them, or delete that file."
            )
        yield get_fingerprint(path)


def get_fingerprint(path: Path) -> Fingerprint | None:
    """Return a value that changes with every write of `path`, or None if it is absent."""
    status = path.stat() if is_nonempty_file(path) else None
    return status and (status.st_ino, status.st_mtime_ns, status.st_size)


def _read_fingerprint(path: Path) -> Fingerprint | None:
    with _block_external_writers(path) as fingerprint:
        return fingerprint


@contextmanager
def _require_unchanged(path: Path, expected: Fingerprint | None) -> Iterator[None]:
    with _block_external_writers(path) as fingerprint:
        if fingerprint != expected:
            raise StorageBusyError(
                f"Another program changed {path} during this write. Run the command again."
            )
        yield


def _replace_warehouse(
    staging_path: Path, path: Path, original_fingerprint: Fingerprint | None
) -> None:
    with staging_path.open("rb+") as file:
        os.fsync(file.fileno())
    # Read-only, so that a client with default settings cannot take an exclusive lock.
    staging_path.chmod((path if path.exists() else staging_path).stat().st_mode & ~WRITE_BITS)
    replace_file(staging_path, path, lambda: _require_unchanged(path, original_fingerprint))
