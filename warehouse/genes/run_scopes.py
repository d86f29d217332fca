"""Writes the rows of `run_scope` and `gene_prediction`."""

import json
from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyConnection
from pandas import DataFrame

from gowh.warehouse.genes.inputs.aspect_matrices import AspectMatrices
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.method_registry import DEFAULT_METHOD
from gowh.warehouse.genes.score_kind import ScoreKind
from gowh.warehouse.store.steps import register_frames, run_step


def record_scope(
    con: DuckDBPyConnection,
    run_id: int,
    snapshot: SnapshotInput,
    matrices: AspectMatrices,
    method: str,
    parameters: Mapping[str, Any] | None,
    predictions: DataFrame | None = None,
    score_kind: ScoreKind = ScoreKind.UNCALIBRATED,
    min_suggestion_score: float = 0,
) -> None:
    """Insert one scope, and any `predictions`: gene and term indices with `score` and `rank`."""
    key = {
        "run_id": run_id,
        "method": method,
        "taxon_id": snapshot.taxon_id,
        "aspect": matrices.aspect,
    }
    run_step(
        con,
        "genes/insert_scope",
        **key,
        snapshot=snapshot.name,
        release=snapshot.release,
        is_default_method=method == DEFAULT_METHOD,
        options=None if parameters is None else json.dumps(parameters, default=str),
        gene_count=len(matrices.genes),
        term_count=len(matrices.terms),
        prediction_count=0 if predictions is None else len(predictions),
        score_kind=str(score_kind),
        min_suggestion_score=min_suggestion_score,
    )
    if predictions is not None:
        with matrices.register_relations(con), register_frames(con, prediction=predictions):
            run_step(con, "genes/insert_predictions", **key)
