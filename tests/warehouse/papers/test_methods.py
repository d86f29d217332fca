"""Invariants of every registered method, and GOTA against a reference implementation."""

import math
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from Stemmer import Stemmer

import gowh
from gowh.warehouse.kernels.set_similarity import compute_term_similarity
from gowh.warehouse.kernels.text_vectors import STOP_WORDS
from gowh.warehouse.papers.knowledge_base_loader import load_knowledge_base
from gowh.warehouse.papers.method_registry import BUILTIN_METHODS, PAPER_METHODS
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.interface import Exponents
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.methods.learned.method import Learned
from gowh.warehouse.papers.methods.learned.network import (
    Weights,
    compute_adam_update,
    compute_gradient,
)
from tests.support.synthetic_corpus import BINDING, CLOCK, FLOWER, UNUSED_TERM, SyntheticCorpus

EXPONENTS = Exponents(7, 2, 3, 4, 5, 6, 1.5, 2.5)


@pytest.fixture(scope="module")
def knowledge_base(create_warehouse):
    corpus = SyntheticCorpus(200)
    for paper in corpus.papers[::3]:
        del paper["title"]
    for paper in corpus.papers[::4]:
        del paper["year"]
    with gowh.connect(corpus.populate_warehouse(create_warehouse()).db) as con:
        return load_knowledge_base(con, None)


@pytest.fixture(autouse=True)
def low_min_paper_count(monkeypatch):
    monkeypatch.setattr("gowh.warehouse.papers.methods.learned.method.MIN_PAPER_COUNT", 100)


def fit_method(name, knowledge_base):
    return (
        PAPER_METHODS.resolve_method(name)
        .load_class()()
        .fit(knowledge_base, Index(knowledge_base), EXPONENTS)
    )


def score_papers(name, knowledge_base, *papers):
    method = fit_method(name, knowledge_base)
    return method.score(method.index.vectorise_papers(papers))


@pytest.mark.parametrize("name", BUILTIN_METHODS)
def test_scores_are_invariant_to_batching_and_pickling(knowledge_base, name):
    papers = [*knowledge_base.papers[:5], Paper(abstract="zzz"), Paper()]
    batch_scores = score_papers(name, knowledge_base, *papers).terms
    unpickled_method = pickle.loads(pickle.dumps(fit_method(name, knowledge_base)))
    single_scores = [
        unpickled_method.score(unpickled_method.index.vectorise_papers([paper])).terms[0]
        for paper in papers
    ]
    assert np.allclose(batch_scores, single_scores, rtol=1e-4)
    assert batch_scores.min() >= 0 < batch_scores.max() < np.inf
    assert not batch_scores[:, knowledge_base.terms.is_root].any()


@pytest.mark.parametrize("name", BUILTIN_METHODS)
def test_neighbours_exclude_query_paper(knowledge_base, name):
    neighbours = score_papers(name, knowledge_base, *knowledge_base.papers).neighbours
    assert neighbours is None or (neighbours.nnz and not neighbours.diagonal().any())


@pytest.mark.parametrize("name", BUILTIN_METHODS)
@pytest.mark.parametrize("has_text", [True, False])
def test_query_labels_do_not_leak_into_scores(knowledge_base, name, has_text, monkeypatch):
    cited_ids = {cited_id for paper in knowledge_base.papers for cited_id in paper.cited_ids}
    row, paper = next(
        (row, paper)
        for row, paper in enumerate(knowledge_base.papers)
        if paper.paper_id in cited_ids and paper.cited_ids and paper.year and paper.title
    )

    # `learned` trains on every paper, so its ranker is frozen and only its features are tested.
    ranker = getattr(fit_method(name, knowledge_base), "ranker", None)
    monkeypatch.setattr(Learned, "_train_ranker", lambda *_: ranker)

    def score_with_label(term):
        labels = knowledge_base.labels.toarray()
        labels[row] = np.array(knowledge_base.terms.ids) == term
        modified_base = replace(knowledge_base, labels=csr_array(labels))
        if not has_text:
            other_papers = modified_base.select_papers(np.delete(np.arange(len(labels)), row))
            modified_base = replace(
                other_papers,
                textless_ids=[paper.paper_id],
                textless_labels=modified_base.labels[[row]],
            )
        method = fit_method(name, modified_base)
        return method.score(
            method.index.vectorise_papers([paper, paper.restrict_to_level("T")])
        ).terms

    assert score_with_label(UNUSED_TERM) == pytest.approx(score_with_label(CLOCK), rel=1e-5)


