"""The trained worklist: its rows, scores, filters and updates."""

import shutil

import numpy as np
import pytest

import gowh
from gowh.warehouse.papers.knowledge_base_loader import load_knowledge_base
from gowh.warehouse.papers.worklist.gene_knowledge import NO_PAPER, load_gene_knowledge
from tests.support.curated_corpus import (
    CLOCK,
    DEVELOPMENT,
    KIDNEY,
    KINASE,
    LEAF,
    NUCLEOLUS,
    ONTOLOGY,
    TAXON_IDS,
    build_corpus,
    build_gene_row,
    build_paper,
    load_corpus,
)
from tests.support.input_builders import build_gaf
from tests.support.synthetic_corpus import BINDING, build_jsonl

NEW_PAPERS = (
    build_paper(901, "human", "HUM401", "HUM1", KIDNEY, is_mutant=True),
    build_paper(902, "Arabidopsis", "ARA401", "HUM2", LEAF),
    build_paper(903, "human", "HUM403", "HUM3", KINASE),
    build_paper(904, "human", "HUM404", "HUM4", BINDING),
    build_paper(905, "human", "HUM405", "HUM5", CLOCK),
    build_paper(906, "Caenorhabditis elegans", "HUM406", "HUM6", CLOCK),
)
KNOWN_ROW = build_gene_row("human", "HUM405", CLOCK, reference="PMID:5000")


@pytest.fixture(scope="module")
def trained_warehouse(create_warehouse):
    warehouse = load_corpus(create_warehouse(), NEW_PAPERS, [KNOWN_ROW])
    gowh.suggest(method="gota", db=warehouse.db)
    return warehouse


@pytest.fixture
def copied_warehouse(trained_warehouse, warehouse):
    shutil.copyfile(trained_warehouse.db, warehouse.db)
    return warehouse


def list_likely_pairs(warehouse, **options):
    rows = gowh.review(top=1000, db=warehouse.db, **options).query("score > 0.5")
    return set(zip(rows.symbol, rows.term_id, strict=True))


def test_default_list_has_the_new_findings_with_sentence_and_evidence(trained_warehouse):
    rows = gowh.review(db=trained_warehouse.db)
    likely_rows = rows.query("score > 0.5").sort_values("paper_id")
    assert likely_rows[["symbol", "term_id", "evidence"]].to_numpy().tolist() == [
        ["HUM401", KIDNEY, "IMP"],
        ["ARA401", LEAF, "IDA"],
        ["HUM403", KINASE, "IDA"],
    ]
    assert likely_rows.sentence.iloc[0] == (
        "A knockout mutant shows that HUM401 has a role in kidney development."
    )
    assert set(rows.score_kind) == {"curation probability"}
    # In this corpus, exactly those rows would be curated.
    assert likely_rows.score.min() > 0.75
    assert rows.drop(likely_rows.index).score.sum() < 0.3


def test_gene_of_another_species_is_not_mentioned(trained_warehouse):
    query = "SELECT symbol FROM gene_mention WHERE paper_id IN ('PMID:902', 'PMID:906')"
    assert trained_warehouse.fetch_column(query) == ["ARA401"]


@pytest.mark.parametrize(
    ("options", "added_pair"),
    [
        ({"include_binding": True}, ("HUM404", BINDING)),
        ({"include_known": True}, ("HUM405", CLOCK)),
    ],
)
def test_option_adds_omitted_rows(trained_warehouse, options, added_pair):
    default_pairs = list_likely_pairs(trained_warehouse)
    assert list_likely_pairs(trained_warehouse, **options) - default_pairs == {added_pair}


@pytest.mark.parametrize(
    ("options", "expected_term_ids"),
    [
        ({"species": "arabidopsis"}, {LEAF}),
        ({"paper": 901}, {KIDNEY}),
        ({"gene": "hum403"}, {KINASE}),
        ({"aspect": "MF"}, {KINASE}),
        ({"branch": DEVELOPMENT}, {KIDNEY, LEAF}),
        ({"branch": "organogenesis", "species": "human"}, {KIDNEY}),
    ],
)
def test_filter_selects_rows(trained_warehouse, options, expected_term_ids):
    assert {
        term for _, term in list_likely_pairs(trained_warehouse, **options)
    } == expected_term_ids


def test_pages_partition_the_list(trained_warehouse):
    pages = [
        gowh.review(top=top, skip=skip, db=trained_warehouse.db)
        for top, skip in ((3, 0), (2, 0), (1, 2))
    ]
    assert pages[0].symbol.tolist() == [*pages[1].symbol, *pages[2].symbol]


def test_command_prints_row_with_its_sentence(trained_warehouse):
    result = trained_warehouse.run_cli("review", "--gene", "HUM401", "--top", 1)
    heading, sentence = result.stdout.splitlines()
    assert heading.endswith(f"PMID:901  HUM401 (human)  {KIDNEY} kidney development  [IMP, new]")
    assert "A knockout mutant shows" in sentence


def test_later_annotations_remove_rows_without_another_run(copied_warehouse):
    later_rows = (
        build_gene_row("human", "HUM401", KIDNEY, reference="PMID:5001"),
        build_gene_row("human", "HUM3", CLOCK, reference="PMID:903"),
    )
    copied_warehouse.load(build_gaf(*build_corpus()[1], KNOWN_ROW, *later_rows, date="2021-01-01"))
    assert list_likely_pairs(copied_warehouse) == {("ARA401", LEAF)}


