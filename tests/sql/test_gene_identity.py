"""Grouping of accessions into genes, within a snapshot and between snapshots."""

import pytest

import gowh
from gowh.warehouse.store.steps import run_step
from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    R,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
)

PLANT, FLY = {"taxon": "taxon:3702"}, {"taxon": "taxon:7227"}
SECONDARY_ACCESSION_HEADER = "Secondary AC  Primary AC\n____________  __________\n"


def list_loci(warehouse):
    query = "SELECT string_agg(split_part(gene_id, ':', 2), ' ' ORDER BY gene_id) FROM gene"
    return sorted(warehouse.fetch_column(f"{query} GROUP BY locus_id"))


def build_gene(accession, symbol, synonyms="", term_id=B, **columns):
    return build_row(accession, term_id, symbol=symbol, synonyms=synonyms, **columns)


LOCUS_CASES = {
    "a shared symbol": ([build_gene("P1", "ABC"), build_gene("P2", "ABC")], None, ["P1 P2"]),
    "different locus tags": (
        [
            build_gene("P1", "CAT1", "CAT1|At1g20630", **PLANT),
            build_gene("P2", "CAT1", "At4g21120", **PLANT),
            build_gene("P3", "CAT1", "AT4G21120", **PLANT),
            build_gene("P4", "CAT1", **PLANT),
        ],
        None,
        ["P1", "P2 P3", "P4"],
    ),
    "a tag and a symbol in a chain": (
        [
            build_gene("P1", "At1g20630", **PLANT),
            build_gene("P2", "CAT1", "At1g20630", **PLANT),
            build_gene("P3", "CAT1", **PLANT),
        ],
        None,
        ["P1 P2 P3"],
    ),
    "a former CG number": (
        [
            build_gene("P1", "Abd-B", "CG10291", **FLY),
            build_gene("P2", "Abd-B", "CG11648|Dmel_CG11648", **FLY),
            build_gene("P3", "CG1", "Dmel_CG2", **FLY),
            build_gene("P4", "CG1", "Dmel_CG3", **FLY),
        ],
        None,
        ["P1 P2", "P3", "P4"],
    ),
    "a CG number of two named genes": (
        [
            build_gene("P1", "v", "CG5163", **FLY),
            build_gene("P2", "TfIIA-S", "CG5163", **FLY),
            build_gene("P3", "oc", "CG12154", **FLY),
            build_gene("P4", "CG12154-RA", "CG12154", **FLY),
        ],
        None,
        ["P1", "P2", "P3 P4"],
    ),
    "ids of a gene database": (
        [build_gene(name, "Abc", db="ZFIN") for name in ("ZDB-GENE-1", "ZDB-GENE-2")],
        None,
        ["ZDB-GENE-1", "ZDB-GENE-2"],
    ),
    "different classes": (
        [build_gene("P1", "ABC"), build_gene("P2", "ABC", type="protein_complex")],
        None,
        ["P1", "P2"],
    ),
    "an id map": (
        [build_gene(f"P{number}", symbol) for number, symbol in enumerate("XYZZ", start=1)],
        "uniprot\tentrez\nP1\t71\nP2\t71\nP3\t72\nP4\t73\n",
        ["P1 P2", "P3", "P4"],
    ),
    "identical proteins of several genes": (
        [build_gene("P0DP23", "CALM1"), build_gene("P0DP24", "CALM2")],
        "uniprot\tentrez\tsymbol\n"
        "P0DP23\t801\tCALM1\nP0DP23\t805\tCALM2\nP0DP24\t801\tCALM1\nP0DP24\t805\tCALM2\n",
        ["P0DP23", "P0DP24"],
    ),
    "a secondary accession": (
        [build_gene(name, name.lower()) for name in ("Q15086", "P04637", "P62158", "P0DP23")],
        f"{SECONDARY_ACCESSION_HEADER}Q15086  P04637\nP62158  P0DP23\nP62158  P0DP24\n",
        ["P04637 Q15086", "P0DP23", "P62158"],
    ),
}


@pytest.mark.parametrize("case", LOCUS_CASES)
def test_accessions_are_grouped_into_loci(warehouse, case):
    rows, id_map, expected = LOCUS_CASES[case]
    summary = warehouse.load(build_obo(), build_gaf(*rows), *filter(None, [id_map]))
    assert list_loci(warehouse) == expected
    counts = summary[summary.kind == "snapshot"][["gene_count", "complex_count"]]
    assert counts.sum().sum() == len(expected)


