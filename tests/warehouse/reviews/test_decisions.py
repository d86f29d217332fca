"""Dismissals, undo, repeats and conflicts between reviewers."""

from functools import partial

import pytest

import gowh
from gowh.warehouse.reviews import recording
from gowh.warehouse.reviews.decision import Decision
from tests.support.input_builders import A, C, build_gaf, build_obo, build_row
from tests.support.synthetic_corpus import BINDING, CLOCK, FLOWER, KINASE, ONTOLOGY, build_jsonl
from tests.support.uncurated_paper import PAPER

WORKLIST_QUERY = "SELECT paper_id, symbol, term_id FROM worklist"
STATUS_QUERY = "SELECT decision, status FROM review_status ORDER BY review_id"
CLOCK_ROW = ("PMID:900", "CCA1", CLOCK)
ACCEPT_OPTIONS = {"paper": 900, "evidence": "IMP"}


@pytest.fixture
def record_decision(review_warehouse):
    return partial(gowh.review, by="ann", db=review_warehouse.db)


@pytest.fixture
def fetch_worklist(review_warehouse):
    return lambda: set(review_warehouse.fetch_rows(WORKLIST_QUERY))


@pytest.fixture
def forbid_writes(monkeypatch):
    def fail_on_write(_path):
        pytest.fail("The warehouse was copied.")

    return lambda: monkeypatch.setattr(recording, "open_write_transaction", fail_on_write)


def test_dismissal_hides_one_row_and_survives_term_merge(
    review_warehouse, record_decision, fetch_worklist
):
    review_warehouse.load(
        build_jsonl(PAPER | {"pmid": 901, "title": "CCA1 and the circadian clock"})
    )
    gowh.suggest(db=review_warehouse.db)
    rows, suggestions = fetch_worklist(), set(review_warehouse.fetch_rows("FROM gene_suggestion"))
    record_decision("dismiss", "CCA1", FLOWER, paper=900, reason="Wrong term")
    assert ("PMID:901", "CCA1", FLOWER) in rows
    assert rows - fetch_worklist() == {("PMID:900", "CCA1", FLOWER)}
    assert set(review_warehouse.fetch_rows("FROM gene_suggestion")) == suggestions
    assert review_warehouse.fetch_rows("FROM standing_review") == []

    merged_ontology = ONTOLOGY.replace(FLOWER, "GO:0000999").replace("2020-01-01", "2021-01-01")
    review_warehouse.load(
        merged_ontology.replace("id: GO:0000999", f"id: GO:0000999\nalt_id: {FLOWER}")
    )
    assert review_warehouse.fetch_rows("FROM internal.decided_row") == [
        ("PMID:900", 3702, "UniProtKB:G1", "GO:0000999")
    ]


def test_dismissal_of_gene_or_paper_is_one_write(record_decision, fetch_worklist, forbid_writes):
    rows = fetch_worklist()
    toc1_rows = {row for row in rows if row[1] == "TOC1"}
    dismissed_term_ids = set(
        record_decision("dismiss", "CCA1", paper=900, reason="wrong-gene").term_id
    )
    # The rows that the default list omits are dismissed too.
    assert dismissed_term_ids >= {BINDING, CLOCK, *(row[2] for row in rows - toc1_rows)}
    assert fetch_worklist() == toc1_rows
    record_decision("dismiss", paper=900)
    assert fetch_worklist() == set()
    record_decision("undo")
    assert fetch_worklist() == toc1_rows
    forbid_writes()
    assert not record_decision("dismiss", "CCA1", paper=900).is_new.any()


@pytest.mark.parametrize("undo_arguments", [(), (1,), (2,)])
def test_one_undo_reverts_accept_of_another_term(
    review_warehouse, record_decision, fetch_worklist, undo_arguments
):
    rows = fetch_worklist()
    record_decision("accept", "CCA1", KINASE, instead_of=CLOCK, **ACCEPT_OPTIONS)
    assert review_warehouse.fetch_column("SELECT term_id FROM accepted_annotation") == [KINASE]
    assert CLOCK_ROW in rows - fetch_worklist()
    record_decision("undo", *undo_arguments)
    assert review_warehouse.fetch_rows(STATUS_QUERY) == [
        ("accept", "undone"),
        ("dismiss", "undone"),
    ]
    assert fetch_worklist() == rows


