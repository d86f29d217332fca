"""Checks that a downloaded file is valid before anything is written to the warehouse."""

from pathlib import Path

from gowh.warehouse.errors import InvalidDataError, add_error_context
from gowh.warehouse.sources.downloads.web import invalidate_cache_on_error
from gowh.warehouse.sources.text import unpack_file
from gowh.warehouse.store.disk import create_temporary_directory


def validate_download(path: Path, format_name: str) -> None:
    """Raise, and invalidate the cached copy, unless the reader of `format_name` accepts `path`."""
    with (
        invalidate_cache_on_error([path]),
        add_error_context(path.name),
        create_temporary_directory() as directory,
    ):
        input_file = unpack_file(path, directory / "unpacked")
        if input_file.format.name != format_name:
            raise InvalidDataError(f"its format is {input_file.format.name}, not {format_name}")
        input_file.format.import_reader()(input_file.path)
