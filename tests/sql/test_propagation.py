from math import log

import duckdb
import pytest

from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    F,
    M,
    R,
    build_gaf,
    build_obo,
    build_row,
    build_term,
)


def fetch_ancestors(warehouse, term_id):
    query = "SELECT ancestor_id, distance FROM term_ancestor WHERE term_id = ?"
    return dict(warehouse.fetch_rows(query, term_id))


def test_distance_is_shortest_path_length(warehouse):
    warehouse.load(build_obo(build_term(C, f"is_a: {B}", f"is_a: {A}")))
    assert fetch_ancestors(warehouse, C) == {C: 0, B: 1, A: 1, R: 2}


@pytest.mark.parametrize("relation", ["has_part", "regulates"])
def test_closure_excludes_other_relations(warehouse, relation):
    warehouse.load(build_obo(build_term(B, f"is_a: {A}", f"relationship: {relation} {D}")))
    assert fetch_ancestors(warehouse, B).keys() == {B, A, R}


def test_part_of_propagates(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", D)))
    assert warehouse.fetch_terms("P1") == {D, B, A, R}


def test_propagation_does_not_cross_aspects(warehouse):
    cross_aspect_term = build_term(F, f"is_a: {M}", f"relationship: part_of {B}", aspect="MF")
    warehouse.load(build_obo(cross_aspect_term), build_gaf(build_row("P1", F)))
    assert warehouse.fetch_terms("P1") == {F, M}


def test_negated_row_is_not_a_positive_annotation(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", C, qualifier="NOT"), build_row("P2", C)))
    assert (
        warehouse.fetch_column("SELECT symbol FROM gene_term WHERE term_id IN (?, ?)", B, C)
        == ["p2"] * 2
    )


def test_not_qualifier_excludes_descendants(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B, qualifier="NOT")))
    assert warehouse.fetch_terms("P1", "ruled_out_term") == {B, C, D}
    assert warehouse.fetch_terms("P1") == set()


def test_gene_with_duplicate_rows_counts_once(warehouse):
    negated, positive = (
        build_row("P1", B, qualifier="NOT|enables"),
        build_row("P3", B, qualifier="enables"),
    )
    warehouse.load(build_obo(), build_gaf(negated, build_row("P2", B), positive, positive))
    assert warehouse.fetch_column("SELECT count(*) FROM gene_term WHERE term_id = ?", B) == [2]


def test_nd_row_is_stored_but_not_propagated(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", R, "ND")))
    assert warehouse.fetch_terms("P1", "annotation") == {R}
    assert warehouse.fetch_terms("P1") == set()


def test_evidence_set_filters_annotations(warehouse):
    codes = ["HDA", "IDA", "IEA", "IC", "ISS"]
    warehouse.load(build_obo(), build_gaf(*(build_row(code, B, code) for code in codes)))
    query = "SELECT DISTINCT symbol FROM gene_term_at('present', evidence_set := ?) ORDER BY 1"
    assert warehouse.fetch_column(query, "all") == ["hda", "ic", "ida", "iea", "iss"]
    assert warehouse.fetch_column(query, "curated") == ["hda", "ida", "iss"]
    assert warehouse.fetch_column(query, "experimental") == ["hda", "ic", "ida"]
    assert warehouse.fetch_column(query, "direct") == ["ida"]
    assert warehouse.fetch_column("SELECT len(evidence_in('experimental'))") == [13]


def test_information_content_depends_on_evidence_and_species(warehouse):
    fly = build_row("Q1", B, taxon="taxon:7227")
    warehouse.load(
        build_obo(),
        build_gaf(build_row("P1", B), build_row("P2", B, "IEA"), build_row("P3", A), fly),
    )
    query = (
        "SELECT frequency, corpus_ic, structural_ic FROM {} WHERE taxon_id = 9606 AND term_id = ?"
    )
    structural = 1 - log(3) / log(6)
    [all_evidence] = warehouse.fetch_rows(query.format("information_content"), B)
    assert all_evidence == pytest.approx((2 / 3, -log(3 / 4), structural))
    [curated] = warehouse.fetch_rows(
        query.format("information_content_at('present', 'curated')"), B
    )
    assert curated == pytest.approx((1 / 2, -log(2 / 3), structural))
    assert warehouse.fetch_rows(query.format("information_content"), E) == [
        (0, pytest.approx(log(4)), 1)
    ]


@pytest.mark.parametrize(
    "source",
    [
        "annotation_at('nonesuch')",
        "annotation_at('present', under_release := 'nonesuch')",
        "gene_at('nonesuch')",
        "gene_term_at('nonesuch')",
        "gene_term_at('present', 'nonesuch')",
        "ruled_out_term_at('nonesuch')",
        "term_at('nonesuch')",
        "term_ancestor_at('nonesuch')",
        "information_content_at('nonesuch')",
    ],
)
def test_unknown_snapshot_release_or_evidence_set_raises_error(warehouse, source):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B), build_row("P1", E, qualifier="NOT")))
    with pytest.raises(duckdb.Error, match="named nonesuch"):
        warehouse.fetch_rows(f"FROM {source}")
