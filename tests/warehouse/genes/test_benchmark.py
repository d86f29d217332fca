import json

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

import gowh
from gowh.warehouse.genes.evaluation.benchmark.tuning import cross_validate
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.itss import Itss
from gowh.warehouse.genes.settings import BenchmarkSettings
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.runner import run_job
from gowh.warehouse.kernels.masking import sample_masking_order
from gowh.warehouse.kernels.metrics import compute_recovered_fractions
from tests.support import sklearn_metrics
from tests.support.input_builders import B, build_gaf, build_obo, build_row
from tests.support.random_ontologies import SyntheticAnnotations
from tests.support.reference_implementations import (
    compute_closure,
    compute_structural_ic,
    finalise_scores,
    score_drw,
    score_itss,
)

ANNOTATIONS = SyntheticAnnotations(genes=60)
IS_COMMON_TERM = ANNOTATIONS.known.sum(axis=0) >= 3
TRUTH = ANNOTATIONS.known[:, IS_COMMON_TERM]
TERM_IDS = list(np.array(ANNOTATIONS.ids)[IS_COMMON_TERM])


@pytest.fixture
def warehouse(warehouse):
    warehouse.load(ANNOTATIONS.obo, ANNOTATIONS.gaf)
    return warehouse


@pytest.fixture(scope="module")
def benchmarked_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(ANNOTATIONS.obo, ANNOTATIONS.gaf)
    warehouse.result = warehouse.run_cli(
        "benchmark", "genes", "--aspect", "BP", "--repeats", "5", "--k", "5"
    )
    return warehouse


def fetch_pair_matrix(warehouse, relation):
    pairs = np.zeros(TRUTH.shape, dtype=bool)
    for symbol, term_id in warehouse.fetch_rows(f"SELECT symbol, term_id FROM {relation}"):
        pairs[int(symbol[1:]), TERM_IDS.index(term_id)] = True
    return pairs


def test_every_task_stores_six_metrics(benchmarked_warehouse):
    assert len(benchmarked_warehouse.result.stdout.splitlines()) == 2 + 8 * 3
    assert benchmarked_warehouse.fetch_rows(
        "SELECT count(value), count(DISTINCT metric) FROM metric"
    ) == [(8 * 3 * 5 * 6, 6)]
    assert set(
        benchmarked_warehouse.fetch_rows("SELECT method, k FROM metric WHERE k NOTNULL")
    ) == {
        ("drw-knn", 5),
        ("itss", 50),
    }
    assert benchmarked_warehouse.fetch_rows("SELECT kind, seed FROM run") == [
        ("benchmark genes", 0)
    ]
    assert benchmarked_warehouse.fetch_rows("FROM suggesting_run") == []


@pytest.mark.parametrize("missing", [1, 2, 99])
def test_masked_train_and_test_partition_annotations(benchmarked_warehouse, missing):
    train, test = (
        fetch_pair_matrix(benchmarked_warehouse, f"masked_{part}(2, {missing})")
        for part in ("train", "test")
    )
    assert not IS_COMMON_TERM.all()
    assert np.array_equal(train ^ test, TRUTH)
    assert np.array_equal(test.sum(axis=1), np.minimum(missing, TRUTH.sum(axis=1) - 1))
    assert np.array_equal(
        train @ compute_closure(ANNOTATIONS.parents[np.ix_(IS_COMMON_TERM, IS_COMMON_TERM)]), train
    )


def test_task_metrics_equal_scikit_learn_on_dense_reference(benchmarked_warehouse):
    train = fetch_pair_matrix(benchmarked_warehouse, "masked_train(2, 3)")
    raw_scores = score_drw(train, ANNOTATIONS.parents[np.ix_(IS_COMMON_TERM, IS_COMMON_TERM)])
    scores = (finalise_scores(raw_scores, train) + train).astype(np.float32)
    expected = sklearn_metrics.compute_six_metrics(scores, TRUTH, TRUTH & ~train)
    task_filter = "method = 'drw' AND missing = 3 AND repeat = 2"
    actual = dict(
        benchmarked_warehouse.fetch_rows(f"SELECT metric, value FROM metric WHERE {task_filter}")
    )
    for name in ("avg_roc", "one_minus_rank_loss", "fmax"):
        assert actual[name] == pytest.approx(expected[name])
    # The scores have ties, so the reference RAccuracy is averaged over random tie-breaks.
    jitters = np.random.default_rng(0).random((100, *scores.shape)) * 1e-9
    hidden = TRUTH & ~train
    selections = [
        sklearn_metrics.select_top_entries(
            np.where(train | (scores == 0), 0, scores + jitter), hidden.sum(axis=1)
        )
        for jitter in jitters
    ]
    recovered_fractions = (np.mean(selections, axis=0) * hidden).sum(axis=1) / np.maximum(
        hidden.sum(axis=1), 1
    )
    assert actual["raccuracy"] == pytest.approx(
        recovered_fractions[hidden.any(axis=1)].mean(), abs=0.003
    )
    aucs = dict(
        benchmarked_warehouse.fetch_rows(f"SELECT term_id, auc FROM term_auc WHERE {task_filter}")
    )
    two_class_terms = np.array(TERM_IDS)[~TRUTH.all(axis=0)]
    assert [aucs[term_id] for term_id in two_class_terms] == pytest.approx(
        sklearn_metrics.compute_term_auc(scores, TRUTH)
    )


