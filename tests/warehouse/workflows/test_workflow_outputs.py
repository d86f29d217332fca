import pytest

import gowh
from tests.support.input_builders import build_gaf
from tests.support.synthetic_corpus import CLOCK, FLOWER, ONTOLOGY, UNUSED_TERM, build_citing_row


@pytest.fixture
def add_workflow(warehouse, monkeypatch):
    """Return a function that adds a workflow whose watched directory has two species."""
    monkeypatch.chdir(warehouse.directory)
    (warehouse.directory / "watched").mkdir()
    warehouse.write_file(ONTOLOGY, "watched/go.obo")
    for first_gene_number, taxon in (1, "taxon:9606"), (4, "taxon:10090"):
        terms = enumerate((FLOWER, UNUSED_TERM, CLOCK), first_gene_number)
        warehouse.write_file(
            build_gaf(*(build_citing_row(*gene_and_term, taxon=taxon) for gene_and_term in terms)),
            f"watched/{first_gene_number}.gaf",
        )
    return lambda **options: gowh.workflow_add("lab", folder="watched", db=warehouse.db, **options)


def test_existing_file_matching_species_placeholder_requires_force(warehouse, add_workflow):
    warehouse.write_file("user content", "human-top.csv")
    exports = ["{species}.csv=gene", "{species}-top.csv=gene"]
    with pytest.raises(gowh.GowhError, match=r"human-top\.csv exists"):
        add_workflow(export=exports)
    add_workflow(export=exports, force=True)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"export": "a.gaf=annotation"}, "needs the column score"),
        ({"export": "{species}.csv=term"}, "needs a column taxon_id"),
        ({"export": ["a.csv=gene", "watched/../a.csv=term"]}, "Two outputs"),
        ({"export": ["{species}.csv=gene", "human.csv=term"]}, "Two outputs"),
        ({"report": "a.pdf"}, "is HTML"),
    ],
)
def test_workflow_add_rejects_invalid_outputs(warehouse, add_workflow, options, expected_message):
    with pytest.raises(gowh.GowhError, match=expected_message):
        add_workflow(**options)
    assert not warehouse.db.exists()


def test_ambiguous_or_failing_output_does_not_block_other_outputs(warehouse, add_workflow):
    reports = ["a.html=run", "b.html=gene:P1", "c.html=gene:P4", "run-{species}.html=run"]
    add_workflow(report=reports, export=["d.csv=SELECT error('broken')", "e.csv=gene"])
    with pytest.raises(gowh.GowhError, match=r"a\.html.*put \{species\}.*d\.csv.*broken"):
        gowh.workflow_run("lab", db=warehouse.db)
    output_names = {
        path.stem for path in warehouse.directory.iterdir() if path.suffix in (".html", ".csv")
    }
    assert output_names == {"b", "c", "e", "run-human", "run-mouse"}
