"""Runs the stored workflows on their schedules, as Prefect deployments."""

import asyncio
import hashlib
from datetime import datetime
from pathlib import Path
from uuid import UUID

from cronsim import CronSim, CronSimError
from prefect import get_client
from prefect.client.schemas.schedules import CronSchedule
from prefect.runner import Runner
from prefect.types.entrypoint import EntrypointType

from gowh.flows.deployment import run_scheduled_workflow
from gowh.flows.server import ensure_server
from gowh.warehouse.errors import GowhError, InvalidOptionError, StateError
from gowh.warehouse.log import log
from gowh.warehouse.resources import get_cache_directory
from gowh.warehouse.store.database import acquire_job_lock
from gowh.warehouse.store.steps import Rows
from gowh.warehouse.workflows.repository import add_workflow, load_workflows
from gowh.warehouse.workflows.settings import Workflow, WorkflowAddSettings, WorkflowServeSettings

POLL_INTERVAL_SECONDS = 5


def add_scheduled_workflow(database: Path, workflow: WorkflowAddSettings) -> Rows:
    _check_cron(workflow.cron)
    return add_workflow(database, workflow)


def _check_cron(cron: str) -> None:
    try:
        CronSchedule(cron=cron, timezone="UTC")
        if not cron.startswith("@"):  # Prefect accepts impossible dates, such as 31 February.
            CronSim(" ".join(cron.split()[:5]), datetime.now())
    except ValueError, CronSimError:
        raise InvalidOptionError(
            f"--cron '{cron}' is not a cron schedule. The fields are minute, hour, day, month and "
            "weekday, as in '0 3 * * 1'."
        ) from None


def serve_workflows(database: Path, _settings: WorkflowServeSettings) -> None:
    """Serve until terminated, and update the deployments as workflows are added and removed."""
    database = database.resolve()
    if not load_workflows(database):
        raise StateError("There is no workflow yet. Add one, as in `gowh workflow add human`.")
    # Several warehouses may share a server and have workflows of the same name.
    suffix = hashlib.sha256(bytes(database)).hexdigest()[:8]
    with (
        acquire_job_lock(database, "serve"),
        ensure_server(get_cache_directory(f"prefect-{suffix}")),
    ):
        asyncio.run(_sync_deployments(database, suffix))


async def _sync_deployments(database: Path, suffix: str) -> None:
    runner = Runner(name=f"gowh-{suffix}", limit=1, query_seconds=POLL_INTERVAL_SECONDS)
    deployments: dict[str, tuple[Workflow, UUID]] = {}
    runner_task = asyncio.create_task(runner.start())
    while not runner_task.done():
        try:
            workflows = await asyncio.to_thread(load_workflows, database)
        except GowhError as error:  # Another process may hold the write lock temporarily.
            log.warning(str(error))
            workflows = {name: workflow for name, (workflow, _) in deployments.items()}
        for name in deployments.keys() - workflows.keys():
            async with get_client() as client:
                await client.pause_deployment(deployments.pop(name)[1])
            log.info("No longer serving %s", name)
        for name, workflow in workflows.items():
            if name not in deployments or deployments[name][0] != workflow:
                deployment = await run_scheduled_workflow.ato_deployment(
                    f"{name}-{suffix}",
                    schedules=[CronSchedule(cron=workflow.cron, timezone="UTC")],
                    parameters={"database": str(database), "name": name},
                    entrypoint_type=EntrypointType.MODULE_PATH,
                )
                deployments[name] = workflow, await runner.aadd_deployment(deployment)
                log.info("Serving %s at '%s', UTC", name, workflow.cron)
        await asyncio.wait([runner_task], timeout=POLL_INTERVAL_SECONDS)
    await runner_task
