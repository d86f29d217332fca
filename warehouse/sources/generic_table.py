"""Reads any CSV or Parquet table. A column is text unless all its values have another type."""

import csv
import io
import re
from collections.abc import Callable
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources import table
from gowh.warehouse.sources.text import read_chunks
from gowh.warehouse.store.steps import execute_step, quote_identifier, run_step

PARQUET_SIGNATURE = b"PAR1"


def read_table(source: Path, temporary_path: Path) -> Callable[[DuckDBPyConnection], None]:
    """Validate `source`, and return a function that creates the temporary view `staged_table`."""
    if _is_parquet(source):
        # DuckDB would interpret [ and * in the path of `source` as a glob pattern.
        temporary_path.symlink_to(source.resolve())
        return partial(_stage_parquet, temporary_path)
    return partial(_stage_csv, temporary_path, *_write_normalised_csv(source, temporary_path))


def _stage_parquet(path: Path, con: DuckDBPyConnection) -> None:
    run_step(con, "catalog/stage_parquet", path=str(path))


def _stage_csv(
    temporary_path: Path, names: list[str], delimiter: str | None, con: DuckDBPyConnection
) -> None:
    columns = {f"c{position}": "VARCHAR" for position in range(len(names))}
    result = execute_step(
        con,
        "catalog/infer_column_types",
        path=str(temporary_path),
        columns=columns,
        null_strings=list(table.NULL_STRINGS),
        delimiter=delimiter,
    )
    cast_expressions = dict(result.fetchall())
    select_list = ", ".join(
        f"{cast_expressions.get(column, column)} AS {quote_identifier(name)}"
        for column, name in zip(columns, names, strict=True)
    )
    con.execute(f"CREATE TEMP VIEW staged_table AS SELECT {select_list} FROM untyped_table")


def _is_parquet(source: Path) -> bool:
    if not source.is_file():
        return False
    with source.open("rb") as stream:
        return stream.read(len(PARQUET_SIGNATURE)) == PARQUET_SIGNATURE


def _write_normalised_csv(source: Path, target: Path) -> tuple[list[str], str | None]:
    """Write the data rows to `target` as standard CSV; return the column names and delimiter."""
    chunks = read_chunks(source)
    first_chunk = next(chunks, "")
    delimiter = table.find_delimiter(first_chunk)
    lines = (line for chunk in chain([first_chunk], chunks) for line in io.StringIO(chunk))
    rows = table.read_rows(lines, table.Header(1, delimiter or "\t", []))
    if delimiter:
        rows = dropwhile(lambda row: table.is_title(row[1]) or row[1][0].startswith("# "), rows)
    sample_rows = list(islice(rows, table.SAMPLE_LINE_COUNT))
    if not sample_rows:
        raise InvalidDataError("it is empty")
    names = table.add_row_name_column(sample_rows[0][1], [cells for _, cells in sample_rows[1:]])
    if any(re.fullmatch(r" *-?\d+[.,]\d+ *", name) for name in names):
        raise InvalidDataError(
            "its first row has a decimal number, so it looks like data; add a header"
        )
    while not names[-1].strip() and not any(
        any(cells[len(names) - 1 :]) for _, cells in sample_rows
    ):
        names = names[:-1]
    with target.open("w", encoding="utf-8", newline="") as output:
        writer = csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for line, cells in chain(sample_rows[1:], rows):
            if any(map(str.strip, cells[len(names) :])):
                raise InvalidDataError(
                    f"line {line} has {len(cells)} cells, and the header {len(names)}"
                )
            writer.writerow([*map(str.strip, cells), *[""] * len(names)][: len(names)])
    names = [
        name.strip().lstrip("#") or f"column{position}" for position, name in enumerate(names, 1)
    ]
    return names, delimiter
