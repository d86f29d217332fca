import csv
import random

import duckdb
import pytest
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag
from scipy.stats import false_discovery_control, fisher_exact

import gowh
from tests.support.input_builders import A, B, C, D, E, F, R, build_gaf, build_obo, build_row

COUNT_COLUMNS = ["study_count", "study_size", "background_count", "background_size"]


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    """p1 to p4 have BP terms; p5 to p10 have only ND, a NOT, or an MF term."""
    warehouse = create_warehouse()
    rows = [
        build_row("P1", C),
        build_row("P2", C, "IEA", synonyms="alias"),
        build_row("P3", D, synonyms="alias"),
    ]
    rows += [build_row("P4", E), build_row("P5", C, qualifier="NOT"), build_row("P6", F)]
    rows += [build_row(f"P{number}", R, "ND") for number in range(7, 11)]
    rows += [build_row("FRAGMENT", E, symbol="p4", type="protein"), build_row("P4", A)]
    rows += [build_row("X1", E, type="complex"), build_row("Q1", C, taxon="taxon:7227")]
    warehouse.load(
        build_obo(),
        build_gaf(build_row("P1", E), build_row("P2", C), date="2019-01-01"),
        build_gaf(*rows),
    )
    return warehouse


def compute_counts(warehouse, genes, term_id=C, **options):
    terms = gowh.enrich(genes, db=warehouse.db, **options).set_index("term_id")
    return terms.loc[term_id, COUNT_COLUMNS].tolist()


def test_enrichment_matches_hand_computed_example(loaded_warehouse):
    top_term = gowh.enrich(["p1", "P2", "p1"], db=loaded_warehouse.db).iloc[0]
    assert top_term[["term_id", "genes", "fold_enrichment"]].tolist() == [C, "p1, p2", 2]
    # One of the six ways to draw two genes of four; six terms are tested.
    assert top_term[["p_value", "fdr"]].tolist() == pytest.approx([1 / 6, 1])


def test_study_and_background_use_same_filter(loaded_warehouse, caplog):
    all_genes = [f"p{number}" for number in range(1, 11)]
    assert compute_counts(loaded_warehouse, ["p1", "p7"]) == [1, 1, 2, 4]
    assert compute_counts(
        loaded_warehouse, ["p1", "p7", "absent"], background=[*all_genes, "absent"]
    ) == [1, 2, 2, 10]
    assert compute_counts(loaded_warehouse, ["p1", "p2"], background=["p1", "p3", "p4"]) == [
        1,
        1,
        1,
        3,
    ]
    assert "not being in the background: p2." in caplog.text


def test_evidence_and_snapshot_apply_to_study_and_background(loaded_warehouse):
    assert compute_counts(loaded_warehouse, ["p1", "p2"], evidence="curated") == [1, 1, 1, 3]
    assert compute_counts(loaded_warehouse, ["p1", "p2"], snapshot="human-2019-01-01") == [
        1,
        2,
        1,
        2,
    ]


def test_secondary_accession_resolves_to_its_gene(loaded_warehouse):
    assert compute_counts(loaded_warehouse, ["FRAGMENT"], E) == [1, 1, 1, 4]
    assert compute_counts(loaded_warehouse, ["FRAGMENT"], E, background=["p1", "p4"]) == [
        1,
        1,
        1,
        2,
    ]


def test_empty_subquery_does_not_select_default_background(loaded_warehouse):
    with pytest.raises(duckdb.Error, match="background"):
        loaded_warehouse.fetch_rows(
            "FROM enrich(['p1'], background := (SELECT list(symbol) FROM gene WHERE false))"
        )


@pytest.mark.parametrize(
    ("genes", "options", "message_pattern"),
    [
        (["abc"], {"background": ["UniProtKB:P1"]}, "No entry of the list.*abc"),
        (["p2"], {"background": ["p1"]}, "No gene of the list is in the background"),
        (["p1", "q1"], {}, "genes in fly, human"),
    ],
)
def test_unmatched_list_raises_error_in_python_and_sql(
    loaded_warehouse, genes, options, message_pattern
):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.enrich(genes, db=loaded_warehouse.db, **options)
    with pytest.raises(duckdb.Error, match=message_pattern):
        loaded_warehouse.fetch_rows(
            "FROM enrich(?, background := ?)", genes, options.get("background", ["*"])
        )


