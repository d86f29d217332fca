"""The `gowh` command."""

import io
import os
import re
import sys
from collections.abc import Sequence
from typing import Annotated
lazy from importlib.metadata import version

import typer

from gowh.cli.commands import create_command, create_summary
from gowh.cli.demo import run_demo
from gowh.cli.interrupts import handle_termination_signals
from gowh.cli.printing import escape_control_characters
from gowh.cli.progress import log_to_stderr
from gowh.cli.query import run_query
from gowh.dispatch import resolve_database_path
from gowh.warehouse.errors import GowhError
from gowh.warehouse.jobs.registry import JOBS

HELP_FLAGS = ["-h", "--help"]
GROUP_HELP = {
    "benchmark": "Compare methods on published protocols.",
    "workflow": "Follow species or a directory, on a schedule.",
}


def create_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Return the application for the command line `arguments`; without any, the complete one.

    Typer converts every option at each start, which takes longer than a short query. So the
    result has only the command that `arguments` name, or only the summaries for `--help`.
    """
    app = _create_group()
    app.callback()(_select_warehouse)
    app.command("demo")(run_demo)
    first_word = next(iter(arguments[2:] if arguments[:1] == ["--db"] else arguments), None)
    jobs = [job for job in JOBS.values() if job.is_command]
    selected_jobs = [job for job in jobs if job.name.split()[0] == first_word]
    create_callback = create_summary if first_word in HELP_FLAGS else create_command
    groups = {"": app}
    for job in selected_jobs or (() if first_word == "sql" else jobs):
        group_name, _, name = job.name.rpartition(" ")
        if group_name not in groups:
            groups[group_name] = _create_group()
            app.add_typer(groups[group_name], name=group_name, help=GROUP_HELP.get(group_name))
        groups[group_name].command(name)(create_callback(job))
    # A query may start with a `--` comment.
    app.command("sql", context_settings={"ignore_unknown_options": True})(run_query)
    return app


def _create_group() -> typer.Typer:
    # Rich's markup would double the time that `--help` takes.
    return typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": HELP_FLAGS},
    )


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"go-warehouse {version('go-warehouse')}")
        raise typer.Exit


def _select_warehouse(
    context: typer.Context,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="PATH",
            help="The warehouse; goes before the command.  [default: GOWH_DB, else ./gowh.duckdb]",
        ),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The Gene Ontology, its annotations and predictions of the missing ones, in one DuckDB file.

    Start with: gowh demo
    """
    context.obj = resolve_database_path(db)


def main() -> None:
    # Prefect's console log would repeat our one-line errors as tracebacks. Its server keeps them.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    log_to_stderr()
    try:
        with handle_termination_signals():
            create_app(sys.argv[1:])(prog_name="gowh")
    except GowhError as error:
        sys.exit("Error: " + "\n".join(escape_control_characters(str(line)) for line in error.args))
    except OSError as error:
        message = re.sub(r"^.Errno [0-9]+. ", "", str(error))
        sys.exit(f"Error: {escape_control_characters(message)}")
