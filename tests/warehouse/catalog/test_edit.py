import pytest

import gowh
from tests.support.input_builders import (
    A,
    B,
    C,
    E,
    N,
    R,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
    build_term,
)


def count_rows_by_table(warehouse):
    tables = warehouse.fetch_column(
        "SELECT schema_name || '.' || table_name FROM duckdb_tables() "
        "WHERE table_name NOT IN ('run', 'run_input')"
    )
    return {table: warehouse.fetch_column(f"SELECT count(*) FROM {table}") for table in tables}


def test_remove_reverts_load_and_dependent_results(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B), build_row("P2", C)))
    gowh.predict(db=warehouse.db)
    expected_counts, expected_suggestions = (
        count_rows_by_table(warehouse),
        warehouse.fetch_rows("FROM gene_suggestion ORDER BY ALL"),
    )
    tags = [f"is_a: {E}", 'synonym: "n" EXACT []', "subset: s", "xref: X:1", "alt_id: GO:0000099"]
    release = build_obo(build_term(N, *tags, f"intersection_of: {A}"), date="2021-01-01")
    warehouse.load(
        release,
        build_gaf("junk", build_row("P1", A), *build_padding_rows(30, N), date="2021-01-15"),
    )
    gowh.benchmark_genes(method="drw-knn", missing=1, repeats=1, tune=True, db=warehouse.db)
    gowh.predict(db=warehouse.db)

    summary = gowh.remove(["go-2021-01-01", "human-2021-01-15"], db=warehouse.db)

    assert summary["predictions_removed"].sum() > 0
    assert count_rows_by_table(warehouse) == expected_counts
    assert warehouse.fetch_rows("FROM gene_suggestion ORDER BY ALL") == expected_suggestions
    assert warehouse.fetch_rows("SELECT run_id, status FROM run ORDER BY 1") == [
        (1, "completed"),
        (2, "withdrawn"),
        (3, "withdrawn"),
    ]


def test_removing_one_species_keeps_predictions_of_other_species(warehouse):
    fly_rows = [build_row("Q1", B, taxon="taxon:7227"), build_row("Q2", C, taxon="taxon:7227")]
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", B), build_row("P2", C)), build_gaf(*fly_rows)
    )
    gowh.predict(db=warehouse.db)
    gowh.remove("fly-2020-01-15", db=warehouse.db)
    assert warehouse.fetch_column("SELECT DISTINCT taxon_id FROM gene_prediction") == [9606]
    assert warehouse.fetch_column("SELECT status FROM run") == ["completed"]


@pytest.mark.parametrize(
    ("name", "message_pattern"),
    [
        ("go-2020-01-01", "is the release of human-2020-01-15"),
        ("humna", "Choose from: go-.*, human-"),
    ],
)
def test_remove_rejects_used_release_and_unknown_name(warehouse, name, message_pattern):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.remove(name, db=warehouse.db)


def test_first_series_is_present_until_another_is_selected(warehouse, caplog):
    warehouse.load(
        build_obo(),
        build_gaf(build_row("P1", B)),
        build_gaf(build_row("S1", C, db="HGNC"), date="2021-01-01"),
    )
    assert warehouse.fetch_column("SELECT gene_id FROM gene") == ["UniProtKB:P1"]
    assert "gowh use human HGNC" in caplog.text
    gowh.use("Homo sapiens", "hgnc", db=warehouse.db)
    assert warehouse.fetch_column("SELECT DISTINCT gene_id FROM gene_term") == ["HGNC:S1"]
    gowh.remove("human-2021-01-01", db=warehouse.db)
    assert warehouse.fetch_column("SELECT gene_id FROM gene") == ["UniProtKB:P1"]
    with pytest.raises(gowh.GowhError, match="Choose from: UniProtKB"):
        gowh.use(9606, "HGNC", db=warehouse.db)


def test_pin_changes_release_of_snapshot(warehouse):
    moved_term, new_term = build_term(C, f"is_a: {E}"), build_term(N, f"is_a: {E}")
    warehouse.load(
        build_obo(),
        build_obo(moved_term, new_term, date="2025-01-01"),
        build_gaf(build_row("P1", C)),
    )
    gowh.pin("human-2020-01-15", "go-2025-01-01", db=warehouse.db)
    assert warehouse.fetch_terms("P1", "gene_term_at('human-2020-01-15')") == {C, E, A, R}
    warehouse.load(build_gaf(build_row("P1", N), date="2025-01-15"))
    with pytest.raises(gowh.GowhError, match="Cannot pin human-2025-01-15: 1 of its 1 rows"):
        gowh.pin("human-2025-01-15", "go-2020-01-01", db=warehouse.db)


def test_status_lists_releases_snapshots_and_runs(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B), build_row("P2", C)))
    gowh.predict(method=["drw", "learned"], db=warehouse.db)
    assert gowh.status(db=warehouse.db)[["kind", "name", "is_present"]].values.tolist() == [
        ["release", "go-2020-01-01", True],
        ["snapshot", "human-2020-01-15", True],
        ["run", "1: predict with drw, learned on human-2020-01-15", True],
    ]