def test_benchmark_hidden_counts_hidden_pairs_and_emptied_terms(benchmarked_warehouse):
    training_matrices = [
        fetch_pair_matrix(benchmarked_warehouse, f"masked_train({split}, 5)")
        for split in range(1, 6)
    ]
    hidden_count = np.mean([TRUTH.sum() - train.sum() for train in training_matrices])
    emptied_count = np.mean([(~train.any(axis=0)).sum() for train in training_matrices])
    [actual] = benchmarked_warehouse.fetch_rows(
        "SELECT * EXCLUDE (run_id, aspect, missing) FROM benchmark_hidden WHERE missing = 5"
    )
    assert emptied_count > 0
    assert actual == pytest.approx((*TRUTH.shape, hidden_count, emptied_count))


@pytest.mark.parametrize(("metric", "select_best"), [("raccuracy", max), ("coverage", min)])
def test_benchmark_result_has_means_and_paired_t_tests(benchmarked_warehouse, metric, select_best):
    where_clause = f"WHERE metric = '{metric}' AND missing = 3"
    values = dict(
        benchmarked_warehouse.fetch_rows(
            f"SELECT method, list(value ORDER BY repeat) FROM metric {where_clause} GROUP BY 1"
        )
    )
    best_method = select_best(values, key=lambda method: np.mean(values[method]))
    query = (
        "SELECT method, mean, sd, p_value, is_best, is_comparable "
        f"FROM benchmark_result {where_clause}"
    )
    table = benchmarked_warehouse.fetch_rows(query)
    assert len(table) == 8
    for method, *actual in table:
        method_values = values[method]
        p_value = (
            1
            if method_values == values[best_method]
            else stats.ttest_rel(method_values, values[best_method]).pvalue
        )
        assert actual == pytest.approx(
            [
                np.mean(method_values),
                np.std(method_values, ddof=1),
                p_value,
                method_values == values[best_method],
                p_value >= 0.05,
            ]
        )


def test_t_test_p_equals_scipy(benchmarked_warehouse):
    query = "SELECT t, df, t_test_p(t, df) FROM unnest(?) AS a(t), range(1, 60) AS b(df)"
    t, df, actual = np.array(benchmarked_warehouse.fetch_rows(query, [0.0, -0.5, 2.1, 30.0])).T
    np.testing.assert_allclose(actual, 2 * stats.t.sf(abs(t), df), atol=1e-12)


def test_auc_difference_is_averaged_by_term_size(benchmarked_warehouse):
    query = "SELECT term_id, avg(auc) FROM term_auc WHERE method = ? AND missing = 3 GROUP BY 1"
    knn_aucs, itss_aucs = (
        dict(benchmarked_warehouse.fetch_rows(query, method)) for method in ("drw-knn", "itss")
    )
    sizes = dict(zip(TERM_IDS, TRUTH.sum(axis=0), strict=True))
    groups = {"[3,10)": range(3, 10), "[10,30)": range(10, 30), "30+": range(30, 99)}
    table = benchmarked_warehouse.fetch_rows(
        "SELECT size_group, term_count, mean_difference FROM auc_difference_by_size "
        "WHERE method = 'drw-knn' AND other_method = 'itss' AND missing = 3"
    )
    assert len(table) == 3
    for group, *actual in table:
        differences = [
            knn_aucs[term] - itss_aucs[term] for term in knn_aucs if sizes[term] in groups[group]
        ]
        assert actual == pytest.approx([len(differences), np.mean(differences)])


def test_splits_are_stored_once_per_seed_and_repeat(warehouse):
    for seed, repeats, missing in [(0, 1, 1), (0, 2, 1), (1, 1, 1)]:
        gowh.benchmark_genes(
            method="drw", seed=seed, repeats=repeats, missing=missing, db=warehouse.db
        )
    assert warehouse.fetch_rows("SELECT seed, repeat FROM masked_split ORDER BY split_id") == [
        (0, 1),
        (0, 2),
        (1, 1),
    ]
    first, repeated, reseeded = warehouse.fetch_column(
        "SELECT value FROM metric WHERE repeat = 1 AND metric = 'raccuracy' ORDER BY run_id"
    )
    assert first == repeated != reseeded


