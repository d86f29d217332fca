"""The species of a paper, and the terms that `suggest` omits for it."""

import pytest

import gowh
from gowh.warehouse.papers.species.organisms import Organisms
from gowh.warehouse.sources.taxa import list_known_species
from tests.support.curated_corpus import (
    CLOCK,
    KIDNEY,
    KINASE,
    LEAF,
    ONTOLOGY,
    build_corpus,
    build_paper,
    load_corpus,
)
from tests.support.input_builders import build_gaf, build_obo, build_row
from tests.support.synthetic_corpus import build_jsonl

ORGANISMS_BY_PMID = {
    901: "human",
    902: "Arabidopsis",
    903: "Caenorhabditis elegans",
    904: "Saccharomyces cerevisiae",
    905: "mouse",
}
KIDNEY_TEXT = "Kidney development and circadian rhythm in the nephron of human patients"


@pytest.fixture(scope="module")
def corpus_warehouse(create_warehouse):
    papers = [
        build_paper(pmid, organism, "HUM1", "ARA1", CLOCK)
        for pmid, organism in ORGANISMS_BY_PMID.items()
    ]
    return load_corpus(create_warehouse(), papers)


def suggest_term_ids(warehouse, text):
    return set(gowh.suggest(text=text, method="gota", db=warehouse.db).term_id)


def test_every_known_species_is_an_organism():
    assert {species.name for species in list_known_species()} <= set(Organisms().names)


def test_laboratory_tool_is_not_counted_as_organism():
    counts = Organisms().count_words(["A yeast two-hybrid screen", "A yeast screen"])
    assert counts.sum(axis=(1, 2)).tolist() == [0, 1]


def test_view_and_suggestions_give_the_species_or_none_of_ours(corpus_warehouse):
    suggestions = gowh.suggest(method="gota", top=1, db=corpus_warehouse.db)
    query = "SELECT species, probability FROM likely_species WHERE rank = 1 AND NOT is_curated"
    species, probabilities = zip(
        *corpus_warehouse.fetch_rows(f"{query} ORDER BY paper_id"), strict=True
    )
    assert (
        [*species]
        == suggestions.species.tolist()
        == ["human", "arabidopsis", *["none of ours"] * 3]
    )
    assert min(probabilities) > 0.6
    query = "SELECT count(*), min(probability) FROM likely_species WHERE is_curated"
    assert corpus_warehouse.fetch_rows(query) == [(700, 1)]


def test_term_of_another_kingdom_is_not_suggested(corpus_warehouse):
    assert {KIDNEY, LEAF} & suggest_term_ids(corpus_warehouse, KIDNEY_TEXT) == {KIDNEY}
    plant_text = "Leaf development and circadian rhythm in Arabidopsis seedlings"
    assert {KIDNEY, LEAF} & suggest_term_ids(corpus_warehouse, plant_text) == {LEAF}
    assert {KIDNEY, LEAF} <= suggest_term_ids(corpus_warehouse, "a role in development")


def test_kidney_paper_gets_no_plant_term_from_a_plant_warehouse(warehouse):
    papers, rows = build_corpus(200)
    warehouse.load(
        ONTOLOGY, build_gaf(*(row for row in rows if "3702" in row)), build_jsonl(*papers)
    )
    term_ids = suggest_term_ids(warehouse, KIDNEY_TEXT)
    assert CLOCK in term_ids
    assert LEAF not in term_ids


def test_taxon_constraint_removes_a_term_after_it_is_loaded(warehouse):
    papers, rows = build_corpus(100)
    warehouse.load(ONTOLOGY, build_gaf(*rows), build_jsonl(*papers))
    assert KINASE in suggest_term_ids(warehouse, KIDNEY_TEXT)
    constraint = f"[Term]\nid: {KINASE}\nproperty_value: RO:0002161 NCBITaxon:9606\n"
    lineage = (
        "[Term]\nid: NCBITaxon:9606\nis_a: NCBITaxon:1\n",
        "[Term]\nid: NCBITaxon:1\nname: root\n",
    )
    warehouse.load(build_obo(constraint, base={}), build_obo(*lineage, base={}))
    assert warehouse.fetch_column("SELECT term_id FROM forbidden_term") == [KINASE]
    assert KINASE not in suggest_term_ids(warehouse, KIDNEY_TEXT)


@pytest.mark.parametrize("organism", ["Plasmodium falciparum", "Nannochloropsis gaditana"])
def test_species_without_short_name_is_recognised(warehouse, organism):
    papers = [build_paper(pmid, organism, "G1", "G0", CLOCK) for pmid in range(1, 32)]
    rows = [
        build_row(f"G{pmid}", CLOCK, reference=f"PMID:{pmid}", taxon="taxon:123456")
        for pmid in range(1, 31)
    ]
    fly_paper = build_paper(32, "Drosophila", "G1", "G0", CLOCK)
    warehouse.load(ONTOLOGY, build_gaf(*rows), build_jsonl(*papers, fly_paper))
    suggestions = gowh.suggest(top=1, db=warehouse.db)
    assert suggestions.species.tolist() == ["taxon-123456", "none of ours"]
