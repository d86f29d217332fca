"""The prediction job: fits the models, scores the batches and records the rows."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame
from scipy.sparse import csr_array, vstack

from gowh.warehouse.errors import StateError
from gowh.warehouse.genes.gene_links import select_gene_links, suggest_missing_inputs
from gowh.warehouse.genes.inputs.aspect_matrices import TermSet, load_snapshot_matrices
from gowh.warehouse.genes.inputs.provider_registry import (
    Provenances,
    find_provenances,
    list_declared_inputs,
    list_prediction_inputs,
    prepare_inputs,
)
from gowh.warehouse.genes.inputs.snapshots import (
    SnapshotInput,
    check_aspect_coverage,
    find_snapshot_inputs,
)
from gowh.warehouse.genes.method_registry import DEFAULT_METHOD
from gowh.warehouse.genes.methods.interface import GeneMethod
from gowh.warehouse.genes.models import (
    Batch,
    FitRequest,
    Model,
    create_run_directory,
    fit_models,
    load_model,
)
from gowh.warehouse.genes.run_scopes import record_scope
from gowh.warehouse.genes.scoring import compute_scores, rescale_scores
from gowh.warehouse.genes.settings import TUNABLE_METHODS, PredictSettings
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.method_registry import MethodSpec
from gowh.warehouse.jobs.pickles import load_pickle, save_pickle
from gowh.warehouse.jobs.records import RunInput, record_run
from gowh.warehouse.kernels.arrays import select_sparse_top_k_per_row, select_top_k_per_row
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import (
    Rows,
    fetch_column,
    get_utc_timestamp,
    insert_frame,
    register_frames,
    run_step,
)

SEQUENCED_SNAPSHOTS = "SELECT name FROM snapshot SEMI JOIN sequence_gene USING (taxon_id)"
TAXON_FILES = "SELECT 'taxon_file', name, sha256 FROM internal.present_taxon_file"


class PredictionInputs(NamedTuple):
    specs: list[MethodSpec[GeneMethod]]
    snapshots: list[tuple[SnapshotInput, Provenances]]
    run_inputs: list[RunInput]


def predict_annotations(database: Path, settings: PredictSettings, executor: Executor) -> Rows:
    """Predict missing annotations, and return a summary row for each model of the run."""
    started_at = get_utc_timestamp()
    with open_read_only(database) as con:
        inputs = find_prediction_inputs(con, settings)
    for snapshot, provenances in inputs.snapshots:
        prepare_inputs(database, snapshot, provenances, executor)
    with create_run_directory() as directory:
        with open_read_only(database) as con:
            models, links = _fit_all_models(con, inputs, settings, directory)
        batches = [batch for model in models for batch in model.batches]
        executor.run_batches(score_batch, batches, "Scoring genes")
        log.info("Saving the predictions")
        with open_write_transaction(database) as con:
            run_id = record_run(con, settings, inputs.run_inputs, started_at)
            for model in models:
                _record_model(con, run_id, model)
            for taxon_id, rows in links.items():
                insert_frame(
                    con, "internal.gene_link", rows.assign(run_id=run_id, taxon_id=taxon_id)
                )
            return run_step(con, "genes/select_run_summary", run_id=run_id)


def find_prediction_inputs(con: DuckDBPyConnection, settings: PredictSettings) -> PredictionInputs:
    specs = settings.resolve_methods()
    snapshots = [
        (snapshot, find_provenances(con, snapshot, specs, settings.model))
        for snapshot in _omit_references(con, find_snapshot_inputs(con, settings))
    ]
    run_inputs = [RunInput(*row) for row in con.execute(TAXON_FILES).fetchall()]
    for snapshot, provenances in snapshots:
        run_inputs += list_prediction_inputs(snapshot, provenances, specs)
    return PredictionInputs(specs, snapshots, run_inputs)


def _omit_references(
    con: DuckDBPyConnection, snapshots: list[SnapshotInput]
) -> list[SnapshotInput]:
    """Omit the species that were fetched only as references, unless there is no other."""
    taxon_ids = fetch_column(con, "SELECT taxon_id FROM history.reference_species")
    targets = [snapshot for snapshot in snapshots if snapshot.taxon_id not in taxon_ids]
    return targets or snapshots


def _fit_all_models(
    con: DuckDBPyConnection, inputs: PredictionInputs, settings: PredictSettings, directory: Path
) -> tuple[list[Model], dict[int, DataFrame]]:
    """Return the models, and the links to other species' genes by taxon_id."""
    models, links, aspects_by_snapshot = [], {}, {}
    term_set: TermSet = "all" if settings.all_terms else "species"
    for snapshot, provenances in inputs.snapshots:
        log.info("Preparing %s", snapshot.name)
        references = _list_reference_snapshots(con, snapshot, provenances)
        aspects, _ = load_snapshot_matrices(
            con, snapshot, settings, term_set, provenances, reference_snapshots=references
        )
        if snapshot.is_uncurated and DEFAULT_METHOD in settings.methods and not references:
            message = (
                f"{snapshot.name} has sequences, but no curated species of its date or earlier "
                "has any to compare them with. Run `gowh fetch --references`."
            )
            if not aspects and len(inputs.snapshots) == 1:
                raise StateError(message)
            log.warning(message)
        aspects_by_snapshot[snapshot.name] = [matrices.aspect for matrices in aspects]
        requests = []
        for matrices, spec in product(aspects, inputs.specs):
            if not (matrices.known.nnz or "homologues" in list_declared_inputs(spec.load_class())):
                log.warning(
                    f"{spec.name} needs known terms: {snapshot.name} {matrices.aspect} has none."
                )
                continue
            if settings.tuned and spec.name in TUNABLE_METHODS:
                spec = _apply_tuning(con, spec, snapshot, matrices.aspect, settings.evidence)
            gene_count = settings.genes_per_term if spec.name == DEFAULT_METHOD else 0
            requests.append(FitRequest(snapshot, matrices, spec, matrices.ruled_out, gene_count))
        models += fit_models(requests, directory, settings.top)
        if aspects and DEFAULT_METHOD in settings.methods:
            links[snapshot.taxon_id] = select_gene_links(aspects[0])
            if not snapshot.is_uncurated:
                suggest_missing_inputs(snapshot, provenances)
    check_aspect_coverage(settings, aspects_by_snapshot, "No gene has a term")
    return models, links


