"""Counts the hits of each batch of a backtest, and computes a model's metrics from the counts."""

from collections.abc import Sequence

import numpy as np
from pandas import DataFrame

from gowh.warehouse.genes.models import Batch, load_model
from gowh.warehouse.genes.scoring import compute_scores
from gowh.warehouse.jobs.pickles import load_pickle, save_pickle
from gowh.warehouse.kernels import cafa, shortlist
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.cafa import ThresholdCounts
from gowh.warehouse.kernels.hierarchy import propagate_max_to_ancestors

RESAMPLE_COUNT = 500
SUBSETS = ("partial", "limited", "none")
RESAMPLE_TABLE = "internal.backtest_resample"


def count_batch_hits(batch: Batch) -> None:
    """Write the counts of each gene that gained a term, and their sum over all genes."""
    # The taxon constraints are newer than the old snapshot, so a backtest does not apply them.
    method, known, _, truth, score_scale, _ = load_model(batch.model_path)
    rows = np.arange(batch.start, batch.stop)
    rows = rows[truth.genes["is_in_both"].to_numpy()[rows]]
    scores = compute_scores(method, rows) if len(rows) else np.zeros((0, len(truth.bits)))
    if not method.is_bounded:
        scores /= score_scale + scores  # Preserves the order, within the range of the thresholds.
    propagate_max_to_ancestors(scores, method.context.parents)
    scores[known[rows].nonzero()] = 0
    truth = truth[rows]
    counts = cafa.count_predictions(scores, truth.gained, truth.implied, truth.bits)
    has_gain = truth.genes["true_count"].to_numpy() > 0
    gene_counts = [values[has_gain] for values in counts]
    totals = [values.sum(axis=0) for values in counts]
    best_terms = shortlist.find_best_terms(scores, known, truth.gained, truth.implied)
    genes = truth.genes["gene"].to_numpy()[has_gain]
    save_pickle(batch.result_path, (genes, gene_counts, totals, best_terms))


def compute_metric_tables(
    batches: Sequence[Batch], genes: DataFrame, seed: int
) -> dict[str, DataFrame]:
    """Return one model's rows by table name."""
    gaining_genes = genes[genes["true_count"] > 0].reset_index(drop=True)
    parts = (load_pickle(batch.result_path) for batch in batches)
    *batch_counts, best_terms = zip(*parts, strict=True)
    counts, total = _merge_counts(gaining_genes["gene"].to_numpy(), *batch_counts)
    gene_count = int(genes["is_in_both"].sum())
    metrics = [
        {"subset": "all", "gene_count": gene_count, "metric": name, "value": values[0] / gene_count}
        for name, values in cafa.compute_top_precisions(total, np.ones((1, 1))).items()
    ]
    metrics += [
        {"subset": "all", "gene_count": gene_count, "metric": name, "value": value}
        for name, value in shortlist.compute_metrics(np.concatenate(best_terms)).items()
    ]
    resamples = []
    for subset in SUBSETS:
        subset_genes = gaining_genes[gaining_genes["knowledge"] == subset]
        if not (size := len(subset_genes)):
            continue
        # The same seed gives every method the same resamples. Row 0 is the original sample.
        draws = np.random.default_rng(seed).multinomial(
            size, np.full(size, 1 / size), RESAMPLE_COUNT
        )
        samples = np.vstack([np.ones(size), draws])
        subset_counts = ThresholdCounts(*(values[subset_genes.index] for values in counts))
        true_count, true_bits = subset_genes[["true_count", "true_bits"]].to_numpy(float).T
        results = cafa.compute_metrics(subset_counts, true_count, true_bits, samples)
        for name, values in results.items():
            low, high = np.quantile(values[1:], [0.025, 0.975])
            row = {"subset": subset, "gene_count": size, "value": values[0]}
            metrics.append(row | {"metric": name, "low": low, "high": high})
            if name == "f_micro_w":
                resamples.append(row | {"resampled_values": values[1:].tolist()})
        if subset == "partial":
            [precision], [recall] = cafa.compute_weighted_curve(
                subset_counts, true_bits, samples[:1]
            )
    curve = {
        "threshold": cafa.THRESHOLDS.round(2),
        "precision": precision,
        "recall": recall,
        "prediction_count": total.predicted_count[0],
        "confirmed_count": total.true_positive_count[0],
        "score_sum": total.score_sum[0],
    }
    return {
        "metric": DataFrame(metrics),
        "backtest_curve": DataFrame(curve),
        RESAMPLE_TABLE: DataFrame(resamples),
    }


def _merge_counts(
    genes: Indices,
    batch_genes: Sequence[Indices],
    batch_counts: Sequence[list[Floats]],
    batch_totals: Sequence[list[Floats]],
) -> tuple[ThresholdCounts, ThresholdCounts]:
    """Return a row for each of `genes`, zero if it was not scored, and the total of all genes."""
    total = ThresholdCounts(
        *(np.sum(parts, axis=0, keepdims=True) for parts in zip(*batch_totals, strict=True))
    )
    counts = ThresholdCounts(*(np.zeros((len(genes), *values.shape[1:])) for values in total))
    for values, parts in zip(counts, zip(*batch_counts, strict=True), strict=True):
        values[np.searchsorted(genes, np.concatenate(batch_genes))] = np.concatenate(parts)
    return counts, total
