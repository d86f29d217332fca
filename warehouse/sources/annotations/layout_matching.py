"""Matches the start of a file against the signatures of the known layouts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gowh.warehouse.sources import table
from gowh.warehouse.sources.annotations.columns import GO_ID_PATTERN
from gowh.warehouse.sources.annotations.known_layouts import (
    KNOWN_LAYOUTS,
    KnownLayout,
    RowSignature,
)

# eggNOG-mapper 3.0 writes about 20 lines of comments above its header.
MAX_HEADER_LINE = 100
MAX_MATCHED_ROWS = 200


class LayoutMatch(NamedTuple):
    """A layout with its column names. `has_header` is False if a row signature supplied them."""

    known: KnownLayout
    delimiter: str
    first_line: int
    names: list[str]
    has_header: bool = True
    min_column_count: int = 1


def split_rows(lines: list[str], delimiter: str, first_line: int = 1) -> dict[int, list[str]]:
    """Return the cells of the rows from `first_line` on, by line number."""
    return {
        line_number: table.split_cells(line, delimiter)
        for line_number, line in enumerate(lines[first_line - 1 :], start=first_line)
        if table.is_row(line)
    }


def iterate_header_candidates(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Yield the line number, delimiter and cells of each line that may be a header."""
    for line_number, line in enumerate(lines[:MAX_HEADER_LINE], start=1):
        if table.is_row(line) and GO_ID_PATTERN.search(line):
            return
        for delimiter in "\t" if "\t" in line else ",;":
            if not table.is_title(names := table.split_cells(line, delimiter)):
                yield line_number, delimiter, names


def match_header(lines: list[str]) -> LayoutMatch | None:
    """Return the first known layout whose header is among `lines`."""
    for line_number, delimiter, names in iterate_header_candidates(lines):
        keys = "\n".join(map(table.get_column_key, names))
        for known in KNOWN_LAYOUTS:
            if any(
                all(re.search(rf"(?m)^({pattern})$", keys) for pattern in signature.split())
                for signature in known.header_signatures
            ):
                return LayoutMatch(known, delimiter, line_number + 1, names)
    return None


def match_rows(lines: list[str], is_fallback: bool) -> LayoutMatch | None:
    """Return the first known layout, of those with this `is_fallback`, that most rows match."""
    rows_by_delimiter: dict[str, dict[int, str]] = {}
    for known in KNOWN_LAYOUTS:
        if known.is_fallback != is_fallback:
            continue
        for delimiter in known.delimiters:
            if delimiter not in rows_by_delimiter:
                rows_by_delimiter[delimiter] = _join_cells(lines, delimiter)
            for signature in known.row_signatures:
                if first_line := _find_first_line(signature, rows_by_delimiter[delimiter]):
                    keys, min_column_count = signature.column_keys, signature.min_column_count
                    return LayoutMatch(
                        known, delimiter, first_line, keys.split(), False, min_column_count
                    )
    return None


def _join_cells(lines: list[str], delimiter: str) -> dict[int, str]:
    """Return the first rows that `delimiter` splits, with tabs between their trimmed cells."""
    lines = [
        line if delimiter in line and (delimiter == "\t" or "\t" not in line) else ""
        for line in lines[:MAX_MATCHED_ROWS]
    ]
    return {
        line_number: "\t".join(cells).rstrip("\t")
        for line_number, cells in split_rows(lines, delimiter).items()
        if not table.is_title(cells)
    }


def _find_first_line(signature: RowSignature, rows: dict[int, str]) -> int | None:
    """Return the line below any title and header, or None unless `rows` have `signature`."""
    matching_lines = [line for line, row in rows.items() if re.match(signature.pattern, row)]
    if not matching_lines:
        return None
    # A row above the first match is a header, unless it has data.
    first_line = min(
        line
        for line, row in rows.items()
        if line == matching_lines[0] or re.search(r"\t.*(\d{5}|GO:\d)", row)
    )
    text = "\n".join(rows.values())
    is_match = (
        len(matching_lines) * 2 > sum(line >= first_line for line in rows)
        and len(matching_lines) * 4 >= len(rows)
        and re.search(signature.required_pattern, text, re.MULTILINE)
        and not re.search(signature.forbidden_pattern, text, re.MULTILINE)
    )
    if is_match and signature.predicate:
        is_match = signature.predicate([rows[line].split("\t") for line in matching_lines])
    return first_line if is_match else None
