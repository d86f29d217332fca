"""The flow that a scheduled deployment runs."""

import sys
from pathlib import Path

from prefect import flow

from gowh.flows.executor import PrefectExecutor
from gowh.warehouse.jobs.runner import run_job
from gowh.warehouse.store.steps import get_utc_timestamp
from gowh.warehouse.workflows.repository import find_workflow, require_checks_passed


@flow(name="gowh-workflow", persist_result=False)
def run_scheduled_workflow(database: Path, name: str) -> None:
    """Refresh by the current definition of the workflow `name`, and log one line."""
    try:
        summary = run_job(database, find_workflow(database, name), PrefectExecutor())
    except Exception as error:
        print(f"{get_utc_timestamp()} {name} failed: {str(error)!r}", file=sys.stderr)
        raise
    outcomes = "; ".join(f"{subject}: {outcome}" for _, _, subject, outcome in summary.values)
    print(f"{get_utc_timestamp()} {name}: {outcomes!r}", file=sys.stderr)
    require_checks_passed(summary)
