"""The flow of any job in the registry."""

from pathlib import Path

from prefect import flow

from gowh.flows.executor import PrefectExecutor, create_task
from gowh.warehouse.jobs.registry import get_job
from gowh.warehouse.jobs.runner import run_job
from gowh.warehouse.settings import Settings
from gowh.warehouse.store.steps import Rows


def run_job_flow(database: Path, settings: Settings) -> Rows:
    """Run the job of `settings` as the flow `gowh-NAME`. A job without stages is one task."""
    job = get_job(type(settings))

    @flow(
        name=f"gowh-{job.name.replace(' ', '-')}",
        description=type(settings).__doc__,
        persist_result=False,
    )
    def run_flow(warehouse: str, parameters: str) -> Rows:
        """Prefect displays the arguments."""
        if job.uses_executor:
            rows: Rows = run_job(database, settings, PrefectExecutor())
        else:
            rows = create_task(lambda: run_job(database, settings), job.name)()
        return rows

    return run_flow(str(database), settings.to_json())
