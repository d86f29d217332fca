"""GO's taxon constraints: loading, fetching, and their effect on predictions and quality."""

import pytest

import gowh
from tests.support.input_builders import A, B, C, D, E, F, build_gaf, build_obo, build_row

HUMAN, PLANT = 9606, 3702
LINEAGES = """format-version: 1.2

[Term]
id: NCBITaxon:1
name: root
""" + "".join(
    f"\n[Term]\nid: NCBITaxon:{taxon}\nname: {name}\nis_a: NCBITaxon:{parent} ! parent\n{extra}"
    for taxon, name, parent, extra in (
        (HUMAN, "Homo sapiens", 33208, ""),
        (PLANT, "Arabidopsis thaliana", 33090, ""),
        (33208, "Metazoa", 1, "alt_id: NCBITaxon:777\n"),
        (33090, "Viridiplantae", 1, ""),
        (4751, "Fungi", 1, ""),
    )
)
GROUPINGS = """format-version: 1.2
ontology: go/imports/go-taxon-groupings

[Term]
id: NCBITaxon_Union:0000007
name: Fungi or Viridiplantae
union_of: NCBITaxon:4751
union_of: NCBITaxon:33090
"""
FORBIDDEN = "SELECT term_id FROM forbidden_term WHERE taxon_id = ? ORDER BY 1"


def build_constraints(*constraints):
    tags = {"only_in": "relationship: RO:0002162", "never_in": "property_value: RO:0002161"}
    return "format-version: 1.2\n" + "".join(
        f"\n[Term]\nid: {term}\n{tags[relation]} NCBITaxon{taxon}\n"
        for term, relation, taxon in constraints
    )


PLANTS_ONLY = build_constraints((C, "only_in", ":33090"))


@pytest.fixture
def loaded(warehouse):
    terms = A, A, B, C, D, E, F
    human_rows = [build_row(f"P{index}", term) for index, term in enumerate(terms)]
    plant_rows = [
        build_row(f"Q{index}", term, taxon=f"taxon:{PLANT}") for index, term in enumerate(terms)
    ]
    warehouse.load(build_obo(), build_gaf(*human_rows), build_gaf(*plant_rows), LINEAGES)
    return warehouse


def list_descendants(warehouse, term):
    query = "SELECT term_id FROM term_ancestor WHERE ancestor_id = ? ORDER BY 1"
    return warehouse.fetch_column(query, term)


@pytest.mark.parametrize(
    ("relation", "taxon", "expected_species"),
    [
        ("only_in", ":33090", [HUMAN]),
        ("never_in", ":33090", [PLANT]),
        ("never_in", f":{HUMAN}", [HUMAN]),
        ("only_in", ":1", []),
        ("only_in", "_Union:0000007", [HUMAN]),
        ("never_in", "_Union:0000007", [PLANT]),
        ("never_in", ":777", [HUMAN]),
        ("only_in", ":58022", []),
        ("only_in", "_Union:0000099", []),
    ],
)
def test_constraint_forbids_its_term_and_descendants(loaded, relation, taxon, expected_species):
    loaded.load(GROUPINGS, build_constraints((A, relation, taxon)))
    descendants = list_descendants(loaded, A)
    assert len(descendants) > 1
    for species in (HUMAN, PLANT):
        expected = descendants if species in expected_species else []
        assert loaded.fetch_column(FORBIDDEN, species) == expected


def test_species_with_an_incomplete_lineage_has_no_forbidden_term(loaded, caplog):
    truncated = LINEAGES[: LINEAGES.index("[Term]\nid: NCBITaxon:33208")]
    loaded.load(PLANTS_ONLY, truncated)
    assert loaded.fetch_rows("FROM forbidden_term") == []
    assert "taxon constraints do not apply to arabidopsis, human" in caplog.text


def test_latest_file_applies_until_it_is_removed(loaded):
    loaded.load(PLANTS_ONLY)
    [name] = loaded.load(build_constraints((C, "never_in", ":33090"))).name
    assert loaded.fetch_column("SELECT DISTINCT taxon_id FROM forbidden_term") == [PLANT]
    status = gowh.status(db=loaded.db).set_index("name")
    assert status.is_present[["taxon-constraints", name]].tolist() == [False, True]
    gowh.remove(name, db=loaded.db)
    assert loaded.fetch_column("SELECT DISTINCT taxon_id FROM forbidden_term") == [HUMAN]
    assert loaded.load(PLANTS_ONLY).outcome.tolist() == ["already loaded"]


