import duckdb
import pytest
from goatools.mapslim import mapslim
from goatools.obo_parser import GODag

from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    R,
    U,
    X,
    Y,
    build_gaf,
    build_obo,
    build_obsolete_term,
    build_row,
    build_term,
)

SLIM = "subset: goslim_toy"


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    ontology = build_obo(
        build_term(A, f"is_a: {R}", SLIM, 'synonym: "getting bigger" EXACT []', name="Growth"),
        build_term(B, f"is_a: {A}", SLIM, f"alt_id: {X}", name="b"),
        build_obsolete_term(Y, f"replaced_by: {C}"),
        build_obsolete_term(U, f"consider: {E}"),
    )
    earlier_gaf = build_gaf(build_row("P9", E), date="2019-01-01")
    rows = (
        build_row("P1", D),
        build_row("P1", X, "IEA"),
        build_row("P2", C, "IEA"),
        build_row("P3", C, qualifier="NOT"),
    )
    warehouse.load(ontology, earlier_gaf, build_gaf(*rows, build_row("Q1", C, taxon="taxon:7227")))
    return warehouse


@pytest.mark.parametrize("term_text", [B, B.lower(), "GO_0000003", 3, X, "B"])
def test_ancestors_and_descendants_accept_any_id_form_or_name(loaded_warehouse, term_text):
    query = "SELECT term_id, distance FROM {}(?)"
    assert loaded_warehouse.fetch_rows(query.format("ancestors_of"), term_text) == [
        (B, 0),
        (A, 1),
        (R, 2),
    ]
    assert loaded_warehouse.fetch_rows(query.format("descendants_of"), term_text) == [
        (B, 0),
        (C, 1),
        (D, 1),
    ]


def test_genes_of_filters_by_species_evidence_and_snapshot(loaded_warehouse):
    query = "SELECT symbol, is_direct, evidence_codes FROM genes_of('b', in_species := 'human'{})"
    assert loaded_warehouse.fetch_rows(query.format("")) == [
        ("p1", True, ["IDA", "IEA"]),
        ("p2", False, ["IEA"]),
    ]
    assert loaded_warehouse.fetch_rows(query.format(", evidence_set := 'curated'")) == [
        ("p1", False, ["IDA"])
    ]
    assert loaded_warehouse.fetch_column(
        "SELECT symbol FROM genes_of('growth', as_of := 'human-2019-01-01')"
    ) == ["p9"]


def test_why_gene_has_returns_annotation_paths(loaded_warehouse):
    assert loaded_warehouse.fetch_rows(
        "SELECT evidence, path, path_ids FROM why_gene_has('P1', 'growth')"
    ) == [
        ("IEA", "b -is_a-> Growth", [B, A]),
        ("IDA", f"term {D} -part_of-> b -is_a-> Growth", [D, B, A]),
    ]
    assert loaded_warehouse.fetch_rows("FROM why_gene_has('p3', 'growth')") == []


def test_search_matches_synonyms_and_update_terms_resolves_ids(loaded_warehouse):
    assert loaded_warehouse.fetch_column("SELECT term_id FROM search_terms('BIGGER get')") == [A]
    query = "SELECT wanted, term_id, resolution, consider FROM update_terms(?)"
    assert loaded_warehouse.fetch_rows(query, [X, Y, U, C, "nonsense"]) == [
        (C, C, "current", None),
        (X, B, "merged", None),
        (Y, C, "replaced", None),
        (U, None, "obsolete", [E]),
        ("nonsense", None, "unknown", None),
    ]


def test_gene_slim_accepts_subset_or_id_list(loaded_warehouse):
    query = "SELECT slim_id, is_nearest FROM gene_slim({}) WHERE symbol = 'p2' ORDER BY 1"
    for slim in ("'goslim_toy'", f"['{A}', '{X}']"):
        assert loaded_warehouse.fetch_rows(query.format(slim)) == [(A, False), (B, True)]


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        (f"ancestors_of('{U}')", "No live term"),
        ("descendants_of('grow')", "No live term"),
        ("genes_of('nothing')", "No live term"),
        ("why_gene_has('nobody', 'b')", "No gene is named"),
        ("why_gene_has('p1', 'nothing')", "No live term"),
        (f"term_slim(['{A}', 'GO:9999999'])", "No live term has the id GO:9999999"),
        ("term_slim('goslim_typo')", "No subset or loaded slim"),
        ("term_slim('goslim_toy', relations := ['part of'])", "may contain only is_a and part_of"),
        ("genes_of('b', as_of := 'never')", "No .*snapshot is named"),
    ],
)
def test_invalid_macro_argument_raises_error(loaded_warehouse, call, expected_message):
    with pytest.raises(duckdb.Error, match=expected_message):
        loaded_warehouse.fetch_rows(f"FROM {call}")


def test_slim_mapping_equals_goatools(warehouse, bundled_files):
    """Compare a sample of the terms over is_a only: goatools enumerates every is_a path."""
    ontology = bundled_files["go_2019-01-27.obo"]
    warehouse.load(ontology.read_bytes())
    dag = GODag(str(ontology), prt=None)
    slim = GODag.__new__(GODag)
    slim.update(
        {
            term_id: dag[term_id]
            for term_id in warehouse.fetch_column("FROM slim_terms('goslim_generic')")
        }
    )
    actual = {
        term_id: (set(nearest_slim_ids), set(all_slim_ids))
        for term_id, nearest_slim_ids, all_slim_ids in warehouse.fetch_rows(
            "SELECT term_id, list(slim_id) FILTER (is_nearest), list(slim_id) "
            "FROM term_slim('goslim_generic', relations := ['is_a']) GROUP BY ALL"
        )
    }
    assert actual.keys() == {term.id for term in dag.values()}
    for term_id in sorted(actual)[::10]:
        assert actual[term_id] == mapslim(term_id, dag, slim)
    assert warehouse.fetch_rows(
        "SELECT term_id, slim_id FROM term_slim('goslim_generic') ORDER BY ALL"
    ) == warehouse.fetch_rows(
        "SELECT descendant.term_id, ancestor_id FROM term_ancestor AS descendant "
        "JOIN slim_terms('goslim_generic') AS slim ON slim.term_id = ancestor_id ORDER BY ALL"
    )
