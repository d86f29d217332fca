"""RNAs and complexes are stored, but are excluded from statistics about proteins."""

import pytest

import gowh
from tests.support.input_builders import (
    B,
    C,
    D,
    E,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
)

CLASSES = {
    "protein-coding": ["protein", "gene", "gene_product", "", "protein_coding_gene", "SO:0001217"],
    "RNA": ["lncRNA", "tRNA", "miRNA_gene", "antisense_lncRNA", "ribozyme", "SO:0000655"],
    "complex": ["protein_complex", "complex", "GO:0032991"],
    "other": ["pseudogene", "biological_region"],
}


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    rows = [
        build_row(f"{name[0]}{index}", (C, D, E)[index % 3], db="MGI", type=gene_type)
        for name, gene_types in CLASSES.items()
        for index, gene_type in enumerate(gene_types)
    ]
    warehouse.summary = warehouse.load(build_obo(), build_gaf(*rows))
    gowh.predict(db=warehouse.db)
    return warehouse


def test_gene_type_determines_object_class_and_counts(loaded_warehouse):
    query = "SELECT object_class, list(coalesce(gene_type, '') ORDER BY gene_id) FROM gene"
    assert dict(loaded_warehouse.fetch_rows(f"{query} GROUP BY ALL")) == CLASSES
    counts = loaded_warehouse.summary.iloc[1][["gene_count", "rna_count", "complex_count"]]
    assert counts.tolist() == [6, 6, 3]
    assert loaded_warehouse.fetch_column(
        "SELECT gene_count FROM information_content WHERE term_id = ?", B
    ) == [4]


def test_only_protein_coding_genes_get_predictions(loaded_warehouse, caplog):
    query = "SELECT DISTINCT object_class FROM gene_prediction JOIN gene USING (gene_id)"
    assert loaded_warehouse.fetch_column(query) == ["protein-coding"]
    assert set(gowh.gene("R0", db=loaded_warehouse.db).status) == {"known"}
    assert "its class is RNA" in caplog.text


@pytest.mark.parametrize(
    ("genes", "background_size"), [(["p0", "p1"], 6), (["R0"], 6), (["p0", "c0"], 9)]
)
def test_default_background_has_object_classes_of_study_set(
    loaded_warehouse, genes, background_size
):
    assert set(gowh.enrich(genes, db=loaded_warehouse.db).background_size) == {background_size}


@pytest.mark.parametrize("gene", ["p0", "R0"])
def test_similar_genes_are_of_the_same_class(loaded_warehouse, gene):
    similar = gowh.similar(gene, db=loaded_warehouse.db).other_gene_id
    assert sorted(similar) == [f"MGI:{gene[0]}{index}" for index in range(1, 6)]


def test_single_rna_in_protein_study_set_does_not_change_background(warehouse, caplog):
    rnas = (build_row(f"URS{number}", C, db="RNAcentral", type="rRNA") for number in range(30))
    warehouse.load(build_obo(), build_gaf(*build_padding_rows(30), *rnas))
    terms = gowh.enrich(["URS0", *(f"FILL{number}" for number in range(10))], db=warehouse.db)
    assert set(zip(terms.study_size, terms.background_size, strict=True)) == {(10, 30)}
    assert "rare in the list: URS0 (RNA)" in caplog.text
