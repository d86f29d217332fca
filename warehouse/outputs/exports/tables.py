"""Writes the view `exported` as a table. Each writer streams, and returns the number of rows."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.outputs.exports.formulas import escape_formula, escape_formula_sql
from gowh.warehouse.store.steps import fetch_column, quote_identifier, quote_literal

NON_TEXT_TYPES = ("BOOLEAN", "DATE", "TIMESTAMP", "FLOAT", "DOUBLE", "DECIMAL", "INT", "INTEGER")


def get_column_types(con: DuckDBPyConnection, view: str) -> dict[str, str]:
    """Return the type of each column of `view`, by name."""
    return {
        name: column_type for name, column_type, *_ in con.execute(f"DESCRIBE {view}").fetchall()
    }


def copy_to_csv(
    con: DuckDBPyConnection, query: str, path: Path, is_gzipped: bool, options: str
) -> int:
    compression = "gzip" if is_gzipped else "none"
    options = f"FORMAT csv, COMPRESSION {compression}, {options}"
    command = f"COPY ({query}) TO {quote_literal(path)} ({options})"
    return int(*fetch_column(con, command))


def write_csv(con: DuckDBPyConnection, path: Path, is_gzipped: bool, delimiter: str = ",") -> int:
    expressions = []
    for name, column_type in get_column_types(con, "exported").items():
        value = (
            quote_identifier(name)
            if is_non_text_type(column_type)
            else escape_formula_sql(quote_identifier(name))
        )
        expressions.append(f"{value} AS {quote_identifier(escape_formula(name))}")
    query = f"SELECT {', '.join(expressions)} FROM exported"
    return copy_to_csv(
        con, query, path, is_gzipped, f"HEADER, DELIMITER {quote_literal(delimiter)}"
    )


def write_tsv(con: DuckDBPyConnection, path: Path, is_gzipped: bool) -> int:
    return write_csv(con, path, is_gzipped, "\t")


def write_parquet(con: DuckDBPyConnection, path: Path, _is_gzipped: bool) -> int:
    return int(
        *fetch_column(
            con, f"COPY exported TO {quote_literal(path)} (FORMAT parquet, COMPRESSION zstd)"
        )
    )


def is_non_text_type(column_type: str) -> bool:
    """Return whether `column_type` is a numeric, date, timestamp or boolean scalar."""
    return column_type.partition("(")[0].endswith(NON_TEXT_TYPES) and not column_type.endswith("]")
