"""Deletes the rows of runs from the result tables that the registry lists."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.commands import RemoveSettings
from gowh.warehouse.jobs.registry import JOBS
from gowh.warehouse.store.steps import Rows, fetch_column
lazy from gowh.warehouse.catalog.edit import remove_entries

# The steps of `prune` and `remove` delete from these, as a removal may affect one species only.
PER_SPECIES_TABLES = {
    "gene_prediction",
    "gene_neighbour",
    "internal.term_candidate",
    "internal.gene_link",
}


def delete_results(con: DuckDBPyConnection, run_ids: Sequence[int]) -> None:
    tables = {table for job in JOBS.values() for table in (*job.result_tables, *job.other_tables)}
    for table in sorted(tables - PER_SPECIES_TABLES):
        fetch_column(con, f"DELETE FROM {table} WHERE run_id IN ?::INTEGER[]", run_ids)


def run_remove(database: Path, settings: RemoveSettings) -> Rows:
    return remove_entries(database, settings.names, delete_results)
