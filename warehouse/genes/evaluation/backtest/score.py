"""The score job: evaluates a file of predictions on the split of a backtest."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame
from scipy.sparse import csr_array

from gowh.warehouse.errors import InvalidDataError, StateError
from gowh.warehouse.genes.evaluation.backtest.job import record_backtest
from gowh.warehouse.genes.evaluation.backtest.metrics import compute_metric_tables, count_batch_hits
from gowh.warehouse.genes.evaluation.backtest.split import (
    GroundTruth,
    find_snapshot_pair,
    load_time_split,
)
from gowh.warehouse.genes.inputs.aspect_matrices import AspectMatrices
from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.genes.models import SavedModel, create_run_directory, save_model
from gowh.warehouse.genes.run_scopes import record_scope
from gowh.warehouse.genes.settings import BacktestSettings, ScoreSettings
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.jobs.records import RunInput, record_run
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.hierarchy import propagate_max_to_ancestors
from gowh.warehouse.log import log
from gowh.warehouse.sources.cafa import stage_predictions
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Arrays, Rows, fetch_step_arrays, get_utc_timestamp


class PrecomputedScoreMethod(GeneMethod):
    """Returns the scores of a file's lines. A pair that occurs twice keeps its higher score."""

    is_bounded = True

    def __init__(self, lines: csr_array, terms: Indices) -> None:
        """`lines` is genes by lines, and holds the scores. `terms` has each line's term."""
        self.lines, self.terms = lines, terms

    def score(self, genes: Indices) -> Floats:
        entries, scores = self.lines[genes].tocoo(), np.zeros((len(genes), self.known.shape[1]))
        cells = np.ravel_multi_index((entries.row, self.terms[entries.col]), scores.shape)
        np.maximum.at(scores.ravel(), cells, entries.data)
        return scores


def score_file(database: Path, settings: ScoreSettings, executor: Executor) -> Rows:
    """Return the file's main metrics, and those of the backtest's methods."""
    started_at, method = get_utc_timestamp(), str(settings.name)
    with create_run_directory() as directory:
        with open_read_only(database) as con:
            backtest_run_id, backtest = _find_backtest(con, settings.run)
            sha256 = stage_predictions(con, settings.file, directory / "predictions")
            pair = find_snapshot_pair(con, backtest)
            aspects, index = load_time_split(con, pair, backtest, "all")
            all_lines = _match_predictions(con, pair.old.name, index)
        lines, batches = {}, {}
        for matrices, truth in aspects:
            aspect = matrices.aspect
            lines[aspect] = _select_lines(all_lines, index.find_columns(aspect))
            batches[aspect] = save_model(_build_model(lines[aspect], matrices, truth), directory)
        all_batches = [batch for aspect_batches in batches.values() for batch in aspect_batches]
        executor.run_batches(count_batch_hits, all_batches, "Scoring the file")
        tables = {
            (method, aspect): compute_metric_tables(batches[aspect], truth.genes, backtest.seed)
            for aspect, (_, truth) in zip(batches, aspects, strict=True)
        }
    inputs = [*pair.old.list_run_inputs(), *pair.new.list_run_inputs()]
    inputs.append(RunInput("predictions", str(settings.file), sha256))
    with open_write_transaction(database) as con:
        run_id = record_run(con, settings, inputs, started_at)
        for matrices, _ in aspects if settings.store else ():
            predictions = _rank_new_pairs(lines[matrices.aspect], matrices)
            record_scope(con, run_id, pair.old, matrices, method, {}, predictions)
        return record_backtest(con, run_id, backtest_run_id, pair, tables)


def _find_backtest(con: DuckDBPyConnection, run_id: int | None) -> tuple[int, BacktestSettings]:
    row = con.execute(
        "SELECT run_id, parameters FROM run WHERE kind = 'backtest' AND status = 'completed' "
        "AND coalesce(run_id::VARCHAR = ?::VARCHAR, true) ORDER BY run_id DESC",
        [run_id],
    ).fetchone()
    if not row:
        subject = "There is no backtest" if run_id is None else f"Run {run_id} is not a backtest"
        raise StateError(f"{subject} with results to compare with. Run `gowh backtest OLD NEW`.")
    return row[0], BacktestSettings.from_json(row[1])


def _match_predictions(con: DuckDBPyConnection, snapshot: str, index: MatrixIndex) -> Arrays:
    """Return the `gene`, `term` and `score` of each staged line whose ids are in `index`."""
    with index.register_relations(con):
        lines, unmatched = fetch_step_arrays(con, "backtest/match_predictions", old=snapshot)
    message = " ".join(
        f"{unmatched_count:,} of {id_count:,} {kind} ids match none of {snapshot}: {examples}."
        for kind, unmatched_count, id_count, examples in zip(*unmatched.values(), strict=True)
    )
    if (unmatched["unmatched_count"] == unmatched["id_count"]).any():
        raise InvalidDataError(
            f"{message} The kit's targets.tsv and ontology.obo list the right ids."
        )
    if message:
        log.warning(f"{message} Their lines are left out.")
    if np.count_nonzero(lines["score"] < 0.01) > 0.9 * len(lines["score"]):
        log.warning("Nearly all scores are under 0.01, CAFA's lowest threshold. Scale them up.")
    return lines


def _select_lines(lines: Arrays, columns: slice) -> Arrays:
    """Return the lines of one aspect, with term indices relative to its `columns`."""
    mask = (columns.start <= lines["term"]) & (lines["term"] < columns.stop)
    selected_lines = {name: values[mask] for name, values in lines.items()}
    return selected_lines | {"term": selected_lines["term"] - columns.start}


def _build_model(lines: Arrays, matrices: AspectMatrices, truth: GroundTruth) -> SavedModel:
    """Restrict the columns to the file's terms and their ancestors, often a small part of GO."""
    gene, term, scores = lines["gene"], lines["term"], lines["score"]
    parents, ic = matrices.context.parents, matrices.context.ic
    is_listed = np.zeros((1, len(ic)))
    is_listed[0, term] = is_listed[0, 0] = 1
    columns = np.flatnonzero(propagate_max_to_ancestors(is_listed, parents))
    known, gained, implied, parents = (
        csr_array(matrix[:, columns])
        for matrix in (matrices.known, truth.gained, truth.implied, parents[columns])
    )
    method = PrecomputedScoreMethod(
        csr_array((scores, (gene, np.arange(len(gene)))), (len(matrices.genes), len(gene))),
        np.searchsorted(columns, np.arange(len(ic)))[term],
    )
    method.fit(known, MethodInputs(parents, ic[columns]))
    return SavedModel(
        method,
        known,
        columns[:0],
        replace(truth, gained=gained, implied=implied, bits=truth.bits[columns]),
    )


def _rank_new_pairs(lines: Arrays, matrices: AspectMatrices) -> DataFrame:
    """Rank each gene's terms with a positive score, except those known or excluded by NOT."""
    pairs = DataFrame(lines).sort_values(["gene", "score", "term"], ascending=[True, False, True])
    pairs = pairs[pairs["score"] > 0].drop_duplicates(["gene", "term"])
    if len(pairs):
        excluded = (matrices.known + matrices.ruled_out)[
            pairs["gene"].to_numpy(), pairs["term"].to_numpy()
        ]
        pairs = pairs[np.asarray(excluded) == 0]
    return pairs.assign(rank=pairs.groupby("gene").cumcount() + 1)
