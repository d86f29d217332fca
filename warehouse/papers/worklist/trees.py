"""Boosted trees over named features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy import xgboost

from gowh.warehouse.kernels.arrays import Floats
from gowh.warehouse.papers.worklist.gene_features import Features

# One thread, as the order of the sums, and so the trees, would depend on the thread count.
PARAMETERS = {
    "max_depth": 7,
    "eta": 0.05,
    "min_child_weight": 20,
    "subsample": 0.8,
    "reg_lambda": 10,
    "colsample_bynode": 0.4,
    "max_bin": 64,
    "nthread": 1,
}


class Examples(NamedTuple):
    table: Floats
    labels: np.ndarray
    weights: Floats


class TrainedTrees(NamedTuple):
    genes: xgboost.Booster
    terms: xgboost.Booster
    evidence: xgboost.Booster


def stack_features(features: Features) -> Floats:
    return np.stack(list(features.values()), axis=1, dtype=np.float32)


def train_trees(
    batches: Sequence[Examples], round_count: int, class_count: int = 2
) -> xgboost.Booster:
    table, labels, weights = (np.concatenate(arrays) for arrays in zip(*batches, strict=True))
    matrix = xgboost.QuantileDMatrix(
        table, labels, weight=weights, max_bin=int(PARAMETERS["max_bin"]), nthread=1
    )
    objective = (
        {"objective": "binary:logistic"}
        if class_count == 2
        else {"objective": "multi:softprob", "num_class": class_count}
    )
    return xgboost.train(PARAMETERS | objective, matrix, round_count)


def predict_probabilities(trees: xgboost.Booster, features: Features) -> Floats:
    return np.asarray(trees.inplace_predict(stack_features(features)))
