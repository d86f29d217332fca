"""Run a user's query in a sandbox that can only read the warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection
lazy import sqlglot
lazy from sqlglot import exp

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.name_suggestions import suggest_similar_names
from gowh.warehouse.store.steps import quote_literal

# A read-only connection would still allow COPY to write files.
SANDBOX_SETTINGS = """
    SET enable_external_access = false;
    SET autoload_known_extensions = false;
    SET lock_configuration = true;
"""


@contextmanager
def run_user_query(
    path: Path, query: str, parameters: object = None
) -> Iterator[DuckDBPyConnection]:
    """Yield the open result of the last statement in `query`."""
    with open_read_only(path) as con, enter_sandbox(con, query):
        if not con.extract_statements(query):
            raise InvalidOptionError("The query is empty.")
        yield con.execute(query, parameters)


@contextmanager
def enter_sandbox(
    con: DuckDBPyConnection, query: str, allowed_directory: Path | None = None
) -> Iterator[None]:
    """Disable file access outside `allowed_directory`, and translate errors of `query`."""
    if allowed_directory:
        con.execute(f"SET allowed_directories = [{quote_literal(allowed_directory)}]")
    con.execute(SANDBOX_SETTINGS)
    try:
        yield
    except duckdb.Error as error:
        raise InvalidOptionError(_format_query_error(con, error, query)) from None


def _format_query_error(con: DuckDBPyConnection, error: duckdb.Error, query: str) -> str:
    if not isinstance(error, duckdb.CatalogException) and _has_write_statement(query):
        return "Queries are read-only. Change the warehouse with `gowh load` or `gowh remove`."
    if isinstance(error, duckdb.PermissionException):
        return "Queries can read the warehouse only. For other files, use gowh.connect() in Python."
    if suggestion := suggest_similar_names(con, str(error), query):
        return suggestion
    # DuckDB's message ends with an excerpt of the query, after a blank line.
    return " ".join(str(error).split("\n\n")[0].split())


def _has_write_statement(query: str) -> bool:
    write_expressions = (
        exp.Insert,
        exp.Update,
        exp.Delete,
        exp.Merge,
        exp.Create,
        exp.Drop,
        exp.Alter,
    )
    try:
        trees = sqlglot.parse(query, read="duckdb")
    except sqlglot.errors.SqlglotError:
        return False
    return any(tree and tree.find(*write_expressions, exp.TruncateTable) for tree in trees)
