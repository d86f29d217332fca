"""Prints rows as a table, CSV or JSON."""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer
from duckdb import DuckDBPyConnection

from gowh.dispatch import JobResult
from gowh.warehouse.outputs.exports.formulas import write_escaped_csv
from gowh.warehouse.store.steps import FETCH_BATCH_SIZE, Rows, iterate_rows

RowValues = Iterable[Sequence[object]]

# A longer cell is not truncated. It shifts the remaining cells of its row only.
MAX_COLUMN_WIDTH = 80
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class OutputFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[
    OutputFormat, typer.Option("--format", case_sensitive=False, help="How to print.")
]


def print_job_result(result: JobResult, output_format: OutputFormat) -> None:
    if isinstance(result, Rows):
        print_rows(*result, output_format)
    elif isinstance(result, AbstractContextManager):
        with result as cursor:
            print_result(cursor, output_format)
    else:
        print_rows(list(result.columns), result.itertuples(index=False, name=None), output_format)


def print_rows(
    columns: Sequence[str], rows: RowValues, output_format: OutputFormat = OutputFormat.TABLE
) -> None:
    {
        OutputFormat.TABLE: _print_table,
        OutputFormat.CSV: _print_csv,
        OutputFormat.JSON: _print_json,
    }[output_format](columns, rows)


def print_result(result: DuckDBPyConnection, output_format: OutputFormat) -> None:
    """Print an open result. CSV and JSON are streamed in batches."""
    columns = [column[0] for column in result.description]
    # Most query errors are raised by this fetch, before any output.
    first_batch = result.fetchmany(FETCH_BATCH_SIZE)
    print_rows(columns, chain(first_batch, iterate_rows(result)), output_format)


def escape_control_characters(text: str) -> str:
    """Escape control characters, so that text from a file cannot inject terminal sequences."""
    return CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], text)


def _print_table(columns: Sequence[str], rows: RowValues) -> None:
    rows = list(rows)
    padded_columns = []
    for index, name in enumerate(columns):
        values = [row[index] for row in rows]
        cells = [escape_control_characters(name), *map(_format_cell, values)]
        width = min(max(map(len, cells)), MAX_COLUMN_WIDTH)
        cells.insert(1, "-" * width)
        is_numeric = any(type(value) in (int, float, Decimal) for value in values)
        padded_columns.append(
            [cell.rjust(width) if is_numeric else cell.ljust(width) for cell in cells]
        )
    lines = zip(*padded_columns, strict=True)
    sys.stdout.writelines("  ".join(line).rstrip() + "\n" for line in lines)


def _format_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(round(value, 4)) if abs(value) >= 0.01 else f"{value:.3g}"
    return escape_control_characters(str(value))


def _print_csv(columns: Sequence[str], rows: RowValues) -> None:
    write_escaped_csv(sys.stdout, columns, rows)


def _print_json(columns: Sequence[str], rows: RowValues) -> None:
    # The keys of a JSON object must be unique, but a join can repeat a column name.
    keys = [
        f"{name}_{duplicate_count}" if (duplicate_count := columns[:index].count(name)) else name
        for index, name in enumerate(columns)
    ]
    sys.stdout.write("[")
    for index, row in enumerate(rows):
        record = dict(zip(keys, map(_convert_to_json, row), strict=True))
        sys.stdout.write((",\n " if index else "") + json.dumps(record))
    sys.stdout.write("]\n")


def _convert_to_json(value: object) -> object:
    match value:
        case None | bool() | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case list() | tuple():
            return [_convert_to_json(item) for item in value]
        case dict():
            return {str(key): _convert_to_json(item) for key, item in value.items()}
        case _:
            return str(value)
