"""Stores each repeat's masking order once, and derives the hidden terms of any m from it."""

from itertools import product
from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame
from scipy.sparse import csr_array

from gowh.warehouse.genes.inputs.aspect_matrices import AspectMatrices
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.settings import BenchmarkSettings
from gowh.warehouse.jobs.matrices import build_pair_matrix
from gowh.warehouse.jobs.records import require_loaded
from gowh.warehouse.kernels.masking import sample_masking_order
from gowh.warehouse.log import log
from gowh.warehouse.settings import ASPECTS
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import fetch_step_arrays, register_frames, run_step

# The split_id of each aspect and repeat.
SplitIds = dict[tuple[str, int], int]


def ensure_splits(
    database: Path,
    snapshot: SnapshotInput,
    settings: BenchmarkSettings,
    aspects: list[AspectMatrices],
) -> SplitIds:
    """Add the splits that no earlier benchmark of the same inputs and seed has stored."""
    key = {
        "snapshot": snapshot.name,
        "release": snapshot.release,
        "taxon_id": snapshot.taxon_id,
        "evidence_set": settings.evidence,
        "seed": settings.seed,
    }
    required_splits = list(product(aspects, range(1, settings.repeats + 1)))

    def fetch_split_ids(con: DuckDBPyConnection) -> SplitIds:
        rows = run_step(con, "benchmark/find_splits", **key).values
        return {(aspect, repeat): split_id for aspect, repeat, split_id in rows}

    with open_read_only(database) as con:
        split_ids = fetch_split_ids(con)
    if all((matrices.aspect, repeat) in split_ids for matrices, repeat in required_splits):
        return split_ids
    log.info("Storing the splits")
    with open_write_transaction(database) as con:
        require_loaded(con, snapshot.list_run_inputs())
        split_ids = fetch_split_ids(con)
        for matrices, repeat in required_splits:
            if (matrices.aspect, repeat) in split_ids:
                continue
            rng = np.random.default_rng([settings.seed, ASPECTS.index(matrices.aspect), repeat])
            gene, term = matrices.known.nonzero()
            step = sample_masking_order(matrices.known, matrices.context.parents, rng)
            order = DataFrame({"gene": gene, "term": term, "step": step})
            with matrices.register_relations(con), register_frames(con, masking_order=order):
                run_step(
                    con, "benchmark/insert_split", **key, aspect=matrices.aspect, repeat=repeat
                )
        return fetch_split_ids(con)


def load_hidden_terms(
    con: DuckDBPyConnection, matrices: AspectMatrices, split_id: int, missing: int
) -> csr_array:
    with matrices.register_relations(con):
        [pairs] = fetch_step_arrays(
            con, "benchmark/select_hidden_terms", split_id=split_id, missing=missing
        )
    return build_pair_matrix(pairs, matrices.known.shape)
