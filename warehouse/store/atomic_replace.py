"""Replace a file with another on the same file system, on POSIX systems and on Windows.

Windows cannot delete or replace a file that is read-only or that any process has open.
"""

import os
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from gowh.warehouse.errors import StorageBusyError

IS_WINDOWS = os.name == "nt"
REPLACE_TIMEOUT_SECONDS = 3


@contextmanager
def create_staging_directory(directory: Path) -> Iterator[Path]:
    """Yield `directory`, without files left by a killed process, and remove it on exit."""
    _remove_directory(directory)
    # On Windows 0o700 sets an owner-only ACL, which a file would keep after its rename.
    directory.mkdir(mode=0o777 if IS_WINDOWS else 0o700)
    try:
        yield directory
    finally:
        _remove_directory(directory)


def replace_file(
    source: Path, target: Path, guard: Callable[[], AbstractContextManager[object]] = nullcontext
) -> None:
    """Rename `source` over `target`, unless entering `guard` raises.

    `guard` may keep `target` open. On POSIX systems it is held across the rename. On Windows it
    is released just before, and the rename itself fails if a process has opened `target` since.
    """
    if not IS_WINDOWS:
        with guard():
            source.replace(target)
        return
    deadline = time.monotonic() + REPLACE_TIMEOUT_SECONDS
    while True:
        with guard():
            pass
        if _try_replace(source, target):
            return
        if time.monotonic() >= deadline:
            raise StorageBusyError(
                f"Cannot replace {target}: Windows does not allow that while the file is open. "
                "Close the programs and connections that use it, and run the command again."
            )
        time.sleep(0.1)


def _try_replace(source: Path, target: Path) -> bool:
    """Clear the read-only attribute of `target` for the rename, and restore it on failure."""
    mode = target.stat().st_mode if target.exists() else None
    if mode is not None:
        target.chmod(mode | stat.S_IWRITE)
    try:
        source.replace(target)
    except OSError as error:
        if mode is not None:
            target.chmod(mode)
        if isinstance(error, PermissionError):
            return False
        raise
    return True


def _remove_directory(directory: Path) -> None:
    if IS_WINDOWS:
        for path in directory.glob("*"):
            with suppress(OSError):
                path.chmod(stat.S_IRWXU)
    shutil.rmtree(directory, ignore_errors=True)
