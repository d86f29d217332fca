"""Suggest similar names when a query references an unknown table, function or column."""

import re
from difflib import get_close_matches

from duckdb import DuckDBPyConnection

from gowh.warehouse.store.steps import run_step

# DuckDB's error messages for unknown names.
UNKNOWN_OBJECT_PATTERN = re.compile(r'(Table|Function) with name "?([^\s"]+)"? does not exist')
UNKNOWN_COLUMN_PATTERN = re.compile(
    r'column named "(.+?)"|column "(.+?)" (?:not found|does not exist)', re.IGNORECASE
)
MAX_SUGGESTIONS = 3
MIN_SIMILARITY = 0.7


def suggest_similar_names(con: DuckDBPyConnection, error: str, query: str) -> str | None:
    """Return a replacement for DuckDB's message `error`, or None if there is no suggestion."""
    if match := UNKNOWN_OBJECT_PATTERN.search(error):
        kind, name = match[1].lower(), match[2]
        message = f"There is no {kind} {name}."
        if suggestion := _suggest_objects(con, name, is_call=kind == "function"):
            return f"{message} {suggestion}"
        if kind == "table":
            return f"{message} `SHOW ALL TABLES` lists them."
        # DuckDB's message suggests built-in functions, but also those of the schema `internal`.
        return message if "internal." in error else None
    if match := UNKNOWN_COLUMN_PATTERN.search(error):
        name = match[1] or match[2]
        suggestion = _suggest_columns(con, name.lower(), query)
        return suggestion and f"There is no column {name} here. {suggestion}"
    return None


def _suggest_objects(con: DuckDBPyConnection, requested_name: str, is_call: bool) -> str | None:
    rows = reversed(run_step(con, "store/select_public_names").values)
    names = {_normalise_name(name): name for name, column in rows if not (is_call and column)}
    matches = get_close_matches(
        _normalise_name(requested_name), names, MAX_SUGGESTIONS, MIN_SIMILARITY
    )
    return _format_suggestion([names[name] for name in matches])


def _suggest_columns(con: DuckDBPyConnection, requested_name: str, query: str) -> str | None:
    rows = run_step(con, "store/select_public_names").values
    query_words = re.findall(r"\w+", query.lower())
    columns = {column for name, column in rows if column and _normalise_name(name) in query_words}
    if requested_name in columns or not columns:
        return None
    matches = get_close_matches(requested_name, columns, MAX_SUGGESTIONS, MIN_SIMILARITY)
    suffix_matches = [
        column for column in columns - set(matches) if requested_name.endswith(f"_{column}")
    ]
    relations = [name for name, column in rows if column == requested_name][:MAX_SUGGESTIONS]
    return _format_suggestion(suffix_matches + matches) or (
        f"It is in {', '.join(relations)}." if relations else None
    )


def _normalise_name(name: str) -> str:
    """Return `name` in lower case, without its schema and argument list."""
    return name.removesuffix("(...)").rpartition(".")[2].lower()


def _format_suggestion(names: list[str]) -> str | None:
    return f"Did you mean {' or '.join(names)}?" if names else None
