import json
import logging
import shutil

import pytest

import gowh
from gowh.warehouse.errors import InvalidOptionError, NotFoundError, StateError
from gowh.warehouse.papers.method_registry import BUILTIN_METHODS
from gowh.warehouse.resources import get_cache_directory
from tests.support.input_builders import build_gaf
from tests.support.synthetic_corpus import (
    CLOCK,
    FLOWER,
    KINASE,
    ONTOLOGY,
    UNUSED_TERM,
    SyntheticCorpus,
    build_citing_row,
    build_jsonl,
)

CLOCK_TEXT = "The Oscillator keeps its entrainment at dawn"
OFF_TOPIC_TEXT = "We prove a lower bound for sorting networks " * 6


@pytest.fixture(scope="module")
def corpus():
    return SyntheticCorpus()


@pytest.fixture(scope="module")
def corpus_warehouse(create_warehouse, corpus):
    return corpus.populate_warehouse(create_warehouse())


def test_text_query_returns_explained_terms_without_writing(corpus_warehouse, corpus):
    original_bytes = corpus_warehouse.db.read_bytes()
    suggestions = gowh.suggest(text=CLOCK_TEXT, top=3, db=corpus_warehouse.db)
    top_row = suggestions.iloc[0]
    assert (top_row.term_id, top_row["name"], top_row.confidence) == (
        CLOCK,
        "circadian rhythm",
        "high",
    )
    assert set(top_row.matched_words.split(", ")) == {"Oscillator", "entrainment", "dawn"}
    nearest_pmids = [
        int(paper_id.removeprefix("PMID:")) for paper_id in top_row.nearest_papers.split(", ")
    ]
    assert [CLOCK in corpus.labels[pmid] for pmid in nearest_pmids] == [True] * 3
    assert suggestions["rank"].tolist() == [1, 2, 3]
    assert suggestions.score.is_monotonic_decreasing
    assert corpus_warehouse.db.read_bytes() == original_bytes


def test_learned_returns_explanations_and_gota_prior_confidence(warehouse):
    SyntheticCorpus(600).populate_warehouse(warehouse)
    path = warehouse.write_file(build_jsonl({"title": CLOCK_TEXT}, {"title": OFF_TOPIC_TEXT}))
    learned, prior = (
        gowh.suggest(path, top=1, db=warehouse.db, **options)
        for options in ({}, {"method": "gota-prior"})
    )
    assert (learned.method[0], learned.term_id[0]) == ("learned", CLOCK)
    assert learned.score[0] <= 1 < prior.score[0]
    assert learned.nearest_papers[0].count("PMID") == 3
    assert learned.confidence.tolist() == prior.confidence.tolist() == ["high", "low"]


@pytest.mark.parametrize("method", BUILTIN_METHODS)
def test_every_method_suggests_terms_for_file(corpus_warehouse, corpus, method):
    path = corpus_warehouse.write_file(build_jsonl(corpus.papers[0] | {"pmid": 900}))
    suggestions = gowh.suggest(path, method=method, db=corpus_warehouse.db)
    assert set(suggestions.method) == {method}
    assert suggestions.confidence.isna().all() == (method in ("author-knn", "rand-fr", "rand-ic"))


def test_missing_fields_in_file_are_filled_from_warehouse(corpus_warehouse, corpus, caplog):
    path = corpus_warehouse.write_file("pmid,title\n2,\n,Petal and stamen\n901,\n")
    suggestions = gowh.suggest(path, top=1, db=corpus_warehouse.db)
    assert suggestions.title.tolist() == [corpus.papers[1]["title"], "Petal and stamen"]
    assert suggestions.has_abstract.tolist() == [True, False]
    assert suggestions.term_id[1] == FLOWER
    assert "PMID:2" not in suggestions.nearest_papers[0].split(", ")
    assert "no title or abstract for PMID:901" in caplog.text
    assert corpus_warehouse.fetch_rows("FROM run") == []


def test_suggestions_for_loaded_papers_are_recorded_as_run(warehouse, corpus):
    corpus.populate_warehouse(warehouse).load(
        build_jsonl({"pmid": 900, "title": CLOCK_TEXT}), name="new"
    )
    assert set(gowh.suggest(db=warehouse.db).pmid) == {900}
    assert gowh.suggest(all_papers=True, top=1, db=warehouse.db).pmid.nunique() == 161
    suggestions = gowh.suggest(pmid=["PMID:900", 1.0], aspect="mf", top=2, db=warehouse.db)
    assert (suggestions.pmid.tolist(), set(suggestions.aspect)) == ([900, 900, 1, 1], {"MF"})
    columns = ["paper_id", "term_id", "score", "rank"]
    stored_rows = warehouse.fetch_rows(
        f"SELECT {', '.join(columns)} FROM paper_prediction WHERE run_id = 3"
    )
    assert stored_rows == list(suggestions[columns].itertuples(index=False))
    assert warehouse.fetch_column("SELECT DISTINCT kind FROM run_input ORDER BY 1") == [
        "papers",
        "release",
        "snapshot",
    ]
    assert "3: suggest" in gowh.status(db=warehouse.db)["name"].tolist()
    query = "SELECT pmid, max(run_id), count(*) FROM paper_suggestion WHERE pmid < 3 GROUP BY 1"
    assert sorted(warehouse.fetch_rows(query)) == [(1, 3, 2), (2, 2, 1)]
    assert gowh.suggest(
        warehouse.write_file("2\r\n1\r\n"), top=1, db=warehouse.db
    ).pmid.tolist() == [2, 1]
    gowh.remove("new", db=warehouse.db)
    assert warehouse.fetch_rows("FROM paper_prediction") == []
    assert warehouse.fetch_column("SELECT DISTINCT status FROM run") == ["withdrawn"]


