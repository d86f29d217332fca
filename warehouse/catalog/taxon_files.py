"""Adds a file of taxon constraints, taxon groupings or lineages to the warehouse."""

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.names import choose_unique_name
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import get_utc_timestamp, run_step


def add_taxon_file(con: DuckDBPyConnection, input_file: InputFile, name: str | None) -> None:
    """Store the file's statements. They take effect when the present is refreshed."""
    statements = input_file.format.import_reader()(input_file.path)
    run_step(
        con,
        "catalog/insert_taxon_file",
        name=choose_unique_name(con, name, input_file.format.name),
        format=input_file.format.name,
        row_count=len(statements),
        # One string is much faster to bind than a list.
        statements="\n".join(map("\t".join, statements)),
        file=input_file.name,
        sha256=input_file.sha256,
        now=get_utc_timestamp(),
    )
