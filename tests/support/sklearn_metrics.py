"""The six metrics on dense matrices, computed by scikit-learn where it implements them.

Tie-breaking is undefined for predicted sets and coverage; compare those on scores without ties.
"""

import numpy as np
from sklearn.metrics import coverage_error, f1_score, label_ranking_loss, roc_auc_score


def select_top_entries(scores, counts):
    order = np.argsort(-scores, axis=1)
    is_selected = np.zeros(scores.shape, dtype=bool)
    np.put_along_axis(is_selected, order, np.arange(scores.shape[1]) < counts[:, None], axis=1)
    return is_selected & (scores > 0)


def compute_fmax(scores, truth):
    fmax, true_counts = 0, truth.sum(axis=1)
    for threshold in (np.arange(1, 101) / 100).astype(np.float32):
        is_selected = scores >= threshold
        counts = np.count_nonzero(is_selected, axis=1)
        true_positives = np.count_nonzero(is_selected & truth, axis=1)
        if true_positives.any():
            precision = (true_positives[counts > 0] / counts[counts > 0]).mean()
            recall = (true_positives / true_counts).mean()
            fmax = max(fmax, 2 * precision * recall / (precision + recall))
    return fmax


def compute_term_auc(scores, truth):
    has_both_classes = truth.any(axis=0) & ~truth.all(axis=0)
    # One call per term: on a whole matrix, roc_auc_score is much slower at extracting columns.
    return list(
        map(roc_auc_score, truth.T[has_both_classes], scores.T[has_both_classes], strict=True)
    )


def compute_six_metrics(scores, truth, hidden):
    hidden_counts = hidden.sum(axis=1)
    top_unknown = select_top_entries(np.where(truth & ~hidden, 0, scores), hidden_counts)
    recovered_counts = (top_unknown & hidden).sum(axis=1)
    predicted = select_top_entries(scores, truth.sum(axis=1))
    return {
        "macro_f1": f1_score(truth, predicted, average="macro", zero_division=0),
        "avg_roc": np.mean(compute_term_auc(scores, truth)),
        "one_minus_rank_loss": 1 - label_ranking_loss(truth, scores),
        "fmax": compute_fmax(scores, truth),
        "raccuracy": (
            recovered_counts[hidden_counts > 0] / hidden_counts[hidden_counts > 0]
        ).mean(),
        "coverage": coverage_error(truth, scores) - 1,
    }