def test_interrupted_benchmark_resumes(warehouse):
    settings = BenchmarkSettings(method=["drw", "pill"], missing=[1], repeats=3)
    computed_tasks = []

    class InterruptingExecutor(Executor):
        def __init__(self, task_limit):
            self.task_limit = task_limit

        def map_items(self, function, items):
            for task in items:
                if len(computed_tasks) == self.task_limit:
                    raise KeyboardInterrupt
                computed_tasks.append(task.result_path.name)
                yield function(task)

    with pytest.raises(KeyboardInterrupt):
        run_job(warehouse.db, settings, InterruptingExecutor(4))
    assert warehouse.fetch_rows("FROM run") == []
    settings = BenchmarkSettings(species="human", method=["pill", "drw"], missing=[1], repeats=3)
    resumed = run_job(warehouse.db, settings, InterruptingExecutor(99))

    assert len(computed_tasks) == len(set(computed_tasks)) == 6
    assert list(warehouse.directory.glob(".*.run-*")) == []
    uninterrupted = run_job(warehouse.db, settings)
    assert [row[1:] for row in resumed.values] == [row[1:] for row in uninterrupted.values]


def test_cross_validation_equals_dense_reference():
    known, parents = ANNOTATIONS.known, ANNOTATIONS.parents
    context = MethodInputs(csr_array(parents), compute_structural_ic(compute_closure(parents)))
    train = csr_array(known, dtype=float)
    trials = cross_validate(Itss(), train, context, np.random.default_rng(0))

    rng, step = np.random.default_rng(0), np.zeros(known.shape)
    gene_folds = rng.permutation(len(known)) % 5
    step[known] = sample_masking_order(train, context.parents, rng)
    for k, threshold, raccuracy in trials[::25]:
        recovered_fractions = []
        for fold in range(5):
            hidden = (step > 0) & (step <= 3) & (gene_folds == fold)[:, None]
            scores = score_itss(known & ~hidden, parents, k, threshold).astype(np.float32)
            recovered_fractions += list(
                compute_recovered_fractions(scores, train, csr_array(hidden))
            )
        assert raccuracy == pytest.approx(np.mean(recovered_fractions), abs=0.005)
    assert trials[0].raccuracy - trials[-1].raccuracy > 0.05


def test_tuning_evaluates_grids_and_predict_uses_best_trial(warehouse):
    methods = ["drw-knn", "itss"]
    with pytest.raises(gowh.GowhError, match="has not been tuned for human BP"):
        gowh.predict(method=methods, tuned=True, db=warehouse.db)
    gowh.benchmark_genes(method=[*methods, "drw"], missing=1, repeats=1, tune=True, db=warehouse.db)

    trial_query = (
        "SELECT method, count(*), count(DISTINCT raccuracy) > 1 FROM tuning GROUP BY 1 ORDER BY 1"
    )
    assert warehouse.fetch_rows(trial_query) == [("drw-knn", 10, True), ("itss", 110, True)]
    best_trials = warehouse.fetch_rows(
        "SELECT method, k, threshold, raccuracy FROM tuning WHERE is_chosen ORDER BY 1"
    )
    assert [row[3] for row in best_trials] == warehouse.fetch_column(
        "SELECT max(raccuracy) FROM tuning GROUP BY method ORDER BY method"
    )
    assert warehouse.fetch_rows(
        "SELECT DISTINCT method, k FROM metric WHERE k NOTNULL ORDER BY 1"
    ) == [row[:2] for row in best_trials]

    with pytest.raises(gowh.GowhError, match="--evidence all"):
        gowh.predict(method=methods, tuned=True, evidence="all", db=warehouse.db)
    tuned_run_id = gowh.predict(method=methods, tuned=True, db=warehouse.db).run_id
    (_, k, *_), (_, itss_k, threshold, _) = best_trials
    explicit_run_id = gowh.predict(
        method=methods, k=k, itss_k=itss_k, itss_threshold=threshold, db=warehouse.db
    ).run_id
    query = "SELECT * EXCLUDE run_id FROM gene_prediction WHERE run_id = ? ORDER BY ALL"
    assert warehouse.fetch_rows(query, tuned_run_id) == warehouse.fetch_rows(query, explicit_run_id)
    [options] = warehouse.fetch_column(
        "SELECT options FROM run_scope WHERE run_id = ? AND method = 'itss'", tuned_run_id
    )
    assert json.loads(options) == {"k": itss_k, "threshold": threshold}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"missing": 0}, "--missing"),
        ({"repeats": 0}, "--repeats"),
        ({"seed": -1}, "--seed"),
        ({"itss_threshold": 2}, "--itss-threshold must be at most 1"),
        ({"tune": True, "k": 10}, "Omit --k=10"),
        ({"tune": True, "method": "naive"}, "--tune is for drw-knn and itss"),
        ({"aspect": "CC"}, "No term has three genes"),
    ],
)
def test_benchmark_rejects_invalid_options(benchmarked_warehouse, options, message):
    with pytest.raises(gowh.GowhError, match=message):
        gowh.benchmark_genes(db=benchmarked_warehouse.db, **options)


def test_benchmark_requires_single_species(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", B), build_row("Q1", B, taxon="taxon:7227"))
    )
    with pytest.raises(gowh.GowhError, match="--species: fly, human"):
        gowh.benchmark_genes(db=warehouse.db)
