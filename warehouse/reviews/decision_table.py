"""Reads decisions from a table file, or from dicts with the same columns."""

import io
from collections import Counter
from collections.abc import Mapping
from typing import Any

lazy from pandas import isna

from gowh.warehouse.errors import InvalidDataError, add_error_context
from gowh.warehouse.options import convert_value
from gowh.warehouse.reviews.decision import Decision
from gowh.warehouse.reviews.settings import DECISION_OPTIONS, Records
from gowh.warehouse.sources import table
from gowh.warehouse.sources.text import read_text

# The columns of each field, in order of preference.
FIELD_COLUMNS = {
    field: [field] for field in (*DECISION_OPTIONS, "review_id", "new_term_id", "symbol")
} | {
    "gene": ["gene_id", "gene", "symbol"],
    "term": ["term_id", "term"],
    "paper": ["paper_id", "paper", "pmid"],
    "by": ["by", "reviewer"],
}
COLUMNS = {table.get_column_key(name): name for names in FIELD_COLUMNS.values() for name in names}
MISSING_COLUMN_MESSAGE = "there is no column `decision`; add it, with accept, reject or dismiss"


def read_decision_file(path: str) -> list[Decision]:
    """Return the rows of a CSV, TSV or workbook whose decision is not blank."""
    text = read_text(path)
    with add_error_context(f"Cannot read {path}"):
        header = table.find_header(text, COLUMNS)
        if not header or "decision" not in header.fields:
            raise InvalidDataError(MISSING_COLUMN_MESSAGE)
        (_, names), *rows = table.read_rows(io.StringIO(text), header)
        columns = [table.get_column_field(name, COLUMNS) for name in names]
        for column, count in Counter(filter(None, columns)).items():
            if count > 1:
                raise InvalidDataError(f"the header has {count} columns named {column}")
        if long_lines := [
            str(line) for line, cells in rows if "".join(cells[len(names) :]).strip()
        ]:
            raise InvalidDataError(
                f"line {', '.join(long_lines)} has more cells than the header's {len(names)}"
            )
    decisions = [
        _build_decision(dict(zip(columns, cells, strict=False)), f"line {line}")
        for line, cells in rows
    ]
    return [decision for decision in decisions if decision.decision or decision.instead_of]


def parse_records(records: Records) -> list[Decision]:
    """Return the `records` whose decision is not blank. Errors name their zero-based index."""
    rows = [
        {table.get_column_field(str(key), COLUMNS): value for key, value in record.items()}
        for record in records
    ]
    if rows and not any("decision" in row for row in rows):
        raise InvalidDataError(f"Cannot read the decisions: {MISSING_COLUMN_MESSAGE}.")
    decisions = [_parse_record(row, f"index {index}") for index, row in enumerate(rows)]
    return [decision for decision in decisions if decision.decision or decision.instead_of]


def _parse_record(row: Mapping[str | None, Any], label: str) -> Decision:
    cells: dict[str | None, str] = {
        column: convert_value(f"{column} at {label}", value, str)
        for column, value in row.items()
        if column and isna(value) is not True
    }
    return _build_decision(cells, label)


def _build_decision(cells: Mapping[str | None, str], label: str) -> Decision:
    values = {
        field: next(filter(None, (cells.get(column, "").strip() for column in columns)), None)
        for field, columns in FIELD_COLUMNS.items()
    }
    if new_term_id := values.pop("new_term_id"):
        values |= {"term": new_term_id, "instead_of": values["term"] or new_term_id}
    return Decision(**values, label=label)
