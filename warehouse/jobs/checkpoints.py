"""Runs a benchmark's tasks so that a later run resumes after an interruption."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.fingerprint import compute_fingerprint
from gowh.warehouse.jobs.pickles import save_pickle
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_checkpoint_directory


@dataclass(frozen=True)
class _PendingTask:
    function: Callable[[Any], object]
    task: object
    result_path: Path


def compute_task(pending: _PendingTask) -> None:
    save_pickle(pending.result_path, pending.function(pending.task), is_durable=True)


class Checkpoint:
    """A directory with the inputs that tasks share, and the result of each finished task."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.result_paths: list[Path] = []

    def save_input(self, key: object, value: object) -> Path:
        """Save `value` for tasks to load. The path depends on `key` only."""
        path = self.directory / f"{compute_fingerprint(key)}.pickle"
        save_pickle(path, value)
        return path

    def run_tasks[Task](
        self, executor: Executor, function: Callable[[Task], object], tasks: Sequence[Task]
    ) -> dict[Task, Path]:
        """Compute the tasks that have no result yet, and return the result file of each task."""
        paths = {task: self.directory / f"{compute_fingerprint(task)}.part" for task in tasks}
        self.result_paths += paths.values()
        pending = [
            _PendingTask(function, task, path) for task, path in paths.items() if not path.exists()
        ]
        if finished_count := len(paths) - len(pending):
            log.info("Resuming: %d of %d tasks are finished", finished_count, len(paths))
        executor.run_batches(compute_task, pending, "Benchmarking (resumes if interrupted)")
        return paths


@contextmanager
def open_checkpoint(database: Path, *key: object) -> Iterator[Checkpoint]:
    """Yield the checkpoint of `key`: everything, besides a task, that determines its result.

    The results of the block's tasks are deleted unless it raises. Those of other interrupted runs
    with the same `key` are kept.
    """
    with open_checkpoint_directory(database, compute_fingerprint(*key)[:12]) as directory:
        checkpoint = Checkpoint(directory)
        try:
            yield checkpoint
        finally:  # The inputs are large, and each run saves them again.
            for path in directory.glob("*.pickle"):
                path.unlink()
        for path in [*checkpoint.result_paths, *directory.glob("*.tmp")]:
            path.unlink()
