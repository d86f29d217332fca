"""The backtest job: loads the split, fits the models, scores the batches and records metrics."""

from pathlib import Path

from duckdb import DuckDBPyConnection
from pandas import DataFrame

from gowh.warehouse.genes.evaluation.backtest.metrics import (
    RESAMPLE_TABLE,
    compute_metric_tables,
    count_batch_hits,
)
from gowh.warehouse.genes.evaluation.backtest.split import (
    SnapshotPair,
    find_snapshot_pair,
    load_time_split,
)
from gowh.warehouse.genes.evaluation.backtest.training_data_export import (
    require_unused_directory,
    write_training_data,
)
from gowh.warehouse.genes.inputs.provider_registry import (
    find_provenances,
    list_prediction_inputs,
    prepare_inputs,
)
from gowh.warehouse.genes.method_registry import BASELINES
from gowh.warehouse.genes.models import FitRequest, create_run_directory, fit_models
from gowh.warehouse.genes.settings import BacktestSettings
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.records import record_run
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, get_utc_timestamp, insert_frame, run_step

# For each method and aspect, its rows by table name.
MetricTables = dict[tuple[str, str], dict[str, DataFrame]]


def run_backtest(database: Path, settings: BacktestSettings, executor: Executor) -> Rows:
    """Return each method's main metrics on the genes with partial knowledge."""
    started_at, specs = get_utc_timestamp(), settings.resolve_methods()
    if settings.kit:
        require_unused_directory(settings.kit)
    with open_read_only(database) as con:
        pair = find_snapshot_pair(con, settings)
        provenances = find_provenances(con, pair.old, specs, settings.model)
    prepare_inputs(database, pair.old, provenances, executor)
    with open_read_only(database) as con:
        aspects, _ = load_time_split(con, pair, settings, "species", provenances)
    requests = [
        FitRequest(pair.old, matrices, spec, truth) for matrices, truth in aspects for spec in specs
    ]
    with create_run_directory() as directory:
        log.info("Fitting the methods")
        models = fit_models(requests, directory)
        batches = [batch for model in models for batch in model.batches]
        executor.run_batches(count_batch_hits, batches, "Scoring genes")
        tables = {
            (spec.name, matrices.aspect): compute_metric_tables(
                model.batches, truth.genes, settings.seed
            )
            for (_, matrices, spec, truth, _), model in zip(requests, models, strict=True)
        }
    inputs = list_prediction_inputs(pair.old, provenances, specs) + pair.new.list_run_inputs()
    with open_write_transaction(database) as con:
        run_id = record_run(con, settings, inputs, started_at)
        summary = record_backtest(con, run_id, run_id, pair, tables)
    if settings.kit:
        write_training_data(database, pair.old.name, settings.kit)
    return summary


def record_backtest(
    con: DuckDBPyConnection,
    run_id: int,
    backtest_run_id: int,
    pair: SnapshotPair,
    tables: MetricTables,
) -> Rows:
    """Insert the results of `run_id`, which used the split of `backtest_run_id`."""
    for (method, aspect), rows_by_table in tables.items():
        for table, rows in rows_by_table.items():
            rows = rows.assign(
                run_id=run_id, method=method, taxon_id=pair.old.taxon_id, aspect=aspect
            )
            if table == RESAMPLE_TABLE:
                rows["is_baseline"] = method in BASELINES
            insert_frame(con, table, rows)
    names = {"old": pair.old.name, "new": pair.new.name}
    [(retained_count, removed_count)] = run_step(
        con, "backtest/insert_backtest", run_id=run_id, backtest=backtest_run_id, **names
    ).values
    if removed_count and run_id == backtest_run_id:
        log.warning(
            f"{removed_count:,} of the {retained_count + removed_count:,} old genes are gone, and "
            "count as no misses."
        )
    return run_step(con, "backtest/select_summary", run_id=run_id)
