"""Write an output file atomically, and overwrite an existing file only if `force` is set."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gowh.warehouse.errors import StateError, StorageError
from gowh.warehouse.store.atomic_replace import create_staging_directory, replace_file
from gowh.warehouse.store.database import is_nonempty_file
from gowh.warehouse.store.disk import translate_write_errors


def check_target(database: Path, target: Path, force: bool) -> None:
    """Raise unless `target` can be written and is not the warehouse `database`."""
    with translate_write_errors(target):
        if target.is_dir():
            raise StorageError(f"Cannot write {target}: it is a directory.")
        if not target.parent.is_dir():
            raise StorageError(f"Cannot write {target}: there is no directory {target.parent}.")
        if target.exists() and (
            not target.is_file() or (database.exists() and target.samefile(database))
        ):
            raise StateError(f"Cannot write {target}: it is the warehouse, or not a regular file.")
        if is_nonempty_file(target) and not force:
            raise StateError(f"{target} exists. Choose another name, or replace it with --force.")


@contextmanager
def write_atomically(database: Path, target: Path, force: bool) -> Iterator[Path]:
    """Yield a temporary path, which is renamed to `target` unless the block raises."""
    check_target(database, target, force)
    resolved_target = target.resolve()  # Follow a symbolic link instead of replacing it.
    with (
        translate_write_errors(target),
        create_staging_directory(
            resolved_target.with_name(f".gowh-{secrets.token_hex(8)}")
        ) as directory,
    ):
        temporary_path = directory / "output"
        yield temporary_path
        with temporary_path.open("rb+") as file:
            os.fsync(file.fileno())
        check_target(database, target, force)
        if resolved_target.exists():  # Preserve the permissions of the replaced file.
            temporary_path.chmod(resolved_target.stat().st_mode)
        replace_file(temporary_path, resolved_target)
