"""Refreshes the tables of the present, and warns about unexpected states of the present."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.resolution import UNRESOLVED_WARNING_FRACTION
from gowh.warehouse.log import log
from gowh.warehouse.sources.obo import MIN_COMPLETE_TERM_COUNT
from gowh.warehouse.sources.taxa import CUSTOM_TAXON_IDS
from gowh.warehouse.store.steps import fetch_column, run_step


@contextmanager
def refresh_present_on_exit(con: DuckDBPyConnection) -> Iterator[None]:
    """Refresh the present after the block, and log the warnings that did not apply before it."""
    previous_warnings, id_map_checksums = _list_warnings(con), _list_id_map_checksums(con)
    sequence_key_inputs = run_step(con, "sequences/select_key_inputs")
    yield
    log.info("Propagating annotations")
    run_step(
        con,
        "catalog/refresh_genes",
        id_maps_changed=_list_id_map_checksums(con) != id_map_checksums,
    )
    run_step(con, "catalog/refresh_present")
    refresh_worklist(con)
    run_step(
        con,
        "sequences/refresh_sequence_genes",
        key_inputs_changed=run_step(con, "sequences/select_key_inputs") != sequence_key_inputs,
    )
    for message in _list_warnings(con):
        if message not in previous_warnings:
            log.warning(message)


def refresh_worklist(con: DuckDBPyConnection) -> None:
    """Derive the worklist from the runs and the present. Skip the scan if it stays empty."""
    tables = "internal.predicted_species", "internal.uncurated_paper"
    if any(fetch_column(con, f"FROM {table} LIMIT 1") for table in tables):
        run_step(con, "catalog/refresh_worklist")


def _list_id_map_checksums(con: DuckDBPyConnection) -> list[str]:
    return fetch_column(con, "SELECT sha256 FROM history.id_map ORDER BY id_map_id")


def _list_warnings(con: DuckDBPyConnection) -> list[str]:
    thresholds = {
        "unresolved_warning_fraction": UNRESOLVED_WARNING_FRACTION,
        "min_custom_taxon_id": CUSTOM_TAXON_IDS.start,
        "min_complete_term_count": MIN_COMPLETE_TERM_COUNT,
    }
    return [
        message
        for (message,) in run_step(con, "catalog/select_present_warnings", **thresholds).values
    ]
