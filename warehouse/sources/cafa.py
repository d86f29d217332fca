"""Reads predictions in CAFA's format: a gene id, a GO id and a score on each line."""

import hashlib
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError, add_error_context
from gowh.warehouse.sources.short_lines import limit_short_lines
from gowh.warehouse.sources.text import read_chunks
from gowh.warehouse.store.steps import run_step

MIN_LINE_LENGTH = 14


def stage_predictions(con: DuckDBPyConnection, source: Path, temporary_path: Path) -> str:
    """Create the temporary table `submitted`, and return the checksum of the file's text."""
    with add_error_context(f"Cannot read {source}"):
        with temporary_path.open("w+b") as temporary_file:
            chunks = limit_short_lines(read_chunks(source), "cafa", MIN_LINE_LENGTH)
            temporary_file.writelines(map(str.encode, chunks))
            temporary_file.seek(0)
            checksum = hashlib.file_digest(temporary_file, "sha256")
        run_step(con, "input_line", path=str(temporary_path))
        if problems := run_step(con, "backtest/parse_predictions").values:
            raise InvalidDataError(*problems[0])
    return checksum.hexdigest()