def _list_reference_snapshots(
    con: DuckDBPyConnection, snapshot: SnapshotInput, provenances: Provenances
) -> list[str]:
    """Return the snapshots from whose genes an uncurated `snapshot` takes its terms."""
    if not (snapshot.is_uncurated and "homologues" in provenances):
        return []
    sequenced_snapshots = fetch_column(con, SEQUENCED_SNAPSHOTS)
    snapshot_names = provenances["homologues"].list_snapshots()
    return [name for name in snapshot_names if name in sequenced_snapshots]


def _apply_tuning(
    con: DuckDBPyConnection,
    spec: MethodSpec[GeneMethod],
    snapshot: SnapshotInput,
    aspect: str,
    evidence: str,
) -> MethodSpec[GeneMethod]:
    row = con.execute(
        "SELECT run_id, k, threshold FROM tuned_setting "
        "WHERE (taxon_id, aspect, method, evidence_set) = (?, ?, ?, ?)",
        [snapshot.taxon_id, aspect, spec.name, evidence],
    ).fetchone()
    if not row:
        raise StateError(
            f"{spec.name} has not been tuned for {snapshot.species} {aspect}. First run `gowh "
            f"benchmark genes --tune --species {snapshot.species} --aspect {aspect} --method "
            f"{spec.name} --evidence {evidence} --missing 3 --repeats 1`."
        )
    run_id, k, threshold = row
    log.warning(
        f"{spec.name} on {snapshot.species} {aspect} uses k = {k} and threshold {threshold:g}, "
        f"as tuned in run {run_id}."
    )
    tuned_values = {"k": k, "threshold": threshold}
    return replace(spec, parameters={name: tuned_values[name] for name in spec.parameters})


class BatchResult(NamedTuple):
    # Each gene's `top` new terms, as the columns gene, term, score and rank.
    predictions: dict[str, np.ndarray]
    max_score: float
    # The batch's genes by terms, with the scores above the model's term_cutoffs.
    candidates: csr_array


def score_batch(batch: Batch) -> None:
    """Write a BatchResult to the batch's result file."""
    model, genes = load_model(batch.model_path), np.arange(batch.start, batch.stop)
    scores = compute_scores(model.method, genes)
    scores[model.known[genes].nonzero()] = 0
    max_score = float(scores.max())
    scores[model.batch_inputs[genes].nonzero()] = scores[:, model.forbidden_terms] = 0
    top = select_top_k_per_row(scores, batch.top)
    columns = {"gene": genes[top.row], "term": top.column, "score": top.value, "rank": top.rank}
    candidates = csr_array((len(genes), scores.shape[1]))
    if model.term_cutoffs is not None:
        row, term = np.nonzero(scores > model.term_cutoffs)
        candidates = csr_array((scores[row, term], (row, term)), scores.shape)
    save_pickle(batch.result_path, BatchResult(columns, max_score, candidates))


def _merge_predictions(results: list[BatchResult]) -> DataFrame:
    parts = [result.predictions for result in results]
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    rescale_scores(columns["score"], max(result.max_score for result in results))
    return DataFrame(columns, copy=False)


def _merge_candidates(results: list[BatchResult], model: Model) -> DataFrame:
    """Return each term's best genes, its best novel ones, and all above min_suggestion_score."""
    scores = csr_array(vstack([result.candidates for result in results]).T)
    annotated = model.request.matrices.select_annotated_pairs().T.astype(scores.dtype)
    best_scores, best_novel_scores = (
        select_sparse_top_k_per_row(subset, model.request.genes_per_term)
        for subset in (scores, csr_array(scores - scores.multiply(annotated)))
    )
    scores.data[scores.data < model.min_suggestion_score] = 0
    pairs = best_scores.maximum(best_novel_scores).maximum(scores).tocoo()
    rescale_scores(pairs.data, max(result.max_score for result in results))
    return DataFrame({"term": pairs.row, "gene": pairs.col, "score": pairs.data}, copy=False)


def _record_model(con: DuckDBPyConnection, run_id: int, model: Model) -> None:
    snapshot, matrices, spec, *_ = model.request
    matrices = matrices.select_rows(model.rows)
    results = [load_pickle(batch.result_path) for batch in model.batches]
    record_scope(
        con,
        run_id,
        snapshot,
        matrices,
        spec.name,
        spec.parameters,
        _merge_predictions(results),
        model.score_kind,
        model.min_suggestion_score,
    )
    # These tables have no method column; they serve the suggestions of the default method.
    if model.neighbours is not None and spec.name == DEFAULT_METHOD:
        pairs, candidates = model.neighbours.tocoo(), _merge_candidates(results, model)
        weights = DataFrame({"gene": pairs.row, "neighbour": pairs.col, "weight": pairs.data})
        key = {"run_id": run_id, "taxon_id": snapshot.taxon_id, "aspect": matrices.aspect}
        with (
            matrices.register_relations(con),
            register_frames(con, neighbour_weight=weights, candidate=candidates),
        ):
            run_step(con, "genes/insert_neighbours", **key)
            run_step(con, "genes/insert_candidates", **key)
