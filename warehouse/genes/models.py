"""Fits methods to the aspects of a snapshot, and saves them for the batches that score genes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.inputs.aspect_matrices import AspectMatrices
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.methods.interface import GeneMethod
from gowh.warehouse.genes.score_kind import ScoreKind
from gowh.warehouse.genes.scoring import (
    estimate_score_scale,
    estimate_term_cutoffs,
    fit_method,
    requires_all_genes,
    split_into_batches,
)
from gowh.warehouse.jobs.method_registry import MethodSpec, translate_method_errors
from gowh.warehouse.jobs.pickles import load_pickle, save_pickle
from gowh.warehouse.kernels.arrays import (
    Floats,
    Indices,
    find_nonempty_rows,
    select_sparse_top_k_per_row,
)
from gowh.warehouse.log import log
from gowh.warehouse.store.disk import create_temporary_directory

STORED_NEIGHBOUR_COUNT = 10
# A fit of `learned` can take a gigabyte.
MAX_CONCURRENT_FITS = 2


@dataclass(frozen=True)
class Batch:
    """A range of a model's genes. Any worker that can read `model_path` can score it."""

    model_path: Path
    start: int
    stop: int
    top: int

    @property
    def result_path(self) -> Path:
        return self.model_path.with_name(f"{self.model_path.stem}-{self.start}.part")


class SavedModel(NamedTuple):
    """The content of a model file. `batch_inputs` has the same rows as `known`."""

    method: GeneMethod
    known: csr_array
    forbidden_terms: Indices
    batch_inputs: Any
    # A backtest maps an unbounded score s to s / (score_scale + s).
    score_scale: float = 1
    # For each term, the score above which a gene is kept as a candidate. None keeps none.
    term_cutoffs: Floats | None = None


class FitRequest(NamedTuple):
    """`batch_inputs` is what the batches need besides the method, indexed by gene."""

    snapshot: SnapshotInput
    matrices: AspectMatrices
    spec: MethodSpec[GeneMethod]
    batch_inputs: Any
    # The number of candidate genes to keep for each term.
    genes_per_term: int = 0


class Model(NamedTuple):
    """A fitted request. Its batches and `neighbours` index `rows`, the genes that it scores."""

    request: FitRequest
    rows: Indices
    batches: list[Batch]
    neighbours: csr_array | None
    warning: str | None
    score_kind: ScoreKind
    min_suggestion_score: float


@contextmanager
def create_run_directory() -> Iterator[Path]:
    with create_temporary_directory() as directory:
        try:
            yield directory
        finally:
            load_model.cache_clear()


def fit_models(requests: Sequence[FitRequest], directory: Path, top: int = 0) -> list[Model]:
    def fit_model(request: FitRequest) -> Model:
        method, matrices = request.spec.create_method(), request.matrices
        all_rows = np.arange(len(matrices.genes))
        rows = all_rows if requires_all_genes(method) else find_nonempty_rows(matrices.known)
        matrices = matrices.select_rows(rows)
        fit_method(method, matrices.known, matrices.context)
        saved_model = SavedModel(
            method, matrices.known, matrices.forbidden_terms, request.batch_inputs[rows]
        )
        # The built-in methods' scores are near 1 or below. A plug-in's may have any magnitude.
        if request.spec.checksum and not method.is_bounded:
            scale = estimate_score_scale(method, matrices.known)
            saved_model = saved_model._replace(score_scale=scale)
        if request.genes_per_term:
            annotated = matrices.select_annotated_pairs()
            cutoffs = estimate_term_cutoffs(method, annotated, request.genes_per_term)
            saved_model = saved_model._replace(term_cutoffs=cutoffs)
        neighbours = method.similar_genes
        if neighbours is not None:
            neighbours = select_sparse_top_k_per_row(neighbours, STORED_NEIGHBOUR_COUNT)
        batches = save_model(saved_model, directory, top)
        return Model(
            request,
            rows,
            batches,
            neighbours,
            method.fit_warning,
            method.score_kind,
            method.min_suggestion_score,
        )

    with ThreadPoolExecutor(MAX_CONCURRENT_FITS) as pool:
        models = list(pool.map(fit_model, requests))
    for model in models:
        if model.warning:
            snapshot, matrices, spec, *_ = model.request
            log.warning(f"{spec.name} on {snapshot.name} {matrices.aspect}: {model.warning}.")
    return models


def save_model(model: SavedModel, directory: Path, top: int = 0) -> list[Batch]:
    """Save `model` in `directory`, and return the batches of its genes."""
    path, shape = directory / f"{uuid4()}.pickle", model.known.shape
    with translate_method_errors(
        f"Cannot pickle {type(model.method).__name__}", except_for=OSError
    ):
        save_pickle(path, model)
    return [Batch(path, rows.start, rows.stop, top) for rows in split_into_batches(shape[0], shape)]


@lru_cache(maxsize=2)
def load_model(path: Path) -> SavedModel:
    """Load a model once for all batches of a worker. `path` is unique, so no entry is stale."""
    model: SavedModel = load_pickle(path)
    return model
