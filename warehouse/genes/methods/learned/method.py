"""Scores candidates with trees that are trained on the snapshot, and with the ranker."""

from typing import Self

import numpy as np
import xgboost
from numpy.random import Generator
from scipy.sparse import csr_array
from scipy.special import expit

from gowh.warehouse.errors import StateError
from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.genes.methods.learned.curation_rates import estimate_curation_rates
from gowh.warehouse.genes.methods.learned.evidence import Evidence, collect_evidence
from gowh.warehouse.genes.methods.learned.features import Candidates, FeatureExtractor
from gowh.warehouse.genes.methods.learned.training_sets import (
    TrainingSet,
    build_leaf_sets,
    build_paper_sets,
)
from gowh.warehouse.genes.methods.learned.transfer import build_transfer_scorer
from gowh.warehouse.genes.methods.learned.trees import (
    MIN_POSITIVE_COUNT,
    sample_candidates,
    train_trees,
)
from gowh.warehouse.genes.score_kind import ScoreKind
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.hierarchy import propagate_max_to_ancestors

TRAINING_GENE_COUNT = 2000
TREE_PARAMETERS, ROUND_COUNT = {"max_depth": 5, "eta": 0.17, "min_child_weight": 30}, 70
# Masking changes the meaning of these, so only the ranker can learn from them.
DATE_FEATURES = ("neighbours_recent", "recently_dated", "recent_count", "other_recent")
# The ranker's weight in the mean of the two models' log-odds.
RANKER_WEIGHT = 0.6
# Real curation confirms the terms that other rows imply more often than masked papers do. The
# ranker has learned this; without one, it is added. Chosen on three species from 2014 to 2019.
IMPLIED_LOG_ODDS = 1.2
# A suggestion needs this probability, given that its gene gains a term.
MIN_SUGGESTION_PROBABILITY = 0.05
MIN_TRANSFER_PROBABILITY = 0.1


class Learned(GeneMethod):
    """score = P(gene gains any term) * P(gene gains this term | gene gains any term).

    An aspect with too few experimental terms to learn from is transferred from homologues.
    """

    optional_inputs = ("annotations", "other_species", "homologues", "ranker", "transfer_model")
    scores_any_gene = is_bounded = True

    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        evidence = collect_evidence(context, known.shape)
        self.ranker = self.rates = self.transfer = None
        if evidence and (pairs := evidence.select_experimental_pairs()).nnz >= MIN_POSITIVE_COUNT:
            self._fit_to_experiments(pairs, context, evidence)
        elif transfer := build_transfer_scorer(context):
            self.transfer, self.score_kind = transfer, ScoreKind.TRANSFER
            self.min_suggestion_score = MIN_TRANSFER_PROBABILITY
            self.similar_genes = csr_array((known.shape[0], known.shape[0]), dtype=np.float32)
            return super().fit(known, context)
        else:
            self._fit_to_leaves(known, context, evidence)
        if not (self.trees or self.ranker):
            self.rates, self.score_kind = None, ScoreKind.UNCALIBRATED
            self.fit_warning = (
                "too few annotations to learn from, so its scores are no probabilities"
            )
        self.similar_genes = self.features.similar_genes
        gain_rate = float(self.rates.species_rate.max()) if self.rates else 1
        self.min_suggestion_score = MIN_SUGGESTION_PROBABILITY * gain_rate
        return super().fit(known, context)

    def _fit_to_experiments(
        self, pairs: csr_array, context: MethodInputs, evidence: Evidence
    ) -> None:
        rng = np.random.default_rng(0)
        self.trees = _train_on_sets(build_paper_sets(evidence, pairs, rng), context, rng)
        self.features = FeatureExtractor(pairs, context, np.arange(pairs.shape[0]), evidence)
        self.ranker = context.provided.get("ranker")
        if self.ranker and self.ranker.feature_names != self.features.feature_names:
            raise StateError("The ranker has another version's features. Run `gowh train` again.")
        self.rates = estimate_curation_rates(evidence, context.aspect)
        self.score_kind = ScoreKind.FOUR_YEAR

    def _fit_to_leaves(
        self, known: csr_array, context: MethodInputs, evidence: Evidence | None
    ) -> None:
        # The species' own rows would reveal the masked leaves.
        rng, other_evidence = np.random.default_rng(0), evidence and evidence.remove_own_rows()
        training_sets = build_leaf_sets(known, context.parents, other_evidence, rng)
        self.trees = _train_on_sets(training_sets, context, rng)
        # The heuristic score needs no training, so it can use every feature.
        self.features = FeatureExtractor(
            known, context, np.arange(known.shape[0]), other_evidence if self.trees else evidence
        )
        self.score_kind = ScoreKind.MASKED_TERM
        if evidence:
            self.fit_warning = (
                f"too few experimental annotations, so a score is a {self.score_kind}, "
                "not the probability of experimental evidence"
            )

    def score(self, genes: Indices) -> Floats:
        if self.transfer:
            return propagate_max_to_ancestors(self.transfer.score(genes), self.context.parents)
        candidates = self.features.select_candidates(genes)
        scores = candidates.heuristic
        if not (self.trees or self.ranker):
            scores /= 1 + scores
        elif len(candidates.row):
            probabilities = self._predict_probabilities(candidates)
            scores *= _estimate_tail_slopes(candidates, probabilities)[:, None]
            np.minimum(scores, 1, out=scores)
            scores[candidates.row, candidates.term] = probabilities
        if self.rates:
            self.rates.scale_probabilities(scores, genes)
        return propagate_max_to_ancestors(scores, self.context.parents)

    def _predict_probabilities(self, candidates: Candidates) -> Floats:
        models = [(self.ranker, RANKER_WEIGHT), (self.trees, 1 - RANKER_WEIGHT)]
        margins, weights = zip(
            *(
                (model.inplace_predict(candidates.table, predict_type="margin"), weight)
                for model, weight in models
                if model
            ),
            strict=True,
        )
        log_odds = np.average(margins, axis=0, weights=weights)
        if self.rates and not self.ranker:
            is_implied = candidates.table[:, self.features.feature_names.index("implied")]
            log_odds += IMPLIED_LOG_ODDS * is_implied
        return np.asarray(expit(log_odds), np.float32)


def _train_on_sets(
    training_sets: list[TrainingSet], context: MethodInputs, rng: Generator
) -> xgboost.Booster | None:
    samples = (
        sample_candidates(training_set, context, TRAINING_GENE_COUNT, rng)
        for training_set in training_sets
    )
    return train_trees(list(filter(None, samples)), TREE_PARAMETERS, ROUND_COUNT, DATE_FEATURES)


def _estimate_tail_slopes(candidates: Candidates, probabilities: Floats) -> Floats:
    """Return each gene's ratio of probability to heuristic score, over its weaker candidates.

    The trees score only the candidates, so this ratio converts the other terms' heuristic scores.
    """
    row, gene_count = candidates.row, len(candidates.heuristic)
    is_weak = candidates.rank > np.bincount(row)[row] // 2
    probability_sums, heuristic_sums = (
        np.bincount(row, values * is_weak, gene_count)
        for values in (probabilities, candidates.heuristic[row, candidates.term])
    )
    return np.asarray(probability_sums / np.maximum(heuristic_sums, 1e-9), np.float32)
