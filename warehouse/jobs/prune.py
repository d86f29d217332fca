"""Deletes the result rows of old runs, and compacts the file."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError, NotFoundError
from gowh.warehouse.jobs.registry import JOBS
from gowh.warehouse.jobs.results import delete_results
from gowh.warehouse.log import log
from gowh.warehouse.options import HasRunId, Option, list_items, parse_run_id
from gowh.warehouse.settings import Settings
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, run_step
lazy from gowh.warehouse.catalog.present import refresh_worklist


class PruneSettings(Settings):
    """Delete the rows of old runs, and shrink the file.

    Example: gowh prune --keep 3
    """

    runs: Option[Sequence[int], int | HasRunId | Iterable[int | HasRunId]] = Option(
        default=(),
        kw_only=False,
        parse=lambda runs: list(map(parse_run_id, list_items(runs))),
        help="The run_ids to prune.",
    )
    keep: Option[int | None] = Option(
        default=None, minimum=0, maximum=2**31 - 1, help="Keep the newest runs of each setting."
    )
    before: Option[date | None, str | date | None] = Option(
        default=None, metavar="YYYY-MM-DD", help="Only runs from before this day."
    )
    dry_run: Option[bool] = Option(default=False, help="Only list the runs that would be pruned.")

    def validate(self) -> None:
        if bool(self.runs) == (self.keep is not None or self.before is not None):
            raise InvalidOptionError(
                "Either name the runs to prune, or give --keep, --before or both."
            )


def prune_runs(database: Path, settings: PruneSettings) -> Rows:
    """Return the pruned runs. Each stays in `run`, with its inputs, so that it can be repeated."""
    if settings.dry_run:
        with open_read_only(database) as con:
            return _select_runs(con, settings)
    old_size = database.stat().st_size if database.exists() else 0
    with open_write_transaction(database, compact=True) as con:
        runs = _select_runs(con, settings)
        run_ids = [row[0] for row in runs.values]
        run_step(con, "runs/prune_runs", run_ids=run_ids)
        delete_results(con, run_ids)
        refresh_worklist(con)
    new_size = database.stat().st_size
    log.warning(f"The file had {old_size / 1e6:,.1f} MB, and has {new_size / 1e6:,.1f} MB.")
    return runs


def _select_runs(con: DuckDBPyConnection, settings: PruneSettings) -> Rows:
    runs = run_step(
        con,
        "runs/select_runs_to_prune",
        kinds=[job.name for job in JOBS.values() if job.result_tables],
        run_ids=list(map(str, settings.runs)),
        keep=settings.keep,
        before=settings.before,
    )
    if missing_ids := sorted(set(settings.runs) - {row[0] for row in runs.values}):
        raise NotFoundError(
            f"No run {missing_ids[0]} has rows to prune. `gowh status` lists the runs."
        )
    return runs
