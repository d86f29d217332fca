import gowh
from tests.support.input_builders import build_gaf
from tests.support.synthetic_corpus import (
    ONTOLOGY,
    ROOT_GROWTH,
    build_article,
    build_citing_row,
    build_jsonl,
    build_pubmed_xml,
)

COMPLETE_RECORD = {
    "pmid": 1,
    "title": "Old",
    "abstract": "Text.",
    "year": 2000,
    "authors": ["Smith JA"],
}
PAPERS_QUERY = "SELECT paper_id, title, abstract, year FROM publication ORDER BY 1"


def test_later_record_updates_non_null_fields_until_removed(warehouse):
    warehouse.load(build_jsonl(COMPLETE_RECORD | {"references": [5]}))
    warehouse.load("pmid,title,abstract,authors\n1,New,,\n", name="update")
    assert warehouse.fetch_rows(PAPERS_QUERY) == [("PMID:1", "New", "Text.", 2000)]
    assert warehouse.fetch_rows("FROM authorship") == [("PMID:1", 1, "smith ja", "Smith JA")]
    assert warehouse.fetch_rows("FROM citation") == [("PMID:1", "PMID:5", 5)]
    gowh.remove("update", db=warehouse.db)
    assert warehouse.fetch_rows(PAPERS_QUERY) == [("PMID:1", "Old", "Text.", 2000)]


def test_last_duplicate_record_in_file_takes_precedence(warehouse):
    warehouse.load(
        build_jsonl(*({"pmid": number % 2 + 1, "title": f"v{number}"} for number in range(9000)))
    )
    assert warehouse.fetch_column("SELECT title FROM publication ORDER BY pmid") == [
        "v8998",
        "v8999",
    ]


def test_reloading_identical_file_changes_nothing(warehouse):
    warehouse.load(build_jsonl(COMPLETE_RECORD), build_jsonl(COMPLETE_RECORD | {"title": "New"}))
    assert warehouse.load(build_jsonl(COMPLETE_RECORD))["outcome"].tolist() == ["already loaded"]
    assert warehouse.fetch_column("SELECT title FROM publication") == ["New"]


def test_pmid_merges_records_and_updates_predictions(warehouse):
    by_doi, by_text = {"doi": "10.1000/a", "title": "Root growth"}, {"title": "Flower, petal"}
    warehouse.load(ONTOLOGY, build_jsonl(by_doi, by_text, {"pmid": 1, "abstract": "Root"}))
    ids = warehouse.fetch_column("SELECT paper_id FROM publication ORDER BY 1")
    assert [paper_id.split(":")[0] for paper_id in ids] == ["DOI", "PMID", "TEXT"]
    gowh.suggest(top=1, db=warehouse.db)
    warehouse.load(
        build_jsonl({"pmid": 1, "doi": "10.1000/A"}, {"pmid": 2, "title": "FLOWER: petal."})
    )
    assert warehouse.fetch_rows(PAPERS_QUERY) == [
        ("PMID:1", "Root growth", "Root", None),
        ("PMID:2", "FLOWER: petal.", None, None),
    ]
    assert warehouse.fetch_column("SELECT paper_id FROM paper_prediction ORDER BY 1") == [
        "PMID:1",
        "PMID:2",
    ]


def test_shared_doi_or_title_does_not_merge_distinct_pmids(warehouse):
    shared = {"doi": "10.1000/book", "title": "Introduction"}
    warehouse.load(build_jsonl(shared | {"pmid": 1}, shared | {"pmid": 2}, shared))
    assert warehouse.fetch_column(PAPERS_QUERY) == ["DOI:10.1000/book", "PMID:1", "PMID:2"]


