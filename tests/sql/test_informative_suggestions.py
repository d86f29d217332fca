"""Which predictions become suggestions, and in what order, for hand-set scores."""

import math

import pytest

import gowh
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    F,
    M,
    U,
    V,
    X,
    Y,
    build_gaf,
    build_obo,
    build_row,
    build_term,
)

CATALYTIC, COMPLEX = "GO:0003824", "GO:0032991"
GROUPING, MEMBER = "GO:0000020", "GO:0000021"
TERMS = (
    build_term(CATALYTIC, f"is_a: {M}", aspect="MF"),
    build_term(X, f"is_a: {CATALYTIC}", aspect="MF"),
    build_term(Y, f"is_a: {X}", aspect="MF"),
    build_term(COMPLEX, aspect="CC"),
    build_term(U, f"is_a: {COMPLEX}", aspect="CC"),
    build_term(V, f"is_a: {A}"),
    build_term(GROUPING, f"is_a: {A}"),
    build_term(MEMBER, f"is_a: {GROUPING}"),
)
# With P1 and P2 there are 3,002 genes, so a term of over 150 is general.
GENE_COUNTS = {A: 2000, V: 750, MEMBER: 120, B: 60, E: 40, C: 15, D: 7, F: 3, Y: 3, U: 2}
MIN_SCORE = 0.01


@pytest.fixture(scope="module")
def suggest_terms(create_warehouse):
    warehouse = create_warehouse()
    term_ids = [term_id for term_id, count in GENE_COUNTS.items() for _ in range(count)]
    rows = [build_row(f"Q{number}", term_id, "IEA") for number, term_id in enumerate(term_ids)]
    rows += build_row("P1", A), build_row("P2", X), build_row("P2", U)
    warehouse.load(build_obo(*TERMS), build_gaf(*rows))
    gowh.predict(top=1, genes_per_term=1, db=warehouse.db)

    def suggest_terms(scores, gene="P1", columns="term_id"):
        with open_write_transaction(warehouse.db) as con:
            con.execute("DELETE FROM gene_prediction; DELETE FROM internal.term_candidate")
            con.execute("UPDATE run_scope SET min_suggestion_score = ?", [MIN_SCORE])
            con.executemany(
                "INSERT INTO internal.term_candidate "
                "SELECT 1, 9606, aspect, term_id, ?, ? FROM term WHERE term_id = ?",
                [(f"UniProtKB:{gene}", score, term_id) for term_id, score in scores.items()],
            )
        return warehouse.fetch_column(f"SELECT {columns} FROM gene_suggestion ORDER BY rank")

    suggest_terms.db = warehouse.db
    return suggest_terms


def test_rank_follows_expected_information_not_score(suggest_terms):
    assert suggest_terms({E: 0.25, D: 0.2}) == [D, E]
    [expected_bits] = suggest_terms({E: 0.25}, columns="expected_bits")
    gene_count_of_a = 2000 + 750 + 120 + 60 + 40 + 15 + 7 + 1
    assert expected_bits == pytest.approx(0.25 * math.log2((gene_count_of_a + 1) / (40 + 1)))


def test_general_and_unlikely_terms_are_omitted_with_a_note(suggest_terms, caplog):
    assert suggest_terms({V: 0.9, E: 0.9 * MIN_SCORE}) == []
    gowh.gene("P1", db=suggest_terms.db)
    assert "p1 has no informative suggestion" in caplog.text


def test_weak_descendant_does_not_hide_a_strong_prediction(suggest_terms):
    assert suggest_terms({B: 0.3, C: 0.02}) == [B]
    assert suggest_terms({B: 0.3, C: 0.16}) == [C]
    assert suggest_terms({B: 0.3, D: 0.13}) == [B, D]


def test_grouping_term_counts_half_against_a_descendant(suggest_terms):
    assert suggest_terms({GROUPING: 0.3, MEMBER: 0.1}) == [MEMBER]
    assert suggest_terms({GROUPING: 0.3, MEMBER: 0.05}) == [GROUPING]
    assert suggest_terms({GROUPING: 0.02}) == []


def test_weak_enzyme_activity_needs_an_annotation_of_its_class(suggest_terms):
    assert suggest_terms({Y: 0.04, F: 0.02}) == [F]
    assert suggest_terms({Y: 0.02}, gene="P2") == [Y]
    assert suggest_terms({Y: 0.06}) == [Y]


def test_weak_membership_of_a_complex_is_omitted(suggest_terms):
    assert suggest_terms({U: 0.02}) == []
    assert suggest_terms({U: 0.04}) == [U]
