"""The catalog's smaller commands: status, remove, use and pin."""

from collections.abc import Callable, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog import names, present
from gowh.warehouse.catalog.resolution import check_term_resolution
from gowh.warehouse.errors import (
    InvalidOptionError,
    StateError,
    add_error_context,
    build_unknown_name_error,
)
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, execute_step, fetch_column, quote_identifier, run_step


def get_status(database: Path) -> Rows:
    with open_read_only(database) as con:
        return run_step(con, "catalog/select_status")


def remove_entries(
    database: Path,
    entry_names: Sequence[str],
    delete_results: Callable[[DuckDBPyConnection, Sequence[int]], None],
) -> Rows:
    """Remove loaded files and user tables, and the results that depend on them."""
    if not entry_names:
        raise InvalidOptionError("Give the name of at least one loaded file or table to remove.")
    summary_rows: list[Sequence[object]] = []
    with open_write_transaction(database) as con, present.refresh_present_on_exit(con):
        kind_by_name = dict(execute_step(con, "catalog/select_removable_entries").fetchall())
        # Releases are removed last, so that the same command can remove their snapshots.
        for name in sorted(
            dict.fromkeys(entry_names), key=lambda name: kind_by_name.get(name) == "release"
        ):
            _explain_combined_file(con, name, is_removable=name in kind_by_name)
            if name not in kind_by_name:
                raise build_unknown_name_error("loaded file or table", name, list(kind_by_name))
            if kind_by_name[name] == "table":
                con.execute(f"DROP TABLE my.{quote_identifier(name.removeprefix('my.'))}")
                summary_rows.append(("table", name, 0, None))
                continue
            dependent_snapshots = fetch_column(
                con, "SELECT name FROM snapshot WHERE release = ?", name
            )
            if dependent_snapshots:
                raise StateError(
                    f"{name} is the release of {', '.join(dependent_snapshots)}. "
                    "Remove those snapshots too, or assign them another release with "
                    "`gowh pin SNAPSHOT RELEASE`."
                )
            run_step(con, f"catalog/remove_{kind_by_name[name]}", name=name)
            [(run_ids, prediction_count, withdrawn_runs)] = run_step(
                con, "catalog/delete_dependent_results", name=name
            ).values
            delete_results(con, run_ids)
            summary_rows.append((kind_by_name[name], name, prediction_count, withdrawn_runs))
        run_step(con, "catalog/mark_partial_releases")
        run_step(con, "papers/merge_records")
    return Rows(["kind", "name", "predictions_removed", "runs_withdrawn"], summary_rows)


def _explain_combined_file(con: DuckDBPyConnection, name: str, is_removable: bool) -> None:
    """A file that is part of a snapshot leaves it only with a new snapshot."""
    query = (
        "SELECT name FROM snapshot WHERE is_present "
        "AND snapshot_id IN (SELECT snapshot_id FROM history.snapshot_file WHERE file = ?)"
    )
    for snapshot in fetch_column(con, query, name):
        message = (
            f"The genes of {name} are part of the snapshot {snapshot}. Remove that, or load its "
            "other files again with `--earlier-files drop`."
        )
        if not is_removable:
            raise StateError(message)
        log.warning(message)


def select_id_space(database: Path, species: str, id_space: str) -> Rows:
    """Make the newest snapshot in `id_space` the present of `species`."""
    with open_write_transaction(database) as con:
        species = names.find_species(con, species)
        series = con.execute(
            "SELECT DISTINCT id_space, taxon_id FROM snapshot WHERE species = ? ORDER BY 1",
            [species],
        ).fetchall()
        matches = [row for row in series if row[0].lower() == id_space.lower()]
        if not matches:
            raise build_unknown_name_error(
                f"{species} id space", id_space, [row[0] for row in series]
            )
        with present.refresh_present_on_exit(con):
            con.execute(
                "UPDATE history.present_series SET id_space = ? WHERE taxon_id = ?", matches[0]
            ).fetchall()
        return run_step(con, "catalog/select_status")


def pin_release(database: Path, snapshot: str, release: str) -> Rows:
    """Set `release` as the release that resolves the terms of `snapshot` in as-of queries."""
    with open_write_transaction(database) as con:
        snapshot, release = names.find_snapshot(con, snapshot), names.find_release(con, release)
        [taken_on] = fetch_column(
            con,
            "UPDATE history.snapshot SET release_id = release_at(?) WHERE name = ? "
            "RETURNING taken_on",
            *(release, snapshot),
        )
        with add_error_context(f"Cannot pin {snapshot}"):
            check_term_resolution(con, [snapshot], taken_on)
        return run_step(con, "catalog/select_status")
