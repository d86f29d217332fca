"""The training job: fits the ranker on the gains between real snapshots."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xgboost
from duckdb import DuckDBPyConnection
from pandas import DataFrame
from scipy.sparse import csr_array, diags_array

from gowh.warehouse.catalog.names import find_species
from gowh.warehouse.errors import GowhError, StateError
from gowh.warehouse.genes.evaluation.backtest.split import (
    GroundTruth,
    SnapshotPair,
    find_snapshot_pair,
    load_time_split,
)
from gowh.warehouse.genes.inputs.aspect_matrices import AspectMatrices
from gowh.warehouse.genes.inputs.provider_registry import (
    find_input_provenances,
    list_prediction_inputs,
    prepare_inputs,
)
from gowh.warehouse.genes.methods.learned.evidence import collect_evidence
from gowh.warehouse.genes.methods.learned.training_sets import TrainingSet
from gowh.warehouse.genes.methods.learned.trees import Sample, sample_candidates, train_trees
from gowh.warehouse.genes.ranker_file import serialise_ranker
from gowh.warehouse.genes.settings import BacktestSettings, TrainSettings
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.records import RunInput, record_run
from gowh.warehouse.kernels.threads import collect_in_threads
from gowh.warehouse.log import log
from gowh.warehouse.store.atomic_output import check_target, write_atomically
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, fetch_rows, get_utc_timestamp, insert_frame, run_step

INPUT_NAMES = ("annotations", "other_species", "homologues")
HORIZON_DAYS, MIN_INTERVAL_DAYS = 1461, 365
# For each pair and aspect.
TRAINING_GENE_COUNT = 3000
# These genes lose their links, so that the ranker also suits a warehouse of one species.
UNLINKED_GENE_FRACTION = 0.15
TREE_PARAMETERS, ROUND_COUNT = {"max_depth": 6, "eta": 0.14, "min_child_weight": 200}, 150
SUMMARY_QUERY = "SELECT * EXCLUDE sha256, ? AS file FROM ranker_training WHERE run_id = ?"


class PairSamples(NamedTuple):
    pair: SnapshotPair
    samples: list[Sample]
    inputs: list[RunInput]


def train_ranker(database: Path, settings: TrainSettings, executor: Executor) -> Rows:
    """Write the ranker to `settings.output`, and return a summary row for each snapshot pair."""
    started_at = get_utc_timestamp()
    if settings.output:
        check_target(database, settings.output, settings.force)
    results = [
        sample_pair(database, pair, settings.until, executor)
        for pair in find_training_pairs(database, settings)
    ]
    log.info("Training the ranker")
    trees = fit_ranker([sample for result in results for sample in result.samples])
    labelled_on = min(max(pair.new.taken_on for pair, *_ in results), settings.until or date.max)
    content, sha256 = serialise_ranker(trees, labelled_on)
    # The default name depends on the content, so replacing such a file loses nothing.
    output = settings.output or Path(f"ranker-{sha256[:8]}.json.gz")
    with write_atomically(database, output, settings.force or not settings.output) as path:
        path.write_bytes(content)
    with open_write_transaction(database) as con:
        inputs = [run_input for result in results for run_input in result.inputs]
        run_id = record_run(con, settings, inputs, started_at)
        rows = DataFrame(map(_summarise_pair, results))
        rows = rows.assign(run_id=run_id, labelled_on=labelled_on, sha256=sha256)
        insert_frame(con, "ranker_training", rows)
        return fetch_rows(con.execute(SUMMARY_QUERY, [str(output), run_id]))


def _summarise_pair(result: PairSamples) -> dict[str, str | int]:
    return {
        "old_snapshot": result.pair.old.name,
        "new_snapshot": result.pair.new.name,
        "pair_count": sum(len(sample.labels) for sample in result.samples),
        "gained_count": sum(int(sample.labels.sum()) for sample in result.samples),
    }


def fit_ranker(samples: Sequence[Sample]) -> xgboost.Booster:
    if not (trees := train_trees(samples, TREE_PARAMETERS, ROUND_COUNT)):
        raise StateError(
            "The snapshot pairs have too few new experimental annotations to train on."
        )
    return trees


def find_training_pairs(database: Path, settings: TrainSettings) -> list[SnapshotPair]:
    with open_read_only(database) as con:
        species = [find_species(con, name) for name in settings.species]
        snapshots = run_step(con, "genes/select_training_snapshots", species=species).values
        pairs = [
            pair
            for _, series in groupby(snapshots, itemgetter(0))
            for pair in _iterate_pairs(con, {name: taken_on for _, name, taken_on in series})
            if ((settings.until or date.max) - pair.old.taken_on).days >= MIN_INTERVAL_DAYS
        ]
    if not pairs:
        raise StateError(
            "Training needs two snapshots of one series that are at least a year apart, each with "
            "a GO release of its date, and any --until at least a year after the older one. "
            "`gowh fetch SPECIES --release DATE` loads an earlier snapshot."
        )
    return pairs


def _iterate_pairs(con: DuckDBPyConnection, dates: dict[str, date]) -> Iterator[SnapshotPair]:
    """Yield consecutive intervals of a series, from the newest, each nearest to HORIZON_DAYS."""
    new = max(dates, key=dates.__getitem__)
    while errors := {
        name: abs(days - HORIZON_DAYS)
        for name, taken_on in dates.items()
        if (days := (dates[new] - taken_on).days) >= MIN_INTERVAL_DAYS
    }:
        old = min(errors, key=errors.__getitem__)
        try:
            yield find_snapshot_pair(con, BacktestSettings(old, new))
        except GowhError as error:
            log.warning(f"{old} is not trained on: {error}")
        new = old


def sample_pair(
    database: Path, pair: SnapshotPair, until: date | None, executor: Executor
) -> PairSamples:
    """Return the labelled candidates of each aspect. Rows dated after `until` are no labels."""
    with open_read_only(database) as con:
        provenances = find_input_provenances(con, pair.old, INPUT_NAMES)
    prepare_inputs(database, pair.old, provenances, executor)
    with open_read_only(database) as con:
        settings = BacktestSettings(pair.old.name, pair.new.name)
        aspects, _ = load_time_split(con, pair, settings, "species", provenances, until)
    samples = collect_in_threads(lambda aspect: _sample_aspect(*aspect), aspects)
    inputs = list_prediction_inputs(pair.old, provenances, []) + pair.new.list_run_inputs()
    return PairSamples(pair, list(filter(None, samples)), inputs)


def _sample_aspect(matrices: AspectMatrices, truth: GroundTruth) -> Sample | None:
    known, rng = matrices.known, np.random.default_rng(0)
    evidence = collect_evidence(matrices.context, known.shape)
    assert evidence
    is_linked = diags_array(rng.random(known.shape[0]) >= UNLINKED_GENE_FRACTION, dtype=np.float32)
    others = replace(
        evidence.others,
        orthologues=csr_array(is_linked @ evidence.others.orthologues),
        family_similarity=csr_array(is_linked @ evidence.others.family_similarity),
    )
    evidence = evidence._replace(
        others=others, homologues=csr_array(is_linked @ evidence.homologues)
    )
    training_set = TrainingSet(known, evidence, truth.gained, np.ones(known.shape[1], bool))
    return sample_candidates(training_set, matrices.context, TRAINING_GENE_COUNT, rng)
