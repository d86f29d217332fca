"""Checks that a snapshot's release resolves its terms."""

from datetime import date
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.store.steps import run_step

MAX_UNRESOLVED_FRACTION = 0.5
UNRESOLVED_WARNING_FRACTION = 0.01
GO_ARCHIVE_URL = "https://release.geneontology.org"


class UnresolvedRows(NamedTuple):
    """The result of the step `describe_unresolved_rows`."""

    obsolete_count: int
    unknown_count: int
    released_on: date | None
    table_taken_on: date | None
    newest_row_on: date | None
    best_release: str | None
    best_unresolved_count: int


def check_term_resolution(
    con: DuckDBPyConnection, snapshots: list[str], recommended_release_date: date
) -> None:
    """Reject `snapshots` above MAX_UNRESOLVED_FRACTION, and warn above the warning fraction."""
    [(name, release, unresolved_count, row_count)] = run_step(
        con, "catalog/count_unresolved_rows", names=snapshots
    ).values
    if unresolved_count <= UNRESOLVED_WARNING_FRACTION * row_count:
        return
    description = (
        f"{unresolved_count:,} of its {row_count:,} rows are on terms "
        f"unknown or obsolete in {release}"
    )
    rows = UnresolvedRows(
        *run_step(con, "catalog/describe_unresolved_rows", names=snapshots).values[0]
    )
    # A loaded release is recommended if it resolves at least half of the rows.
    if rows.best_release and rows.best_unresolved_count * 2 <= unresolved_count:
        remainder = (
            f"all but {rows.best_unresolved_count:,}" if rows.best_unresolved_count else "all"
        )
        advice = f"The loaded release {rows.best_release} resolves {remainder} of its rows:"
        release_argument = rows.best_release
    else:
        advice = _recommend_download(rows, release, recommended_release_date)
        release_argument = "RELEASE"
    if unresolved_count > MAX_UNRESOLVED_FRACTION * row_count:
        raise InvalidDataError(f"{description}. {advice} use `--release {release_argument}`")
    log.warning(
        f"{name}: {description}. They are kept. {advice} run `gowh pin {name} {release_argument}`."
    )


def _recommend_download(rows: UnresolvedRows, release: str, recommended_date: date) -> str:
    """Return the advice for the majority of `rows`, up to its last clause."""
    needs_older = rows.obsolete_count >= rows.unknown_count
    count, status, direction = (
        (rows.obsolete_count, "obsolete", "older")
        if needs_older
        else (rows.unknown_count, "unknown", "newer")
    )
    subject = f"{count:,} of them are" if rows.obsolete_count and rows.unknown_count else "All are"
    data_date = rows.newest_row_on if recommended_date == rows.table_taken_on else recommended_date
    # The date is omitted if it lies in the wrong direction from the release.
    if data_date and (
        not rows.released_on
        or (data_date < rows.released_on if needs_older else data_date > rows.released_on)
    ):
        target = f"the GO release nearest to {data_date}"
    else:
        target = "one" if needs_older else "the latest"
    return (
        f"{subject} on {status} ids, which need a release {direction} than {release}: "
        f"load {target} (see {GO_ARCHIVE_URL}) and"
    )
