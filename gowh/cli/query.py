"""The command that runs SQL."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from gowh.cli import interrupts
from gowh.cli.printing import FormatOption, OutputFormat, escape_control_characters, print_result
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.store import user_sql
lazy from gowh.warehouse.sources.text import read_text

EXPLAIN_COLUMNS = ["explain_key", "explain_value"]


def run_query(
    context: Context,
    query: Annotated[
        str | None, Argument(help="DuckDB SQL, a .sql file, or - for standard input.  [default: -]")
    ] = None,
    file: Annotated[
        Path | None, Option("--file", "-f", help="A file of SQL, with any extension.")
    ] = None,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Run a read-only query.

    Example: gowh sql "SELECT aspect, count(*) FROM term GROUP BY ALL"
    """
    interrupts.restore_default_signal_handlers()
    with user_sql.run_user_query(context.obj, _read_query(query, file)) as result:
        columns = [column[0] for column in result.description]
        if columns == EXPLAIN_COLUMNS and output_format is OutputFormat.TABLE:
            plans = (plan for _, plan in result.fetchall())
            print(
                *(escape_control_characters(line) for plan in plans for line in plan.split("\n")),
                sep="\n",
            )
        else:
            print_result(result, output_format)


def _read_query(query: str | None, file: Path | None) -> str:
    if query is not None and file:
        raise InvalidOptionError(
            f"Give a query or --file, not both; got {query[:60]!r} and {file}."
        )
    if query is None and not file and sys.stdin.isatty():
        raise InvalidOptionError(
            'Give a query, as in `gowh sql "FROM term LIMIT 5"`, or a .sql file.'
        )
    if query not in (None, "-") and not _is_sql_path(str(query)):
        return str(query)
    return read_text(file or query or "-")


def _is_sql_path(query: str) -> bool:
    """Return whether `query` is a path. SQL can also end in .sql, as `SELECT views.sql` does."""
    return query.lower().endswith(".sql") and (" " not in query or os.access(query, os.F_OK))