def test_one_accept_replaces_two_suggested_terms(review_warehouse, record_decision):
    for term_id in CLOCK, FLOWER:
        record_decision("accept", "CCA1", KINASE, instead_of=term_id, **ACCEPT_OPTIONS)
    query = "SELECT term_id FROM internal.decided_row"
    assert set(review_warehouse.fetch_column(query)) == {KINASE, CLOCK, FLOWER}
    record_decision("undo")
    assert set(review_warehouse.fetch_column(query)) == {KINASE, CLOCK}


def test_undo_restores_superseded_decision(review_warehouse, record_decision):
    record_decision("accept", "CCA1", CLOCK, **ACCEPT_OPTIONS)
    record_decision("reject", "CCA1", CLOCK)
    query = "SELECT status, withdrawing_review_id FROM review_status ORDER BY review_id"
    assert review_warehouse.fetch_rows(query) == [("superseded", 2), ("standing", None)]
    stored_rows = review_warehouse.fetch_rows("FROM review ORDER BY 1")
    record_decision("undo")
    assert review_warehouse.fetch_rows(query) == [("standing", None), ("undone", 3)]
    assert review_warehouse.fetch_rows("FROM review ORDER BY 1")[:2] == stored_rows
    assert record_decision("undo").undone_review_id.tolist() == [1]
    with pytest.raises(gowh.NotFoundError, match="ann has no standing decision"):
        record_decision("undo")
    with pytest.raises(gowh.NotFoundError, match="To revert an undo"):
        record_decision("undo", 3)


def test_dismissal_supersedes_accept_but_not_reject(review_warehouse, record_decision):
    record_decision("accept", "CCA1", CLOCK, **ACCEPT_OPTIONS)
    record_decision("reject", "TOC1", CLOCK)
    record_decision("dismiss", "CCA1", CLOCK, paper=900)
    record_decision("dismiss", "TOC1", CLOCK, paper=900)
    statuses = [status for _, status in review_warehouse.fetch_rows(STATUS_QUERY)]
    assert statuses == ["superseded", "standing", "standing", "standing"]


@pytest.mark.parametrize("relation", ["accepted_annotation", "standing_review", "review_status"])
def test_gaf_export_omits_dismissals_and_undone_accepts(
    review_warehouse, record_decision, relation
):
    record_decision("accept", "CCA1", KINASE, instead_of=CLOCK, **ACCEPT_OPTIONS)
    record_decision("accept", "TOC1", CLOCK, **ACCEPT_OPTIONS)
    record_decision("undo")
    gowh.export(relation, path := review_warehouse.directory / "out.gaf", db=review_warehouse.db)
    rows = [line.split("\t") for line in path.read_text().splitlines() if line[0] != "!"]
    assert [(row[2], row[4]) for row in rows] == [("CCA1", KINASE)]


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (("reject", "CCA1", CLOCK), {}),
        (("dismiss", "CCA1", CLOCK), {"paper": 900}),
        (("accept", "CCA1", KINASE), {"instead_of": CLOCK, **ACCEPT_OPTIONS}),
        (("undo", 1), {}),
    ],
)
def test_overturning_another_reviewer_needs_confirmation(
    review_warehouse, record_decision, arguments, options
):
    record_decision("accept", "CCA1", CLOCK, note="figure {2}", **ACCEPT_OPTIONS)
    pattern = rf"review 1 by ann at \d{{4}}-.* UTC: accept {CLOCK} for CCA1 \(PMID:900, IMP, figure"
    with pytest.raises(gowh.OverturnError, match=pattern) as error:
        record_decision(*arguments, **options, by="bo")
    assert error.value.review_ids == [1]
    assert review_warehouse.fetch_rows(STATUS_QUERY) == [("accept", "standing")]
    record_decision(*arguments, **options, by="bo", overturn=True)
    assert review_warehouse.fetch_rows(STATUS_QUERY)[0][1] != "standing"


def test_confirmation_covers_only_the_given_review_ids(review_warehouse, record_decision):
    for evidence in "IMP", "IDA":
        record_decision("accept", "CCA1", CLOCK, paper=900, evidence=evidence)
    decisions = [Decision(decision="reject", gene="CCA1", term=CLOCK, by="bo")]
    with pytest.raises(gowh.OverturnError):
        recording.record_decisions(review_warehouse.db, decisions, overturn=[1])
    recording.record_decisions(review_warehouse.db, decisions, overturn=[1, 2])
    assert review_warehouse.fetch_rows("FROM accepted_annotation") == []


