"""The worklist, and decisions on it."""

import pytest
from goatools.anno.gaf_reader import GafReader

import gowh
from tests.support.input_builders import build_gaf, build_row, build_term
from tests.support.synthetic_corpus import CLOCK, FLOWER, KINASE, ONTOLOGY, ROOTS

WORKLIST_QUERY = "SELECT symbol, term_id FROM worklist"


def test_worklist_ranks_most_mentioned_gene_and_topic_term_first(review_warehouse):
    worklist = gowh.review(db=review_warehouse.db)
    assert worklist.iloc[0][["paper_id", "symbol", "term_id"]].tolist() == [
        "PMID:900",
        "CCA1",
        CLOCK,
    ]
    # TOC1 matches by its synonym after a species prefix. Lowercase `dawn` does not match DAWN.
    assert set(worklist.symbol) == {"CCA1", "TOC1"}
    assert gowh.review(paper=1, db=review_warehouse.db).empty


def test_rejection_persists_across_runs_and_term_merge(review_warehouse):
    suggestion_query = "SELECT term_id FROM gene_suggestion WHERE symbol = 'CCA1'"
    assert FLOWER in review_warehouse.fetch_column(suggestion_query)
    gowh.review("reject", "cca1", FLOWER, by="A curator", note="=no", db=review_warehouse.db)
    assert ("CCA1", FLOWER) not in review_warehouse.fetch_rows(WORKLIST_QUERY)

    merged_ontology = ONTOLOGY.replace(FLOWER, "GO:0000999").replace("2020-01-01", "2021-01-01")
    review_warehouse.load(
        merged_ontology.replace("id: GO:0000999", f"id: GO:0000999\nalt_id: {FLOWER}")
    )
    gowh.predict(db=review_warehouse.db)
    gowh.suggest(db=review_warehouse.db)
    gowh.prune(keep=1, db=review_warehouse.db)
    assert "GO:0000999" not in review_warehouse.fetch_column(suggestion_query)
    assert ("CCA1", "GO:0000999") not in review_warehouse.fetch_rows(WORKLIST_QUERY)
    undecided_query = "SELECT symbol, term_id FROM internal.worklist_row"
    assert ("CCA1", "GO:0000999") in review_warehouse.fetch_rows(undecided_query)
    assert review_warehouse.fetch_rows("SELECT reviewer, note FROM review") == [
        ("A curator", "=no")
    ]


def test_gaf_export_contains_only_unrevoked_accepts(review_warehouse):
    options = {"paper": "900", "db": review_warehouse.db}
    gowh.review("accept", "CCA1", CLOCK, evidence="igi", with_from="UniProtKB:G2", **options)
    gowh.review("accept", "TOC1", CLOCK, evidence="IMP", **options)
    gowh.review("reject", "TOC1", CLOCK, db=review_warehouse.db)
    gowh.review("reject", "CCA1", CLOCK, paper=1, db=review_warehouse.db)
    assert ("CCA1", CLOCK) not in review_warehouse.fetch_rows(WORKLIST_QUERY)
    gowh.export(
        "standing_review", target := review_warehouse.directory / "out.gaf", db=review_warehouse.db
    )
    [association] = GafReader(str(target)).get_associations()
    assert (association.DB_Symbol, association.GO_ID, association.Evidence_Code) == (
        "CCA1",
        CLOCK,
        "IGI",
    )
    assert (association.DB_Reference, association.With_From) == ({"PMID:900"}, {"UniProtKB:G2"})


@pytest.mark.parametrize(
    ("term_id", "options", "message_pattern"),
    [
        (CLOCK, {"evidence": "IDA"}, "needs a paper"),
        (CLOCK, {"paper": 900}, "needs an evidence code"),
        (CLOCK, {"paper": 900, "evidence": "IEA"}, "evidence code for an accept"),
        (CLOCK, {"paper": 900, "evidence": "IPI"}, "IPI without a with/from"),
        (CLOCK, {"paper": 900, "evidence": "IGI"}, "needs with/from"),
        (CLOCK, {"paper": 900, "evidence": "IDA", "with_from": "A:1"}, "IDA with a with/from"),
        (CLOCK, {"paper": 900, "evidence": "TAS", "with_from": "A:1"}, "takes no with"),
        (CLOCK, {"paper": 900, "evidence": "IPI", "with_from": "A:1\tB"}, "must be ids"),
        (CLOCK, {"paper": 900, "evidence": "IPI", "with_from": "A:1,junk"}, "must be ids"),
        (CLOCK, {"paper": 900, "evidence": "IC", "with_from": "A:1"}, "GORULE:0000016"),
        (CLOCK, {"paper": 900, "evidence": "IC", "with_from": CLOCK}, "GORULE:0000016"),
        (
            CLOCK,
            {"paper": 900, "evidence": "IC", "with_from": f"{KINASE}|A:1"},
            "must be the GO id",
        ),
        (CLOCK, {"paper": 900, "evidence": "IBA", "with_from": "A:1"}, "GORULE:0000037"),
        (CLOCK, {"paper": 900, "evidence": "IC", "with_from": "GO:9999999"}, "unknown GO id"),
        (CLOCK, {"reference": "foo:bar", "evidence": "IDA"}, "GORULE:0000027"),
        (CLOCK, {"reference": "DOI:10.1/a\tb", "evidence": "IDA"}, "GORULE:0000027"),
        (CLOCK, {"reference": "PMID:1|A", "evidence": "IDA"}, "GORULE:0000027"),
        (CLOCK, {"reference": "https://a.org", "evidence": "IDA"}, "GORULE:0000027"),
        (CLOCK, {"reference": "TEXT:a", "evidence": "IDA"}, "GORULE:0000027"),
        (CLOCK, {"paper": "PMID:abc", "evidence": "IDA"}, "GORULE:0000027"),
        (CLOCK, {"paper": 900, "evidence": "IMR"}, "IMR without NOT"),
        ("GO:0005515", {"paper": 900, "evidence": "IDA"}, "requires IPI"),
        ("GO:0008150", {"paper": 900, "evidence": "IDA"}, "GORULE:0000011"),
        (KINASE, {"paper": 900, "evidence": "IEP"}, "outside biological process"),
        ("GO:7777777", {"paper": 900, "evidence": "IDA"}, "live term"),
    ],
)
def test_accept_rejects_invalid_gaf_row(review_warehouse, term_id, options, message_pattern):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.review("accept", "CCA1", term_id, **options, db=review_warehouse.db)
    assert not review_warehouse.fetch_rows("FROM review")


def test_complex_term_is_rejected_for_complex_but_accepted_for_subunit(warehouse):
    complex_term = build_term("GO:0032991", f"is_a: {ROOTS['CC']}", aspect="CC")
    annotations = build_gaf(
        build_row("P1", CLOCK), build_row("CPX-1", CLOCK, type="protein_complex")
    )
    warehouse.load(f"{ONTOLOGY}\n{complex_term}", annotations)
    options = {"paper": 900, "evidence": "IPI", "db": warehouse.db}
    with pytest.raises(gowh.GowhError, match="a complex annotated to a complex"):
        gowh.review("accept", "CPX-1", "GO:0032991", **options)
    assert len(gowh.review("accept", "P1", "GO:0032991", **options)) == 1
