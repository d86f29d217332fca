import csv
from itertools import combinations
from math import log

import duckdb
import numpy as np
import pandas
import pytest
from goatools.obo_parser import GODag
from goatools.semantic import TermCounts, lin_sim, resnik_sim

import gowh
from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    F,
    R,
    build_gaf,
    build_obo,
    build_row,
    build_term,
)
from tests.support.random_ontologies import SyntheticAnnotations
from tests.support.reference_implementations import (
    compute_closure,
    compute_dense_similarity,
    compute_lin,
    compute_structural_ic,
)

ANNOTATIONS = SyntheticAnnotations()
SYMBOLS = [f"p{gene:02}" for gene in range(len(ANNOTATIONS.direct))]


@pytest.fixture(scope="module")
def synthetic_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(ANNOTATIONS.obo, ANNOTATIONS.gaf)
    return warehouse


def fetch_term_similarity(warehouse, term_id, other_id, arguments):
    query = (
        f"WITH pairs AS (SELECT ?, ?) SELECT similarity FROM term_similarity('pairs', {arguments})"
    )
    [similarity] = warehouse.fetch_column(query, term_id, other_id)
    return similarity


def compute_expected_similarity(sets):
    ancestors = compute_closure(ANNOTATIONS.parents)
    return compute_dense_similarity(sets, compute_lin(ancestors, compute_structural_ic(ancestors)))


@pytest.mark.parametrize("propagated", [False, True])
def test_all_pairs_equal_dense_implementation(synthetic_warehouse, propagated):
    pairs = gowh.similar(genes=SYMBOLS, propagated=propagated, db=synthetic_warehouse.db)
    expected = compute_expected_similarity(ANNOTATIONS.known if propagated else ANNOTATIONS.direct)
    assert list(zip(pairs["symbol"], pairs["other_symbol"], strict=True)) == [
        *combinations(SYMBOLS, 2)
    ]
    np.testing.assert_allclose(pairs["similarity"], expected[np.triu_indices(40, 1)], atol=2e-6)


def test_nearest_genes_equal_dense_implementation(synthetic_warehouse):
    nearest = gowh.similar("P07", top=5, db=synthetic_warehouse.db)
    expected = compute_expected_similarity(ANNOTATIONS.direct)[7].round(6)
    order = [gene for gene in np.argsort(-expected, kind="stable") if gene != 7][:5]
    assert nearest["other_symbol"].tolist() == [SYMBOLS[gene] for gene in order]
    assert nearest["rank"].tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("measure", "reference_function"), [("lin", lin_sim), ("resnik", resnik_sim)]
)
def test_term_similarity_equals_goatools(synthetic_warehouse, measure, reference_function):
    dag = GODag(str(synthetic_warehouse.write_file(ANNOTATIONS.obo)), prt=None)
    ids = np.array(ANNOTATIONS.ids)
    terms = {gene: set(ids[direct]) for gene, direct in enumerate(ANNOTATIONS.direct)}
    # Corpus IC has a pseudocount of 1, which equals one extra gene with every term.
    counts = TermCounts(dag, terms | {"pseudocount": set(ids)})
    actual = synthetic_warehouse.fetch_rows(
        "WITH pairs AS (SELECT a.term_id, b.term_id FROM term AS a, term AS b) "
        "FROM term_similarity('pairs', ?, 'corpus')",
        measure,
    )
    assert len(actual) == len(ids) ** 2
    assert [value for *_, value in actual] == pytest.approx(
        [reference_function(a, b, dag, counts) for a, b, _ in actual]
    )


@pytest.mark.parametrize("ic", ["structural", "corpus"])
@pytest.mark.parametrize("measure", ["lin", "resnik", "disjoint"])
def test_single_term_gene_similarity_equals_sql_macro(warehouse, measure, ic):
    ids, related = ANNOTATIONS.ids, compute_closure(ANNOTATIONS.parents)
    ontology = ANNOTATIONS.obo
    for first, second in np.argwhere(~(related | related.T))[::40]:
        ontology = ontology.replace(
            f"id: {ids[first]}\n", f"id: {ids[first]}\ndisjoint_from: {ids[second]}\n"
        )
    warehouse.load(
        ontology, build_gaf(*(build_row(term_id[3:], term_id, symbol=term_id) for term_id in ids))
    )
    pairs = gowh.similar(genes=ids, measure=measure, ic=ic, db=warehouse.db)
    with gowh.connect(warehouse.db) as con:
        con.register("pairs", pairs[["symbol", "other_symbol", "similarity"]])
        query = (
            "SELECT pairs.similarity, sql.similarity FROM term_similarity('pairs', ?, ?) AS sql "
            "JOIN pairs ON term_id = symbol AND other_id = other_symbol"
        )
        actual, sql_values = np.array(con.execute(query, [measure, ic]).fetchall()).T
    assert len(actual) == 435
    np.testing.assert_allclose(actual, sql_values, atol=2e-6)


