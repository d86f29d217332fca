"""What an enrichment learns from the warehouse: its changes over time, and its sources."""

import pytest

import gowh
from tests.support.input_builders import (
    A,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
    build_term,
)

MERGED, SURVIVOR, CURATED, PARENT, CHILD, DROPPED = (f"GO:000010{index}" for index in range(6))
GENES = [f"P{index}" for index in range(8)]


def build_rows(term_id, genes=GENES, **columns):
    return [build_row(gene, term_id, **columns) for gene in genes]


def test_comparison_follows_merged_terms_and_names_the_cause(warehouse):
    stable_terms = [build_term(term_id, f"is_a: {A}") for term_id in (CURATED, PARENT, DROPPED)]
    old_terms = [build_term(term_id, f"is_a: {A}") for term_id in (MERGED, SURVIVOR, CHILD)]
    new_terms = [
        build_term(SURVIVOR, f"is_a: {A}", f"alt_id: {MERGED}"),
        build_term(CHILD, f"is_a: {PARENT}"),
    ]
    shared_rows = [*build_rows(CHILD), *build_padding_rows(100)]
    old_rows = [*shared_rows, *build_rows(MERGED), *build_rows(DROPPED)]
    # The first gene has been renamed.
    new_rows = [*shared_rows, *build_rows(SURVIVOR), *build_rows(CURATED)]
    new_rows = [row.replace("\tp0\t", "\trenamed\t") for row in new_rows]
    warehouse.load(
        build_obo(*stable_terms, *old_terms, date="2019-01-01"),
        build_obo(*stable_terms, *new_terms),
        build_gaf(*old_rows, date="2019-01-15"),
        build_gaf(*new_rows),
    )
    changes = gowh.enrich(["renamed", *GENES[1:]], compare="human-2019-01-15", db=warehouse.db)
    rows = changes.set_index("term_id")[["change", "cause", "old_term_id", "old_study_count"]]
    assert dict(zip(rows.index, rows.fillna("").values.tolist(), strict=True)) == {
        SURVIVOR: ["kept", "", MERGED, 8],
        CHILD: ["kept", "", CHILD, 8],
        PARENT: ["gained", "ontology", "", 0],
        CURATED: ["gained", "curation", "", 0],
        DROPPED: ["lost", "curation", DROPPED, 8],
    }
    with pytest.raises(gowh.GowhError, match="No snapshot"):
        gowh.enrich(GENES, compare="human-1999", db=warehouse.db)


def test_terms_that_rest_on_one_paper_or_electronic_rows_are_flagged(warehouse):
    term_ids = CURATED, PARENT, DROPPED
    rows = [
        *build_rows(CHILD, GENES[:5], reference="PMID:7"),
        *build_rows(PARENT, GENES[5:], reference="PMID:8"),
        *build_rows(PARENT, evidence="IEA"),
        *build_rows(DROPPED, evidence="IEA"),
        *build_rows(DROPPED, GENES[:2], reference="PMID:9"),
        *build_rows(CURATED, reference="PMID:7"),
        *build_rows(CURATED, reference="PMID:8"),
    ]
    terms = [build_term(term_id, f"is_a: {A}") for term_id in term_ids]
    ontology = build_obo(*terms, build_term(CHILD, f"is_a: {PARENT}"))
    warehouse.load(ontology, build_gaf(*rows, *build_padding_rows(100)))
    flags = gowh.enrich(GENES, db=warehouse.db).set_index("term_id").weak_support.dropna()
    assert flags.to_dict() == {
        CHILD: "5 of 5 genes only by PMID:7",
        PARENT: "5 of 8 genes only by PMID:7",
        DROPPED: "6 of 8 genes only by IEA",
    }
