"""The six metrics of the masked benchmark.

A tie counts as an error in rank loss and as 0.5 in ROC AUC. The other metrics use the expected
value under random tie-breaking, so no metric depends on the order of genes or terms.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from gowh.warehouse.kernels.arrays import Floats
from gowh.warehouse.kernels.ranking import Scores, iterate_ranked_blocks

THRESHOLDS = (np.arange(1, 101) / 100).astype(np.float32)


class Evaluation(NamedTuple):
    metrics: dict[str, float]
    term_auc: Floats


def evaluate_scores(scores: Scores, truth: csr_array, hidden: csr_array) -> Evaluation:
    """Compute the six metrics, and the AUC of each term, for a method's `scores`.

    Parameters
    ----------
    scores : ndarray of float32, shape (n_genes, n_terms)
        In [0, 1]. A score of 0 never counts as a prediction.
    truth : csr_array, shape (n_genes, n_terms)
        1 where a gene has a term, known or hidden. Every gene has at least one term.
    hidden : csr_array, shape (n_genes, n_terms)
        1 for the entries of `truth` that were masked in the method's input.

    Returns
    -------
    Evaluation
        A term that every gene has, such as the root, has an AUC of NaN, which `avg_roc` excludes.
    """
    rank_losses, last_ranks, top_blocks, recovered_fractions = [], [], [], []
    precision, recall, predicted_gene_counts = np.zeros((3, len(THRESHOLDS)))
    for rows, block in iterate_ranked_blocks(scores, truth):
        recovered_fractions.append(block.compute_recovered_fractions(hidden[rows]))
        rank_losses.append(block.compute_misordered_fractions(tie_weight=1))
        last_ranks.append(block.compute_last_true_ranks())
        top_blocks.append(block.compute_top_probabilities())
        predicted_counts, true_positive_counts = block.count_at_thresholds(THRESHOLDS)
        precision += (true_positive_counts / np.maximum(predicted_counts, 1)).sum(axis=0)
        recall += (true_positive_counts / block.true_counts[:, None]).sum(axis=0)
        predicted_gene_counts += (predicted_counts > 0).sum(axis=0)
    precision, recall = precision / np.maximum(predicted_gene_counts, 1), recall / len(scores)

    top_probabilities = csr_array(vstack(top_blocks))
    term_f1 = _divide_or_zero(
        2 * top_probabilities.multiply(truth).sum(axis=0), (top_probabilities + truth).sum(axis=0)
    )
    term_blocks = iterate_ranked_blocks(scores.T, csr_array(truth.T))
    term_auc = 1 - np.concatenate(
        [block.compute_misordered_fractions(tie_weight=0.5) for _, block in term_blocks]
    )
    metrics = {
        "macro_f1": term_f1.mean(),
        "avg_roc": _compute_mean(term_auc[~np.isnan(term_auc)]),
        "one_minus_rank_loss": 1 - np.nan_to_num(np.concatenate(rank_losses)).mean(),
        "fmax": _divide_or_zero(2 * precision * recall, precision + recall).max(),
        "raccuracy": _compute_mean(np.concatenate(recovered_fractions)),
        "coverage": np.concatenate(last_ranks).mean() - 1,
    }
    return Evaluation({name: float(value) for name, value in metrics.items()}, term_auc)


def compute_recovered_fractions(scores: Scores, truth: csr_array, hidden: csr_array) -> Floats:
    """Return the per-gene values that RAccuracy averages, without computing the other metrics."""
    blocks = iterate_ranked_blocks(scores, truth)
    return np.concatenate(
        [block.compute_recovered_fractions(hidden[rows]) for rows, block in blocks]
    )


def _divide_or_zero(numerator: Floats, denominator: Floats) -> Floats:
    return np.divide(numerator, denominator, out=np.zeros(len(numerator)), where=denominator > 0)


def _compute_mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else np.nan
