from tests.support.input_builders import (
    TERMS,
    A,
    B,
    C,
    E,
    F,
    N,
    R,
    U,
    V,
    X,
    Y,
    build_gaf,
    build_obo,
    build_obsolete_term,
    build_padding_rows,
    build_row,
    build_term,
)


def fetch_resolutions(warehouse, gene):
    query = "SELECT written_term_id, term_id, resolution FROM annotation WHERE symbol = ?"
    return set(warehouse.fetch_rows(query, gene.lower()))


def test_merged_id_resolves_to_primary_id(warehouse):
    warehouse.load(
        build_obo(build_term(B, f"is_a: {A}", f"alt_id: {X}")),
        build_gaf(build_row("P1", X), build_row("P1", B)),
    )
    assert fetch_resolutions(warehouse, "P1") == {(X, B, "merged"), (B, B, "current")}
    assert warehouse.fetch_column("SELECT count(*) FROM gene_term WHERE term_id = ?", B) == [1]
    assert warehouse.fetch_column("SELECT count(*) FROM term") == [len(TERMS)]


def test_replaced_term_is_repaired_and_counted(warehouse):
    summary = warehouse.load(
        build_obo(build_obsolete_term(X, f"replaced_by: {B}")), build_gaf(build_row("P1", X))
    )
    assert warehouse.fetch_terms("P1") == {B, A, R}
    assert summary.iloc[1][["repaired", "unresolved"]].tolist() == [1, 0]


def test_all_replacements_of_a_term_apply(warehouse):
    split_term = build_obsolete_term(X, f"replaced_by: {B}", f"replaced_by: {F}")
    summary = warehouse.load(build_obo(split_term), build_gaf(build_row("P1", X)))
    assert fetch_resolutions(warehouse, "P1") == {(X, B, "replaced"), (X, F, "replaced")}
    assert summary.iloc[1][["row_count", "repaired"]].tolist() == [1, 1]


def test_consider_does_not_resolve_obsolete_term(warehouse):
    obsolete_term = build_obsolete_term(X, f"consider: {B}", f"consider: {C}")
    summary = warehouse.load(
        build_obo(obsolete_term), build_gaf(build_row("P1", X), *build_padding_rows(2))
    )
    assert set(warehouse.fetch_rows("FROM term_successor")) == {
        (X, "consider", B),
        (X, "consider", C),
    }
    assert fetch_resolutions(warehouse, "P1") == {(X, None, "obsolete")}
    assert warehouse.fetch_terms("P1") == set()
    assert summary.iloc[1]["unresolved"] == 1


def test_replacement_chains_resolve_and_cycles_terminate(warehouse):
    replacements = {X: Y, Y: B, U: V, V: U}
    obsolete_terms = [
        build_obsolete_term(old, f"replaced_by: {new}") for old, new in replacements.items()
    ]
    warehouse.load(
        build_obo(*obsolete_terms),
        build_gaf(*(build_row("P1", old) for old in (X, U, V)), *build_padding_rows(2)),
    )
    assert fetch_resolutions(warehouse, "P1") == {
        (X, B, "replaced"),
        (U, None, "obsolete"),
        (V, None, "obsolete"),
    }


def test_unknown_term_resolves_after_its_release_is_loaded(warehouse, caplog):
    header = "!GO-version: http://purl.obolibrary.org/obo/go/releases/2020-06-01/go.owl\n"
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", N), *build_padding_rows(2), header=header)
    )
    assert fetch_resolutions(warehouse, "P1") == {(N, None, "unknown")}
    assert "load the GO release nearest to 2020-06-01" in caplog.text
    warehouse.load(build_obo(build_term(N, f"is_a: {E}"), date="2020-06-01"))
    assert warehouse.fetch_terms("P1") == {N, E, A, R}
