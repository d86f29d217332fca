import pytest

import gowh
from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    X,
    build_gaf,
    build_obo,
    build_obsolete_term,
    build_row,
    build_term,
)

ROWS = [
    build_row("P1", A),
    build_row("P1", E, "IEA"),
    build_row("P2", C),
    build_row("P3", D),
    build_row("P4", E),
]
SUGGESTION_VIEW = "gene_suggestion"


@pytest.fixture
def warehouse(warehouse):
    warehouse.load(build_obo(), build_gaf(*ROWS))
    gowh.predict(db=warehouse.db)
    return warehouse


def test_view_lists_informative_terms_with_name_and_is_implied(warehouse):
    assert warehouse.fetch_terms("P1", "gene_prediction") == {B, C, D, E}
    assert warehouse.fetch_rows(
        "SELECT rank, term_id, name, is_implied FROM gene_suggestion WHERE symbol = 'p1' ORDER BY 1"
    ) == [(1, E, f"term {E}", True), (2, C, f"term {C}", False), (3, D, f"term {D}", False)]


def test_newer_release_excludes_barred_terms_and_resolves_replaced_terms(warehouse):
    barred = build_term(C, f"is_a: {B}", "subset: gocheck_do_not_annotate")
    successor = [build_obsolete_term(E, f"replaced_by: {X}"), build_term(X, f"is_a: {A}")]
    warehouse.load(build_obo(barred, build_obsolete_term(D), *successor, date="2021-01-01"))
    assert warehouse.fetch_terms("P1", SUGGESTION_VIEW) == {B, X}


def test_newer_snapshot_excludes_negated_terms_and_removed_genes(warehouse):
    warehouse.load(
        build_gaf(build_row("P1", A), build_row("P1", B, qualifier="NOT"), date="2021-01-01")
    )
    assert warehouse.fetch_rows("SELECT symbol, term_id, is_implied FROM gene_suggestion") == [
        ("p1", E, False)
    ]


def test_runs_of_other_methods_species_or_snapshots_do_not_replace_suggestions(warehouse):
    query = "FROM gene_suggestion WHERE taxon_id = 9606 ORDER BY ALL"
    before = warehouse.fetch_rows(query)
    fly = [build_row("Q1", B, taxon="taxon:7227"), build_row("Q2", C, taxon="taxon:7227")]
    warehouse.load(
        build_gaf(*fly), build_gaf(build_row("P1", B), build_row("P2", C), date="2010-01-01")
    )
    gowh.predict(method="drw", db=warehouse.db)
    gowh.predict(species="fly", aspect="BP", db=warehouse.db)
    gowh.predict(snapshot="human-2010-01-01", db=warehouse.db)
    assert warehouse.fetch_rows(query) == before != []
    assert warehouse.fetch_terms("Q1", SUGGESTION_VIEW) == {C}


def test_view_uses_latest_default_method_run(warehouse):
    gowh.predict(top=1, db=warehouse.db)
    assert warehouse.fetch_column("SELECT DISTINCT run_id FROM gene_suggestion") == [2]


def test_outdated_suggestions_log_warning(warehouse, caplog):
    warehouse.load(build_gaf(*ROWS, build_row("P5", A), date="2021-01-01"))
    gowh.gene("P1", db=warehouse.db)
    assert caplog.text.count("made from older data") == 2
    assert gowh.status(db=warehouse.db)["is_present"].tolist() == [True, False, True, False]
