"""Filters and pages the rows of a table.

A table named NAME reads the URL parameters NAME.page, NAME.text, NAME.download, and NAME.COLUMN
for each of its `filter_columns`.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.store.steps import Rows


class Table(NamedTuple):
    """All rows of a table. A report file has no paging, and shows up to `max_report_rows`.

    With a `total_count`, the query has done the filtering and paging, and `rows` are one page.
    """

    rows: Rows
    page_size: int = 50
    filter_columns: Sequence[str] = ()
    max_report_rows: int | None = 100
    total_count: int | None = None


def is_table_parameter(name: str) -> bool:
    return "." in name


def parse_page_number(table_name: str, query: Mapping[str, str]) -> int:
    text = query.get(f"{table_name}.page") or "1"
    if not (text.isdecimal() and len(text) < 10 and int(text) > 0):
        raise InvalidOptionError(
            f"{table_name}.page must be a positive integer; got {text[:20]!r}."
        )
    return int(text)


class TableView:
    """The rows of `table` that a URL's `query` selects. `query` is None for a report file."""

    def __init__(self, name: str, table: Table, query: Mapping[str, str] | None) -> None:
        self.name, self.table, self.query = name, table, query or {}
        self.total_count = table.total_count or len(table.rows.values)
        report_size = table.max_report_rows or self.total_count or 1
        self.page_size = report_size if query is None else table.page_size
        filter_keys = () if table.total_count else (*table.filter_columns, "text")
        self.filters = {key: value for key in filter_keys if (value := self._get_value(key))}

    def _get_value(self, key: str) -> str:
        return self.query.get(f"{self.name}.{key}", "")

    @cached_property
    def matching_rows(self) -> Sequence[Sequence[Any]]:
        columns, rows = self.table.rows
        for key, value in self.filters.items():
            if key == "text":
                text = value.strip().lower()
                rows = [row for row in rows if text in _join_text_cells(row)]
            else:
                index = columns.index(key)
                rows = [row for row in rows if row[index] == value]
        return rows

    @property
    def match_count(self) -> int:
        return self.table.total_count or len(self.matching_rows)

    @property
    def page_count(self) -> int:
        return max(math.ceil(self.match_count / self.page_size), 1)

    @property
    def page_number(self) -> int:
        """From 1. A number beyond the last page selects the last page."""
        return min(parse_page_number(self.name, self.query), self.page_count)

    @property
    def offset(self) -> int:
        return (self.page_number - 1) * self.page_size

    @cached_property
    def records(self) -> list[dict[str, Any]]:
        """The rows of the current page."""
        offset = 0 if self.table.total_count else self.offset
        rows = self.matching_rows[offset : offset + self.page_size]
        return Rows(self.table.rows.columns, rows).to_records()

    def count_values(self, column: str) -> list[tuple[str, int]]:
        """Return the values of a filter column with their row counts, the most frequent first."""
        index = self.table.rows.columns.index(column)
        return Counter(row[index] for row in self.table.rows.values if row[index]).most_common()

    @property
    def other_parameters(self) -> dict[str, str]:
        """The parameters that the table's filter form must preserve."""
        prefix = f"{self.name}."
        return {key: value for key, value in self.query.items() if not key.startswith(prefix)}

    def build_url(self, key: str, value: object) -> str:
        return f"?{urlencode({**self.query, f'{self.name}.{key}': value})}"

    def iterate_download_rows(self) -> Iterator[list[object]]:
        """Yield the matching rows of all pages, with each list as one text."""
        for row in self.matching_rows:
            yield [", ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in row]


def _join_text_cells(row: Sequence[Any]) -> str:
    return "\n".join([str(cell) for cell in row if isinstance(cell, str | list)]).lower()
