"""The paper benchmark job: prepares the splits, runs the tasks and records the metrics."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from pandas import DataFrame

from gowh.warehouse.errors import StateError
from gowh.warehouse.jobs.checkpoints import open_checkpoint
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.method_registry import MethodSpec
from gowh.warehouse.jobs.pickles import load_pickle
from gowh.warehouse.jobs.records import record_run
from gowh.warehouse.kernels.threads import limit_blas_threads
from gowh.warehouse.log import log
from gowh.warehouse.papers.evaluation.plan import SplitName, Table, plan_experiments
from gowh.warehouse.papers.evaluation.tables import summarise_metrics
from gowh.warehouse.papers.evaluation.tasks import (
    PaperBenchmarkTask,
    TaskResult,
    build_split,
    evaluate_task,
    fit_cached_method,
    load_split,
)
from gowh.warehouse.papers.knowledge_base_loader import (
    build_knowledge_base_key,
    find_knowledge_base_inputs,
    load_knowledge_base,
    resolve_species,
)
from gowh.warehouse.papers.methods.interface import Exponents, PaperMethod
from gowh.warehouse.papers.settings import PaperBenchmarkSettings
from gowh.warehouse.papers.tuning import choose_exponents, record_exponents
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, get_utc_timestamp, insert_frame, run_step

MISSING_FIELDS_MESSAGE = (
    "No test paper has the required fields: level T needs a title, and author-knn needs authors."
)

TasksBySplit = dict[SplitName, list[PaperBenchmarkTask]]


def run_paper_benchmark(
    database: Path, settings: PaperBenchmarkSettings, executor: Executor
) -> Rows:
    """Run the experiments, and return the first one's metrics over all of GO at k = 10."""
    started_at, specs = get_utc_timestamp(), settings.resolve_methods()
    with open_read_only(database) as con:
        inputs, species = find_knowledge_base_inputs(con), resolve_species(con, settings.species)
        key = build_knowledge_base_key(con, species)
        log.info("Reading the knowledge base")
        knowledge_base = load_knowledge_base(con, species)
        splits, tables = plan_experiments(con, knowledge_base, species, settings)
    inputs += [source for spec in specs for source in spec.list_run_inputs()]
    with open_checkpoint(database, key, settings.seed, settings.tune) as checkpoint:
        tasks, tuned_exponents = TasksBySplit(), dict[SplitName, Exponents]()
        for name, partition in splits.items():
            log.info("Indexing the %s split", name.species or name.strategy)
            train_rows, validation_rows = partition["train"], partition["validation"]
            # Each split tunes separately, as another's validation papers may be its test papers.
            if settings.tune and len(train_rows) and len(validation_rows):
                tuned_exponents[name] = choose_exponents(
                    knowledge_base, train_rows, validation_rows
                )
            exponents, fit_rows = (
                tuned_exponents.get(name, Exponents()),
                np.union1d(train_rows, validation_rows),
            )
            path = checkpoint.save_input(
                name, build_split(knowledge_base, fit_rows, partition["test"], exponents)
            )
            views = tuple(sorted({table.view for table in tables if name in table.splits}))
            # The first method is `against`, the only one that runs on a single species' split.
            tasks[name] = [
                PaperBenchmarkTask(path, spec, level, views)
                for spec in (specs[:1] if name.species else specs)
                for level in _select_levels(spec, settings)
            ]
        del knowledge_base
        try:
            with limit_blas_threads():
                paths = checkpoint.run_tasks(executor, evaluate_task, [*chain(*tasks.values())])
        finally:
            load_split.cache_clear()
            fit_cached_method.cache_clear()
        metrics = DataFrame(
            [row for table in tables for row in _build_rows(table, tasks, paths, species)]
        )
        if not metrics.empty and settings.against in set(metrics["method"]):
            _warn_about_coverage(metrics, settings)
            with open_write_transaction(database) as con:
                run_id = record_run(con, settings, inputs, started_at)
                insert_frame(con, "metric", metrics.assign(run_id=run_id))
                for name, exponents in tuned_exponents.items():
                    record_exponents(con, run_id, name.strategy, name.species or species, exponents)
                selection = {"experiment": tables[0].experiment, "methods": settings.methods}
                return run_step(con, "papers/select_benchmark_summary", run_id=run_id, **selection)
    # Raised outside the block, so that the checkpoint is deleted: resuming would fail again.
    raise StateError(f"--against {settings.against} cannot be measured. {MISSING_FIELDS_MESSAGE}")


def _warn_about_coverage(metrics: DataFrame, settings: PaperBenchmarkSettings) -> None:
    if skipped_methods := sorted(set(settings.methods) - set(metrics["method"])):
        log.warning(f"Skipped --method {', '.join(skipped_methods)}. {MISSING_FIELDS_MESSAGE}")
    if (metrics.groupby(["experiment", "subset", "aspect"])["paper_count"].nunique() > 1).any():
        log.warning(
            "Rows that differ in paper_count are measured on different papers. The experiments "
            "titles and authors compare level T and author-knn with the rest on the same papers."
        )


def _select_levels(spec: MethodSpec[PaperMethod], settings: PaperBenchmarkSettings) -> list[str]:
    """Return the method's levels that are in `settings`, else its first level."""
    levels = spec.load_class().levels
    return [level for level in levels if level in settings.levels] or [levels[0]]


def _build_rows(
    table: Table,
    tasks: TasksBySplit,
    result_paths: Mapping[PaperBenchmarkTask, Path],
    species: str | None,
) -> Iterator[dict[str, Any]]:
    """Yield the rows of `metric` for `table`. Its first task is the reference of the t-tests."""
    first_tasks = tasks[table.splits[0]]
    reference: TaskResult = load_pickle(result_paths[first_tasks[0]])
    specs = {task.spec for task in first_tasks}
    for name in table.splits:
        for task in (task for task in tasks[name] if task.spec in specs):
            for (view, aspect), metrics in load_pickle(result_paths[task]).items():
                if view != table.view:
                    continue
                key = {
                    "experiment": table.experiment,
                    "subset": table.subset,
                    "knowledge_base": name.species or species or "all",
                    "method": task.spec.name,
                    "level": task.level,
                    "aspect": aspect,
                }
                for row in summarise_metrics(metrics, table.rows, reference.get((view, aspect))):
                    yield key | row
