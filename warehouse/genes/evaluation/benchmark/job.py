"""The masked benchmark job: stores the splits, runs the tasks and records the metrics."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from pandas import DataFrame, concat

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.genes.evaluation.benchmark.splits import (
    SplitIds,
    ensure_splits,
    load_hidden_terms,
)
from gowh.warehouse.genes.evaluation.benchmark.tasks import (
    GeneBenchmarkTask,
    TaskResult,
    evaluate_task,
)
from gowh.warehouse.genes.inputs.aspect_matrices import AspectMatrices, load_snapshot_matrices
from gowh.warehouse.genes.inputs.provider_registry import list_prediction_inputs
from gowh.warehouse.genes.inputs.snapshots import (
    SnapshotInput,
    check_aspect_coverage,
    find_snapshot_inputs,
)
from gowh.warehouse.genes.methods.interface import GeneMethod
from gowh.warehouse.genes.run_scopes import record_scope
from gowh.warehouse.genes.settings import TUNABLE_METHODS, BenchmarkSettings
from gowh.warehouse.jobs.checkpoints import Checkpoint, open_checkpoint
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.method_registry import MethodSpec
from gowh.warehouse.jobs.pickles import load_pickle
from gowh.warehouse.jobs.records import record_run, require_loaded
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, get_utc_timestamp, insert_frame, run_step


def run_gene_benchmark(database: Path, settings: BenchmarkSettings, executor: Executor) -> Rows:
    """Run methods x aspects x m x repeats, and return each method's mean metrics."""
    started_at, specs = get_utc_timestamp(), settings.resolve_methods()
    _reject_required_inputs(specs)
    snapshot, aspects = _load_snapshot(database, settings)
    split_ids = ensure_splits(database, snapshot, settings, aspects)
    with open_checkpoint(database, snapshot, settings.evidence, settings.seed) as checkpoint:
        with open_read_only(database) as con:
            require_loaded(con, snapshot.list_run_inputs())
            tasks_by_aspect = [
                _prepare_tasks(con, matrices, split_ids, settings, specs, checkpoint)
                for matrices in aspects
            ]
        all_tasks = [task for tasks in tasks_by_aspect for task in tasks]
        result_paths = checkpoint.run_tasks(executor, evaluate_task, all_tasks)
        log.info("Saving the metrics")
        with open_write_transaction(database) as con:
            run_id = record_run(
                con, settings, list_prediction_inputs(snapshot, {}, specs), started_at
            )
            for matrices, tasks in zip(aspects, tasks_by_aspect, strict=True):
                for spec in specs:
                    parameters = None if _is_tuned(spec, settings) else spec.parameters
                    record_scope(con, run_id, snapshot, matrices, spec.name, parameters)
                key: dict[str, Any] = {
                    "run_id": run_id,
                    "taxon_id": snapshot.taxon_id,
                    "aspect": matrices.aspect,
                }
                for table, rows in _build_tables(matrices, tasks, result_paths, split_ids).items():
                    insert_frame(con, table, rows.assign(**key))
            return run_step(
                con, "benchmark/select_summary", run_id=run_id, methods=settings.methods
            )


def _reject_required_inputs(specs: Sequence[MethodSpec[GeneMethod]]) -> None:
    for spec in specs:
        if names := spec.load_class().required_inputs:
            raise InvalidOptionError(
                f"--method {spec.name} requires the input {names[0]}. The masked benchmark "
                "provides no inputs, as they would reveal the hidden terms. Use `gowh backtest`."
            )


def _is_tuned(spec: MethodSpec[GeneMethod], settings: BenchmarkSettings) -> bool:
    return settings.tune and spec.name in TUNABLE_METHODS


def _load_snapshot(
    database: Path, settings: BenchmarkSettings
) -> tuple[SnapshotInput, list[AspectMatrices]]:
    with open_read_only(database) as con:
        snapshots = find_snapshot_inputs(con, settings)
        if len(snapshots) > 1:
            species = ", ".join(snapshot.species for snapshot in snapshots)
            raise InvalidOptionError(
                f"A benchmark is of one species. Choose with --species: {species}."
            )
        [snapshot] = snapshots
        log.info("Preparing %s", snapshot.name)
        # The published protocol treats each accession as a protein.
        aspects, _ = load_snapshot_matrices(
            con, snapshot, settings, "common", merge_accessions=False
        )
    aspect_names = [matrices.aspect for matrices in aspects]
    check_aspect_coverage(settings, {snapshot.name: aspect_names}, "No term has three genes")
    return snapshot, [matrices.select_annotated_genes() for matrices in aspects]


def _prepare_tasks(
    con: DuckDBPyConnection,
    matrices: AspectMatrices,
    split_ids: SplitIds,
    settings: BenchmarkSettings,
    specs: Sequence[MethodSpec[GeneMethod]],
    checkpoint: Checkpoint,
) -> list[GeneBenchmarkTask]:
    aspect, tasks = matrices.aspect, []
    aspect_path = checkpoint.save_input(aspect, (matrices.known, matrices.context))
    for missing, repeat in product(settings.missing, range(1, settings.repeats + 1)):
        hidden = load_hidden_terms(con, matrices, split_ids[aspect, repeat], missing)
        paths = aspect_path, checkpoint.save_input((aspect, missing, repeat), hidden)
        tasks += [
            GeneBenchmarkTask(
                *paths, missing, repeat, spec, settings.seed, _is_tuned(spec, settings)
            )
            for spec in specs
        ]
    return tasks


def _build_tables(
    matrices: AspectMatrices,
    tasks: list[GeneBenchmarkTask],
    result_paths: Mapping[GeneBenchmarkTask, Path],
    split_ids: SplitIds,
) -> dict[str, DataFrame]:
    metrics, aucs, trials = [], [], []
    terms = matrices.terms[["term_id"]].assign(term_size=matrices.known.sum(axis=0))
    for task in tasks:
        result: TaskResult = load_pickle(result_paths[task])
        key: dict[str, Any] = {
            "method": task.spec.name,
            "missing": task.missing,
            "repeat": task.repeat,
        }
        split_id = split_ids[matrices.aspect, task.repeat]
        metrics += [
            {**key, "metric": name, "value": value, "k": result.k, "split_id": split_id}
            for name, value in result.evaluation.metrics.items()
        ]
        aucs.append(terms.assign(**key, auc=result.evaluation.term_auc).dropna())
        trials += [
            {**key, **trial._asdict(), "is_chosen": trial is result.trials[0]}
            for trial in result.trials
        ]
    return {"metric": DataFrame(metrics), "term_auc": concat(aucs), "tuning": DataFrame(trials)}
