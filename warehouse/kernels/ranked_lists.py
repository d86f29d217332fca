"""GOTA's metrics, which compare each paper's ranked terms with its labels.

`ranked` has one row of term indices per paper, by descending score and padded with -1. Each metric
has the same shape: column k - 1 is its value for the top k terms.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtr

from gowh.warehouse.kernels.arrays import Floats, Indices, select_top_k_per_row
from gowh.warehouse.kernels.set_similarity import TermGraph, compute_paired_lin


def select_top_terms(scores: Floats, k: int) -> Indices:
    """Return the `k` highest-scoring terms of each row, in the format of `ranked`."""
    top_k = select_top_k_per_row(scores, k)
    ranked = np.full((len(scores), k), -1, dtype=np.int32)
    ranked[top_k.row, top_k.rank - 1] = top_k.column
    return ranked


def compute_exact_metrics(ranked: Indices, labels: csr_array) -> dict[str, Floats]:
    """Compute the metrics that count only exact matches with `labels`.

    Examples
    --------
    >>> metrics = compute_exact_metrics(np.array([[2, 0, -1]]), csr_array([[1, 1, 0]]))
    >>> metrics["mrr"].tolist(), metrics["recall"].tolist()
    ([[0.0, 0.5, 0.5]], [[0.0, 0.5, 0.5]])
    """
    papers = np.arange(len(ranked))[:, None]
    is_hit = np.isin(papers * labels.shape[1] + ranked, _get_flat_indices(labels)) & (ranked >= 0)
    hit_counts = is_hit.cumsum(axis=1)
    return {
        "mrr": np.maximum.accumulate(is_hit / np.arange(1, ranked.shape[1] + 1), axis=1),
        "recall": hit_counts / np.diff(labels.indptr)[:, None],
        "hit_rate": np.sign(hit_counts).astype(float),
    }


def compute_hierarchical_metrics(
    ranked: Indices, labels: csr_array, graph: TermGraph
) -> dict[str, Floats]:
    """Compute precision and recall between the ancestor sets of `ranked` and `labels`."""
    papers, ranks = np.nonzero(ranked >= 0)
    entries, ancestors = graph.ancestors[ranked[papers, ranks]].nonzero()
    # Entries are sorted by rank, so an ancestor enters the set at its first occurrence.
    keys, first_index = np.unique(papers[entries] * labels.shape[1] + ancestors, return_index=True)
    first_cells = papers[entries[first_index]] * ranked.shape[1] + ranks[entries[first_index]]
    truth = labels @ graph.ancestors

    def accumulate_counts(cells: Indices) -> Indices:
        return np.bincount(cells, minlength=ranked.size).reshape(ranked.shape).cumsum(axis=1)

    true_positive_counts = accumulate_counts(first_cells[np.isin(keys, _get_flat_indices(truth))])
    return {
        "hp": true_positive_counts / np.maximum(accumulate_counts(first_cells), 1),
        "hr": true_positive_counts / np.diff(truth.indptr)[:, None],
    }


def compute_information_metrics(
    ranked: Indices, labels: csr_array, graph: TermGraph
) -> dict[str, Floats]:
    """Average the best Lin match of each ranked term among `labels` (ip), and the reverse (ir)."""
    papers, label_terms = labels.nonzero()
    predictions, starts = ranked[papers], labels.indptr[:-1]
    lin = compute_paired_lin(graph, predictions.clip(0), label_terms[:, None]) * (predictions >= 0)
    prediction_match_sums = np.maximum.reduceat(lin, starts).cumsum(axis=1)
    label_match_sums = np.add.reduceat(np.maximum.accumulate(lin, axis=1), starts)
    return {
        "ip": prediction_match_sums / np.maximum((ranked >= 0).cumsum(axis=1), 1),
        "ir": label_match_sums / np.diff(labels.indptr)[:, None],
    }


def compute_paired_t_test_p_value(differences: Floats) -> float | None:
    """Return the one-sided p-value of a paired t-test that the mean of `differences` is > 0."""
    if len(differences) < 2 or not differences.any():
        return None
    with np.errstate(divide="ignore"):
        t_statistic = differences.mean() / differences.std(ddof=1) * np.sqrt(len(differences))
    return float(stdtr(len(differences) - 1, -t_statistic))


def _get_flat_indices(matrix: csr_array) -> Indices:
    rows, columns = matrix.nonzero()
    return np.asarray(rows.astype(np.int64) * matrix.shape[1] + columns)
