"""Writes the view `exported` as an Excel workbook."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.outputs.exports.tables import get_column_types, is_non_text_type
from gowh.warehouse.store.steps import fetch_column, iterate_rows, quote_identifier

MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_575, 16_384, 32_767
# A spreadsheet stores 15 significant digits, so larger numbers are written as text.
MAX_NUMBER = 10**15


def write_xlsx(con: DuckDBPyConnection, path: Path, _is_gzipped: bool) -> int:
    """Write typed cells, so that strings need no escaping and SEPT2 is not parsed as a date."""
    columns = get_column_types(con, "exported")
    [row_count] = fetch_column(con, f"SELECT count(*) FROM (FROM exported LIMIT {MAX_ROWS + 1})")
    if row_count > MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise InvalidOptionError(
            f"An xlsx sheet is limited to {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. "
            "Export fewer, or use csv or parquet."
        )
    expressions = (
        quote_identifier(name) + ("" if is_non_text_type(column_type) else "::VARCHAR")
        for name, column_type in columns.items()
    )
    result = con.execute(f"SELECT {', '.join(expressions)} FROM exported")
    return _write_workbook(result, list(columns), path)


def _write_workbook(result: DuckDBPyConnection, columns: list[str], path: Path) -> int:
    with _create_workbook(path) as workbook:
        sheet, row_index = workbook.add_worksheet(), 0
        styles = {
            datetime.date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
            datetime.datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 18)
        for column, name in enumerate(columns):
            sheet.write_string(0, column, name, workbook.add_format({"bold": True}))
        for row_index, row in enumerate(iterate_rows(result), start=1):
            for column, value in enumerate(row):
                if value is not None:
                    _write_cell(sheet, row_index, column, value, styles)
    return row_index


@contextmanager
def _create_workbook(path: Path) -> Iterator[Any]:
    """Yield a workbook, and save it to `path` unless the block raises.

    After a write error XlsxWriter leaves its files open, and each would print a second error
    when it is garbage-collected. So the archive is built in memory, and we close the sheets' files.
    """
    archive = BytesIO()
    workbook = Workbook(archive, {"constant_memory": True, "tmpdir": path.parent})
    try:
        yield workbook
        workbook.close()
    except FileCreateError as error:
        raise OSError(str(error)) from None
    finally:
        for sheet in workbook.worksheets():
            for temporary_file in (sheet.row_data_fh, sheet.fh):
                with suppress(OSError):
                    temporary_file.close()
    path.write_bytes(archive.getbuffer())


def _write_cell(sheet: Any, row: int, column: int, value: object, styles: dict[Any, Any]) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float | Decimal) and abs(float(value)) < MAX_NUMBER:
        sheet.write_number(row, column, value)
    elif isinstance(value, datetime.date) and value.year >= 1900:
        sheet.write_datetime(row, column, value, styles[type(value)])
    elif sheet.write_string(row, column, str(value)):
        raise InvalidOptionError(f"Row {row:,} has over {MAX_CELL_LENGTH:,} characters in a cell.")
