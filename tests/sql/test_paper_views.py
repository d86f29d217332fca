import hashlib
from collections import Counter

import pytest

from tests.support.input_builders import build_gaf, build_row
from tests.support.synthetic_corpus import (
    CLOCK,
    FLOWER,
    ONTOLOGY,
    ROOTS,
    TOPICS,
    SyntheticCorpus,
    build_citing_row,
    build_jsonl,
)


@pytest.fixture(scope="module")
def corpus():
    return SyntheticCorpus()


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse, corpus):
    return corpus.populate_warehouse(create_warehouse())


def test_labels_are_direct_positive_and_not_roots(warehouse):
    rows = [
        build_row("P1", FLOWER, reference="TAIR:Publication:5|PMID:1"),
        build_row("P2", FLOWER, reference="PMID:1", taxon="taxon:7227"),
        build_row("P3", CLOCK, reference="DOI:10.1000/A"),
        build_citing_row(3, CLOCK),
        build_citing_row(1, CLOCK, evidence="IBA"),
        build_citing_row(1, CLOCK, qualifier="NOT"),
        build_citing_row(1, ROOTS["BP"]),
        build_row("P4", CLOCK, reference="GO_REF:0000001"),
    ]
    papers = {"pmid": 1, "title": "A"}, {"pmid": 2, "doi": "10.1000/a", "abstract": "B"}
    warehouse.load(
        ONTOLOGY, build_gaf(*rows), build_jsonl(*papers, {"pmid": 4, "abstract": "Unlabelled"})
    )
    labels = warehouse.fetch_rows("SELECT pmid, term_id FROM paper_label ORDER BY 1")
    assert labels == [(1, FLOWER), (2, CLOCK), (3, CLOCK)]
    species = "SELECT species FROM paper_species WHERE paper_id = 'PMID:1' ORDER BY 1"
    assert warehouse.fetch_column(species) == ["fly", "human"]
    assert warehouse.fetch_column("SELECT pmid FROM knowledge_base ORDER BY 1") == [1, 2]
    assert warehouse.fetch_column("SELECT pmid FROM knowledge_base_of('fly')") == [1]
    missing = warehouse.fetch_rows("SELECT pmid, has_title FROM missing_paper ORDER BY 1")
    assert missing == [(1, True), (3, False)]


@pytest.mark.parametrize("seed", [0, 5])
def test_hash_split_depends_only_on_id_and_seed(loaded_warehouse, seed):
    for paper_id, part in loaded_warehouse.fetch_rows(
        "SELECT paper_id, hash_part FROM paper_split_of(seed := ?)", seed
    ):
        bucket = int(hashlib.md5(f"{seed}:{paper_id}".encode()).hexdigest()[:8], 16) % 100
        assert part == ("test" if bucket < 13 else "validation" if bucket < 26 else "train")


def test_year_split_uses_newest_complete_years(warehouse):
    years = [2000] * 70 + [2001] * 16 + [2002] * 9 + [2003] * 5 + [None]
    papers = [{"pmid": index + 1, "title": "T", "year": year} for index, year in enumerate(years)]
    warehouse.load(
        ONTOLOGY,
        build_gaf(*(build_citing_row(paper["pmid"], CLOCK) for paper in papers)),
        build_jsonl(*papers),
    )
    assert dict(warehouse.fetch_rows("SELECT DISTINCT year, year_part FROM paper_split")) == {
        2000: "train",
        2001: "validation",
        2002: "test",
        2003: "test",
        None: None,
    }


def test_overlap_and_statistics_equal_reference_computation(loaded_warehouse, corpus):
    test_ids = loaded_warehouse.fetch_column(
        "SELECT paper_id FROM paper_split WHERE hash_part = 'test'"
    )
    test_papers = [paper for paper in corpus.papers if f"PMID:{paper['pmid']}" in test_ids]
    kb_papers = [paper for paper in corpus.papers if paper not in test_papers]
    kb_authors = {name for paper in kb_papers for name in paper["authors"]}
    assert dict(
        loaded_warehouse.fetch_rows("SELECT paper_id, shared_author_count FROM author_overlap")
    ) == {f"PMID:{paper['pmid']}": len(kb_authors & set(paper["authors"])) for paper in test_papers}

    mf_papers = [
        paper
        for paper in test_papers
        if any(TOPICS[term_id][0] == "MF" for term_id in corpus.labels[paper["pmid"]])
    ]
    citing_count = sum(bool(paper["references"]) for paper in mf_papers)
    assert loaded_warehouse.fetch_rows(
        "FROM dataset_statistics WHERE dataset = 'test' AND aspect = 'MF'"
    ) == [
        (
            "test",
            "MF",
            len(test_papers),
            len(mf_papers) / len(test_papers),
            citing_count / len(mf_papers),
        )
    ]

    single_label_count = sum(len(labels) == 1 for labels in corpus.labels.values())
    distribution = "SELECT label_count, paper_count, cumulative_share FROM label_distribution"
    assert sorted(loaded_warehouse.fetch_rows(distribution)) == [
        (1, single_label_count, single_label_count / 160),
        (2, 160 - single_label_count, 1),
    ]

    kb_counts, test_counts = (
        Counter(term_id for paper in papers for term_id in corpus.labels[paper["pmid"]])
        for papers in (kb_papers, test_papers)
    )
    difference = (
        sum(
            abs(kb_counts[term_id] / len(kb_papers) - test_counts[term_id] / len(test_papers))
            for term_id in TOPICS
        )
        / 10
    )
    assert loaded_warehouse.fetch_column("FROM split_balance") == [pytest.approx(difference)]
