"""Holds back a snapshot that fails the row-loss check, until a user accepts it."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog import present
from gowh.warehouse.errors import InvalidDataError, InvalidOptionError, build_unknown_name_error
from gowh.warehouse.store.database import open_write_transaction
from gowh.warehouse.store.steps import Rows, fetch_column, run_step

# A user may load small samples on purpose. Below this row count, a loss is only a warning.
MIN_CHECKED_ROW_COUNT = 1000


def hold_truncated_snapshots(
    con: DuckDBPyConnection, checksums: list[str], is_unattended: bool
) -> list[str]:
    """Hold back the truncated snapshots, given the new files' `checksums`; return their names."""
    min_row_count = 0 if is_unattended else MIN_CHECKED_ROW_COUNT
    held_names: list[str] = []
    # Oldest first, as each is compared with the last one that is not held.
    for (name,) in run_step(con, "catalog/select_snapshots_to_check", checksums=checksums).values:
        rows = run_step(con, "catalog/hold_snapshot", name=name, min_row_count=min_row_count)
        held_names += [name for (name,) in rows.values]
    # A complete file may show that newer ones, which were loaded before it, are truncated.
    while truncated_rows := run_step(
        con,
        "catalog/hold_truncated_snapshots",
        checksums=checksums,
        min_row_count=MIN_CHECKED_ROW_COUNT,
    ).values:
        held_names += [name for (name,) in truncated_rows]
    run_step(con, "catalog/hold_releases", checksums=checksums)
    return held_names


def require_none_held(load_summary: Rows) -> None:
    """Raise if `load_summary` has a held entry, so that the command's exit status is non-zero."""
    if held_names := [
        row["name"] for row in load_summary.to_records() if row["outcome"] == "held back"
    ]:
        raise InvalidDataError(
            f"Held back: {', '.join(held_names)}. The view held_snapshot has the cause, "
            "and `gowh accept NAME` overrides it."
        )


def accept_held_entries(database: Path, entry_names: Sequence[str]) -> Rows:
    """Clear the hold on the snapshots or releases in `entry_names`, and refresh the present."""
    if not entry_names:
        raise InvalidOptionError(
            "Give the name of at least one held snapshot or release to accept."
        )
    with open_write_transaction(database) as con:
        held_names = fetch_column(con, "SELECT name FROM holding WHERE is_held ORDER BY 1")
        for name in entry_names:
            if name not in held_names:
                raise build_unknown_name_error("held snapshot or release", name, held_names)
        with present.refresh_present_on_exit(con):
            run_step(con, "catalog/accept_held_entries", names=list(entry_names))
        return run_step(con, "catalog/select_status")
