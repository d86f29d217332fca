import numpy as np
import pytest
from scipy.stats import ttest_rel

import gowh
from gowh.warehouse.errors import StateError
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.papers.evaluation import tasks
from gowh.warehouse.papers.evaluation.job import run_paper_benchmark
from gowh.warehouse.papers.evaluation.tasks import rank_terms
from gowh.warehouse.papers.method_registry import BUILTIN_METHODS
from gowh.warehouse.papers.settings import EXPERIMENTS, PaperBenchmarkSettings
from tests.support.synthetic_corpus import (
    BINDING,
    ONTOLOGY,
    TOPICS,
    UNUSED_TERM,
    SyntheticCorpus,
    build_jsonl,
)

SMALL_TASK_COUNT = 8


@pytest.fixture(scope="module")
def corpus():
    return SyntheticCorpus(240)


@pytest.fixture(scope="module")
def benchmarked_warehouse(create_warehouse, corpus):
    warehouse = corpus.populate_warehouse(create_warehouse())
    warehouse.run = gowh.benchmark_papers(db=warehouse.db)
    return warehouse


def fetch_test_pmids(warehouse, split="hash"):
    query = f"SELECT pmid FROM paper_split JOIN publication USING (paper_id) WHERE {split}_part = ?"
    return warehouse.fetch_column(query, "test")


def fetch_metrics(warehouse, run_id):
    query = "SELECT * EXCLUDE (run_id) FROM metric WHERE run_id = ? ORDER BY ALL"
    return warehouse.fetch_rows(query, run_id)


def list_checkpoints(warehouse):
    return list(warehouse.directory.glob(".*.run-*"))


class RecordingExecutor(Executor):
    """Runs tasks sequentially, and raises KeyboardInterrupt after `task_limit` of them."""

    def __init__(self, task_limit=None):
        self.task_limit, self.finished_tasks = task_limit, []

    def map_items(self, function, items):
        for item in items:
            if len(self.finished_tasks) == self.task_limit:
                raise KeyboardInterrupt
            function(item)
            self.finished_tasks.append(item.task)
            yield


def run_small_benchmark(warehouse, executor, **options):
    """Run 2 methods at 2 levels on 2 splits, which is SMALL_TASK_COUNT tasks. Return the run_id."""
    settings = PaperBenchmarkSettings(
        method=["gota", "bm25-knn"], level=["T+A", "T"], experiment=["hash", "year"], **options
    )
    return run_paper_benchmark(warehouse.db, settings, executor).to_records()[0]["run_id"]


def test_benchmark_covers_all_experiments_methods_aspects_and_metrics(benchmarked_warehouse):
    def fetch_distinct(columns, where="true"):
        return set(
            benchmarked_warehouse.fetch_rows(f"SELECT DISTINCT {columns} FROM metric WHERE {where}")
        )

    assert fetch_distinct("experiment") == {(name,) for name in EXPERIMENTS}
    assert fetch_distinct("method", "experiment = 'year'") == {(name,) for name in BUILTIN_METHODS}
    assert fetch_distinct("level", "method = 'gota-terms'") == {("PM",), ("T+A",), ("T",)}
    assert fetch_distinct("aspect") == {("all",), ("BP",), ("MF",), ("CC",)}
    assert fetch_distinct("subset", "experiment = 'authors'") == {
        ("author-in-kb",),
        ("no-author-in-kb",),
    }
    assert fetch_distinct("subset, knowledge_base", "experiment = 'species'") == {
        (species, knowledge_base)
        for species in ("fly", "arabidopsis")
        for knowledge_base in (species, "all")
    }
    table = gowh.sql("FROM paper_benchmark", db=benchmarked_warehouse.db)
    assert set(table.k) == {10, 20}
    assert table.loc[:, "ip_1":].stack().between(0, 1 + 1e-9).all()
    assert set(benchmarked_warehouse.run.summary.paper_count) == {
        len(fetch_test_pmids(benchmarked_warehouse))
    }


