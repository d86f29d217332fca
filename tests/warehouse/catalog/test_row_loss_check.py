import csv
from collections import defaultdict

import pytest

import gowh
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import (
    A,
    B,
    C,
    R,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
    build_term,
)
from tests.support.mock_server import HUMAN_PATH

GENE_TERM_QUERY = "SELECT gene_id, term_id FROM gene_term ORDER BY ALL"
CHANGED_ONTOLOGY = build_obo(build_term(B, f"is_a: {R}"), date="2020-02-01")
FLY_PATH = "/current/annotations/gaf/DROME-uniprot.gaf.gz"


def build_snapshot(date, gene_count=40, taxon="taxon:9606", **counts):
    codes = (code for code, count in counts.items() for _ in range(count))
    rows = (build_row(f"P{n % gene_count}", B, code, taxon=taxon) for n, code in enumerate(codes))
    return build_gaf(*rows, date=date)


def publish_and_fetch(warehouse, mock_server, annotations, ontology=None):
    mock_server.publish_release(ontology or build_obo(), annotations)
    return gowh.fetch("human", db=warehouse.db).set_index("kind").outcome


ROW_LOSS_CASES = {
    "a fifth of the rows": ("2020-02-15", {"IDA": 70, "IEA": 80, "IBA": 10}, False),
    "over a fifth of the rows": ("2020-02-15", {"IDA": 69, "IEA": 80, "IBA": 10}, True),
    "a third, in a year": ("2021-01-15", {"IDA": 57, "IEA": 67, "IBA": 10}, True),
    "a third, in five years": ("2025-01-15", {"IDA": 57, "IEA": 67, "IBA": 10}, False),
    "over half, in ten years": ("2030-01-15", {"IDA": 39, "IEA": 50, "IBA": 10}, True),
    "genes and rows": ("2020-02-15", {"IDA": 76, "IEA": 88, "IBA": 10, "gene_count": 35}, True),
    "genes only": ("2020-02-15", {"IDA": 86, "IEA": 100, "IBA": 10, "gene_count": 20}, False),
    "half of a code": ("2020-02-15", {"IDA": 99, "IEA": 100, "IBA": 5}, False),
    "most of a code": ("2020-02-15", {"IDA": 99, "IEA": 100, "IBA": 4}, True),
    "a minor code, in a year": ("2021-01-15", {"IDA": 99, "IEA": 100}, False),
    "over half of IEA": ("2020-02-15", {"IDA": 86, "IEA": 45, "IBA": 10}, False),
    "all of IEA, in a year": ("2021-01-15", {"IDA": 90, "IBA": 10}, True),
}


@pytest.mark.parametrize("case", ROW_LOSS_CASES)
def test_row_loss_thresholds(warehouse, mock_server, case):
    """Losing all four TAS rows is only 2% of the file."""
    date, counts, is_held = ROW_LOSS_CASES[case]
    publish_and_fetch(
        warehouse, mock_server, build_snapshot("2020-01-15", IDA=86, IEA=100, IBA=10, TAS=4)
    )
    outcome = publish_and_fetch(warehouse, mock_server, build_snapshot(date, **counts))
    assert outcome["snapshot"] == ("held back" if is_held else "loaded")


def test_real_yearly_changes_pass_row_loss_check(real_data_directory, warehouse):
    counts = defaultdict(dict)
    with (real_data_directory.parent / "reference" / "yearly_row_counts.csv").open() as lines:
        for record in csv.DictReader(lines):
            counts[record["species"], record["year"]][record["evidence"]] = record
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    with open_write_transaction(warehouse.db) as con:
        for snapshot_id, ((species, year), records) in enumerate(counts.items(), start=2):
            total = records.pop("all")
            con.execute(
                "INSERT INTO history.snapshot SELECT * REPLACE (? AS snapshot_id, ? AS name, "
                "? AS id_space, ? AS taken_on, ? AS row_count, ? AS gene_count) "
                "FROM history.snapshot WHERE snapshot_id = 1",
                [snapshot_id, species + year, species, f"{year}-01-01", *list(total.values())[3:]],
            ).fetchall()
            con.executemany(
                "INSERT INTO history.evidence_count VALUES (?, ?, ?)",
                [(snapshot_id, code, record["row_count"]) for code, record in records.items()],
            )
    assert warehouse.fetch_column("SELECT count(DISTINCT snapshot) FROM snapshot_loss") == [60]
    assert warehouse.fetch_rows("FROM alarming_loss") == []


@pytest.fixture
def held_warehouse(warehouse, mock_server):
    publish_and_fetch(warehouse, mock_server, build_snapshot("2020-01-15", IDA=60, IBA=40))
    warehouse.original_gene_terms = warehouse.fetch_rows(GENE_TERM_QUERY)
    outcome = publish_and_fetch(
        warehouse, mock_server, build_snapshot("2020-02-15", IDA=60), CHANGED_ONTOLOGY
    )
    assert set(outcome) == {"held back"}
    return warehouse


