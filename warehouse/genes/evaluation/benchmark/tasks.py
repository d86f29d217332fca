"""One task of the masked benchmark: one method on one split."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.evaluation.benchmark.tuning import Trial, cross_validate
from gowh.warehouse.genes.methods.interface import GeneMethod
from gowh.warehouse.genes.methods.neighbours import NeighbourMethod
from gowh.warehouse.genes.scoring import (
    compute_scores,
    fit_method,
    rescale_scores,
    split_into_batches,
)
from gowh.warehouse.jobs.method_registry import MethodSpec
from gowh.warehouse.jobs.pickles import load_pickle
from gowh.warehouse.kernels.metrics import Evaluation, evaluate_scores
from gowh.warehouse.kernels.ranking import Scores


@dataclass(frozen=True)
class GeneBenchmarkTask:
    """`aspect_path` has the complete matrix and its context, and `hidden_path` the masked pairs."""

    aspect_path: Path
    hidden_path: Path
    missing: int
    repeat: int
    spec: MethodSpec[GeneMethod]
    seed: int
    tune: bool


class TaskResult(NamedTuple):
    evaluation: Evaluation
    k: int | None
    trials: list[Trial]


def evaluate_task(task: GeneBenchmarkTask) -> TaskResult:
    (truth, context), hidden = load_pickle(task.aspect_path), load_pickle(task.hidden_path)
    train, method, k, trials = truth - hidden, task.spec.create_method(), None, []
    if isinstance(method, NeighbourMethod):
        if task.tune:
            rng = np.random.default_rng([task.seed, task.missing, task.repeat])
            trials = cross_validate(method, train, context, rng)
            method.k, method.threshold, _ = trials[0]
        k = method.k
    fit_method(method, train, context)
    return TaskResult(evaluate_scores(score_all_genes(method, train), truth, hidden), k, trials)


def score_all_genes(method: GeneMethod, known: csr_array) -> Scores:
    """Return every gene's scores, on the scale that all methods share."""
    scores = np.empty(known.shape, dtype=np.float32)
    for rows in split_into_batches(len(scores), known.shape):
        scores[rows] = compute_scores(method, np.arange(rows.start, rows.stop))
    if method.sets_known_scores_to_one:
        known_pairs = known.nonzero()
        scores[known_pairs] = 0
        rescale_scores(scores, float(scores.max()))
        scores[known_pairs] = 1
    elif not method.is_bounded:
        rescale_scores(scores, float(scores.max()))
    return scores
