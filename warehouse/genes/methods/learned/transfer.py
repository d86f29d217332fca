"""Scores the terms of an uncurated species from its homologues, with the transfer model."""

import numpy as np
import xgboost
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.learned.transfer_features import TransferFeatures
from gowh.warehouse.kernels.arrays import Floats, Indices, select_voters


class TransferScorer:
    """score = P(gene has the term by experiment | it has any experimental term in the aspect)."""

    def __init__(self, features: TransferFeatures, model: xgboost.Booster) -> None:
        assert model.feature_names == features.feature_names, "retrain the transfer model"
        self.features, self.model = features, model

    def score(self, genes: Indices) -> Floats:
        row, term, table = self.features.select_candidates(genes)
        scores = np.zeros((len(genes), self.features.terms.shape[1]), np.float32)
        scores[row, term] = self.model.inplace_predict(table)
        return scores


def build_transfer_scorer(context: MethodInputs) -> TransferScorer | None:
    """Return None without the model, or if no gene has a homologue with a term of the aspect."""
    provided = context.provided
    if not {"annotations", "homologues", "transfer_model"} <= provided.keys():
        return None
    data, others, hits = provided["annotations"], provided["other_species"], provided["homologues"]
    if not select_voters(hits.weight, others.count_propagated(others.rows)).nnz:
        return None
    implied = csr_array(data.count_propagated(data.snapshot.rows).sign())
    features = TransferFeatures(context, others, hits, implied)
    return TransferScorer(features, provided["transfer_model"])