def test_metrics_and_p_values_match_suggest_on_held_out_papers(
    benchmarked_warehouse, corpus, warehouse
):
    test_pmids = fetch_test_pmids(benchmarked_warehouse)
    warehouse.load(
        ONTOLOGY,
        corpus.build_gaf(),
        build_jsonl(*(paper for paper in corpus.papers if paper["pmid"] not in test_pmids)),
    )
    path = warehouse.write_file(
        build_jsonl(*(paper for paper in corpus.papers if paper["pmid"] in test_pmids))
    )

    def compute_reciprocal_ranks(method, excluded_term=None):
        suggestions = gowh.suggest(path, method=method, db=warehouse.db).groupby("pmid").term_id
        rankings = {
            pmid: [term for term in terms if term != excluded_term] for pmid, terms in suggestions
        }
        return [
            max(
                (1 / rank for rank, term in enumerate(terms, 1) if term in corpus.labels[pmid]),
                default=0,
            )
            for pmid, terms in rankings.items()
            if corpus.labels[pmid] != [excluded_term]
        ]

    query = """SELECT value, p_value FROM metric WHERE experiment = ? AND method = 'rand-fr'
        AND (aspect, metric, k) = ('all', 'mrr', 10)"""
    for experiment, excluded_term in ("hash", None), ("no-protein-binding", BINDING):
        gota, baseline = (
            compute_reciprocal_ranks(method, excluded_term) for method in ("gota", "rand-fr")
        )
        p_value = ttest_rel(gota, baseline, alternative="greater").pvalue
        assert benchmarked_warehouse.fetch_rows(query, experiment) == [
            pytest.approx((np.mean(baseline), p_value))
        ]


@pytest.mark.parametrize("split", ["hash", "year"])
def test_held_out_labels_do_not_affect_scores(
    create_warehouse, corpus, benchmarked_warehouse, monkeypatch, split
):
    """Changing the test papers' labels must change no score of any method, tuned or not."""
    monkeypatch.setattr("gowh.warehouse.papers.methods.learned.method.MIN_PAPER_COUNT", 100)

    def collect_scores(labels):
        scores_by_task = {}

        def record_scores(method, terms, papers):
            assert getattr(method, "ranker", True)
            scores = method.score(method.index.vectorise_papers(papers)).terms
            scores_by_task[type(method), len(method.index.rows), tuple(map(repr, papers))] = (
                scores.tolist()
            )
            return rank_terms(method, terms, papers)

        with monkeypatch.context() as patch:
            patch.setattr(tasks, "rank_terms", record_scores)
            warehouse = corpus.populate_warehouse(create_warehouse(), labels)
            gowh.benchmark_papers(experiment=split, tune=True, db=warehouse.db)
        return scores_by_task

    test_pmids, original_scores = (
        fetch_test_pmids(benchmarked_warehouse, split),
        collect_scores(corpus.labels),
    )
    # Both test and training papers cite test papers, so references could leak their labels.
    is_test_paper_values = {
        paper["pmid"] in test_pmids
        for paper in corpus.papers
        if set(paper["references"]) & set(test_pmids)
    }
    assert is_test_paper_values == {True, False}
    assert len({method for method, *_ in original_scores}) == len(BUILTIN_METHODS)
    assert (
        collect_scores(corpus.labels | {pmid: [UNUSED_TERM] for pmid in test_pmids})
        == original_scores
    )

    train_ids = benchmarked_warehouse.fetch_column(
        f"SELECT paper_id FROM paper_split WHERE {split}_part = 'train'"
    )
    changed_scores = collect_scores(
        corpus.labels | {int(train_ids[0].removeprefix("PMID:")): [UNUSED_TERM]}
    )
    assert changed_scores != original_scores


def test_top_50_truncates_ranking_before_splitting_by_aspect(warehouse, corpus, monkeypatch):
    monkeypatch.setattr(tasks, "GOCAT_CUTOFF", 1)  # ONTOLOGY has fewer than 50 terms.
    corpus.populate_warehouse(warehouse)
    gowh.benchmark_papers(method="gota", level="PM", experiment=["hash", "top-50"], db=warehouse.db)
    query = "SELECT experiment, recall FROM paper_benchmark WHERE aspect = 'BP' AND k = 10"
    recall = dict(warehouse.fetch_rows(query))
    assert recall["top-50"] < recall["hash"] == 1


