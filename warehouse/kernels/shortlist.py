"""Shortlist precision: how many of the strongest specific predictions came true, one a gene."""

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, find_nonempty_rows

SHORTLIST_LENGTH, MAX_SPECIFIC_FREQUENCY = 500, 0.02


def find_best_terms(
    scores: Floats, known: csr_array, truth: csr_array, implied: csr_array
) -> Floats:
    """Return the score of each gene's best specific term, and whether it came true.

    Parameters
    ----------
    scores, truth, implied : shape (n_genes, n_terms)
        Of one batch of genes, as in `cafa.count_predictions`.
    known : shape (any, n_terms)
        The known terms of all genes, which decide the terms that are specific.

    Returns
    -------
    ndarray, shape (n_genes, 2, 2)
        The score and the hit, among all terms and among those that are not implied. If several
        terms have the best score, the hit is the fraction of them that came true.
    """
    max_gene_count = MAX_SPECIFIC_FREQUENCY * len(find_nonempty_rows(known))
    scores = scores * (known.sum(axis=0) <= max_gene_count)
    results, (gene, term) = np.zeros((len(scores), 2, 2)), truth.nonzero()
    for subset in range(2):
        best_scores = scores.max(axis=1)
        is_best = scores == best_scores[:, None]
        hit_counts = np.bincount(gene, is_best[gene, term], len(scores))
        results[:, subset] = np.column_stack((best_scores, hit_counts / is_best.sum(axis=1)))
        scores[implied.nonzero()] = 0
    return results


def compute_metrics(best_terms: Floats) -> dict[str, float]:
    """Return the metrics of the rows of `find_best_terms`, except those of an empty shortlist.

    Examples
    --------
    >>> compute_metrics(np.array([[[0.5, 1], [0, 0]], [[0.25, 0], [0, 0]]]))
    {'shortlist_precision': 0.5, 'shortlist_mean_score': 0.375}
    """
    metrics = {}
    for name, subset in ("shortlist", best_terms[:, 0]), ("novel_shortlist", best_terms[:, 1]):
        scores, hits = subset[subset[:, 0] > 0].T
        if length := min(len(scores), SHORTLIST_LENGTH):
            # The genes that tie for the last positions share them.
            cutoff = np.sort(scores)[-length]
            is_above, is_tied = scores > cutoff, scores == cutoff
            weights = is_above + is_tied * (length - is_above.sum()) / is_tied.sum()
            metrics[f"{name}_precision"] = float(weights @ hits / length)
            metrics[f"{name}_mean_score"] = float(weights @ scores / length)
    return metrics
