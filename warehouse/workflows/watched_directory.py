"""Lists the input files in a workflow's directory."""

import time
from pathlib import Path

from gowh.warehouse.errors import NotFoundError, StateError
from gowh.warehouse.log import log
from gowh.warehouse.sources.formats import has_input_extension

MIN_FILE_AGE_SECONDS, WRITE_TIMEOUT_SECONDS = 2, 600


def list_watched_files(directory: Path) -> list[Path]:
    """Return the files that have an input's extension, once none is being written."""
    if not directory.is_dir():
        raise NotFoundError(f"The watched directory {directory} does not exist.")
    all_paths = sorted(path for path in directory.iterdir() if path.is_file())
    paths = [path for path in all_paths if has_input_extension(path.name)]
    if ignored := [path.name for path in all_paths if path not in paths and path.name[0] != "."]:
        log.info("Ignored because of their names: %s", ", ".join(ignored))
    deadline = time.monotonic() + WRITE_TIMEOUT_SECONDS
    while recent_paths := [
        path for path in paths if abs(time.time() - path.stat().st_mtime) < MIN_FILE_AGE_SECONDS
    ]:
        if time.monotonic() > deadline:
            raise StateError(
                f"Timed out after {WRITE_TIMEOUT_SECONDS} s waiting for {recent_paths[0]} to "
                f"remain unmodified for {MIN_FILE_AGE_SECONDS} s."
            )
        time.sleep(MIN_FILE_AGE_SECONDS / 4)
    return paths
