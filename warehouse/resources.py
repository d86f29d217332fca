"""The paths of the bundled SQL, the bundled data and the cache."""

import os
from pathlib import Path

lazy from platformdirs import user_cache_path

from gowh.warehouse.errors import StorageError

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent


def _find_bundled_directory(name: str) -> Path:
    installed_directory = _PACKAGE_DIRECTORY / f"_{name}"
    return installed_directory if installed_directory.is_dir() else _PACKAGE_DIRECTORY.parent / name


SQL_DIRECTORY = _find_bundled_directory("sql")
DATA_DIRECTORY = _find_bundled_directory("data")


def get_cache_directory(name: str) -> Path:
    """Create the cache subdirectory `name`, with mode 0o700 because some entries are pickles."""
    directory = Path(os.getenv("GOWH_CACHE") or user_cache_path("gowh"), name)
    try:
        directory = directory.expanduser().absolute()
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:  # RuntimeError: the user has no home directory.
        cause = getattr(error, "strerror", None) or str(error).removesuffix(".")
        raise StorageError(
            f"Cannot create {directory}: {cause}. Set GOWH_CACHE to use another cache directory."
        ) from None
    return directory
