"""Executes the stages and batches of a job in this process. Flows substitute a subclass."""

from collections.abc import Callable, Iterable

from gowh.warehouse.kernels.threads import map_in_threads
from gowh.warehouse.log import log
from gowh.warehouse.store.steps import Rows

PROGRESS_STEP_COUNT = 20


class Executor:
    def map_items[Item](
        self, function: Callable[[Item], None], items: list[Item]
    ) -> Iterable[None]:
        """Call `function` on each item in parallel, and yield once for each finished call."""
        return map_in_threads(function, items)

    def run_task[Result](self, name: str, function: Callable[[], Result]) -> Result:
        """Run one stage. In a flow it is a task, which is retried after a TransientError."""
        return function()

    def run_subflow[Result](self, name: str, function: Callable[[], Result]) -> Result:
        """Run a group of stages. In a flow it is a subflow."""
        return function()

    def publish_summary(self, name: str, rows: Rows) -> None:
        """In a flow, attach `rows` to the run as an artifact."""

    def run_batches[Item](
        self, function: Callable[[Item], None], items: list[Item], description: str
    ) -> None:
        """Call `function` on each item, and log the progress under `description`."""
        logged_step = 0
        for finished_count, _ in enumerate(self.map_items(function, items), start=1):
            step = finished_count * PROGRESS_STEP_COUNT // len(items)
            if len(items) > 1 and step > logged_step:
                logged_step = step
                log.info("%s: %d%%", description, finished_count * 100 // len(items))
