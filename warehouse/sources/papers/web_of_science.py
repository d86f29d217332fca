"""Reads the plain-text and tab-delimited exports of Web of Science, which have the same tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from gowh.warehouse.log import log
from gowh.warehouse.sources import table
from gowh.warehouse.sources.papers.lines import clean_lines
from gowh.warehouse.sources.papers.plain_text import INVISIBLE_PATTERN
from gowh.warehouse.sources.papers.record import RawRecord
from gowh.warehouse.sources.papers.tabular import find_file_header, map_rows_to_fields
from gowh.warehouse.sources.papers.tagged import Tags, iterate_terminated_records

LINE_PATTERN = re.compile(r"([A-Z][A-Z0-9]|[a-z][a-z0-9])(?:\s|$)(.*)")
QUOTED_CELL_PATTERN = re.compile(r'"((?:[^"]|"")*+)"')
AUTHOR_TAGS = ("AF", "AU", "CA")
# UT is not stored. It follows PM, so a row that lacks its cell may have a truncated PMID.
COLUMNS = {
    tag.lower(): tag for tag in (*AUTHOR_TAGS, "PM", "DI", "TI", "AB", "PY", "EA", "SO", "DT", "UT")
}


def read_plain_text(path: Path) -> Iterator[RawRecord]:
    tags = Tags()
    with path.open(encoding="utf-8") as lines:
        visible_lines = (INVISIBLE_PATTERN.sub("", line) for line in lines)
        for line, tags in iterate_terminated_records(visible_lines, LINE_PATTERN, "PT"):
            yield RawRecord(line, _convert_tags(tags))
    if tags and "EF" not in tags:
        log.warning("The Web of Science export has no final EF line, so it may be cut off.")


def read_tab_delimited(path: Path) -> Iterator[RawRecord]:
    header = find_file_header(path, COLUMNS)
    with path.open(encoding="utf-8") as lines:
        read_rows = _read_unescaped_rows if header.delimiter == "\t" else table.read_rows
        rows = read_rows(clean_lines(lines), header)
        _, names = next(rows)
        for line, cells, problem in map_rows_to_fields(rows, names, COLUMNS):
            tags = Tags(
                (tag, [cell.split(";") if tag in AUTHOR_TAGS else [cell]])
                for tag, cell in cells.items()
            )
            yield RawRecord(line, _convert_tags(tags), problem)


def _read_unescaped_rows(
    lines: Iterable[str], header: table.Header
) -> Iterator[tuple[int, list[str]]]:
    """Yield rows as `table.read_rows` does. A quote is text, unless a spreadsheet added it."""
    for line_number, line in islice(enumerate(lines, start=1), header.line - 1, None):
        if line.strip():
            yield line_number, [_unquote_cell(cell.strip()) for cell in line.split("\t")]


def _unquote_cell(cell: str) -> str:
    match = QUOTED_CELL_PATTERN.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def _convert_tags(tags: Tags) -> dict[str, Any]:
    full_names, short_names, groups = (
        [name for value in tags.get(tag, ()) for name in map(str.strip, value) if name]
        for tag in AUTHOR_TAGS
    )
    return {
        "pmid": tags.get_first("PM"),
        "doi": tags.get_first("DI"),
        "title": tags.get_first("TI"),
        "abstract": tags.get_first("AB"),
        "year": tags.get_first("PY", "EA"),  # EA is the date of early access.
        "journal": tags.get_first("SO"),
        "authors": [name for name in (full_names or short_names) + groups if name != "[Anonymous]"],
        "is_retracted": "retracted publication" in str(tags.get_first("DT")).lower(),
    }