def test_forbidden_terms_leave_old_suggestions_and_new_predictions(loaded):
    query = "SELECT DISTINCT taxon_id FROM {} WHERE term_id = ? {} ORDER BY 1"
    gowh.predict(db=loaded.db)
    assert loaded.fetch_column(query.format("gene_prediction", ""), C) == [PLANT, HUMAN]
    suggested = loaded.fetch_column("SELECT term_id FROM gene_suggestion WHERE taxon_id = ?", HUMAN)
    forbidden = list_descendants(loaded, C)
    assert set(suggested) & set(forbidden)

    loaded.load(PLANTS_ONLY)
    suggested = loaded.fetch_column("SELECT term_id FROM gene_suggestion WHERE taxon_id = ?", HUMAN)
    assert suggested
    assert not set(suggested) & set(forbidden)
    summary = gowh.rerun(1, db=loaded.db).summary
    assert summary.inputs_new.item() == "taxon-constraints"
    assert loaded.fetch_column(query.format("gene_prediction", "AND run_id = 2"), C) == [PLANT]
    ranks = "SELECT max(rank) = count(*) FROM gene_prediction GROUP BY run_id, gene_id, aspect"
    assert all(loaded.fetch_column(ranks))


def test_rule_13_reports_positive_rows_and_blocks_an_accept(warehouse):
    rows = build_row("P1", C), build_row("P2", C, qualifier="NOT"), build_row("P3", A)
    warehouse.load(build_obo(), build_gaf(*rows), LINEAGES, PLANTS_ONLY)
    query = "SELECT gene_id FROM quality_issue WHERE rule = 'GORULE:0000013'"
    assert warehouse.fetch_column(query) == ["UniProtKB:P1"]
    with pytest.raises(gowh.GowhError, match="taxon constraint"):
        gowh.review("accept", "P3", C, paper=1, evidence="IMP", db=warehouse.db)


def test_malformed_taxon_id_is_rejected_with_its_line(loaded):
    loaded.assert_load_rejected(
        PLANTS_ONLY + f"\n[Term]\nid: {D}\nrelationship: RO:0002162 plants\n",
        match="line 9 has 'plants' in place of a taxon id",
    )


@pytest.mark.parametrize("lineages", [LINEAGES, "<html>Not here</html>"], ids=["valid", "html"])
def test_fetch_loads_the_taxon_files_and_tolerates_an_invalid_one(
    warehouse, mock_server, caplog, lineages
):
    mock_server.publish_release(build_obo(), build_gaf(build_row("P1", A)))
    for name, text in {
        "go-computed-taxon-constraints": PLANTS_ONLY,
        "go-taxon-groupings": GROUPINGS,
        "ncbitaxon_import": lineages,
    }.items():
        mock_server.put_file(f"/current/ontology/imports/{name}.obo", text)
    gowh.fetch("human", db=warehouse.db)
    is_valid = lineages == LINEAGES
    assert warehouse.fetch_column("SELECT count(*) FROM snapshot") == [1]
    assert (C in warehouse.fetch_column(FORBIDDEN, HUMAN)) == is_valid
    assert ("taxon constraints were not updated" in caplog.text) != is_valid
    content = warehouse.db.read_bytes()
    gowh.fetch("human", db=warehouse.db)
    assert warehouse.db.read_bytes() == content


def test_real_constraints_separate_plant_and_animal_terms(warehouse, real_data_directory):
    files = [
        real_data_directory / "ontology" / "go-basic_2026-07-26.obo.gz",
        *sorted((real_data_directory / "taxon_constraints").iterdir()),
    ]
    rows = build_row("P1", "GO:0006915"), build_row("Q1", "GO:0015979", taxon=f"taxon:{PLANT}")
    gowh.load(files, *map(warehouse.write_file, map(build_gaf, rows)), db=warehouse.db)
    assert warehouse.fetch_rows(
        "SELECT relation, count(*) FROM taxon_constraint GROUP BY ALL ORDER BY 1"
    ) == [("never_in", 13_092), ("only_in", 13_819)]
    assert warehouse.fetch_rows(
        "SELECT taxon_id, name FROM forbidden_term JOIN term USING (term_id) WHERE name IN "
        "('photosynthesis', 'lactation', 'DNA repair', 'nucleus') ORDER BY 1"
    ) == [(PLANT, "lactation"), (HUMAN, "photosynthesis")]
