"""Tests of the paper methods on real abstracts."""

import gzip
import json
import shutil

import pytest

import gowh
from tests.support.synthetic_corpus import build_jsonl

ONTOLOGY_AND_ANNOTATION_FILES = (
    "ontology/go_2019-01-27.obo.gz",
    "annotations/goa_arabidopsis_2019-01.gaf.gz",
)


@pytest.fixture(scope="module")
def arabidopsis(create_warehouse, real_data_directory):
    warehouse = create_warehouse()
    gowh.load(
        [real_data_directory / name for name in ONTOLOGY_AND_ANNOTATION_FILES], db=warehouse.db
    )
    gowh.load(real_data_directory / "literature/publications.jsonl.gz", name="all", db=warehouse.db)
    return warehouse


def test_every_sample_format_loads(warehouse, real_data_directory):
    summary = gowh.load(
        sorted((real_data_directory / "literature/formats").iterdir()), db=warehouse.db
    )
    assert (len(summary), summary.row_count.sum(), summary.rejected.sum()) == (14, 787, 0)
    # The three RIS files merge into ten papers, and the Embase file supplies their PMIDs.
    query = "SELECT count(*), count(pmid), count(title), count(year) FROM publication"
    assert warehouse.fetch_rows(query) == [(756, 756, 756, 756)]


def test_learned_ranks_first_and_other_methods_follow_published_order(arabidopsis):
    methods = ["gota", "learned", "gota-papers", "gota-terms", "rand-fr"]
    run = gowh.benchmark_papers(method=methods, level="PM", experiment="hash", db=arabidopsis.db)
    gota, learned, papers, *others = run.summary[["mrr", "recall"]].to_numpy(float)
    assert all(gota >= [0.49, 0.53])
    assert all(gota > papers)
    assert (papers > others).all()
    assert all(learned > 1.08 * gota)


def test_confidence_separates_test_papers_from_unseen_off_topic_papers(
    arabidopsis, warehouse, real_data_directory
):
    shutil.copyfile(arabidopsis.db, warehouse.db)
    literature = real_data_directory / "literature"
    test_ids = set(
        warehouse.fetch_column("SELECT paper_id FROM paper_split WHERE hash_part = 'test'")
    )
    with gzip.open(literature / "publications.jsonl.gz") as lines:
        papers = list(map(json.loads, lines))
    gowh.remove("all", db=warehouse.db)
    warehouse.load(
        build_jsonl(*(paper for paper in papers if f"PMID:{paper['pmid']}" not in test_ids))
    )
    test_papers_path = warehouse.write_file(
        build_jsonl(*(paper for paper in papers if f"PMID:{paper['pmid']}" in test_ids))
    )
    biological_fraction, off_topic_fraction = (
        (gowh.suggest(path, method="gota", top=1, db=warehouse.db).confidence == "high").mean()
        for path in (test_papers_path, literature / "nonbio.jsonl.gz")
    )
    assert biological_fraction >= 0.9
    assert off_topic_fraction <= 0.1
