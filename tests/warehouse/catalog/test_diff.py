import pytest

import gowh
from tests.support.input_builders import (
    TERMS,
    A,
    B,
    C,
    D,
    E,
    F,
    M,
    R,
    X,
    build_gaf,
    build_obo,
    build_obsolete_term,
    build_row,
    build_term,
)


def load_and_diff(warehouse, old_rows, new_rows, ontology=None, **options):
    warehouse.load(build_obo(), build_gaf(*old_rows), name="old")
    warehouse.load(
        ontology or build_obo(date="2021-01-01"),
        build_gaf(*new_rows, date="2021-01-15"),
        name="new",
    )
    pairs = gowh.diff("old", "new", show="pairs", db=warehouse.db, **options)
    return set(pairs[["symbol", "term_id", "change", "cause"]].itertuples(index=False, name=None))


def build_changed_ontology(*stanzas, omitted_term=None):
    base = {key: stanza for key, stanza in TERMS.items() if key != omitted_term}
    return build_obo(*stanzas, date="2021-01-01", base=base)


def test_diff_ignores_changed_date_and_relation(warehouse):
    updated_row = build_row("P1", B, qualifier="involved_in", date="20240406")
    assert load_and_diff(warehouse, [build_row("P1", B)], [updated_row]) == set()
    assert gowh.diff("old", "new", db=warehouse.db).empty


def test_diff_attributes_moved_edge_to_ontology(warehouse):
    ontology = build_changed_ontology(build_term(C, f"is_a: {E}"))
    assert load_and_diff(warehouse, [build_row("P1", C)], [build_row("P1", C)], ontology) == {
        ("p1", B, "lost", "moved edge"),
        ("p1", E, "gained", "moved edge"),
    }
    edges = gowh.diff("go-2020-01-01", "go-2021-01-01", show="ontology", db=warehouse.db)
    assert edges[["term_id", "change", "detail"]].values.tolist() == [
        [C, "edge added", f"is_a {E}"],
        [C, "edge removed", f"is_a {B}"],
    ]
    assert gowh.diff("old", "new", term=B, db=warehouse.db).change.tolist() == ["lost"]


def test_diff_distinguishes_curation_from_added_and_dropped_genes(warehouse):
    old = [build_row("P1", B), build_row("P2", E), build_row("P3", M)]
    new = [
        build_row("P1", C),
        build_row("P2", A),
        build_row("P2", E, qualifier="NOT"),
        build_row("P4", F),
    ]
    assert load_and_diff(warehouse, old, new) == {
        ("p1", C, "gained", "curation"),
        ("p2", E, "lost", "curation"),
        ("p3", M, "lost", "gene dropped"),
        ("p4", M, "gained", "gene added"),
        ("p4", F, "gained", "gene added"),
    }
    summary = gowh.diff("old", "new", db=warehouse.db).set_index("cause")
    assert summary.loc["gene added", ["count", "direct_count"]].tolist() == [2, 1]
    assert gowh.diff("old", "new", gene="P3", db=warehouse.db).term_id.tolist() == [M]


@pytest.mark.parametrize(("evidence", "change"), [("all", "kept"), ("curated", "gained")])
def test_diff_reports_evidence_change(warehouse, evidence, change):
    changes = load_and_diff(
        warehouse, [build_row("P1", R, "IEA")], [build_row("P1", R, "IDA")], evidence=evidence
    )
    assert changes == {("p1", R, change, "evidence")}
    [pair] = gowh.diff("old", "new", gene="p1", db=warehouse.db).itertuples()
    assert (pair.old_evidence, pair.new_evidence) == ("IEA", "IDA")


def test_diff_distinguishes_dropped_accession_from_dropped_gene(warehouse):
    old = [build_row("P1", M), build_row("P2", M, symbol="p1"), build_row("P2", R, symbol="p1")]
    assert load_and_diff(warehouse, old, old[:1]) == {("p1", R, "lost", "accession dropped")}


def test_diff_reports_merged_and_obsolete_terms(warehouse):
    ontology = build_changed_ontology(
        build_term(E, f"is_a: {A}", f"alt_id: {C}"), build_obsolete_term(D), omitted_term=C
    )
    old, new = (
        [build_row("P1", C), build_row("P2", D), build_row("P2", A)],
        [build_row("P1", E), build_row("P2", A)],
    )
    assert load_and_diff(warehouse, old, new, ontology) == {
        ("p1", C, "lost", "merged term"),
        ("p1", B, "lost", "merged term"),
        ("p1", E, "gained", "merged term"),
        ("p2", D, "lost", "obsolete term"),
        ("p2", B, "lost", "obsolete term"),
    }
    terms = gowh.diff("old", "new", show="ontology", db=warehouse.db)
    assert terms.change.tolist() == ["term merged", "term obsolete"]


def test_diff_reports_new_and_renamed_terms(warehouse):
    ontology = build_changed_ontology(
        build_term(X, f"is_a: {E}"), build_term(M, 'def: "New." []', name="other", aspect="MF")
    )
    assert load_and_diff(warehouse, [build_row("P1", E)], [build_row("P1", X)], ontology) == {
        ("p1", X, "gained", "curation")
    }
    terms = gowh.diff("old", "new", show="ontology", db=warehouse.db)
    assert terms.change.tolist() == ["redefined", "renamed", "term added"]


@pytest.mark.parametrize("database", ["SGD", "UniProtKB"])
def test_diff_warns_about_id_space_change_and_matches_by_symbol(warehouse, caplog, database):
    new = [
        build_row("S1", C, db=database, symbol="p1"),
        build_row("S2", M, db=database, symbol="other"),
    ]
    assert load_and_diff(warehouse, [build_row("P1", B), build_row("P2", M)], new) == {
        ("p1", C, "gained", "curation"),
        ("p2", M, "lost", "id space"),
        ("other", M, "gained", "id space"),
    }
    assert "different id spaces" in caplog.text


def test_diff_rejects_invalid_arguments(warehouse):
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", B), build_row("P2", B, taxon="taxon:7227"))
    )
    for arguments, options, message_pattern in [
        (("human-2020-01-15", "fly-2020-01-15"), {}, "Compare one species"),
        (("human-2020-01-15", "nothing"), {}, "No snapshot or release"),
        (("go-2020-01-01",) * 2, {"show": "pairs"}, "Releases have no genes"),
        (("fly-2020-01-15",) * 2, {"term": "GO:1"}, "Neither side has a term"),
    ]:
        with pytest.raises(gowh.GowhError, match=message_pattern):
            gowh.diff(*arguments, **options, db=warehouse.db)


def test_diff_counts_equal_set_differences_on_real_data(warehouse, bundled_files):
    gowh.load(bundled_files.values(), db=warehouse.db)
    names = "fly-2014-09-30", "fly-2019-01-14"
    summary = gowh.diff(*names, db=warehouse.db)
    assert summary[summary.subject == "pairs"].cause.notna().all()
    counts = summary.groupby("change")["count"].sum()
    old = (
        "SELECT coalesce(new_locus_id, locus_id), term_id "
        "FROM gene_term_at($1) JOIN match_loci($1, $2) USING (gene_id)"
    )
    new = "SELECT gene_id, term_id FROM locus_term_at($2)"
    assert [counts["lost"]] == warehouse.fetch_column(
        f"SELECT count(*) FROM ({old} EXCEPT {new})", *names
    )
    assert [counts["gained"]] == warehouse.fetch_column(
        f"SELECT count(*) FROM ({new} EXCEPT {old})", *names
    )
