"""Attach a warehouse file to a new DuckDB connection."""

import re
import tempfile
import time
import uuid
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import StorageBusyError, StorageError
from gowh.warehouse.store.steps import quote_literal

LOCK_TIMEOUT_SECONDS = 3
# DuckDB's error message on POSIX systems and on Windows.
LOCK_HOLDER_PATTERN = re.compile(
    r"(?:Conflicting lock is held|File is already open) in\s+(.+?\(PID \d+\))"
)


def attach_database(
    path: Path, options: str = "READ_ONLY", spill_directory: Path | None = None
) -> DuckDBPyConnection:
    """Open the current version of the file at `path`.

    `duckdb.connect(path)` would return the process's cached instance of a replaced file while
    any earlier connection is open; ATTACH from a new in-memory database does not.
    """
    spill_directory = spill_directory or Path(
        tempfile.gettempdir(), f"gowh-spill-{uuid.uuid4().hex}"
    )
    con = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": str(spill_directory)}
    )
    con.execute("SET enable_progress_bar = false")
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    while True:
        try:
            con.execute(f"ATTACH {quote_literal(path)} AS gowh (TYPE duckdb, {options}); USE gowh")
        except duckdb.Error as error:
            lock_holder = LOCK_HOLDER_PATTERN.search(str(error))
            if lock_holder and time.monotonic() < deadline:
                time.sleep(0.1)
                continue
            con.close()
            if lock_holder:
                raise StorageBusyError(
                    f"{lock_holder[1]} has {path} open for writing. Close it, or open it read-only."
                ) from None
            raise StorageError(f"Cannot open {path}: {str(error).splitlines()[0]}") from None
        return con
