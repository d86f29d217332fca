"""Starts a job for the CLI and the Python API: as a Prefect flow, or in this process."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
lazy from pandas import DataFrame

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.jobs.registry import get_job
from gowh.warehouse.jobs.rerun import RerunSettings, repeat_run
from gowh.warehouse.jobs.runner import run_job
from gowh.warehouse.options import PathLike, convert_value
from gowh.warehouse.settings import Settings
from gowh.warehouse.store.steps import Rows
from gowh.warehouse.workflows.settings import WorkflowRunSettings
lazy from gowh.flows.demo import run_demo_flow
lazy from gowh.flows.jobs import run_job_flow
lazy from gowh.flows.server import ensure_server
lazy from gowh.warehouse.demo import DemoResults, reject_other_data
lazy from gowh.warehouse.workflows.repository import find_workflow

DEFAULT_DATABASE = "gowh.duckdb"

# The context manager yields an open result, which can be streamed.
type JobResult = Rows | DataFrame | AbstractContextManager[DuckDBPyConnection]


def resolve_database_path(db: PathLike | None) -> Path:
    path: Path = convert_value("--db", db or os.getenv("GOWH_DB") or DEFAULT_DATABASE, Path)
    if path.is_dir():
        raise InvalidOptionError(
            f"--db {path} is a directory. Name a file, such as {path / DEFAULT_DATABASE}."
        )
    return path


def dispatch_job(database: Path, settings: Settings) -> Any:
    """Run the job of `settings`: as a flow if there is a Prefect server or a Dask cluster."""
    job = get_job(type(settings))
    settings.check_preconditions()
    has_backend = os.getenv("PREFECT_API_URL") or (job.uses_executor and os.getenv("GOWH_DASK"))
    if not (job.is_flow and has_backend) or settings.is_query:
        return run_job(database, settings)
    with ensure_server():
        return run_job_flow(database, settings)


def dispatch_rerun(database: Path, settings: RerunSettings) -> Rows:
    return repeat_run(database, settings.run, dispatch_job)


def dispatch_workflow(database: Path, settings: WorkflowRunSettings) -> Rows:
    summary: Rows = dispatch_job(database, find_workflow(database, settings.name))
    return summary


def dispatch_demo(database: Path) -> DemoResults:
    reject_other_data(database)  # Before the slow start of the server.
    with ensure_server():
        return run_demo_flow(database)
