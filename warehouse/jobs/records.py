"""Reads and writes the rows of `run` and `run_input`."""

from collections.abc import Iterable
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import NotFoundError, StateError
from gowh.warehouse.jobs.registry import get_job
from gowh.warehouse.settings import Settings
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import fetch_rows, get_utc_timestamp, run_step

PACKAGE_VERSION = version("go-warehouse")
# The kinds of input that are not rows of `loaded_file`.
EXTERNAL_KINDS = ("method", "model", "predictions")


class RunInput(NamedTuple):
    """A row of `run_input`: a loaded or scored file, a ranker, or the source code of a plug-in."""

    kind: str
    name: str
    sha256: str


def require_loaded(con: DuckDBPyConnection, inputs: Iterable[RunInput]) -> None:
    """Raise if one of `inputs` was removed while the job computed outside the write lock."""
    loaded_files = set(con.execute("SELECT kind, name, sha256 FROM loaded_file").fetchall())
    for run_input in inputs:
        if run_input.kind not in EXTERNAL_KINDS and run_input not in loaded_files:
            raise StateError(f"{run_input.name} was removed during the run, so nothing was saved.")


def record_run(
    con: DuckDBPyConnection,
    settings: Settings,
    inputs: Iterable[RunInput],
    started_at: datetime,
    status: str = "completed",
    message: str | None = None,
) -> int:
    """Insert a run with its inputs, and return its run_id."""
    distinct_inputs = sorted(set(inputs))
    require_loaded(con, distinct_inputs)
    [(run_id,)] = run_step(
        con,
        "runs/insert_run",
        kind=get_job(type(settings)).name,
        parameters=settings.to_json(),
        status=status,
        message=message,
        seed=getattr(settings, "seed", None),
        package_version=PACKAGE_VERSION,
        started_at=started_at,
        finished_at=get_utc_timestamp(),
        inputs=[run_input._asdict() for run_input in distinct_inputs],
    ).values
    return int(run_id)


def record_failure(database: Path, settings: Settings, started_at: datetime, cause: str) -> None:
    """Insert a failed run, unless the latest run of `settings` failed with the same `cause`."""
    with open_read_only(database) as con:
        if [run["message"] for run in list_runs(con, settings)[:1]] == [cause]:
            return
    with open_write_transaction(database) as con:
        record_run(con, settings, [], started_at, "failed", cause)


def list_runs(con: DuckDBPyConnection, settings: Settings) -> list[dict[str, Any]]:
    """Return the runs that had `settings`, newest first, each with its `inputs`."""
    runs = run_step(con, "runs/select_runs", kind=get_job(type(settings)).name).to_records()
    return [run for run in runs if settings.matches_json(run["parameters"])]


def find_run(con: DuckDBPyConnection, settings: Settings, inputs: Iterable[RunInput]) -> int | None:
    """Return the latest run of `settings` on exactly `inputs` that still has its rows."""
    expected_inputs = set(inputs)
    for run in list_runs(con, settings):
        run_inputs = {RunInput(**row) for row in run["inputs"] or ()}
        if run["status"] in ("completed", "held") and run_inputs == expected_inputs:
            return int(run["run_id"])
    return None


def get_run(con: DuckDBPyConnection, run_id: int) -> dict[str, Any]:
    runs = fetch_rows(con.execute("FROM run WHERE run_id::VARCHAR = ?", [str(run_id)])).to_records()
    if not runs:
        raise NotFoundError(f"There is no run {run_id}. `gowh status` lists the runs.")
    return runs[0]
