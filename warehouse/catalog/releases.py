"""Adds a GO release to the warehouse."""

from datetime import date

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.names import choose_unique_name
from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources.obo import OntologyMetadata
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import fetch_column, get_utc_timestamp, run_step


def add_release(
    con: DuckDBPyConnection,
    input_file: InputFile,
    name: str | None = None,
    released_on: date | None = None,
) -> None:
    ontology: OntologyMetadata = input_file.format.import_reader()(con, input_file)
    released_on = released_on or ontology.released_on
    [release_id] = fetch_column(con, "SELECT coalesce(max(release_id), 0) + 1 FROM release")
    default_name = f"{'slim' if ontology.is_slim else 'go'}-{released_on or 'undated'}"
    run_step(
        con,
        "obo/insert_release",
        release_id=release_id,
        name=choose_unique_name(con, name, default_name),
        released_on=released_on,
        data_version=ontology.data_version,
        is_slim=ontology.is_slim,
        header=ontology.header,
        file=input_file.name,
        sha256=input_file.sha256,
        now=get_utc_timestamp(),
    )
    if cycle_rows := run_step(
        con, "catalog/build_transitive_closure", release_id=release_id
    ).values:
        terms = ", ".join(term_id for (term_id,) in cycle_rows[:20])
        raise InvalidDataError(
            f"is_a and part_of form a cycle through {terms}; use another release"
        )
    run_step(con, "catalog/resolve_release", release_id=release_id)
    if not released_on and not ontology.is_slim:
        log.warning(
            "%s has no date in its header, so any dated release counts as newer. "
            "Set its date with --date.",
            input_file.name,
        )