def test_snapshot_is_held_with_row_counts_until_accepted(held_warehouse):
    assert held_warehouse.fetch_rows(GENE_TERM_QUERY) == held_warehouse.original_gene_terms
    [message] = held_warehouse.fetch_column("SELECT message FROM held_snapshot")
    assert "60 of 100 rows, 0 of 40 IBA rows" in message
    assert "human-2020-02-15 (held back)" in gowh.status(db=held_warehouse.db)["name"].tolist()
    gowh.accept("human-2020-02-15", db=held_warehouse.db)
    assert held_warehouse.fetch_rows(
        "SELECT count(*), count(*) FILTER (term_id = ?) FROM gene_term", A
    ) == [(80, 0)]
    with pytest.raises(gowh.GowhError, match="No held snapshot"):
        gowh.accept("human-2020-02-15", db=held_warehouse.db)


def test_next_snapshot_is_compared_with_last_valid_snapshot(held_warehouse, mock_server):
    assert (
        publish_and_fetch(
            held_warehouse, mock_server, build_snapshot("2020-03-15", IDA=61), CHANGED_ONTOLOGY
        )["snapshot"]
        == "held back"
    )
    assert held_warehouse.fetch_rows(GENE_TERM_QUERY) == held_warehouse.original_gene_terms
    outcomes = publish_and_fetch(
        held_warehouse, mock_server, build_snapshot("2020-04-15", IDA=61, IBA=40), CHANGED_ONTOLOGY
    )
    assert outcomes.tolist() == ["already loaded", "loaded"]
    assert held_warehouse.fetch_rows("FROM held_snapshot") == []
    present_query = "SELECT name FROM holding WHERE is_present ORDER BY 1"
    assert held_warehouse.fetch_column(present_query) == ["go-2020-02-01", "human-2020-04-15"]


def test_removing_held_snapshot_clears_hold_on_release(held_warehouse):
    gowh.remove("human-2020-02-15", db=held_warehouse.db)
    assert held_warehouse.fetch_column("SELECT name FROM release WHERE is_present") == [
        "go-2020-02-01"
    ]


def test_older_snapshots_and_small_manual_loads_are_not_held(warehouse, mock_server, caplog):
    warehouse.load(build_obo(), build_snapshot("2019-01-15", IDA=100))
    warehouse.load(build_snapshot("2020-01-15", IDA=50))
    assert "it has 50 of 100 rows" in caplog.text
    assert (
        publish_and_fetch(warehouse, mock_server, build_gaf(build_row("P1", C), date="2019-06-15"))[
            "snapshot"
        ]
        == "loaded"
    )
    assert warehouse.fetch_column("SELECT name FROM snapshot WHERE is_present") == [
        "human-2020-01-15"
    ]


@pytest.mark.parametrize("is_complete_file_first", [True, False])
def test_truncated_snapshot_of_manual_load_does_not_become_present(
    warehouse, is_complete_file_first, caplog
):
    complete_file = build_gaf(*build_padding_rows(1000))
    truncated_files = [
        build_gaf(*build_padding_rows(count), date=f"2020-02-{count}") for count in (10, 11)
    ]
    warehouse.load(build_obo())
    for files in (
        ([complete_file], truncated_files)
        if is_complete_file_first
        else (truncated_files, [complete_file])
    ):
        warehouse.load(*files)
    assert warehouse.fetch_column("SELECT count(*) FROM gene") == [1000]
    assert "gowh accept human-2020-02-11" in caplog.text
    gowh.accept("human-2020-02-11", db=warehouse.db)
    assert warehouse.fetch_column("SELECT count(*) FROM gene") == [11]


def test_other_species_use_new_release_while_one_is_held(warehouse, mock_server):
    for date, ontology, human_count in (
        ("2020-01-15", build_obo(), 100),
        ("2020-02-15", CHANGED_ONTOLOGY, 30),
    ):
        mock_server.publish_release(ontology, build_snapshot(date, IDA=human_count))
        for path in FLY_PATH, FLY_PATH.replace("uniprot", "mod"):
            mock_server.put_file(path, build_snapshot(date, taxon="taxon:7227", IDA=100))
        summary = gowh.fetch("human", "fly", db=warehouse.db)
    assert summary[["outcome", "name", "is_present"]].values.tolist() == [
        ["loaded", "go-2020-02-01", True],
        ["loaded", "fly-2020-02-15", True],
        ["held back", "human-2020-02-15", False],
    ]
    assert warehouse.fetch_rows("FROM gene_term WHERE term_id = ? AND taxon_id = 7227", A) == []


def test_command_exits_non_zero_when_snapshot_is_held(warehouse, mock_server):
    mock_server.publish_release(build_obo(), build_gaf(*build_padding_rows(1500)))
    gowh.fetch("human", db=warehouse.db)
    gowh.workflow_add("human", method="naive", db=warehouse.db)
    truncated = build_gaf(*build_padding_rows(1000), date="2020-02-15")
    mock_server.put_file(HUMAN_PATH, truncated)
    for command in (
        ("load", warehouse.write_file(truncated)),
        ("fetch", "human"),
        ("workflow", "run", "human"),
    ):
        result = warehouse.run_cli(*command)
        assert result.returncode == 1
        assert "held back" in result.stdout
        assert "gowh accept" in result.stderr.splitlines()[-1]
    assert warehouse.run_cli("accept", "human-2020-02-15").returncode == 0
    assert warehouse.run_cli("fetch", "human").returncode == 0