def test_long_abstract_merges_records_but_short_title_does_not(warehouse, caplog):
    review, abstract = {"title": "Plant hormones", "year": 2020}, "Roots grow down. " * 20
    warehouse.load(
        build_jsonl(
            review | {"pmid": 5}, review | {"year": 1995}, {"pmid": 6, "abstract": abstract}
        )
    )
    warehouse.load(build_jsonl({"title": "Roots", "abstract": abstract}))
    assert warehouse.fetch_rows("SELECT pmid, title, year FROM publication ORDER BY 1") == [
        (5, "Plant hormones", 2020),
        (6, "Roots", None),
        (None, "Plant hormones", 1995),
    ]
    warehouse.load("doi,title\n10.1000/book,One chapter\n10.1000/book,Another\n")
    assert "have several titles" in caplog.text


def test_deleted_pmid_is_hidden_until_reloaded(warehouse):
    warehouse.load(build_jsonl(COMPLETE_RECORD, {"pmid": 2}))
    warehouse.load(
        build_pubmed_xml("<DeleteCitation><PMID>1</PMID><PMID>3</PMID></DeleteCitation>")
    )
    assert (warehouse.fetch_column(PAPERS_QUERY), warehouse.fetch_rows("FROM authorship")) == (
        ["PMID:2"],
        [],
    )
    warehouse.load(build_pubmed_xml(build_article(1)))
    assert warehouse.fetch_column(PAPERS_QUERY) == ["PMID:1", "PMID:2"]


def test_retracted_papers_are_stored_but_excluded_from_knowledge_base(warehouse):
    publication_type = "<PublicationType>Retracted Publication</PublicationType>"
    notice = '<CommentsCorrections RefType="RetractionOf"><PMID>2</PMID></CommentsCorrections>'
    warehouse.load(
        ONTOLOGY,
        build_gaf(*(build_citing_row(pmid, ROOT_GROWTH) for pmid in range(1, 7))),
        build_pubmed_xml(
            build_article(1, f"<PublicationTypeList>{publication_type}</PublicationTypeList>"),
            build_article(
                9, citation=f"<CommentsCorrectionsList>{notice}</CommentsCorrectionsList>"
            ),
        ),
        "PMID- 3\nPT  - Retracted Publication\n\nPMID- 8\nROF - Cell. 2001. PMID: 4\n",
        "pmid,title,retracted\n5,RETRACTED: Roots,\n7,,1.0\n6,,0.0\n",
        build_jsonl(*({"pmid": pmid, "abstract": "Roots"} for pmid in range(1, 7))),
    )
    retracted = warehouse.fetch_column("SELECT pmid FROM publication WHERE is_retracted ORDER BY 1")
    assert (retracted, warehouse.fetch_column("SELECT pmid FROM knowledge_base")) == (
        [1, 2, 3, 4, 5, 7],
        [6],
    )


def test_name_notations_merge_into_one_author(warehouse):
    names = ["Smith JA", "Smith, John A", "Smith J.A."]
    warehouse.load(
        build_jsonl(*({"pmid": index + 1, "authors": [name]} for index, name in enumerate(names)))
    )
    assert warehouse.fetch_rows("FROM author") == [("smith ja", "Smith, John A", 3)]


def test_malformed_records_are_listed_and_removed_with_their_file(warehouse):
    summary = warehouse.load("pmid,title\n" + "1,a\n" * 30 + "x1,b\n", name="list")
    assert summary[["kind", "row_count", "rejected"]].values.tolist() == [["papers", 30, 1]]
    assert warehouse.fetch_rows("SELECT line, reason FROM rejected_row") == [
        (32, "'x1' is not a PMID")
    ]
    gowh.remove("list", db=warehouse.db)
    assert (
        warehouse.fetch_rows("FROM rejected_row") == warehouse.fetch_rows("FROM publication") == []
    )


def test_load_of_papers_with_other_files_is_atomic(warehouse):
    warehouse.assert_load_rejected(
        ONTOLOGY, build_jsonl(COMPLETE_RECORD), "pmid\nx\n", match="not a PMID"
    )
    warehouse.assert_load_rejected(
        build_jsonl(COMPLETE_RECORD), date="2020-01-01", match="--date is for"
    )