def tokenise_text(text):
    words = re.findall(r"[a-z]{2,}", text.lower())
    return Stemmer("porter").stemWords([word for word in words if word not in STOP_WORDS])


def compute_cosines(corpus, query, texts):
    vectoriser = TfidfVectorizer(analyzer=tokenise_text, sublinear_tf=True).fit(corpus)
    return (vectoriser.transform(texts) @ vectoriser.transform([query]).T).toarray().ravel()


def compute_power_product(features, exponents):
    """Omit a feature that is missing for the query; impute the mean if missing for a candidate."""
    total = 1
    for values, exponent in zip(features, exponents, strict=True):
        if not np.isnan(values).all():
            total = total * (1 + np.nan_to_num(values, nan=np.nanmean(values))) ** exponent
    return total


def compute_reference_gota(knowledge_base, query):
    papers, labels, terms = (
        knowledge_base.papers,
        knowledge_base.labels.toarray(),
        knowledge_base.terms,
    )
    texts, years = [p.text for p in papers], np.array([p.year for p in papers], dtype=float)

    def compute_reference_vector(paper):
        rows = [p.paper_id in paper.cited_ids and p is not paper for p in papers]
        vector = labels[rows].sum(axis=0)
        return vector / (np.linalg.norm(vector) or np.nan)

    def compute_year_similarity(other_years):
        return np.maximum(0, 1 - abs(other_years - (query.year or np.nan)) / 50)

    text = compute_cosines(texts, query.text, texts)
    title = compute_cosines(texts, query.title, [paper.title for paper in papers])
    title[[not (paper.title and query.title) for paper in papers]] = np.nan
    shortlist = np.flatnonzero(text > 0)
    paper_features = [
        text,
        title,
        np.array([compute_reference_vector(p) @ compute_reference_vector(query) for p in papers]),
        compute_year_similarity(years),
    ]
    weights = compute_power_product(
        [feature[shortlist] for feature in paper_features], EXPONENTS[:4]
    )
    top_indices = np.argsort(-weights)[:150]

    documents = [*texts, *terms.descriptions]
    term_years = [years[(column > 0) & ~np.isnan(years)] for column in labels.T]
    term_features = [
        compute_cosines(documents, query.text, terms.descriptions),
        compute_cosines(documents, query.title or query.text, terms.names),
        compute_reference_vector(query),
        compute_year_similarity(
            np.array([values.mean() if len(values) else np.nan for values in term_years])
        ),
    ]
    is_matched = np.nan_to_num(term_features[:3]).any(axis=0)
    term_weights = compute_power_product(term_features, EXPONENTS[4:]) * ~terms.is_root
    return weights[top_indices] @ labels[shortlist[top_indices]], term_weights, is_matched


@pytest.mark.parametrize("level", ["PM", "T+A", "T"])
@pytest.mark.parametrize("title", ["circadian clock gene", ""])
def test_gota_matches_reference_implementation(knowledge_base, level, title):
    query = Paper("", title, "petal clock plant cells", 2003, (), ["PMID:2", "PMID:3", "PMID:999"])
    query = query.restrict_to_level(level if title else "PM")
    votes, term_weights, is_matched = compute_reference_gota(knowledge_base, query)
    for name, expected in (
        ("gota-papers", votes),
        ("gota-terms", term_weights * is_matched),
        ("gota", votes * term_weights),
    ):
        [actual] = score_papers(name, knowledge_base, query).terms
        # The scores are equal up to a constant factor per query.
        assert actual / actual.sum() == pytest.approx(expected / expected.sum(), rel=1e-4)


