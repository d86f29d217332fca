"""Runs the stages and batches of a job as Prefect tasks and subflows."""

import inspect
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from prefect import Task, flow
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.task_runners import ThreadPoolTaskRunner

from gowh.flows.dask import open_dask_runner
from gowh.warehouse.errors import TransientError
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.kernels.threads import WORKER_COUNT
from gowh.warehouse.store.steps import Rows

RETRY_DELAYS_SECONDS = (10.0, 60.0)


def create_task[**P, Result](
    function: Callable[P, Result], name: str | None = None, **options: Any
) -> Task[P, Result]:
    """Return an uncached task, as a file may have new content under the same path."""
    return Task(function, name=name, cache_policy=NO_CACHE, persist_result=False, **options)


class PrefectExecutor(Executor):
    def map_items[Item](
        self, function: Callable[[Item], None], items: list[Item]
    ) -> Iterator[None]:
        address = os.getenv("GOWH_DASK")
        task, [parameter] = create_task(function), inspect.signature(function).parameters
        with (
            open_dask_runner(address) if address else ThreadPoolTaskRunner[Any](WORKER_COUNT)
        ) as runner:
            for future in [runner.submit(task, {parameter: item}) for item in items]:
                yield future.result()

    def run_task[Result](self, name: str, function: Callable[[], Result]) -> Result:
        return create_task(
            lambda: function(),  # Prefect needs a function, not any callable.
            name,
            retries=len(RETRY_DELAYS_SECONDS),
            retry_delay_seconds=list(RETRY_DELAYS_SECONDS),
            retry_condition_fn=_is_transient_failure,
        )()

    def run_subflow[Result](self, name: str, function: Callable[[], Result]) -> Result:
        return flow(name=f"gowh-{name}", persist_result=False)(lambda: function())()

    def publish_summary(self, name: str, rows: Rows) -> None:
        key = re.sub(r"[^a-z0-9]", "-", f"gowh-{name.lower()}")
        create_table_artifact(rows.to_records(), key=key, description=f"Refresh of `{name}`")


def _is_transient_failure(_task: object, _task_run: object, state: State[Any]) -> bool:
    return isinstance(state.data, TransientError)
