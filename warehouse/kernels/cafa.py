"""CAFA's partial-knowledge metrics, in two steps: count per gene, then aggregate over genes."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.compilation import compile_kernel

# The thresholds of cafaeval, including their floating-point rounding errors.
THRESHOLDS = np.arange(0.01, 1, 0.01)
TOP_K = 10


class ThresholdCounts(NamedTuple):
    """Counts with one row per gene.

    The first five fields have one column per threshold, and cover the scores >= that threshold.
    """

    predicted_count: Floats
    true_positive_count: Floats
    predicted_bits: Floats
    true_positive_bits: Floats
    score_sum: Floats
    top_k_hit_count: Floats
    novel_top_k_hit_count: Floats


def count_predictions(
    scores: Floats, truth: csr_array, implied: csr_array, information_accretion: Floats
) -> ThresholdCounts:
    """Count the predictions and true positives of one batch of genes.

    Parameters
    ----------
    scores : ndarray, shape (n_genes, n_terms)
        0 for a known term. A term's score never exceeds that of a parent that is not known.
    truth, implied : csr_array, shape (n_genes, n_terms)
        The terms that each gene gained, and those implied by any of its old annotations.
    information_accretion : ndarray, shape (n_terms,)
        In bits.
    """
    histograms = np.zeros((5, len(scores), len(THRESHOLDS)))
    top_k_hits = np.zeros((2, len(scores)))
    _fill_counts(
        scores,
        truth.indptr,
        truth.indices,
        implied.indptr,
        implied.indices,
        information_accretion,
        histograms,
        top_k_hits,
    )
    return ThresholdCounts(*histograms[:, :, ::-1].cumsum(axis=2)[:, :, ::-1], *top_k_hits)


@compile_kernel()
def _fill_counts(
    scores: Floats,
    truth_indptr: Indices,
    truth_indices: Indices,
    implied_indptr: Indices,
    implied_indices: Indices,
    information_accretion: Floats,
    histograms: Floats,
    top_k_hits: Floats,
) -> None:
    for gene, row in enumerate(scores):
        true_terms = truth_indices[truth_indptr[gene] : truth_indptr[gene + 1]]
        for term in range(len(row)):
            if row[term] >= THRESHOLDS[0]:
                bin_index = np.searchsorted(THRESHOLDS, row[term], side="right") - 1
                histograms[0, gene, bin_index] += 1
                histograms[2, gene, bin_index] += information_accretion[term]
                histograms[4, gene, bin_index] += row[term]
        for term in true_terms:
            if row[term] >= THRESHOLDS[0]:
                bin_index = np.searchsorted(THRESHOLDS, row[term], side="right") - 1
                histograms[1, gene, bin_index] += 1
                histograms[3, gene, bin_index] += information_accretion[term]
        if len(true_terms):
            novel_scores = row.copy()
            novel_scores[implied_indices[implied_indptr[gene] : implied_indptr[gene + 1]]] = 0
            top_k_hits[0, gene] = _count_top_k_hits(row, true_terms)
            top_k_hits[1, gene] = _count_top_k_hits(novel_scores, true_terms)


@compile_kernel()
def _count_top_k_hits(row: Floats, true_terms: Indices) -> float:
    """Count `true_terms` among the TOP_K highest scores; a tie at the cutoff gives the mean."""
    top_scores = np.zeros(TOP_K)
    for score in row:
        if score > top_scores[0]:
            top_scores[0] = score
            top_scores.sort()
    hit_count, tied_hit_count, tie_count = 0, 0, 0
    for term in true_terms:
        hit_count += row[term] > top_scores[0]
        tied_hit_count += row[term] == top_scores[0] > 0
    if not tied_hit_count:
        return float(hit_count)
    for score in row:
        tie_count += score == top_scores[0]
    return hit_count + tied_hit_count * float((top_scores == top_scores[0]).sum()) / tie_count


def compute_weighted_curve(
    counts: ThresholdCounts, true_bits: Floats, samples: Floats
) -> tuple[Floats, Floats]:
    """Return micro-averaged precision and recall, weighted by bits, per sample and threshold."""
    true_positive_bits = samples @ counts.true_positive_bits
    precision = _divide_or_zero(true_positive_bits, samples @ counts.predicted_bits)
    recall = _divide_or_zero(true_positive_bits, (samples @ true_bits)[:, None])
    return precision, recall


def compute_top_precisions(counts: ThresholdCounts, samples: Floats) -> dict[str, Floats]:
    prediction_count = TOP_K * samples.sum(axis=1)
    return {
        "precision_at_10": samples @ counts.top_k_hit_count / prediction_count,
        "novel_precision_at_10": samples @ counts.novel_top_k_hit_count / prediction_count,
    }


def compute_metrics(
    counts: ThresholdCounts, true_count: Floats, true_bits: Floats, samples: Floats
) -> dict[str, Floats]:
    """Return each metric at its optimal threshold, for each row of `samples`.

    ``samples[i, j]`` is the multiplicity of gene j in sample i.
    """

    def compute_macro_fmax(true_positives: Floats, predicted: Floats, positives: Floats) -> Floats:
        gene_precision = _divide_or_zero(true_positives, predicted)
        gene_recall = _divide_or_zero(true_positives, positives[:, None])
        precision = _divide_or_zero(samples @ gene_precision, samples @ (predicted > 0))
        recall = _divide_or_zero(samples @ gene_recall, (samples @ (positives > 0))[:, None])
        return _compute_fmax(precision, recall)

    true_positive_bits = samples @ counts.true_positive_bits
    false_negative_bits = (samples @ true_bits)[:, None] - true_positive_bits
    false_positive_bits = samples @ counts.predicted_bits - true_positive_bits
    gene_count = np.maximum(samples @ (true_bits > 0), 1)[:, None]
    distance = np.hypot(false_negative_bits, false_positive_bits) / gene_count
    # As in cafaeval, a threshold without predictions is used only if no threshold has any.
    is_eligible = (samples @ counts.predicted_count > 0) | (np.arange(len(THRESHOLDS)) == 0)
    return {
        "f_micro_w": _compute_fmax(*compute_weighted_curve(counts, true_bits, samples)),
        "fmax": compute_macro_fmax(counts.true_positive_count, counts.predicted_count, true_count),
        "fmax_w": compute_macro_fmax(counts.true_positive_bits, counts.predicted_bits, true_bits),
        "smin": distance.min(axis=1, where=is_eligible, initial=np.inf),
        **compute_top_precisions(counts, samples),
    }


def _compute_fmax(precision: Floats, recall: Floats) -> Floats:
    return np.asarray(_divide_or_zero(2 * precision * recall, precision + recall).max(axis=1))


def _divide_or_zero(numerator: Floats, denominator: Floats) -> Floats:
    return np.divide(numerator, denominator, out=np.zeros(numerator.shape), where=denominator > 0)