def test_level_is_measured_on_papers_with_required_fields(warehouse, create_warehouse):
    corpus = SyntheticCorpus()
    for paper in corpus.papers[::2]:
        del paper["title"], paper["authors"]
    corpus.populate_warehouse(warehouse)
    run = gowh.benchmark_papers(
        method=["author-knn", "rand-fr"], experiment="hash", db=warehouse.db
    )
    test_pmids = fetch_test_pmids(warehouse)
    test_count, complete_count = len(test_pmids), sum(pmid % 2 == 0 for pmid in test_pmids)
    counts = dict(zip(run.summary.level, run.summary.paper_count, strict=True))
    assert counts == {
        "PM": test_count,
        "T+A": test_count,
        "N/A": test_count,
        "T": complete_count,
        "AN": complete_count,
    }
    titles_summary = gowh.benchmark_papers(
        method="rand-fr", experiment="titles", db=warehouse.db
    ).summary
    assert set(titles_summary.paper_count) == {complete_count}
    for paper in corpus.papers:
        paper.pop("title", None)
    untitled_warehouse = corpus.populate_warehouse(create_warehouse())
    with pytest.raises(StateError, match="gota cannot be measured"):
        gowh.benchmark_papers(method="rand-fr", level="T", db=untitled_warehouse.db)
    assert list_checkpoints(untitled_warehouse) == []


def test_tune_increases_exponent_of_predictive_feature_for_suggest(warehouse):
    corpus = SyntheticCorpus(400)
    for paper in corpus.papers:
        # Only the year predicts the topic.
        corpus.labels[paper["pmid"]] = [topic := list(TOPICS)[paper["pmid"] % len(TOPICS)]]
        paper["year"] = 1990 + 3 * list(TOPICS).index(topic)
    corpus.populate_warehouse(warehouse)
    default_scores = gowh.suggest(pmid=1, db=warehouse.db).score.tolist()
    tuned = gowh.tune(db=warehouse.db).summary.set_index("feature")
    assert tuned.exponent["paper_year"] > tuned.default["paper_year"]
    assert gowh.suggest(pmid=1, db=warehouse.db).score.tolist() != default_scores


@pytest.mark.parametrize("tune", [False, True])
def test_interrupted_benchmark_computes_only_unfinished_tasks(warehouse, corpus, tune):
    corpus.populate_warehouse(warehouse)
    interrupted, resumed, uninterrupted = map(RecordingExecutor, (3, None, None))
    with pytest.raises(KeyboardInterrupt):
        run_small_benchmark(warehouse, interrupted, tune=tune)
    assert warehouse.fetch_rows("FROM run") == warehouse.fetch_rows("FROM metric") == []

    resumed_run_id = run_small_benchmark(warehouse, resumed, tune=tune)
    assert list_checkpoints(warehouse) == []
    expected = fetch_metrics(warehouse, run_small_benchmark(warehouse, uninterrupted, tune=tune))
    assert len(uninterrupted.finished_tasks) == SMALL_TASK_COUNT
    assert interrupted.finished_tasks + resumed.finished_tasks == uninterrupted.finished_tasks
    assert fetch_metrics(warehouse, resumed_run_id) == expected != []


@pytest.mark.parametrize("change", ["abstract", "labels", "seed", "species", "tune"])
def test_checkpoint_is_not_reused_after_input_changes(warehouse, corpus, change):
    corpus.populate_warehouse(warehouse)
    with pytest.raises(KeyboardInterrupt):
        run_small_benchmark(warehouse, RecordingExecutor(task_limit=SMALL_TASK_COUNT - 1))
    options = {"seed": {"seed": 1}, "species": {"species": "fly"}, "tune": {"tune": True}}
    if change == "abstract":
        warehouse.load(build_jsonl({"pmid": 1, "abstract": "Corrected"}))
    elif change == "labels":
        warehouse.load(corpus.build_gaf(corpus.labels | {1: [UNUSED_TERM]}), name="relabelled")
    executor = RecordingExecutor()
    run_small_benchmark(warehouse, executor, **options.get(change, {}))
    assert len(executor.finished_tasks) == SMALL_TASK_COUNT


@pytest.mark.parametrize("job", [gowh.tune, gowh.benchmark_papers])
def test_job_rejects_knowledge_base_without_papers(warehouse, corpus, job):
    warehouse.load(ONTOLOGY, corpus.build_gaf())
    with pytest.raises(StateError, match="missing_paper"):
        job(db=warehouse.db)
