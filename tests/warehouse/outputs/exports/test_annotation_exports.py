"""GAF and CAFA exports are valid input for GO's and CAFA's tools."""

import shutil

import pytest

import gowh
from tests.support.input_builders import B, C, D, E, F, M, build_gaf, build_obo, build_row
from tests.support.synthetic_history import NEW_SNAPSHOT, OLD_SNAPSHOT, SyntheticHistory


def read_rows(path):
    return [line.split("\t") for line in path.read_text().splitlines() if line[0] != "!"]


@pytest.fixture(scope="module")
def predicted_warehouse(create_warehouse):
    warehouse = SyntheticHistory(genes=60).load_old_snapshot(create_warehouse())
    gowh.predict(db=warehouse.db)
    return warehouse


def test_gaf_export_passes_quality_rules_and_does_not_replace_present(
    predicted_warehouse, warehouse
):
    shutil.copyfile(predicted_warehouse.db, warehouse.db)
    path = warehouse.directory / "predicted.gaf"
    gowh.export("gene_suggestion", path, assigned_by="MyLab", db=warehouse.db)
    rows = read_rows(path)
    assert {(cells[5], cells[14]) for cells in rows} == {("DOI:10.1186/s12859-015-0713-y", "MyLab")}
    assert "!generated-by: MyLab\n" in path.read_text()
    assert "!go-version: http://purl.obolibrary.org/obo/go/releases/2020-01-01/" in path.read_text()

    known_pairs = set(warehouse.fetch_rows("SELECT gene_id, term_id FROM gene_term"))
    sources = {(source, cells[4]) for cells in rows for source in cells[7].split("|")}
    similar_genes = {pair for pair in sources if not pair[0].startswith("GO:")}
    assert similar_genes
    assert similar_genes <= known_pairs

    assert gowh.load(path, name="export", db=warehouse.db).row_count.tolist() == [len(rows)]
    assert warehouse.fetch_rows("FROM quality_issue_at('export')") == []
    assert warehouse.fetch_column("SELECT name FROM snapshot WHERE is_present") == [OLD_SNAPSHOT]


def test_with_from_falls_back_to_nearest_known_ancestor(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    query = f"SELECT 'UniProtKB:P1' AS gene_id, unnest(['{C}', '{F}']) AS term_id, 1 AS score"
    gowh.export(
        query, path := warehouse.directory / "a.gaf", reference="GO_REF:0000002", db=warehouse.db
    )
    assert [cells[4:8] for cells in read_rows(path)] == [
        [C, "GO_REF:0000002", "IEA", B],
        [F, "GO_REF:0000002", "IEA", M],
    ]


@pytest.mark.parametrize(
    ("name", "options", "message_pattern"),
    [
        ("a.gaf", {"reference": "foo:bar"}, "--reference 'foo:bar' is not"),
        ("a.gaf", {"assigned_by": "a\tb"}, "must be one word"),
        ("a.csv", {"assigned_by": "MyLab"}, "are for gaf"),
    ],
)
def test_export_rejects_invalid_gaf_options(
    predicted_warehouse, tmp_path, name, options, message_pattern
):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.export("gene_suggestion", tmp_path / name, db=predicted_warehouse.db, **options)


def test_cafa_export_uses_uniprot_accessions_that_score_resolves(warehouse, caplog):
    rows = [
        build_row(f"FBgn000000{n}", term, db="FB") for n, term in ((1, C), (2, D), (3, D), (3, E))
    ]
    first, second = "FBgn0000001", "FBgn0000002"
    id_map = (
        f"Entry\tEntry Name\tFlyBase\nA1Z9I8\tA1Z9I8_DROME\t{first};\nQ9W283\tARC_DROME\t{first};\n"
    )
    warehouse.load(build_obo(), build_gaf(*rows), id_map, name=OLD_SNAPSHOT)
    warehouse.load(
        build_gaf(*rows, build_row(first, E, db="FB"), date="2024-01-15"), name=NEW_SNAPSHOT
    )
    query = (
        f"SELECT unnest(['FB:{first}', 'FB:{second}']) AS gene_id, '{E}' AS term_id, 0.5 AS score"
    )
    gowh.export(query, path := warehouse.directory / "a.cafa", db=warehouse.db)
    assert read_rows(path) == [[second, E, "0.5"], ["Q9W283", E, "0.5"]]
    assert "1 genes keep their original ids" in caplog.text
    gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method="naive", aspect="BP", db=warehouse.db)
    assert gowh.score(path, db=warehouse.db).summary.fmax[0] == 1