@pytest.mark.parametrize(
    ("genes", "options", "message_pattern"),
    [
        (["p7"], {}, "No gene of the list has a term"),
        ([], {}, "list.*empty"),
        (["p1"], {"background": []}, "background.*empty"),
        (["p1"], {"fdr": 5}, "--fdr"),
        (["p1"], {"evidence": "good"}, "No evidence set"),
    ],
)
def test_enrich_rejects_invalid_options(loaded_warehouse, genes, options, message_pattern):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.enrich(genes, db=loaded_warehouse.db, **options)


def test_command_reports_outcome_of_each_entry(loaded_warehouse):
    list_path = loaded_warehouse.write_file("Gene;lfc\r\np1;1,5\r\nalias;2\r\nabsent;0,1\r\n")
    result = loaded_warehouse.run_cli("enrich", list_path, "--top", 1)
    assert result.stdout.splitlines()[2].startswith(C)
    assert "matching no gene: 'absent'" in result.stderr
    assert "matching several genes: 'alias'" in result.stderr
    ids = loaded_warehouse.run_cli(
        "enrich", list_path, "--show", "ids", "--format", "csv"
    ).stdout.splitlines()
    assert [(entry["outcome"], entry["candidates"]) for entry in csv.DictReader(ids)] == [
        ("matched", ""),
        ("ambiguous", "p2 (UniProtKB:P2), p3 (UniProtKB:P3)"),
        ("unknown", ""),
    ]
    assert gowh.enrich(["p1"], fdr=0.01, db=loaded_warehouse.db).empty
    assert set(gowh.enrich(["p1", "p6"], aspect="bp", db=loaded_warehouse.db)["term_id"]) == {
        C,
        B,
        A,
        R,
    }


def test_enrichment_equals_scipy_and_goatools_on_real_data(warehouse, bundled_files):
    """Uses CC, because goatools does not follow part_of edges into another aspect."""
    ontology = bundled_files["go_2019-01-27.obo"]
    gowh.load(ontology, bundled_files["goa_fly_2019-01.gaf"], db=warehouse.db)
    all_genes = warehouse.fetch_column(
        "SELECT gene_id FROM gene WHERE accession_rank = 1 ORDER BY 1"
    )
    background = random.Random(0).sample(all_genes, 6000)
    nucleolar_genes = set(warehouse.fetch_column("SELECT gene_id FROM genes_of('nucleolus')"))
    study = sorted({*background[:150], *nucleolar_genes.intersection(background)})
    actual = gowh.enrich(study, background=background, aspect="CC", db=warehouse.db).set_index(
        "term_id"
    )
    macro_query = "SELECT term_id, p_value FROM enrich(?, background := ?) WHERE aspect = 'CC'"
    assert warehouse.fetch_rows(macro_query, study, background) == list(actual["p_value"].items())

    dag = GODag(str(ontology), optional_attrs={"relationship"}, prt=None)
    direct_query = (
        "SELECT locus_id, list(term_id) FROM direct_term_at('present') JOIN gene USING (gene_id) "
        "WHERE aspect = 'CC'"
    )
    terms = {gene: set(ids) for gene, ids in warehouse.fetch_rows(f"{direct_query} GROUP BY ALL")}
    goatools_results = GOEnrichmentStudy(
        background, terms, dag, relationships={"part_of"}, methods=["fdr_bh"],
        alternative="greater", log=None,
    ).run_study(study, prt=None)  # fmt: skip
    results_by_term = {result.GO: result for result in goatools_results if result.study_count}
    assert results_by_term.keys() == set(actual.index)
    assert actual["p_value"].min() < 1e-50
    expected_fdrs = false_discovery_control([result.p_uncorrected for result in goatools_results])
    for result, fdr in zip(goatools_results, expected_fdrs, strict=True):
        if result.study_count:
            k, n, background_count, size = actual.loc[result.GO, COUNT_COLUMNS]
            exact = fisher_exact(
                [[k, n - k], [background_count - k, size - n - background_count + k]], "greater"
            )
            for column, expected in [
                ("p_value", exact.pvalue),
                ("p_value", result.p_uncorrected),
                ("fdr", fdr),
                ("fdr", result.p_fdr_bh),
            ]:
                assert actual.loc[result.GO, column] == pytest.approx(expected, rel=1e-8, abs=0)


def test_table_of_all_tested_genes_gives_the_hits_and_the_background(loaded_warehouse):
    tested_genes_path = loaded_warehouse.write_file("gene;padj\np1;1e-9\np2;0,9\np3;1\np4;NA\n")
    assert compute_counts(loaded_warehouse, tested_genes_path) == [1, 1, 2, 3]
    assert compute_counts(loaded_warehouse, ["p1"], background=tested_genes_path) == [1, 1, 2, 4]