def test_disjoint_measure_matches_hand_computed_example(warehouse):
    warehouse.load(build_obo(build_term(B, f"is_a: {A}", f"disjoint_from: {E}")))
    ic_a, ic_b = 1 - log(5) / log(6), 1 - log(3) / log(6)
    # C is a child of B, which is two edges from E. Their common ancestor is A; the root has IC 0.
    expected = {(C, E): ic_a - ic_a / 2, (E, C): ic_a - ic_a / 2, (C, D): ic_b, (C, F): None}
    assert {
        pair: fetch_term_similarity(warehouse, *pair, "'disjoint'") for pair in expected
    } == pytest.approx(expected)


def test_macro_processes_entire_aspect_within_memory_limit(warehouse, bundled_files):
    gowh.load(
        bundled_files["go_2019-01-27.obo"], bundled_files["goa_fly_2019-01.gaf"], db=warehouse.db
    )
    query = """
        SET memory_limit = '500MB'; SET temp_directory = '';
        WITH pairs AS (
            SELECT term_id, 'GO:0006915' FROM term WHERE aspect = 'BP' AND NOT is_obsolete
        )
        SELECT count(similarity) = (SELECT count(*) FROM pairs)
        FROM term_similarity('pairs', 'disjoint', 'corpus')
    """
    with gowh.connect(warehouse.db) as con:
        assert con.execute(query).fetchall() == [(True,)]


def test_missing_values_in_series_are_ignored(synthetic_warehouse, caplog):
    pairs = gowh.similar(
        genes=pandas.Series(["p01", None, "UniProtKB:P02"]), db=synthetic_warehouse.db
    )
    assert (len(pairs), caplog.text) == (1, "")


def test_information_content_depends_on_evidence_set(warehouse):
    rows = [
        build_row("P1", B),
        build_row("P2", B, "IEA"),
        build_row("P3", A),
        build_row("P4", C),
        build_row("P5", R),
    ]
    warehouse.load(build_obo(), build_gaf(*rows))
    for evidence, fraction in [("all", 4 / 6), ("curated", 3 / 5)]:
        options = {"measure": "resnik", "ic": "corpus", "evidence": evidence, "db": warehouse.db}
        [gene_similarity] = gowh.similar(genes=["P1", "P4"], **options)["similarity"]
        term_similarity = fetch_term_similarity(
            warehouse, B, C, f"'resnik', 'corpus', evidence_set := '{evidence}'"
        )
        assert [gene_similarity, term_similarity] == pytest.approx([-log(fraction)] * 2, abs=1e-6)


def test_inexact_matches_are_reported(warehouse, caplog):
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", B, symbol="na"), build_row("P2", C, synonyms="old"))
    )
    gowh.similar(genes=["NA", "old"], db=warehouse.db)
    assert "Read 'NA' as na, 'old' as p2." in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message_pattern"),
    [
        ("'part of'", "lin, resnik"),
        ("NULL", "lin, resnik"),
        ("ic := 'ancient'", "structural or corpus"),
        ("ic := 'corpus'", "in_species"),
    ],
)
def test_macro_rejects_invalid_arguments(warehouse, arguments, message_pattern):
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", B), build_row("Q1", B, taxon="taxon:7227"))
    )
    with pytest.raises(duckdb.Error, match=message_pattern):
        fetch_term_similarity(warehouse, B, C, arguments)


def test_list_file_accepts_bom_comments_quotes_and_duplicates(synthetic_warehouse):
    list_path = synthetic_warehouse.write_file(
        '\ufeff# my genes\r\n"p01",\r\n\r\n UniProtKB:P02 \r\nP01\r\nabsent\r\n'
    )
    result = synthetic_warehouse.run_cli("similar", "--genes", list_path, "--format", "csv")
    [pair] = csv.DictReader(result.stdout.splitlines())
    assert (pair["symbol"], pair["other_symbol"]) == ("p01", "p02")
    assert "matching no gene: 'absent'" in result.stderr


def test_nearest_genes_exclude_complexes_and_secondary_accessions(warehouse):
    rows = [
        build_row("P1", C),
        build_row("P2", C, symbol="p1"),
        build_row("X1", C, type="complex"),
        build_row("P3", D),
    ]
    warehouse.load(
        build_obo(),
        build_gaf(*rows, build_row("P4", D, symbol="p3"), build_row("Q1", C, taxon="taxon:7227")),
    )
    assert gowh.similar("P1", db=warehouse.db)["other_gene_id"].tolist() == ["UniProtKB:P3"]
    with pytest.raises(gowh.GowhError, match="fly, human"):
        gowh.similar(genes=["P1", "Q1"], db=warehouse.db)


@pytest.mark.parametrize(
    ("options", "message_pattern"),
    [
        ({}, "either one gene"),
        ({"gene": SYMBOLS}, "genes= in Python"),
        ({"gene": "p01", "genes": SYMBOLS}, "either one gene"),
        ({"gene": "p01", "measure": "wang"}, "lin, resnik, disjoint"),
        ({"gene": "p01", "aspect": "CC"}, "no term to compare in CC"),
        ({"genes": ["p01", "P01"]}, "fewer than two"),
        ({"genes": ["p01"] * 5001}, "limit is 5,000"),
        ({"genes": "absent.txt"}, "No such file"),
    ],
)
def test_similar_rejects_invalid_options(synthetic_warehouse, options, message_pattern):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.similar(db=synthetic_warehouse.db, **options)