def test_symbol_of_two_loci_is_ambiguous_and_both_are_in_background(warehouse, caplog):
    rows = [
        build_gene("P1", "CAT1", "At1g20630", name="Catalase-1", **PLANT),
        build_gene("P2", "CAT1", "At4g21120", name="Amino acid transporter", **PLANT),
        build_gene("P3", "CAT4", "At3g03720", **PLANT),
    ]
    warehouse.load(build_obo(), build_gaf(*rows))
    terms = gowh.enrich(["CAT1", "CAT4"], db=warehouse.db)
    assert terms.iloc[0][["study_size", "background_size", "unmatched_count"]].tolist() == [1, 3, 1]
    candidates = "CAT1 (UniProtKB:P1) [Catalase-1] or CAT1 (UniProtKB:P2) [Amino acid transporter]"
    assert candidates in caplog.text
    with pytest.raises(gowh.GowhError, match=r"matches several genes.*Catalase-1"):
        gowh.gene("CAT1", db=warehouse.db)
    assert set(gowh.gene("AT4G21120", db=warehouse.db).gene_id) == {"UniProtKB:P2"}
    with gowh.connect(warehouse.db) as con:
        matches = run_step(con, "reports/search_genes", text="CAT1", species=None).to_records()
    assert [match["gene_id"] for match in matches] == ["UniProtKB:P1", "UniProtKB:P2"]


def test_gene_counts_once_with_terms_of_all_accessions(warehouse):
    shot_rows = [build_gene(f"P{n}", "shot", term_id=term) for n, term in enumerate((C, C, D))]
    warehouse.load(build_obo(), build_gaf(*shot_rows, *build_padding_rows(3), build_row("Q1", D)))
    for query in "enrich(['P0', 'P1'])", "enrich(['P0'], as_of := 'human-2020-01-15')":
        columns = "term_id, study_count, study_size, background_count, background_size"
        assert warehouse.fetch_rows(f"SELECT {columns} FROM {query} LIMIT 2") == [
            (C, 1, 1, 1, 5),
            (B, 1, 1, 2, 5),
        ]
    assert warehouse.fetch_column("SELECT symbol FROM genes_of(?)", B) == ["q1", "shot"]
    assert warehouse.fetch_column(
        "SELECT gene_count FROM information_content WHERE term_id = ?", C
    ) == [1]
    gowh.predict(method="naive", db=warehouse.db)
    prediction_query = "SELECT gene_id, term_id FROM gene_prediction WHERE symbol = 'shot'"
    assert warehouse.fetch_rows(prediction_query) == [("UniProtKB:P0", E)]


SUCCESSION_CASES = {
    "another accession": ([build_gene("Q1", "OLD"), build_gene("P2", "OLD")], "NEW", "", None),
    "secondary accession": (
        [build_gene("Q1", "OLD")],
        "NEW",
        "",
        f"{SECONDARY_ACCESSION_HEADER}Q1 P2\n",
    ),
    "locus": ([build_gene("Q1", "OLD", "At1g01010")], "NEW", "At1g01010", None),
    "symbol": ([build_gene("Q1", "ABC")], "ABC", "", None),
    "no match: another locus": ([build_gene("Q1", "ABC", "At1g01010")], "ABC", "At2g01010", None),
    "no match: a reassigned symbol": (
        [build_gene("Q1", "ABC"), build_gene("P2", "OTHER")],
        "ABC",
        "",
        None,
    ),
}


@pytest.mark.parametrize("case", SUCCESSION_CASES)
def test_decision_maps_to_successor_or_load_warns(warehouse, caplog, case):
    old_rows, symbol, synonyms, id_map = SUCCESSION_CASES[case]
    warehouse.load(build_obo(), build_gaf(*old_rows, *build_padding_rows(20)))
    gowh.review("reject", "Q1", E, db=warehouse.db)
    new_gaf = build_gaf(
        build_gene("P2", symbol, synonyms), *build_padding_rows(20), date="2021-01-15"
    )
    warehouse.load(new_gaf, *filter(None, [id_map]))
    has_successor = not case.startswith("no match")
    assert warehouse.fetch_column("SELECT matched_by FROM gene_successor") == [case] * has_successor
    assert warehouse.fetch_column("SELECT gene_id FROM rejected_pair") == [
        "UniProtKB:P2" if has_successor else "UniProtKB:Q1"
    ]
    assert ("Review 1 (reject GO:0000006) applies to no gene" in caplog.text) != has_successor


