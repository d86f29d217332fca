"""Runs the SQL files in sql/steps, and provides helpers for short queries."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection, Statement
lazy import numpy
lazy from pandas import DataFrame

from gowh.warehouse.resources import SQL_DIRECTORY

FETCH_BATCH_SIZE = 10_000
TEMPORARY_TABLES = "SELECT table_name FROM duckdb_tables() WHERE temporary"

# The columns of a result that has no NULL, by name.
type Arrays = dict[str, numpy.typing.NDArray[Any]]


class Rows(NamedTuple):
    """A result that outlives its connection and needs no pandas."""

    columns: Sequence[str]
    values: Sequence[Sequence[Any]]

    def to_records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


def execute_step(con: DuckDBPyConnection, step: str, /, **parameters: object) -> DuckDBPyConnection:
    """Run the statements of `step`, binding each `$name`, and return the last result unfetched."""
    *statements, last_statement = _read_statements(con, step)
    for statement in statements:
        _execute_statement(con, statement, parameters).fetchall()
    return _execute_statement(con, last_statement, parameters)


def run_step(con: DuckDBPyConnection, step: str, /, **parameters: object) -> Rows:
    """Run `step` and return the rows of its last statement."""
    return fetch_rows(execute_step(con, step, **parameters))


def fetch_step_arrays(con: DuckDBPyConnection, step: str, /, **parameters: object) -> list[Arrays]:
    """Return the result of each SELECT of `step`, and drop the temporary tables that it created."""
    existing_tables, results = fetch_column(con, TEMPORARY_TABLES), []
    for statement in _read_statements(con, step):
        result = _execute_statement(con, statement, parameters)
        if statement.type.name == "SELECT":
            results.append(fetch_arrays(result))
        else:
            result.fetchall()
    for table in set(fetch_column(con, TEMPORARY_TABLES)).difference(existing_tables):
        con.execute(f"DROP TABLE temp.{table}")
    return results


def _read_statements(con: DuckDBPyConnection, step: str) -> list[Statement]:
    return con.extract_statements((SQL_DIRECTORY / "steps" / f"{step}.sql").read_text("utf-8"))


def _execute_statement(
    con: DuckDBPyConnection, statement: Statement, parameters: Mapping[str, object]
) -> DuckDBPyConnection:
    return con.execute(statement, {name: parameters[name] for name in statement.named_parameters})


@contextmanager
def register_frames(con: DuckDBPyConnection, /, **frames: DataFrame) -> Iterator[None]:
    """Expose each of `frames` as a relation of its name during the block."""
    for name, frame in frames.items():
        con.register(name, frame)
    yield
    for name in frames:
        con.unregister(name)


def fetch_rows(result: DuckDBPyConnection) -> Rows:
    return Rows([column[0] for column in result.description], result.fetchall())


def fetch_arrays(result: DuckDBPyConnection) -> Arrays:
    return {name: numpy.asarray(values) for name, values in result.fetchnumpy().items()}


def iterate_rows(result: DuckDBPyConnection) -> Iterator[Sequence[Any]]:
    """Yield the remaining rows of an open result, in bounded memory."""
    while rows := result.fetchmany(FETCH_BATCH_SIZE):
        yield from rows


def fetch_column(con: DuckDBPyConnection, query: str, *parameters: object) -> list[Any]:
    """Return the first column of `query`."""
    return [row[0] for row in con.execute(query, parameters).fetchall()]


def insert_frame(con: DuckDBPyConnection, table: str, rows: DataFrame) -> None:
    """Insert `rows` into `table`, matching the columns by name."""
    if not rows.empty:
        with register_frames(con, new_rows=rows):
            con.execute(f"INSERT INTO {table} BY NAME FROM new_rows").fetchall()


def quote_literal(text: object) -> str:
    """Quote `text` for a statement that takes no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def quote_identifier(name: object) -> str:
    return '"' + str(name).replace('"', '""') + '"'


def get_utc_timestamp() -> datetime:
    """Return the time as the warehouse stores it: UTC, in seconds, without a time zone."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)
