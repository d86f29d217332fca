import pytest

import gowh
from tests.support.input_builders import A, B, C, D, E, F, R, build_gaf, build_obo, build_row


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    human_rows = [
        build_row("P1", A, symbol="ABC"),
        *(build_row("P2", term, symbol="ABC", synonyms="first|Dl") for term in (A, R)),
        build_row("P2", E, "IEA", symbol="ABC"),
        build_row("P2", F, qualifier="NOT", symbol="ABC"),
        build_row("P3", C, symbol="P1"),
        build_row("P4", E, symbol="both"),
        build_row("P5", R, "ND"),
        build_row("P6", A, "IEA"),
    ]
    fly_rows = [
        build_row(gene, D, symbol=gene[1:], taxon="taxon:7227") for gene in ("1dl", "2Dl", "3both")
    ]
    warehouse.load(build_obo(), build_gaf(*human_rows), build_gaf(*fly_rows))
    gowh.predict(species="human", db=warehouse.db)
    return warehouse


@pytest.mark.parametrize(
    ("query_text", "species", "accession"),
    [
        ("UniProtKB:P1", None, "P1"),
        ("P1", None, "P1"),
        (" abc ", None, "P2"),
        ("FIRST", None, "P2"),
        ("dl", None, "1dl"),
        ("Dl", None, "2Dl"),
        ("Dl", "human", "P2"),
        ("both", 7227, "3both"),
    ],
)
def test_lookup_uses_first_matching_tier(loaded_warehouse, query_text, species, accession):
    result = gowh.gene(query_text, species=species, db=loaded_warehouse.db)
    assert set(result["gene_id"]) == {f"UniProtKB:{accession}"}


@pytest.mark.parametrize("species", ["Fly", "Drosophila melanogaster", 7227, "taxon:7227"])
def test_find_gene_macro_accepts_all_species_formats(loaded_warehouse, species):
    query = "SELECT gene_id FROM find_gene('both', in_species := ?)"
    assert loaded_warehouse.fetch_column(query, species) == ["UniProtKB:3both"]


def test_lookup_selects_best_accession_of_shared_symbol(loaded_warehouse, caplog):
    assert loaded_warehouse.fetch_rows("SELECT gene_id, is_best FROM find_gene('ABC')") == [
        ("UniProtKB:P2", True),
        ("UniProtKB:P1", False),
    ]
    gowh.gene("ABC", db=loaded_warehouse.db)
    assert "The others: UniProtKB:P1" in caplog.text


@pytest.mark.parametrize(
    ("query_text", "message_pattern"),
    [
        ("both", "fly, human. Choose with --species"),
        ("DL", "several genes"),
        ("%", "No loaded gene"),
    ],
)
def test_ambiguous_or_unknown_gene_raises_error(loaded_warehouse, query_text, message_pattern):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.gene(query_text, db=loaded_warehouse.db)


def test_gene_lists_known_negated_and_suggested_terms_with_reasons(loaded_warehouse):
    result = gowh.gene("P2", db=loaded_warehouse.db)
    result["why"] = result.why.str.split(";").str[0]
    assert result[["status", "term_id", "why"]].values.tolist() == [
        ["known", R, "IDA"],
        ["known", A, "IDA"],
        ["known", E, "IEA"],
        ["not", F, "IDA"],
        ["suggested", E, "implied by IEA in PMID:1"],
        ["suggested", C, "cited with P1 in PMID:1"],
    ]
    assert B in loaded_warehouse.fetch_terms("P2", "gene_prediction")


def test_missing_results_are_explained_in_warning(loaded_warehouse, caplog):
    assert set(gowh.gene("P5", db=loaded_warehouse.db).status) == {"suggested"}
    gowh.gene("dl", db=loaded_warehouse.db)
    assert "only ND rows" in caplog.text
    assert "no suggestions for fly yet" in caplog.text
