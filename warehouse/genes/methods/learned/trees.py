"""Samples labelled candidates, and trains boosted trees on them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import xgboost
from numpy.random import Generator
from numpy.typing import NDArray

from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.learned.features import FeatureExtractor
from gowh.warehouse.genes.methods.learned.training_sets import TrainingSet
from gowh.warehouse.kernels.arrays import Floats, find_nonempty_rows

MIN_POSITIVE_COUNT, NEGATIVE_SAMPLING_RATE = 200, 0.2
GENE_BATCH_SIZE = 256
MIN_TERM_WEIGHT, MAX_TERM_BITS = 0.3, 3
# One thread, as the order of the sums, and so the trees, would depend on the thread count.
SHARED_PARAMETERS = {
    "objective": "binary:logistic",
    "max_bin": 64,
    "colsample_bynode": 0.3,
    "nthread": 1,
}


class Sample(NamedTuple):
    """Candidates of genes that gained a term, with a row of `table` for each."""

    table: Floats
    labels: NDArray[np.bool_]
    weights: Floats
    feature_names: list[str]
    # The features that can only raise a score.
    increasing_features: Collection[str]


def sample_candidates(
    training_set: TrainingSet, context: MethodInputs, gene_limit: int, rng: Generator
) -> Sample | None:
    """Keep all positives and a fraction of the negatives. Return None if no gene gained a term."""
    known, evidence, gained, is_trainable_term = training_set
    genes = np.sort(rng.permutation(find_nonempty_rows(gained))[:gene_limit])
    if not len(genes):
        return None
    extractor, tables, label_batches = FeatureExtractor(known, context, genes, evidence), [], []
    for start in range(0, len(genes), GENE_BATCH_SIZE):
        batch = genes[start : start + GENE_BATCH_SIZE]
        candidates = extractor.select_candidates(batch)
        is_gained = gained[batch].toarray()[candidates.row, candidates.term] > 0
        is_sampled = is_gained | (rng.random(len(is_gained)) < NEGATIVE_SAMPLING_RATE)
        is_sampled &= is_trainable_term[candidates.term]
        tables.append(candidates.table[is_sampled])
        label_batches.append(is_gained[is_sampled])
    table, labels = np.concatenate(tables), np.concatenate(label_batches)
    bits = table[:, extractor.feature_names.index("bits")]
    weights = MIN_TERM_WEIGHT + np.minimum(bits, MAX_TERM_BITS)
    weights[~labels] /= NEGATIVE_SAMPLING_RATE
    return Sample(table, labels, weights, extractor.feature_names, extractor.increasing_features)


def train_trees(
    samples: Sequence[Sample],
    parameters: Mapping[str, float],
    round_count: int,
    ignored_features: Collection[str] = (),
) -> xgboost.Booster | None:
    """Return None if `samples` have too few positives, or no negatives."""
    labels = np.concatenate([np.zeros(0, bool), *(sample.labels for sample in samples)])
    if labels.sum() < MIN_POSITIVE_COUNT or labels.all():
        return None
    table = np.concatenate([sample.table for sample in samples])
    if not table.any():
        raise ValueError("the features are all zero")
    *_, names, increasing_features = samples[0]
    table[:, np.isin(names, list(ignored_features))] = 0
    matrix = xgboost.QuantileDMatrix(
        table,
        labels,
        weight=np.concatenate([sample.weights for sample in samples]),
        feature_names=names,
        max_bin=SHARED_PARAMETERS["max_bin"],
        nthread=1,
    )
    constraints = {"monotone_constraints": tuple(int(n in increasing_features) for n in names)}
    return xgboost.train(SHARED_PARAMETERS | dict(parameters) | constraints, matrix, round_count)
