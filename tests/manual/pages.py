"""The pages of the manual that are generated from the code."""

import inspect
from annotationlib import Format
from pathlib import Path

from typer import Context
from typer.main import get_command

import gowh
from gowh.cli import create_app
from gowh.warehouse.resources import SQL_DIRECTORY
from tests.manual.dictionary import build_dictionary

DOCS = Path(__file__).parents[2] / "docs"


def build_examples():
    parts = [
        "# Example queries\n",
        "These are the files of `sql/examples/`. They run on the demo, in any DuckDB client or as",
        "`gowh sql sql/examples/01_find_a_term.sql`. [The toolbox](toolbox.md) explains the macros.\n",
    ]
    for path in sorted((SQL_DIRECTORY / "examples").glob("*.sql")):
        title, query = path.read_text("utf-8").split("\n", 1)
        parts += [f"## {title.removeprefix('-- ')}\n", f"```sql\n{query}```\n"]
    return "\n".join(parts)


def build_reference():
    parts = [
        "# Reference\n",
        "Each command's help, and its function in Python. [Commands](commands.md) describes their common behaviour.\n",
    ]
    for name, command in _iterate_commands(get_command(create_app()), "gowh"):
        function = getattr(gowh, "_".join(name.split()[1:]))
        usage = command.get_help(Context(command, info_name=name, terminal_width=110))
        parts += [f"## {name}\n", f"```text\n{usage}\n```\n"]
        parts += _describe_function(function, command.help)
    return "\n".join([*parts, "## gowh.connect\n", *_describe_function(gowh.connect)])


def _iterate_commands(command, name):
    for word, child in getattr(command, "commands", {}).items():
        yield from _iterate_commands(child, f"{name} {word}")
    if not hasattr(command, "commands"):
        yield name, command


def _describe_function(function, command_help=None):
    """Yield the signature, and the docstring unless it repeats `command_help`."""
    signature = inspect.signature(function, annotation_format=Format.STRING)
    parameters = [
        parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()
    ]
    yield f"`gowh.{function.__name__}{inspect.Signature(parameters)} -> {signature.return_annotation}`\n"
    if (docstring := inspect.getdoc(function)) != command_help:
        yield f"{docstring}\n"


PAGES = {
    "dictionary.md": build_dictionary,
    "examples.md": build_examples,
    "reference.md": build_reference,
}
