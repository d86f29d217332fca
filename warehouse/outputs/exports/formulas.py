"""Prevents formula injection: with a leading apostrophe, a spreadsheet shows a cell as text."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

from gowh.warehouse.store.steps import quote_literal

FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def escape_formula(value: object) -> object:
    is_formula = isinstance(value, str) and len(value) > 1 and value.startswith(FORMULA_PREFIXES)
    return f"'{value}" if is_formula else value


def write_escaped_csv(
    file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]
) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(escape_formula, columns))
    writer.writerows(map(escape_formula, row) for row in rows)


def escape_formula_sql(expression: str) -> str:
    """Return SQL that applies `escape_formula` to `expression`."""
    text, prefixes = f"({expression})::VARCHAR", ", ".join(map(quote_literal, FORMULA_PREFIXES))
    return f"if(left({text}, 1) IN ({prefixes}) AND length({text}) > 1, '''' || {text}, {text})"
