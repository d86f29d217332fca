"""Ensemble of one-hidden-layer networks with a softmax over each paper's candidate terms.

On the same features, XGBoost's rankers had a lower MRR@10 and recall@10 on validation papers.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.threads import collect_in_threads

NETWORK_COUNT, HIDDEN_UNIT_COUNT, EPOCH_COUNT, MINIBATCH_SIZE = 3, 64, 12, 32
LEARNING_RATE, WEIGHT_DECAY = 0.005, 0.001
FIRST_MOMENT_DECAY, SECOND_MOMENT_DECAY = 0.9, 0.99
# A term with at least this many positive examples gets a separate embedding.
MIN_EXAMPLES_FOR_EMBEDDING = 15
SCALING_SAMPLE_SIZE = 300
# A step samples every label, and other candidates with probability min(1, this value / rank).
FULLY_SAMPLED_RANK = 16


class TrainingExample(NamedTuple):
    """One paper's candidates: their features, term indices and label weights."""

    features: Floats
    terms: Indices
    targets: Floats


class Weights(NamedTuple):
    """The parameters of one network. Row 0 of `embeddings` is shared by all rare terms."""

    hidden: Floats
    embeddings: Floats
    output: Floats

    def compute_activations(self, features: Floats, embedding_rows: Indices) -> Floats:
        activations = features @ self.hidden
        activations += self.embeddings.take(embedding_rows, axis=0)
        return np.maximum(activations, 0, out=activations)


class Ranker:
    def __init__(self, examples: Sequence[TrainingExample], term_count: int) -> None:
        """Train the ensemble. The features of `examples` are scaled in place to save memory."""
        features, terms, targets = zip(*examples, strict=True)
        all_terms, all_targets = np.array(terms), np.array(targets)
        positive_counts = np.bincount(all_terms[all_targets > 0], minlength=term_count)
        has_embedding = positive_counts >= MIN_EXAMPLES_FOR_EMBEDDING
        self.embedding_rows = np.where(has_embedding, np.cumsum(has_embedding), 0)
        sample = np.concatenate(features[:SCALING_SAMPLE_SIZE])
        # A constant feature has untrained weights, so its gain is 0.
        is_variable = np.ptp(sample, axis=0) > 0
        self.gain = is_variable / np.where(is_variable, np.abs(sample).mean(axis=0) / 2, 1)
        transformed = np.arcsinh(sample * self.gain)
        self.mean = transformed.mean(axis=0, dtype=float).astype(np.float32)
        self.standard_deviation = transformed.std(axis=0) + 0.01
        for paper_features in features:
            paper_features[:] = self._scale_features(paper_features)
        train = partial(_train_network, features, self.embedding_rows[all_terms], all_targets)
        self.networks = collect_in_threads(train, range(NETWORK_COUNT))

    def predict_probabilities(self, features: Floats, terms: Indices) -> Floats:
        """Return the softmax of the mean logits; each paper's row sums to 1."""
        scaled_features, embedding_rows = self._scale_features(features), self.embedding_rows[terms]
        logits = [
            network.compute_activations(scaled_features, embedding_rows) @ network.output
            for network in self.networks
        ]
        return _compute_softmax(np.mean(logits, axis=0, dtype=float))

    def _scale_features(self, features: Floats) -> Floats:
        """Standardise `features` after arcsinh, which compresses long tails like a logarithm."""
        return np.asarray((np.arcsinh(features * self.gain) - self.mean) / self.standard_deviation)


def _train_network(
    features: Sequence[Floats], embedding_rows: Indices, targets: Floats, seed: int
) -> Weights:
    """Train one network with Adam and a learning rate that decays linearly to 0."""
    rng = np.random.default_rng(seed)
    weights = Weights(
        0.05 * rng.standard_normal((features[0].shape[1], HIDDEN_UNIT_COUNT), dtype=np.float32),
        np.zeros((embedding_rows.max() + 1, HIDDEN_UNIT_COUNT), dtype=np.float32),
        0.1 * rng.standard_normal(HIDDEN_UNIT_COUNT, dtype=np.float32),
    )
    moments = [(np.zeros_like(values), np.zeros_like(values)) for values in weights]
    ranks = np.arange(1, targets.shape[1] + 1, dtype=np.float32)
    sampling_rates = np.where(targets > 0, 1, np.minimum(FULLY_SAMPLED_RANK / ranks, 1))
    order = np.concatenate([rng.permutation(len(features)) for _ in range(EPOCH_COUNT)])
    minibatches = np.array_split(order, len(order) // MINIBATCH_SIZE + 1)
    for step, papers in enumerate(minibatches):
        learning_rate = LEARNING_RATE * (1 - step / len(minibatches))
        is_sampled = rng.random(sampling_rates[papers].shape) < sampling_rates[papers]
        sampled_features = [
            features[paper].compress(is_sampled[row], axis=0) for row, paper in enumerate(papers)
        ]
        gradients = compute_gradient(
            weights,
            np.concatenate(sampled_features),
            embedding_rows[papers][is_sampled],
            targets[papers],
            importance_weights=is_sampled / sampling_rates[papers],
        )
        for values, gradient, (first_moment, second_moment) in zip(
            weights, gradients, moments, strict=True
        ):
            values[:] -= compute_adam_update(
                gradient + WEIGHT_DECAY * values, first_moment, second_moment, step, learning_rate
            )
    return weights


def compute_adam_update(
    gradient: Floats, first_moment: Floats, second_moment: Floats, step: int, learning_rate: float
) -> Floats:
    """Update the moments in place and return the bias-corrected update. `step` starts at 0."""
    first_moment += (1 - FIRST_MOMENT_DECAY) * (gradient - first_moment)
    second_moment += (1 - SECOND_MOMENT_DECAY) * (gradient**2 - second_moment)
    step_size = learning_rate / (1 - FIRST_MOMENT_DECAY ** (step + 1))
    denominator = np.sqrt(second_moment / (1 - SECOND_MOMENT_DECAY ** (step + 1))) + 1e-8
    return np.asarray(step_size * first_moment / denominator)


def compute_gradient(
    weights: Weights,
    features: Floats,
    embedding_rows: Indices,
    targets: Floats,
    importance_weights: Floats,
) -> Weights:
    """Compute the gradient of the mean cross-entropy between `targets` and the softmax.

    `features` and `embedding_rows` have only the sampled candidates: `importance_weights` > 0.
    """
    activations = weights.compute_activations(features, embedding_rows)
    is_sampled = importance_weights > 0
    logits = np.full_like(targets, -np.inf)
    logits[is_sampled] = activations @ weights.output + np.log(importance_weights[is_sampled])
    predictions = _compute_softmax(logits) * targets.sum(axis=1, keepdims=True)
    errors = (predictions - targets)[is_sampled] / len(targets)
    hidden_errors = (activations > 0).astype(errors.dtype)
    hidden_errors *= errors[:, None]
    one_hot_rows = csr_array(
        (np.ones_like(errors), embedding_rows, np.arange(len(embedding_rows) + 1)),
        shape=(len(embedding_rows), len(weights.embeddings)),
    )
    return Weights(
        features.T @ hidden_errors * weights.output,
        one_hot_rows.T @ hidden_errors * weights.output,
        errors @ activations,
    )


def _compute_softmax(logits: Floats) -> Floats:
    """Normalise each row. SciPy's softmax would add the import of scipy.special to every query."""
    exponentials = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=1, keepdims=True))
