"""The paired bootstrap difference from the best baseline, against a dense computation."""

import numpy as np
import pytest

import gowh
from tests.support.reference_implementations import compute_closure
from tests.support.synthetic_history import NEW_SNAPSHOT, OLD_SNAPSHOT, SyntheticHistory

SEED, RESAMPLE_COUNT = 7, 500
THRESHOLDS = np.arange(0.01, 1, 0.01)
SUBSETS = "partial", "none"
DIFFERENCE_COLUMNS = ["baseline", "difference", "difference_low", "difference_high"]


class DenseBacktest:
    """Runs a backtest, and repeats it on dense matrices built from the rows of the GAF files."""

    def __init__(self, warehouse):
        history, self.warehouse = SyntheticHistory(), warehouse
        history.load_new_snapshot(history.load_old_snapshot(warehouse))
        self.run = gowh.backtest(
            OLD_SNAPSHOT, NEW_SNAPSHOT, aspect="BP", seed=SEED, db=warehouse.db
        )
        self.genes = sorted({row.split("\t")[1] for row in history.old_rows})
        self.term_ids = history.ontology.ids
        self.ancestors = compute_closure(history.ontology.parents)
        self.known = self.build_matrix(row for row in history.old_rows if "\tIDA\t" in row)
        self.gained = self.build_matrix(history.added_rows) & ~self.known
        bits = dict(warehouse.fetch_rows("SELECT term_id, bits FROM information_accretion('old')"))
        self.bits = np.array([bits[term_id] for term_id in self.term_ids])
        naive = np.tile(self.known.sum(axis=0) / self.known.any(axis=1).sum(), (len(self.genes), 1))
        inferred = (self.build_matrix(history.old_rows) + naive) / 2
        self.baseline_scores = {"naive": naive, "inferred": inferred}

    def build_matrix(self, gaf_rows):
        """Return genes by terms, propagated. Genes absent from the old snapshot are omitted."""
        direct = np.zeros((len(self.genes), len(self.term_ids)), dtype=bool)
        for _, gene, _, _, term_id, *_ in (row.split("\t") for row in gaf_rows):
            if gene in self.genes:
                direct[self.genes.index(gene), self.term_ids.index(term_id)] = True
        return direct @ self.ancestors

    def bootstrap_f_micro_w(self, scores, subset):
        """Return f_micro_w of the genes of `subset`, followed by that of each resample."""
        in_subset = self.known.any(axis=1) == (subset == "partial")
        genes = np.flatnonzero(self.gained.any(axis=1) & in_subset)
        propagated = (scores[:, :, None] * self.ancestors).max(axis=1) * ~self.known
        is_predicted = propagated >= THRESHOLDS[:, None, None]
        predicted_bits, hit_bits = (
            is_predicted @ self.bits,
            (is_predicted & self.gained) @ self.bits,
        )
        true_bits = self.gained @ self.bits
        multiplicities = np.random.default_rng(SEED).multinomial(
            len(genes), np.full(len(genes), 1 / len(genes)), RESAMPLE_COUNT
        )
        values = []
        for sample in [genes, *(np.repeat(genes, counts) for counts in multiplicities)]:
            denominators = predicted_bits[:, sample].sum(axis=1) + true_bits[sample].sum()
            values.append((2 * hit_bits[:, sample].sum(axis=1) / denominators).max())
        return np.array(values)

    def rank_baselines(self, subset):
        values = {
            name: self.bootstrap_f_micro_w(scores, subset)[0]
            for name, scores in self.baseline_scores.items()
        }
        return sorted(values, key=values.get, reverse=True)

    def compute_difference(self, scores, subset):
        """Return the expected values of DIFFERENCE_COLUMNS."""
        baseline, _ = self.rank_baselines(subset)
        baseline_values = self.bootstrap_f_micro_w(self.baseline_scores[baseline], subset)
        difference, *resampled = self.bootstrap_f_micro_w(scores, subset) - baseline_values
        return baseline, difference, *np.quantile(resampled, [0.025, 0.975])

    def score_matrix(self, scores):
        lines = (
            f"{self.genes[gene]}\t{self.term_ids[term]}\t{scores[gene, term]}\n"
            for gene, term in np.argwhere(scores)
        )
        path = self.warehouse.write_file("".join(lines))
        return gowh.score(path, name="custom", db=self.warehouse.db)

    def fetch_differences(self, run, subset):
        rows = self.warehouse.fetch_rows(
            f"SELECT method, {', '.join(DIFFERENCE_COLUMNS)} FROM backtest_difference "
            "WHERE run_id = ? AND subset = ?",
            run.run_id,
            subset,
        )
        assert len(rows) == len({row[0] for row in rows})
        return {row[0]: row[1:] for row in rows}


@pytest.fixture(scope="module")
def backtest(create_warehouse):
    return DenseBacktest(create_warehouse())


def get_summary_difference(run, method):
    return tuple(run.summary.set_index("method").loc[method, DIFFERENCE_COLUMNS])


@pytest.mark.parametrize("subset", SUBSETS)
def test_backtest_compares_every_other_method_with_best_baseline(backtest, subset):
    best_baseline, other_baseline = backtest.rank_baselines(subset)
    differences = backtest.fetch_differences(backtest.run, subset)
    assert {method: row[0] for method, row in differences.items()} == {
        "learned": best_baseline,
        other_baseline: best_baseline,
    }
    expected = backtest.compute_difference(backtest.baseline_scores[other_baseline], subset)
    assert differences[other_baseline] == pytest.approx(expected, abs=1e-6)


def test_summary_has_differences_of_partial_subset(backtest):
    for method, expected in backtest.fetch_differences(backtest.run, "partial").items():
        assert get_summary_difference(backtest.run, method) == pytest.approx(expected)
    best_baseline, _ = backtest.rank_baselines("partial")
    summary = backtest.run.summary.set_index("method")
    assert summary.loc[best_baseline, DIFFERENCE_COLUMNS].isna().all()
    assert summary.difference["learned"] == pytest.approx(
        summary.f_micro_w["learned"] - summary.f_micro_w[best_baseline]
    )


def test_difference_of_scored_file_equals_dense_paired_bootstrap(backtest):
    rng, shape = np.random.default_rng(0), backtest.known.shape
    scores = rng.random(shape) * (rng.random(shape) < np.where(backtest.gained, 0.8, 0.02))
    run = backtest.score_matrix(scores)
    for subset in SUBSETS:
        expected = backtest.compute_difference(scores, subset)
        assert backtest.fetch_differences(run, subset) == {
            "custom": pytest.approx(expected, abs=1e-6)
        }
    _, difference, low, high = expected = backtest.compute_difference(scores, "partial")
    assert 0 < low < difference < high
    assert get_summary_difference(run, "custom") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("subset", SUBSETS)
def test_file_with_scores_of_best_baseline_has_zero_difference(backtest, subset):
    baseline, _ = backtest.rank_baselines(subset)
    run = backtest.score_matrix(backtest.baseline_scores[baseline])
    assert backtest.fetch_differences(run, subset) == {
        "custom": pytest.approx((baseline, 0, 0, 0), abs=1e-12)
    }
