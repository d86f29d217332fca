"""Saves and loads the files through which a job's stages and workers exchange objects."""

import os
import pickle
from pathlib import Path
from typing import Any
from uuid import uuid4

from gowh.warehouse.store.atomic_replace import replace_file


def save_pickle(path: Path, value: object, *, is_durable: bool = False) -> None:
    """Write `value` to `path` atomically. `is_durable` also protects it against a power loss."""
    temporary_path = path.with_name(f"{uuid4().hex}.tmp")
    try:
        with temporary_path.open("wb") as stream:
            pickle.dump(value, stream, protocol=5)  # Protocol 5 copies no array.
            if is_durable:
                stream.flush()
                os.fsync(stream.fileno())
        replace_file(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def load_pickle(path: Path) -> Any:
    with path.open("rb") as stream:
        return pickle.load(stream)
