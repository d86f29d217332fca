"""Report which path could not be written when a disk is full or read-only."""

import errno
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from gowh.warehouse.errors import StorageError

# DuckDB embeds the operating system's error text in a long message. The last two are from Windows.
DISK_ERROR_PATTERN = re.compile(
    "|".join(map(os.strerror, (errno.ENOSPC, errno.EFBIG, errno.EROFS)))
    + "|There is not enough space on the disk|The media is write protected"
)


@contextmanager
def translate_write_errors(destination: object, advice: str = "") -> Iterator[None]:
    """Convert I/O errors to a StorageError that names `destination` and ends with `advice`."""
    try:
        yield
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        match = DISK_ERROR_PATTERN.search(str(error))
        cause = match[0] if match else getattr(error, "strerror", None) or str(error).split("\n")[0]
        raise StorageError(f"Cannot write {destination}: {cause}. {advice}".strip()) from error


@contextmanager
def create_temporary_directory() -> Iterator[Path]:
    """Yield a temporary directory. Attribute unhandled ENOSPC, EFBIG and EROFS errors to TMPDIR."""
    try:
        with tempfile.TemporaryDirectory(prefix="gowh-") as directory:
            yield Path(directory)
    except (OSError, duckdb.IOException) as error:
        if not DISK_ERROR_PATTERN.search(str(error)):
            raise
        with translate_write_errors(
            f"to {tempfile.gettempdir()}", "Set TMPDIR to use another temporary directory."
        ):
            raise


def require_writable(path: Path) -> None:
    """Raise unless the directory of `path` is writable, so that a long job fails early."""
    with translate_write_errors(path), tempfile.TemporaryFile(dir=path.resolve().parent):
        pass


def is_writable(path: Path) -> bool:
    """Return whether the directory of `path` is writable. `os.access` ignores Windows ACLs."""
    try:
        require_writable(path)
    except StorageError:
        return False
    return True
