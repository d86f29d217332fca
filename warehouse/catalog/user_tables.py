"""Loads a user's CSV or Parquet table into the schema `my`."""

import re
from pathlib import Path

import duckdb

from gowh.warehouse.errors import (
    InvalidDataError,
    InvalidOptionError,
    StateError,
    add_error_context,
)
from gowh.warehouse.sources.generic_table import read_table
from gowh.warehouse.store.database import open_write_transaction
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import Rows, fetch_column, quote_identifier, quote_literal, run_step

SCHEMA = "my"


def load_table(database: Path, source: Path, name: str, force: bool) -> Rows:
    name = name.removeprefix(f"{SCHEMA}.")
    if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII):
        raise InvalidOptionError(
            f"--table must be 1 to 64 letters, digits or _, and not start with a digit; "
            f"got {name[:100]!r}."
        )
    qualified_name = f"{SCHEMA}.{quote_identifier(name)}"
    with create_temporary_directory() as directory:
        with add_error_context(f"Cannot load {source}"):
            stage_table = read_table(source, directory / "table")
        with open_write_transaction(database, create=True) as con:
            _require_unused_name(con, name, force)
            try:
                stage_table(con)
                con.execute(f"CREATE OR REPLACE TABLE {qualified_name} AS FROM staged_table")
            except (duckdb.ProgrammingError, duckdb.DataError) as error:
                raise InvalidDataError(
                    f"Cannot load {source}: {str(error).splitlines()[0]}"
                ) from None
            comment = quote_literal(f"Loaded from {source.name}.")
            con.execute(f"COMMENT ON TABLE {qualified_name} IS {comment}")
            return run_step(con, "catalog/summarise_user_table", name=name)


def _require_unused_name(con: duckdb.DuckDBPyConnection, name: str, force: bool) -> None:
    query = "FROM duckdb_columns() WHERE schema_name = ? AND lower(table_name) = lower(?)"
    if fetch_column(con, query, SCHEMA, name) and not force:
        raise StateError(
            f"{SCHEMA}.{name} exists. Choose another name, or replace it with --force."
        )