def test_species_option_restricts_knowledge_base(corpus_warehouse):
    suggestions = gowh.suggest(text=CLOCK_TEXT, species="fly", db=corpus_warehouse.db)
    nearest_pmids = ", ".join(suggestions.nearest_papers.dropna()).replace("PMID:", "").split(", ")
    assert {int(pmid) % 3 for pmid in nearest_pmids} == {0}


@pytest.mark.parametrize("method", ["learned", "gota-prior", "gota"])
def test_empty_knowledge_base_falls_back_to_term_text_and_frequency(warehouse, caplog, method):
    warehouse.load(
        ONTOLOGY,
        build_gaf(
            build_citing_row(1, KINASE), build_citing_row(2, KINASE), build_citing_row(3, CLOCK)
        ),
    )

    def rank_terms(text):
        return gowh.suggest(text=text, method=method, db=warehouse.db).term_id.tolist()

    assert rank_terms("a sugary secretion of the nectary formation")[0] == UNUSED_TERM
    assert rank_terms("something unheard")[:2] == [KINASE, CLOCK]
    assert "To improve the suggestions" in caplog.text


def test_do_not_annotate_term_is_not_suggested(warehouse):
    ontology = ONTOLOGY.replace(
        "name: circadian rhythm", "name: x\nsubset: gocheck_do_not_annotate"
    )
    warehouse.load(
        ontology, build_gaf(build_citing_row(1, CLOCK)), build_jsonl({"pmid": 1, "title": "clock"})
    )
    assert CLOCK not in gowh.suggest(text="clock", db=warehouse.db).term_id.tolist()


def test_cached_index_is_reused_until_knowledge_base_changes(warehouse, caplog):
    def is_index_rebuilt():
        caplog.clear()
        with caplog.at_level(logging.INFO, "gowh"):
            gowh.suggest(pmid=1, db=warehouse.db)
        return "Building the index" in caplog.text

    SyntheticCorpus(30, seed=7).populate_warehouse(warehouse)
    assert [is_index_rebuilt(), is_index_rebuilt()] == [True, False]
    warehouse.load(
        build_jsonl({"pmid": 900, "abstract": "Not curated"}, {"pmid": 2, "journal": "Unread"})
    )
    assert not is_index_rebuilt()
    warehouse.load(build_jsonl({"pmid": 2, "abstract": "Corrected"}))
    assert [is_index_rebuilt(), is_index_rebuilt()] == [True, False]
    for path in get_cache_directory("indexes").glob("*.pickle"):
        path.unlink()
    assert is_index_rebuilt()


def test_confidence_is_calibrated_on_bundled_or_custom_texts(corpus_warehouse, corpus):
    def get_confidence(text, **options):
        return gowh.suggest(text=text, db=corpus_warehouse.db, **options).confidence[0]

    calibration_path = corpus_warehouse.write_file(
        build_jsonl(*({"title": "clock dawn oscillator circadian rhythm"},) * 20)
    )
    assert (get_confidence(OFF_TOPIC_TEXT), get_confidence("petal gene of a mutant plant")) == (
        "low",
        "high",
    )
    assert get_confidence("the petal") == "low"
    assert get_confidence("petal gene of a mutant plant", calibration=calibration_path) == "low"


@pytest.mark.parametrize(
    ("options", "error_class", "message"),
    [
        ({"text": ""}, InvalidOptionError, "text is empty"),
        ({"text": " \n"}, InvalidOptionError, "text is empty"),
        ({"text": "of the ..."}, InvalidOptionError, "no indexable words"),
        ({"text": "word " * 50_000}, InvalidOptionError, "over 200,000"),
        ({"text": "a clock", "pmid": 1}, InvalidOptionError, "Give one of"),
        ({"pmid": "12x"}, InvalidOptionError, "'12x' is not a PMID"),
        ({"pmid": []}, InvalidOptionError, "not a PMID"),
        ({}, StateError, "no uncurated paper with text"),
        ({"file": "nowhere.ris"}, NotFoundError, "no file 'nowhere.ris'"),
        ({"file": "An abstract " * 99}, NotFoundError, "use --text"),
        ({"text": float("nan")}, InvalidOptionError, "--text must be a string; got nan"),
        ({"text": "clock", "calibration": "nowhere"}, NotFoundError, "no file of calibration"),
        ({"text": "clock", "method": "drw"}, NotFoundError, "No paper method"),
        ({"text": "clock", "species": "yeast"}, NotFoundError, "No loaded species"),
        ({"text": "clock", "top": 0}, InvalidOptionError, "at least 1"),
    ],
)
def test_suggest_rejects_invalid_options(
    corpus_warehouse, warehouse, options, error_class, message
):
    shutil.copyfile(corpus_warehouse.db, warehouse.db)
    with pytest.raises(error_class, match=message):
        gowh.suggest(db=warehouse.db, **options)


def test_cli_prints_title_and_input_fields(corpus_warehouse):
    path = corpus_warehouse.write_file(
        build_jsonl({"pmid": 900, "title": "RETRACTED: petal \x1b[2J"})
    )
    lines = corpus_warehouse.run_cli("suggest", path).stdout.splitlines()
    assert lines[0] == "PMID:900  RETRACTED: petal \\x1b[2J"
    assert lines[1].startswith("(title only, RETRACTED, ")
    rows = json.loads(
        corpus_warehouse.run_cli("suggest", "--text", CLOCK_TEXT, "--format", "json").stdout
    )
    assert list(rows[0])[:5] == ["paper_id", "pmid", "rank", "term_id", "name"]
