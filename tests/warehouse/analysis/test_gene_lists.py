"""Selection of the species, the column and the genes of a gene list."""

import subprocess
import sys

import pytest

import gowh
from tests.support.input_builders import B, C, build_gaf, build_obo, build_padding_rows, build_row

HUMAN_SYNONYMS = {
    "TP53": "",
    "ATM": "",
    "CDC6": "",
    "MARCHF1": "MARCH1",
    "MTARC1": "MARC1",
    "SEPT2": "",
}
PLANT_SYMBOLS = ("ATM", "CDC6", "CCA1")


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    human = (
        build_row(f"H{name}", C, symbol=name, synonyms=synonym)
        for name, synonym in HUMAN_SYNONYMS.items()
    )
    plant = (build_row(f"A{name}", B, symbol=name, taxon="taxon:3702") for name in PLANT_SYMBOLS)
    warehouse.load(build_obo(), build_gaf(*human), build_gaf(*plant))
    return warehouse


@pytest.mark.parametrize(
    ("entries", "species"),
    [(["ATM", "CDC6", "TP53"], "human"), (["atm", "CCA1", "unknown"], "arabidopsis")],
)
def test_species_is_inferred_from_clear_majority(loaded_warehouse, entries, species):
    query = "SELECT DISTINCT species FROM match_genes(?) WHERE outcome = 'matched'"
    assert loaded_warehouse.fetch_column(query, entries) == [species]


@pytest.mark.parametrize("entries", [["ATM", "CDC6"], ["TP53", "SEPT2", "CCA1"]])
def test_tied_or_mixed_list_requires_species(loaded_warehouse, entries):
    with pytest.raises(gowh.GowhError, match=r"arabidopsis, human\. Choose with --species"):
        gowh.enrich(entries, db=loaded_warehouse.db)


def test_column_with_matching_genes_is_selected(loaded_warehouse):
    table = "gene_id,padj,gene_name\nENSG00000141510.18,1e-7,TP53\nENSG00000149311,1e-5,ATM\n"
    assert set(gowh.enrich(loaded_warehouse.write_file(table), db=loaded_warehouse.db).genes) == {
        "ATM, TP53"
    }


def test_macro_counts_unmatched_entries(loaded_warehouse):
    query = "SELECT DISTINCT study_size, unmatched_count FROM enrich(['TP53', 'x', 'y'])"
    assert loaded_warehouse.fetch_rows(query) == [(1, 2)]


@pytest.mark.parametrize(
    ("march", "september"),
    [("1-Mar", "2-Sep"), ("Mar-01", "02-Sep-24"), ("2024-03-01", "02.09.2024")],
)
def test_date_entries_are_reported_with_candidates(loaded_warehouse, caplog, march, september):
    entries = ["TP53", march, september, "1-Foo"]
    ids = gowh.enrich(entries, show="ids", db=loaded_warehouse.db)
    assert ids[["outcome", "candidates"]].fillna("").values.tolist() == [
        ["matched", ""],
        ["date", "MARCHF1 (UniProtKB:HMARCHF1), MTARC1 (UniProtKB:HMTARC1)"],
        ["date", "SEPT2 (UniProtKB:HSEPT2)"],
        ["unknown", ""],
    ]
    gowh.enrich(entries, db=loaded_warehouse.db)
    assert f"spreadsheet turned into dates: '{march}' may be MARCHF1" in caplog.text


def test_gene_column_is_preferred_to_other_matching_column(loaded_warehouse):
    genes = [*list(HUMAN_SYNONYMS)[:5], "unknown"]
    rows = "".join(
        f"{gene},{other},0.01\n" for gene, other in zip(genes, HUMAN_SYNONYMS, strict=True)
    )
    terms = gowh.enrich(
        loaded_warehouse.write_file(f"gene,nearest_gene,padj\n{rows}"), db=loaded_warehouse.db
    )
    assert set(terms.study_size) == {5}


def test_list_of_nearly_all_genes_is_rejected(warehouse):
    warehouse.load(build_obo(), build_gaf(*build_padding_rows(1000)))
    genes = [f"FILL{number}" for number in range(751)]
    with pytest.raises(gowh.GowhError, match=r"751 of the 1,000 genes.*--background"):
        gowh.enrich(genes, db=warehouse.db)
    assert set(gowh.enrich(genes[1:], db=warehouse.db).study_size) == {750}


@pytest.mark.parametrize("table", ["gene,DEG\nTP53,up\nATM,NA\n", "gene,hit\nTP53,yes\nATM,\n"])
def test_table_with_empty_flag_for_non_hits_tests_only_the_hits(loaded_warehouse, table):
    terms = gowh.enrich(loaded_warehouse.write_file(table), db=loaded_warehouse.db)
    assert set(zip(terms.genes, terms.background_size, strict=True)) == {("TP53", 2)}


@pytest.mark.parametrize(
    "table",
    [
        "gene,padj,upregulated\nTP53,1e-4,True\nATM,1e-4,False\n",
        "gene,Gene start (bp),Gene end (bp),Gene % GC content\nTP53,100,200,41.5\nATM,300,400,38\n",
    ],
)
def test_hits_with_other_attributes_are_accepted(loaded_warehouse, table):
    assert set(gowh.enrich(loaded_warehouse.write_file(table), db=loaded_warehouse.db).genes) == {
        "ATM, TP53"
    }


def test_python_prints_notes_without_any_logging_setup(loaded_warehouse):
    code = "import gowh, sys; gowh.enrich(['TP53', 'xyzzy'], db=sys.argv[1])"
    command = sys.executable, "-c", code, loaded_warehouse.db
    stderr = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert stderr.count("matching no gene: 'xyzzy'") == 1