@pytest.fixture
def changed_accession_warehouse(warehouse):
    """A warehouse where ABC changes its accession from Q1 to P2, and gains experimental term E."""
    other_rows = [*build_padding_rows(20), build_row("G1", C), build_row("G2", D)]
    warehouse.load(build_obo(), build_gaf(build_gene("Q1", "ABC"), *other_rows), name="old")
    gowh.predict(db=warehouse.db)
    gowh.review("reject", "ABC", C, db=warehouse.db)
    gowh.review("accept", "ABC", D, paper=7, evidence="IMP", db=warehouse.db)
    new_rows = (build_gene("P2", "ABC", term_id=term_id) for term_id in (B, E))
    warehouse.load(build_gaf(*new_rows, *other_rows, date="2024-01-15"), name="new")
    return warehouse


def test_history_diff_ledger_and_backtest_match_changed_accession(changed_accession_warehouse):
    history_query = "SELECT gene_id, term_id, year(first_seen) FROM annotation_history"
    assert changed_accession_warehouse.fetch_rows(
        f"{history_query} WHERE symbol = 'ABC' ORDER BY ALL"
    ) == [
        ("UniProtKB:P2", B, 2020),
        ("UniProtKB:P2", E, 2024),
    ]
    changes = gowh.diff("old", "new", gene="Q1", db=changed_accession_warehouse.db)
    assert changes[["gene_id", "term_id", "change", "cause"]].values.tolist() == [
        ["UniProtKB:P2", E, "gained", "curation"]
    ]
    ledger_query = "SELECT gene_id, term_id, outcome FROM ledger WHERE outcome != 'open'"
    assert changed_accession_warehouse.fetch_rows(ledger_query) == [
        ("UniProtKB:Q1", E, "confirmed")
    ]
    truth_query = "SELECT gene_id, term_id, is_scored FROM backtest_truth('old', 'new')"
    assert changed_accession_warehouse.fetch_rows(truth_query) == [("UniProtKB:Q1", E, True)]
    gowh.backtest("old", "new", method="naive", aspect="BP", db=changed_accession_warehouse.db)
    assert changed_accession_warehouse.fetch_rows(
        "SELECT gene_count, gone_gene_count FROM backtest"
    ) == [(23, 0)]


def test_decisions_apply_to_new_accession_after_old_snapshot_is_removed(
    changed_accession_warehouse,
):
    gowh.remove("old", db=changed_accession_warehouse.db)
    gowh.predict(db=changed_accession_warehouse.db)
    assert changed_accession_warehouse.fetch_terms("P2", "gene_prediction") == {C, D}
    assert changed_accession_warehouse.fetch_terms("P2", "gene_suggestion") == {D}
    gowh.export(
        "accepted_annotation",
        path := changed_accession_warehouse.directory / "accepted.gaf",
        db=changed_accession_warehouse.db,
    )
    assert f"UniProtKB\tP2\tABC\tinvolved_in\t{D}\tPMID:7\tIMP" in path.read_text()
    assert changed_accession_warehouse.fetch_column("SELECT DISTINCT gene_id FROM review") == [
        "UniProtKB:Q1"
    ]
    gowh.review("reject", "P2", D, db=changed_accession_warehouse.db)
    assert changed_accession_warehouse.fetch_rows("FROM accepted_annotation") == []


def test_run_records_id_map_that_groups_accessions(warehouse):
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", A), build_row("P2", C), build_row("P3", R))
    )
    warehouse.load("uniprot\tentrez\nP1\t71\nP2\t71\n", name="ids")
    gowh.predict(method="naive", db=warehouse.db)
    assert warehouse.fetch_column("SELECT name FROM run_input WHERE kind = 'id_map'") == ["ids"]
    gowh.remove("ids", db=warehouse.db)
    assert list_loci(warehouse) == ["P1", "P2", "P3"]