def test_restrict_to_level_clears_omitted_fields():
    paper = Paper("PMID:1", "Title", "Abstract", 2000, ["a"], ["PMID:2"])
    assert paper.restrict_to_level("PM") == paper
    assert paper.restrict_to_level("T+A") == Paper("PMID:1", "Title", "Abstract", None, ["a"])
    assert paper.restrict_to_level("T") == Paper("PMID:1", "Title", "", None, ["a"])


def test_restrict_to_text_matches_title_and_abstract_level(knowledge_base):
    method, papers = fit_method("gota", knowledge_base), knowledge_base.papers[:20]
    queries = method.index.vectorise_papers(papers)
    full_scores, restricted_scores = (
        method.score(batch).terms.tolist() for batch in (queries, queries.restrict_to_text())
    )
    expected = score_papers(
        "gota", knowledge_base, *(paper.restrict_to_level("T+A") for paper in papers)
    )
    assert restricted_scores == expected.terms.tolist() != full_scores


def replace_papers(knowledge_base, *papers):
    return replace(knowledge_base.select_papers(range(len(papers))), papers=papers)


def test_author_overlap_weights_or_excludes_neighbours(knowledge_base):
    small_base = replace_papers(
        knowledge_base,
        Paper("1", "clock", author_ids=["a", "b"]),
        Paper("2", "clock", author_ids=["b", "c", "d"]),
        Paper("3", "clock", author_ids=["e"]),
    )
    query = Paper("4", "clock", author_ids=["a", "b", "new"])
    [author_weights] = score_papers("author-knn", small_base, query).neighbours.toarray()
    assert author_weights == pytest.approx([2 / 3, 1 / 5, 0])
    assert score_papers("gota-no-authors", small_base, query).neighbours.indices.tolist() == [2]


def test_bm25_weights_match_formula(knowledge_base):
    small_base = replace_papers(knowledge_base, Paper("1", "clock clock dawn"), Paper("2", "petal"))
    [weights] = score_papers(
        "bm25-knn", small_base, Paper(title="clock clock")
    ).neighbours.toarray()
    expected = math.log(1 + 1.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2))
    assert weights == pytest.approx([expected, 0])


def test_constant_baselines_match_dense_computation(knowledge_base):
    labels, terms = knowledge_base.labels.toarray(), knowledge_base.terms
    assert score_papers("rand-fr", knowledge_base, Paper()).terms[0] == pytest.approx(
        labels.mean(axis=0)
    )
    all_terms = np.arange(len(terms.ids))
    lin = compute_term_similarity(terms.graph, all_terms, all_terms, "lin")
    expected = np.mean([lin[row > 0].max(axis=0) for row in labels], axis=0)
    assert score_papers("rand-ic", knowledge_base, Paper()).terms[0] == pytest.approx(
        expected, abs=1e-6
    )


def test_gota_prior_equals_gota_at_max_prior_paper_count(knowledge_base, monkeypatch):
    query = Paper(abstract="clock")
    smoothed_scores = score_papers("gota-prior", knowledge_base, query).terms[0]
    assert all(
        smoothed_scores[knowledge_base.terms.ids.index(term)] > 0
        for term in (CLOCK, FLOWER, BINDING)
    )
    monkeypatch.setattr("gowh.warehouse.papers.methods.gota.MAX_PRIOR_PAPER_COUNT", 200)
    unsmoothed_scores = score_papers("gota-prior", knowledge_base, query).terms[0]
    assert (
        unsmoothed_scores.tolist()
        == score_papers("gota", knowledge_base, query).terms[0].tolist()
        != smoothed_scores.tolist()
    )


