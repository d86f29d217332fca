import pytest

import gowh
from tests.support.input_builders import (
    TERMS,
    A,
    B,
    C,
    E,
    M,
    N,
    R,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
    build_term,
)


def fetch_present_names(warehouse, relation):
    return warehouse.fetch_column(f"SELECT name FROM {relation} WHERE is_present ORDER BY 1")


def test_result_is_independent_of_file_order(warehouse):
    old_gaf, new_gaf = (
        build_gaf(build_row("P1", B), date="2015-02-01"),
        build_gaf(build_row("P1", C), date="2020-02-01"),
    )
    warehouse.load(new_gaf, build_obo(), old_gaf, build_obo(date="2015-01-01"))
    assert warehouse.fetch_rows("SELECT name, release, is_present FROM snapshot ORDER BY 1") == [
        ("human-2015-02-01", "go-2015-01-01", False),
        ("human-2020-02-01", "go-2020-01-01", True),
    ]
    assert fetch_present_names(warehouse, "release") == ["go-2020-01-01"]


def test_release_is_chosen_by_option_then_header_then_nearest_date(warehouse):
    warehouse.load(*(build_obo(date=f"{year}-01-01") for year in (2018, 2019, 2020)))
    format_header = (
        "!GO-version: http://purl.obolibrary.org/obo/go/releases/{}-01-01/go.owl\n".format
    )
    warehouse.load(
        build_gaf(build_row("P1", B), header=format_header(2019)),
        name="given",
        release="2018-01-01",
    )
    warehouse.load(build_gaf(build_row("P2", B), header=format_header(2019)), name="header")
    warehouse.load(build_gaf(build_row("P3", B), header=format_header(2017)), name="nearest")
    assert dict(warehouse.fetch_rows("SELECT name, release FROM snapshot")) == {
        "given": "go-2018-01-01",
        "header": "go-2019-01-01",
        "nearest": "go-2020-01-01",
    }


def test_reloading_identical_file_leaves_database_unchanged(warehouse, caplog):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)), build_gaf(build_row("P1", B)))
    database_bytes = warehouse.db.read_bytes()
    summary = warehouse.load(build_gaf(build_row("P1", B)), date="2020-09-01")
    assert summary[["outcome", "name"]].values.tolist() == [["already loaded", "human-2020-01-15"]]
    assert warehouse.db.read_bytes() == database_bytes
    assert "options have no effect" in caplog.text


def test_second_file_with_same_date_gets_name_suffix(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)), build_gaf(build_row("P1", C)))
    assert fetch_present_names(warehouse, "snapshot") == ["human-2020-01-15-2"]


def test_invalid_file_rolls_back_entire_load(warehouse):
    warehouse.load(build_obo())
    warehouse.assert_load_rejected(
        build_obo(date="2021-01-01"),
        build_gaf(build_row("P1", B)),
        build_gaf(),
        match="input3.*no annotation",
    )


def test_over_half_unresolved_rows_is_rejected(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", N), build_row("P2", B)))
    warehouse.assert_load_rejected(
        build_gaf(*build_padding_rows(2, N), build_row("P2", B)),
        match="2 of its 3 rows.*nearest to 2020-01-15",
    )


def test_1_percent_unresolved_rows_logs_no_warning(warehouse, caplog):
    warehouse.load(build_obo(), build_gaf(build_row("P1", N), *build_padding_rows(99)))
    assert "nearest to" not in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "go-2020-01-01"}, "is taken"),
        ({"name": "present"}, "is taken"),
        ({"name": " "}, "empty"),
        ({"date": "01/02/2020"}, "YYYY-MM-DD"),
        ({"release": "go-1999"}, "Choose from: go-2020-01-01"),
    ],
)
def test_load_rejects_invalid_options(warehouse, options, message):
    warehouse.load(build_obo())
    warehouse.assert_load_rejected(build_gaf(build_row("P1", B)), match=message, **options)


def test_name_option_rejects_multiple_files(warehouse):
    warehouse.assert_load_rejected(
        build_obo(),
        build_gaf(build_row("P1", B)),
        build_gaf(build_row("P2", B)),
        name="x",
        match="one file",
    )


def test_annotations_require_ontology(warehouse):
    warehouse.assert_load_rejected(
        build_gaf(build_row("P1", B)), match="no complete GO release is loaded"
    )


