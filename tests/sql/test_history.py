from datetime import date

from tests.support.input_builders import (
    A,
    B,
    C,
    E,
    R,
    X,
    build_gaf,
    build_obo,
    build_row,
    build_term,
)


def test_as_of_macros_read_named_snapshot(warehouse):
    all_rows, p2_rows = [build_row("P1", B), build_row("P2", E)], [build_row("P2", E)]
    snapshots = {"2020-01-01": all_rows, "2020-02-01": p2_rows, "2020-03-01": all_rows}
    warehouse.load(build_obo(), *(build_gaf(*rows, date=day) for day, rows in snapshots.items()))
    has_b = [B in warehouse.fetch_terms("P1", f"gene_term_at('human-{day}')") for day in snapshots]
    assert has_b == [True, False, True]
    assert warehouse.fetch_column("SELECT count(*) FROM annotation") == [2]
    assert warehouse.fetch_rows(
        "SELECT first_seen, last_seen, snapshot_count FROM annotation_history WHERE symbol = 'p1'"
    ) == [(date(2020, 1, 1), date(2020, 3, 1), 2)]


def test_changed_format_date_or_term_id_is_not_a_new_annotation(warehouse):
    merged_ontology = build_obo(build_term(B, f"is_a: {A}", f"alt_id: {X}"), date="2021-01-01")
    old_gaf = build_gaf(build_row("P1", X), build_row("P1", E), date="2020-01-15")
    new_gaf = build_gaf(
        build_row("P1", B, qualifier="involved_in", date="20210101"), date="2021-01-15"
    )
    warehouse.load(build_obo(build_term(X, f"is_a: {A}")), merged_ontology, old_gaf, new_gaf)
    assert warehouse.fetch_rows(
        "SELECT term_id, first_seen, last_seen, is_present FROM annotation_history ORDER BY 1"
    ) == [
        (B, date(2020, 1, 15), date(2021, 1, 15), True),
        (E, date(2020, 1, 15), date(2020, 1, 15), False),
    ]


def test_snapshot_keeps_its_release_and_present_uses_newest(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", C)))
    warehouse.load(build_obo(build_term(C, f"is_a: {E}"), date="2020-01-15"))
    assert warehouse.fetch_terms("P1") == {C, E, A, R}
    assert warehouse.fetch_terms("P1", "gene_term_at('human-2020-01-15')") == {C, B, A, R}
    remapped = "gene_term_at('human-2020-01-15', under_release := 'go-2020-01-15')"
    assert warehouse.fetch_terms("P1", remapped) == {C, E, A, R}
