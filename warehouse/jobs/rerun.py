"""Repeats a run on the current warehouse, and compares the two."""

from collections.abc import Callable
from pathlib import Path

from gowh.warehouse.errors import StateError
from gowh.warehouse.jobs.registry import JOBS
from gowh.warehouse.log import log
from gowh.warehouse.options import HasRunId, Option, parse_run_id
from gowh.warehouse.settings import Settings
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import Rows, run_step
lazy from gowh.warehouse.jobs.records import get_run


class RerunSettings(Settings):
    """Repeat a run, and report whether its inputs and rows are the same."""

    run: Option[int, int | HasRunId] = Option(kw_only=False, parse=parse_run_id, help="A run_id.")


def repeat_run(database: Path, run_id: int, run_job: Callable[[Path, Settings], Rows]) -> Rows:
    with open_read_only(database) as con:
        run = get_run(con, run_id)
    job = JOBS.get(run["kind"])
    if not (job and job.is_recorded):
        raise StateError(f"Run {run_id} has the unknown kind '{run['kind']}'.")
    settings = job.load_settings_class().from_json(run["parameters"])
    new_run_id = run_job(database, settings).to_records()[0]["run_id"]
    if new_run_id == run_id:
        log.warning("Nothing is new since that refresh, so there was nothing to do.")
    run_ids = {"old": run_id, "new": new_run_id}
    with open_read_only(database) as con:
        counts = [
            run_step(con, "runs/count_row_differences", table=table, **run_ids).values[0]
            for table in job.result_tables
        ]
        return run_step(
            con,
            "runs/compare_runs",
            has_results=bool(counts),
            removed_count=sum(removed_count for removed_count, _ in counts),
            added_count=sum(added_count for _, added_count in counts),
            **run_ids,
        )