def test_run_for_one_aspect_keeps_the_rows_of_the_others(copied_warehouse):
    expected_pairs = list_likely_pairs(copied_warehouse)
    gowh.suggest(aspect="MF", method="gota", db=copied_warehouse.db)
    assert list_likely_pairs(copied_warehouse) == expected_pairs


@pytest.mark.parametrize(
    ("cells", "message_pattern"),
    [
        ({"decision": "dismiss", "term_id": LEAF}, "has no row for PMID:901, HUM401"),
        ({"decision": "accept", "term_id": LEAF, "new_term_id": CLOCK}, "has no row"),
        ({"decision": "", "new_term_id": CLOCK}, "new term but no decision"),
        ({"decision": "accept", "symbol": "HUM1"}, "is HUM401, not HUM1"),
        ({"decision": "accept", "evidence": "IPI"}, "Give the partner's id"),
    ],
)
def test_mistaken_edit_of_a_row_is_refused(trained_warehouse, cells, message_pattern):
    [row] = gowh.review(paper=901, top=1, db=trained_warehouse.db).to_dict("records")
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.review(decisions=[row | cells], db=trained_warehouse.db)


def test_pruning_the_run_empties_the_worklist(copied_warehouse):
    gowh.prune([1], db=copied_warehouse.db)
    assert copied_warehouse.fetch_rows("FROM worklist") == []


def test_retraction_removes_the_rows_of_its_paper(copied_warehouse):
    copied_warehouse.load("PMID- 901\nTI  - A study\nPT  - Retracted Publication\n")
    assert list_likely_pairs(copied_warehouse) == {("ARA401", LEAF), ("HUM403", KINASE)}


@pytest.fixture
def shared_symbol_warehouse(warehouse):
    papers = [
        {"pmid": 1, "title": "Human G1 in organogenesis and circadian rhythm"},
        build_paper(2, "Arabidopsis", "G1", "", CLOCK),
    ]
    rows = [build_gene_row(name, "G1", KINASE, reference="PMID:9") for name in TAXON_IDS]
    warehouse.load(ONTOLOGY, build_gaf(*rows), build_jsonl(*papers))
    gowh.suggest(db=warehouse.db)
    return warehouse


def test_paper_selects_the_species_and_accept_removes_ancestors(shared_symbol_warehouse):
    query = "SELECT term_id FROM worklist WHERE pmid = 1"
    assert DEVELOPMENT in shared_symbol_warehouse.fetch_column(query)
    gowh.review("accept", "G1", KIDNEY, paper=1, evidence="IMP", db=shared_symbol_warehouse.db)
    assert shared_symbol_warehouse.fetch_column("SELECT taxon_id FROM review") == [
        TAXON_IDS["human"]
    ]
    assert DEVELOPMENT not in shared_symbol_warehouse.fetch_column(query)


def test_reject_applies_to_its_species_only(shared_symbol_warehouse):
    warehouse = shared_symbol_warehouse
    gowh.review("reject", "G1", CLOCK, species="human", db=warehouse.db)
    query = "SELECT taxon_id FROM worklist WHERE term_id = ?"
    assert warehouse.fetch_column(query, CLOCK) == [TAXON_IDS["arabidopsis"]]


def test_run_for_one_species_keeps_the_rows_of_the_others(copied_warehouse):
    gowh.suggest(species="arabidopsis", method="gota", db=copied_warehouse.db)
    assert {("HUM401", KIDNEY), ("HUM403", KINASE)} <= list_likely_pairs(copied_warehouse)
    query = "SELECT symbol FROM worklist WHERE pmid = 902 AND term_id = ?"
    assert copied_warehouse.fetch_column(query, LEAF) == ["ARA401"]


def test_hidden_paper_leaves_no_trace_in_the_known_terms(warehouse):
    rows = (
        build_gene_row("human", "HUM1", KIDNEY, reference="PMID:1"),
        build_gene_row("human", "HUM1", KINASE, "TAS", reference="PMID:1"),
        build_gene_row(
            "human",
            "HUM1",
            KIDNEY,
            "IBA",
            with_from="PANTHER:PTN1|UniProtKB:HUM1",
            reference="GO_REF:1",
        ),
        build_gene_row(
            "human", "HUM1", CLOCK, "IBA", with_from="PANTHER:PTN1|MGI:MGI:1", reference="GO_REF:1"
        ),
        build_gene_row("human", "HUM1", NUCLEOLUS, reference="PMID:2"),
    )
    warehouse.load(
        ONTOLOGY, build_gaf(*rows), build_jsonl(build_paper(1, "human", "HUM1", "", KIDNEY))
    )
    with gowh.connect(warehouse.db) as con:
        knowledge_base = load_knowledge_base(con, None)
        knowledge = load_gene_knowledge(con, knowledge_base, np.array([9606]))
    known = knowledge.find_known_terms(np.array([0, 0]), np.array([0, NO_PAPER]))
    term_ids = np.array(knowledge_base.terms.ids)
    with_hidden_paper, with_all = (
        set(term_ids[row > 0])
        for row in (known.direct[0] + known.direct_non_experimental).toarray()
    )
    assert with_hidden_paper == {CLOCK, NUCLEOLUS}
    assert with_all == {CLOCK, NUCLEOLUS, KIDNEY, KINASE}
