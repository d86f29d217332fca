"""Reads papers from CSV or JSON Lines, by the names of their columns."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

from gowh.warehouse.errors import GowhError, InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources import table
from gowh.warehouse.sources.papers.authors import split_authors
from gowh.warehouse.sources.papers.columns import COLUMNS
from gowh.warehouse.sources.papers.lines import clean_lines
from gowh.warehouse.sources.papers.pmids import extract_pmids, find_record_pmid
from gowh.warehouse.sources.papers.record import RawRecord

MAX_JSON_DEPTH = 100


def read_csv(path: Path) -> Iterator[RawRecord]:
    with path.open(encoding="utf-8") as lines:
        rows = table.read_rows(clean_lines(lines), find_file_header(path, COLUMNS))
        _, names = next(rows)
        _warn_about_misspelt_columns(names)
        for record in map_rows_to_fields(rows, names, COLUMNS):
            yield record if record.problem else _build_raw_record(record.line, dict(record.values))


def find_file_header(path: Path, columns: Mapping[str, str]) -> table.Header:
    with path.open(encoding="utf-8") as lines:
        first_lines = "".join(islice(lines, table.MAX_LINES_ABOVE_HEADER + 1))
    if not (header := table.find_header(first_lines, columns)):
        raise InvalidDataError(f"it has no header within {table.MAX_LINES_ABOVE_HEADER} lines")
    return header


def map_rows_to_fields(
    rows: Iterable[tuple[int, list[str]]], names: list[str], columns: Mapping[str, str]
) -> Iterator[RawRecord]:
    """Yield the cells of each row under the header `names`, by their field in `columns`."""
    fields = [table.get_column_field(name, columns) for name in names]
    for field, count in Counter(filter(None, fields)).items():
        if count > 1:
            raise InvalidDataError(f"{count} of its columns contain the {field}; keep one")
    for line, cells in rows:
        if cells == names:  # A repeated header in concatenated exports.
            continue
        values = {field: cell for field, cell in zip(fields, cells, strict=False) if field}
        # Extra cells imply an unquoted delimiter, so any cell may be in the wrong column.
        is_misaligned = any(map(str.strip, cells[len(names) :])) or any(fields[len(cells) :])
        problem = f"it has {len(cells)} cells, and the header has {len(names)}"
        yield RawRecord(line, values, problem if is_misaligned else None)


def read_jsonl(path: Path) -> Iterator[RawRecord]:
    with path.open(encoding="utf-8") as lines:
        # Lines above the first object are a title.
        rows = dropwhile(
            lambda row: not row[1].lstrip().startswith("{"), enumerate(clean_lines(lines), 1)
        )
        for index, (line, text) in enumerate(row for row in rows if row[1].strip()):
            try:
                members = _parse_json_object(text, line)
            except ValueError as error:
                if not text.endswith("\n"):
                    raise InvalidDataError(
                        "its last line is incomplete, so it looks cut off"
                    ) from None
                yield RawRecord(line, {"text": text}, f"it is not one JSON object: {error}")
                continue
            if not index:
                _warn_about_misspelt_columns(list(members))
            field_values = ((_get_field(name), value) for name, value in members.items())
            yield _build_raw_record(
                line, {field: value for field, value in field_values if field and value is not None}
            )


def _parse_json_object(text: str, line: int) -> dict[str, Any]:
    try:
        value = json.loads(text.strip())
        is_too_deep = _compute_depth(value) > MAX_JSON_DEPTH
    except RecursionError:
        is_too_deep = True
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg.lower()} at character {error.pos + 1}") from None
    if is_too_deep:
        raise InvalidDataError(f"the JSON at line {line} is nested over {MAX_JSON_DEPTH} deep")
    if not isinstance(value, dict):
        raise ValueError("it lacks the braces")
    return value


def _compute_depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_compute_depth, value), default=0) if isinstance(value, list) else 0


@lru_cache
def _get_field(column: str) -> str | None:
    return table.get_column_field(column, COLUMNS)


def _build_raw_record(line: int, values: dict[str, Any]) -> RawRecord:
    """Split authors and references that are single strings, and extract Zotero's PMID."""
    authors, references = values.get("authors"), values.get("references")
    if authors is not None and not isinstance(authors, list):
        values["authors"] = split_authors(str(authors))
    if isinstance(references, list):
        references = ";".join(map(str, references))
    if references is not None:
        try:
            values["references"] = extract_pmids(str(references))
        except GowhError as error:
            return RawRecord(line, values, str(error))
    if not values.get("pmid"):
        values["pmid"] = find_record_pmid(
            [str(values.get("link"))], str(values.get("note")).split("\n")
        )
    return RawRecord(line, values)


def _warn_about_misspelt_columns(names: list[str]) -> None:
    fields = {_get_field(name) for name in names}
    missing_fields = [
        field for field in ("pmid", "title", "abstract", "authors") if field not in fields
    ]
    for name in names:
        if name.lower() == "pmcid":
            continue
        for similar_field in get_close_matches(name.lower(), missing_fields, 1, 0.8):
            log.warning(f"The column '{name}' is not read. Did you mean '{similar_field}'?")
