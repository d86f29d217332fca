"""Exposes the cells of a delimited file to SQL, and runs the reader of its format on them."""

import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.sources import table
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import run_step


def read_delimited_file(
    con: DuckDBPyConnection,
    input_file: InputFile,
    taxon_id: int | None = None,
    default_delimiter: str | None = None,
    **step_parameters: object,
) -> None:
    """Create `numbered_line` and `input_cell`, and run the format's step or reader.

    `taxon_id` applies to rows without a taxon. `default_delimiter` applies if the format has none.
    """
    input_format = input_file.format
    delimiter = (
        input_format.delimiter
        or default_delimiter
        or table.find_delimiter(input_file.first_chunk, table.ID_DELIMITERS)
        or "\t"
    )
    path = input_file.path if delimiter == "\t" else _convert_to_tsv(input_file.path, delimiter)
    run_step(con, "input_line", path=str(path))
    run_step(con, "input_cell", null_strings=list(table.NULL_STRINGS))
    if input_format.step:
        run_step(con, input_format.step, taxon_id=taxon_id, **step_parameters)
    else:
        input_format.import_reader()(con, input_file, taxon_id)


def _convert_to_tsv(source: Path, delimiter: str) -> Path:
    """Write a tab-separated copy of `source` in which each row keeps its line number."""
    target, last_line_number = source.with_suffix(".tsv"), 0
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        rows = (line if table.is_row(line) else "\n" for line in lines)
        for line_number, cells in table.read_rows(rows, table.Header(1, delimiter, [])):
            row = "\t".join(re.sub(r"[\t\n]", " ", cell) for cell in cells)
            output.write("\n" * (line_number - last_line_number - 1) + row + "\n")
            last_line_number = line_number
    return target