def test_checks_are_repeated_after_a_concurrent_write(
    review_warehouse, record_decision, monkeypatch
):
    def write_first(gene):
        def open_after_other_write(path):
            monkeypatch.undo()
            record_decision("accept", gene, CLOCK, **ACCEPT_OPTIONS)
            return recording.open_write_transaction(path)

        monkeypatch.setattr(recording, "open_write_transaction", open_after_other_write)

    write_first("CCA1")
    with pytest.raises(gowh.OverturnError):
        record_decision("reject", "CCA1", CLOCK, by="bo")
    write_first("TOC1")
    assert record_decision("accept", "TOC1", CLOCK, **ACCEPT_OPTIONS).is_new.tolist() == [False]
    assert review_warehouse.fetch_rows(STATUS_QUERY) == [("accept", "standing")] * 2


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (("accept", "CCA1", KINASE), {"instead_of": CLOCK, "note": "a", **ACCEPT_OPTIONS}),
        (("reject", "CCA1", CLOCK), {}),
        (("dismiss", "CCA1", CLOCK), {"paper": 900, "reason": "wrong-gene"}),
        (("undo", 1), {}),
    ],
)
def test_repeat_does_not_copy_the_file(record_decision, forbid_writes, caplog, arguments, options):
    record_decision("reject", "TOC1", FLOWER)
    review_ids = record_decision(*arguments, **options).review_id.tolist()
    forbid_writes()
    for reviewer in "ann", "bo":
        rows = record_decision(*arguments, **options, by=reviewer)
        assert (rows.review_id.tolist(), rows.is_new.any()) == (review_ids, False)
    assert "Already stored, so not saved again: review 2" in caplog.text


def test_new_note_supersedes_own_decision(review_warehouse, record_decision):
    for note in "first", "second", None:
        record_decision("reject", "CCA1", CLOCK, note=note)
    assert review_warehouse.fetch_rows("SELECT review_id, note FROM standing_review") == [
        (2, "second")
    ]


@pytest.mark.parametrize(
    ("arguments", "options", "message_pattern"),
    [
        (("dismiss", "CCA1", CLOCK), {}, "needs a paper"),
        (("dismiss", "CCA1", CLOCK), {"paper": 77777}, "not a loaded paper"),
        (("dismiss", "DAWN"), {"paper": 900}, "no row for PMID:900 and DAWN"),
        (("dismiss",), {"paper": 900, "reason": "dull"}, "wrong-gene, wrong-paper"),
        (("reject", "CCA1"), {}, "requires a gene and a term"),
        (("reject", "ABSENT", CLOCK), {}, "No loaded gene"),
        (("reject", "CCA1", CLOCK), {"species": "absent"}, "absent"),
        (("reject", "CCA1", CLOCK), {"reason": "wrong-gene"}, "Only a dismissal"),
        (("reject", "CCA1", CLOCK), {"instead_of": FLOWER}, "Only an accept"),
        (("reject", "CCA1", CLOCK), {"note": "\udcff"}, "not valid UTF-8"),
        (("accept", "CCA1", KINASE), {"paper": 900, "evidence": "IEP"}, "GO would reject"),
        (("undo", "CCA1"), {}, "takes a review_id"),
        (("undo",), {"paper": 900}, "takes a review_id"),
        (("undo", 5), {}, "review_id 5"),
        (("reject",), {"decisions": []}, "cannot be combined"),
    ],
)
def test_invalid_input_does_not_copy_the_file(
    record_decision, forbid_writes, arguments, options, message_pattern
):
    forbid_writes()
    with pytest.raises(gowh.GowhError, match=message_pattern):
        record_decision(*arguments, **options)


def test_decisions_apply_to_their_own_species(warehouse):
    warehouse.load(
        build_obo(),
        *(
            build_gaf(build_row("g1", A, db="local", taxon=f"taxon:{taxon}"))
            for taxon in (3702, 9606)
        ),
    )
    gowh.review("reject", "local:g1", C, species="human", by="ann", db=warehouse.db)
    gowh.review("accept", "local:g1", C, species=3702, by="bo", **ACCEPT_OPTIONS, db=warehouse.db)
    assert warehouse.fetch_rows("FROM internal.rejected_gene_term") == [("local:g1", C, 9606)]
    assert warehouse.fetch_rows("FROM internal.decided_row") == [("PMID:900", 3702, "local:g1", C)]