@pytest.mark.parametrize("level", ["PM", "T+A", "T"])
def test_learned_fits_swapped_labels_unlike_gota(knowledge_base, level):
    """Swap two labels, so that a paper's text matches the name of the incorrect term."""
    labels, ids = knowledge_base.labels.toarray(), knowledge_base.terms.ids
    swapped_columns = [ids.index(CLOCK), ids.index(FLOWER)]
    labels[:, swapped_columns] = labels[:, swapped_columns[::-1]]
    modified_base = replace(knowledge_base, labels=csr_array(labels))
    paper = Paper(
        "", "circadian rhythm gene", "circadian rhythm of a plant", 2010
    ).restrict_to_level(level)
    top_terms = [
        ids[score_papers(name, modified_base, paper).terms.argmax()] for name in ("gota", "learned")
    ]
    assert top_terms == [CLOCK, FLOWER]


def test_learned_ranks_non_candidate_terms_last(knowledge_base, monkeypatch):
    monkeypatch.setattr("gowh.warehouse.papers.methods.learned.method.CANDIDATE_COUNT", 3)
    monkeypatch.setattr("gowh.warehouse.papers.methods.learned.features.MAX_SAMPLED_PAPERS", 150)
    [scores] = score_papers("learned", knowledge_base, Paper(abstract="clock")).terms
    assert np.sort(scores)[-3:].sum() == pytest.approx(1)
    assert scores[~knowledge_base.terms.is_root].all()


@pytest.mark.parametrize("paper_count", [0, 99])
def test_learned_equals_gota_prior_below_min_paper_count(knowledge_base, paper_count):
    small_base, paper = (
        knowledge_base.select_papers(np.arange(paper_count)),
        Paper(abstract="clock"),
    )
    learned, prior = (
        score_papers(name, small_base, paper).terms for name in ("learned", "gota-prior")
    )
    assert learned.tolist() == prior.tolist()


@pytest.mark.parametrize("text", ["of the", "clock"])
def test_learned_handles_nearly_empty_papers(knowledge_base, text):
    papers = [Paper(paper.paper_id, text) for paper in knowledge_base.papers]
    [scores] = score_papers(
        "learned", replace(knowledge_base, papers=papers), Paper(title="clock")
    ).terms
    assert 0 < scores.max() < np.inf


def test_network_gradient_matches_finite_difference():
    rng = np.random.default_rng(0)
    features, embedding_rows = rng.normal(size=(6, 4)), rng.integers(2, size=6)
    # Each paper has four candidates: one is not sampled, and another has importance weight 2.
    importance_weights = np.array([[1.0, 1, 0, 2], [1, 1, 2, 0]])
    targets = rng.random((2, 4)) * (importance_weights == 1)
    weights, direction = (Weights(*map(rng.standard_normal, [(4, 5), (2, 5), 5])) for _ in range(2))

    def compute_loss(step):
        perturbed = Weights(
            *(values + step * delta for values, delta in zip(weights, direction, strict=True))
        )
        activations = perturbed.compute_activations(features, embedding_rows)
        scores = (activations @ perturbed.output).reshape(2, 3)
        return -(targets[:, :2] * log_softmax(scores[:, [0, 1, 2, 2]], axis=1)[:, :2]).sum() / 2

    directional_derivative = sum(
        map(
            np.vdot,
            compute_gradient(weights, features, embedding_rows, targets, importance_weights),
            direction,
            strict=True,
        )
    )
    assert directional_derivative == pytest.approx(
        (compute_loss(1e-6) - compute_loss(-1e-6)) / 2e-6, rel=1e-5
    )


def test_adam_update_equals_learning_rate_for_constant_gradient():
    gradient, moments = np.array([3.0, -0.5]), np.zeros((2, 2))
    for step in range(5):
        update = compute_adam_update(gradient, *moments, step, learning_rate=0.01)
        assert update == pytest.approx([0.01, -0.01])
