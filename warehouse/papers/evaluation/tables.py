"""Aggregates per-paper metrics into the means and t-tests of the supplement's tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gowh.warehouse.kernels.arrays import Indices
from gowh.warehouse.kernels.ranked_lists import compute_paired_t_test_p_value
from gowh.warehouse.papers.evaluation.tasks import PaperMetrics

CUTOFFS = (10, 20)


def summarise_metrics(
    metrics: PaperMetrics, subset_rows: Indices, reference: PaperMetrics | None
) -> Iterator[dict[str, Any]]:
    """Yield the rows of `metric` for `subset_rows`. A t-test uses those also in `reference`."""
    is_in_subset = np.isin(metrics.rows, subset_rows)
    if not is_in_subset.any():
        return
    values = {metric: matrix[is_in_subset] for metric, matrix in metrics.values.items()}
    reference = reference or metrics
    _, indices, reference_indices = np.intersect1d(
        metrics.rows[is_in_subset], reference.rows, return_indices=True
    )
    common_columns = {"paper_count": int(is_in_subset.sum())}

    for metric, k in [("ip", 1), *((metric, k) for k in CUTOFFS for metric in values)]:
        paper_values = values[metric][:, k - 1]
        differences = reference.values[metric][reference_indices, k - 1] - paper_values[indices]
        yield common_columns | {
            "metric": metric,
            "k": k,
            "value": paper_values.mean(),
            "p_value": compute_paired_t_test_p_value(differences),
        }

    precision, recall = values["hp"].mean(axis=0), values["hr"].mean(axis=0)
    f_scores = 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)
    for k in CUTOFFS:
        yield common_columns | {"metric": "hf", "k": k, "value": f_scores[k - 1]}
        yield common_columns | {"metric": "hf_max", "k": k, "value": f_scores[:k].max()}