def test_name_is_not_interpreted_as_sql(warehouse):
    name = "x'); DROP TABLE run; --"
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)), name=name)
    assert warehouse.fetch_column("SELECT count(*) FROM annotation_at(?)", name) == [1]
    assert gowh.remove(name, db=warehouse.db)["name"].tolist() == [name]


def test_species_are_split_and_strains_merged(warehouse):
    taxa = ["taxon:9606", "taxon:4932", "NCBITaxon:559292", "taxon:12345"]
    multi_species_gaf = build_gaf(
        *(build_row(f"P{number}", B, taxon=taxon) for number, taxon in enumerate(taxa))
    )
    warehouse.load(build_obo(), multi_species_gaf)
    query = "SELECT species, taxon_id, row_count FROM snapshot ORDER BY 1"
    expected = [("human", 9606, 1), ("taxon-12345", 12345, 1), ("yeast", 559292, 2)]
    assert warehouse.fetch_rows(query) == expected
    gowh.remove("yeast-2020-01-15", db=warehouse.db)
    warehouse.load(multi_species_gaf)
    assert warehouse.fetch_rows(query) == expected


def test_single_row_of_other_species_does_not_replace_present(warehouse, caplog):
    yeast_rows = [build_row(f"Y{number}", B, taxon="taxon:4932") for number in range(5)]
    warehouse.load(
        build_obo(),
        build_gaf(*build_padding_rows(20)),
        build_gaf(*yeast_rows, build_row("P1", B), date="2021-01-01"),
    )
    assert fetch_present_names(warehouse, "snapshot") == ["human-2020-01-15", "yeast-2021-01-01"]
    assert "does not replace the present of human" in caplog.text


def test_id_space_is_that_of_most_rows(warehouse):
    rna_rows = [build_row(f"URS{number}", B, db="RNAcentral") for number in range(2)]
    warehouse.load(
        build_obo(), build_gaf(*rna_rows, *(build_row("P1", term_id) for term_id in (A, B, C)))
    )
    assert warehouse.fetch_column("SELECT id_space FROM snapshot") == ["UniProtKB"]


def test_too_many_species_are_rejected(warehouse):
    rows = (build_row("P1", B, taxon=f"taxon:{number}") for number in range(1, 1002))
    warehouse.assert_load_rejected(build_obo(), build_gaf(*rows), match="1,001 species")


def test_much_smaller_snapshot_logs_warning(warehouse, caplog):
    warehouse.load(
        build_obo(),
        build_gaf(*build_padding_rows(10)),
        build_gaf(*build_padding_rows(7), date="2021-01-01"),
    )
    assert "against human-2020-01-15 it has 7 of 10 rows" in caplog.text


SLIM = build_obo(date="2030-01-01", header="ontology: go/subsets/goslim_generic\n")
SUBSET = build_obo(date="2030-01-01", base={key: TERMS[key] for key in (R, A, E, M)})
NO_EDGES = build_obo(*map(build_term, (A, B, C, E)), date="2030-01-01")


@pytest.mark.parametrize("partial", [SLIM, SUBSET, NO_EDGES], ids=["slim", "subset", "no edges"])
@pytest.mark.parametrize("step", [1, -1], ids=["last", "first"])
def test_partial_ontology_does_not_become_present(warehouse, caplog, partial, step):
    for content in [build_obo(), partial][::step]:
        warehouse.load(content)
    warehouse.load(build_gaf(build_row("P1", E), date="2030-01-01"))
    assert fetch_present_names(warehouse, "release") == ["go-2020-01-01"]
    assert warehouse.fetch_column("SELECT release FROM snapshot") == ["go-2020-01-01"]
    assert "another part of GO" in caplog.text


def test_only_partial_ontology_logs_warning(warehouse, caplog):
    warehouse.load(SLIM)
    assert warehouse.fetch_rows("FROM term") == []
    warehouse.load(SUBSET)
    assert "looks partial: it has 4 terms" in caplog.text


def test_dated_ontology_supersedes_undated_one(warehouse):
    warehouse.load(build_obo(date=None))
    assert fetch_present_names(warehouse, "release") == ["go-undated"]
    warehouse.load(build_obo())
    assert fetch_present_names(warehouse, "release") == ["go-2020-01-01"]


def test_warning_is_logged_once(warehouse, caplog):
    warehouse.load(build_obo(), SLIM)
    warehouse.load(build_gaf(build_row("P1", B)))
    assert caplog.text.count("another part of GO") == 1
