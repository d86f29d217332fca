"""Reads a table saved by a spreadsheet: any common delimiter, and title lines above the header."""

import _csv
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError

# In order of preference: if both `;` and `,` match, the commas are decimal separators.
DELIMITERS = "\t;,|"
ID_DELIMITERS = DELIMITERS + " "  # For ids, which contain no spaces.
MAX_LINES_ABOVE_HEADER = 30
MAX_CELL_LENGTH = 1_000_000
SAMPLE_LINE_COUNT = 500
# Case-sensitive, because na and nan are fly genes.
NULL_STRINGS = ("", "-", "--", "NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "---NA---", "no GO terms")


class Header(NamedTuple):
    """`fields` has the field of each column, or None for a column that is not read."""

    line: int
    delimiter: str
    fields: list[str | None]


def get_column_key(column: str) -> str:
    """Return the lower-case letters and digits of the header name `column`."""
    return re.sub(r"[\W_]", "", column).lower()


def get_column_field(column: str, columns: Mapping[str, str]) -> str | None:
    """Look up the field of `column` by its key."""
    return columns.get(get_column_key(column))


def map_columns_to_fields(fields: Mapping[str, str]) -> dict[str, str]:
    """Invert `fields`, whose values are space-separated column names, into column -> field."""
    return {column: field for field, columns in fields.items() for column in columns.split()}


def find_header(first_chunk: str, columns: Mapping[str, str]) -> Header | None:
    """Return the line and delimiter that yield the most fields of `columns`."""
    candidates = (
        Header(
            line_number,
            delimiter,
            [get_column_field(cell, columns) for cell in line.split(delimiter)],
        )
        for line_number, line in enumerate(
            first_chunk.split("\n")[: MAX_LINES_ABOVE_HEADER + 1], start=1
        )
        for delimiter in sorted(DELIMITERS, key=lambda delimiter: delimiter != ",")
    )
    best_header = max(candidates, key=lambda header: len(set(header.fields) - {None}))
    return best_header if any(best_header.fields) else None


def find_delimiter(first_chunk: str, candidates: str = DELIMITERS) -> str | None:
    """Return the delimiter that gives most lines an equal cell count; None for a single column."""
    lines = list(filter(is_row, first_chunk.split("\n", SAMPLE_LINE_COUNT)[:SAMPLE_LINE_COUNT]))

    def count_consistent_lines(delimiter: str) -> int:
        widths = [len(split_cells(line, delimiter)) for line in lines]
        is_tab_separated = delimiter == "\t" and widths.count(1) * 2 < len(widths)
        modal_widths = Counter(width for width in widths if width > 1).most_common(1)
        return len(lines) if is_tab_separated else sum(count for _, count in modal_widths)

    best_delimiter = max(candidates, key=count_consistent_lines)
    return (
        best_delimiter
        if lines and count_consistent_lines(best_delimiter) * 2 >= len(lines)
        else None
    )


def is_row(line: str) -> bool:
    """Return whether `line` is neither blank nor a comment."""
    return not re.match(r'[\s,;|"]*$|\s*"?[!#]', line)


def split_cells(line: str, delimiter: str) -> list[str]:
    """Return the trimmed cells of `line`."""
    [cells] = _create_csv_reader([line.strip(" \n")], delimiter, strict=False)
    return [cell.strip() for cell in cells]


def is_title(cells: list[str]) -> bool:
    """Return whether only the first cell has text; spreadsheets pad a title with empty cells."""
    return not any(map(str.strip, cells[1:]))


def add_row_name_column(names: list[str], rows: list[list[str]]) -> list[str]:
    """Prepend an empty name if `rows` have an extra column: R omits the header of row names."""
    return ["", *names] if {len(cells) for cells in rows} == {len(names) + 1} else names


def read_rows(lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line number and the cells of the header and of each non-blank row."""
    reader = _create_csv_reader(islice(lines, header.line - 1, None), header.delimiter, strict=True)
    line_number = header.line
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line_number, cells
            line_number = header.line + reader.line_num
    except csv.Error as error:
        raise InvalidDataError(
            f"the quotes of the row at line {line_number} are unbalanced ({error}); "
            "it may be cut off"
        ) from None


def _create_csv_reader(lines: Iterable[str], delimiter: str, strict: bool) -> _csv.Reader:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
