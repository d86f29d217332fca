import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gowh
from tests.support.input_builders import build_gaf
from tests.support.mock_server import HUMAN_PATH, MockResponse
from tests.support.synthetic_corpus import (
    CLOCK,
    FLOWER,
    ONTOLOGY,
    UNUSED_TERM,
    build_citing_row,
    build_jsonl,
)

ROWS = [build_citing_row(1, FLOWER), build_citing_row(2, UNUSED_TERM), build_citing_row(3, CLOCK)]
RUNS_QUERY = "SELECT kind, status FROM run ORDER BY run_id"


@pytest.fixture
def human_workflow(warehouse, mock_server):
    mock_server.publish_release(ONTOLOGY, build_gaf(*ROWS))
    mock_server.abstracts = {1: "Petals", 2: "Nectar"}
    gowh.workflow_add("human", db=warehouse.db)
    return warehouse


def test_refresh_runs_only_when_inputs_change(human_workflow, mock_server):
    first_run = gowh.workflow_run("human", db=human_workflow.db)
    assert first_run.summary.outcome.tolist() == ["loaded", "loaded", "saved as run 1"]
    original_bytes = human_workflow.db.read_bytes()
    second_run = gowh.workflow_run("human", db=human_workflow.db)
    assert (second_run.run_id, human_workflow.db.read_bytes()) == (first_run.run_id, original_bytes)

    mock_server.publish_release(ONTOLOGY.replace("2020-01-01", "2020-02-01"), build_gaf(*ROWS))
    gowh.workflow_run("human", db=human_workflow.db)
    assert (
        human_workflow.fetch_rows(RUNS_QUERY)
        == [("predict", "completed"), ("refresh", "completed")] * 2
    )
    assert human_workflow.fetch_rows("SELECT run_id, is_current FROM suggesting_run") == [(3, True)]


def test_held_snapshot_keeps_predictions_and_records_held_run(human_workflow, mock_server):
    gowh.workflow_run("human", db=human_workflow.db)
    mock_server.put_file(HUMAN_PATH, build_gaf(*ROWS[:2], date="2020-02-15"))
    for _ in range(2):
        summary = gowh.workflow_run("human", db=human_workflow.db).summary
        assert "2 of 3 rows" in summary.set_index("step").outcome["check"]
    assert human_workflow.fetch_rows(RUNS_QUERY)[2:] == [("refresh", "held")]
    assert (
        "gowh accept human-2020-02-15"
        in human_workflow.fetch_column("SELECT max(message) FROM run")[0]
    )
    gowh.accept("human-2020-02-15", db=human_workflow.db)
    gowh.workflow_run("human", db=human_workflow.db)
    assert human_workflow.fetch_column("SELECT snapshot FROM suggesting_run") == [
        "human-2020-02-15"
    ]


def test_run_reports_changed_id_space_and_held_release(human_workflow, mock_server):
    gowh.workflow_run("human", db=human_workflow.db)
    for date, row_count in ("2020-01-15", 9), ("2020-02-15", 1):
        fly_gaf = build_gaf(
            *[build_citing_row(1, CLOCK, taxon="taxon:7227")] * row_count, date=date
        )
        mock_server.put_file("/current/annotations/gaf/DROME-mod.gaf.gz", fly_gaf)
        gowh.fetch("fly", db=human_workflow.db)
    hgnc_gaf = build_gaf(*ROWS, date="2020-02-15").replace("UniProtKB", "HGNC")
    mock_server.publish_release(ONTOLOGY.replace("2020-01-01", "2020-02-01"), hgnc_gaf)
    gowh.workflow_run("human", db=human_workflow.db)
    [workflow_row] = gowh.workflow_list(db=human_workflow.db).itertuples()
    assert workflow_row.status == "held"
    assert "go-2020-02-01 waits for fly-2020-02-15" in workflow_row.message
    assert "gowh use human HGNC" in workflow_row.message


def test_invalid_watched_file_records_one_failure_and_species_is_refreshed(
    human_workflow, mock_server
):
    human_workflow.write_file("a,b", "notes.csv")
    gowh.workflow_add(
        "both", species="human", folder=human_workflow.directory, db=human_workflow.db
    )
    for _ in range(2):
        with pytest.raises(gowh.GowhError, match=r"notes\.csv"):
            gowh.workflow_run("both", db=human_workflow.db)
    assert human_workflow.fetch_rows(RUNS_QUERY) == [
        ("predict", "completed"),
        ("refresh", "failed"),
    ]
    assert mock_server.list_statuses(HUMAN_PATH) == [200, 304]


def test_refresh_writes_outputs_when_inputs_change(human_workflow, mock_server):
    output_directory = human_workflow.directory
    reports = [f"{output_directory}/{name}.html={name}" for name in ("overview", "run", "diff")]
    options = {"report": [*reports, f"{output_directory}/gene.html=gene:p1"], "species": "human"}
    options["export"] = {
        f"{output_directory}/{{species}}.csv": "FROM gene_suggestion WHERE rank = 1"
    }
    gowh.workflow_add("all", **options, db=human_workflow.db)

    def refresh_and_list_outputs():
        summary = gowh.workflow_run("all", db=human_workflow.db).summary
        return sorted(Path(name).name for name in summary.subject[summary.outcome == "written"])

    assert refresh_and_list_outputs() == ["gene.html", "human.csv", "overview.html", "run.html"]
    assert refresh_and_list_outputs() == []
    mock_server.put_file(
        HUMAN_PATH, build_gaf(*ROWS, build_citing_row(4, FLOWER), date="2020-02-15")
    )
    assert len(refresh_and_list_outputs()) == 5
    assert "P4" in (output_directory / "human.csv").read_text()
    assert "gene added" in (output_directory / "diff.html").read_text()
    with pytest.raises(gowh.GowhError, match="exists"):
        gowh.workflow_add("other", **options, db=human_workflow.db)


def test_failure_and_recovery_are_recorded_as_runs(human_workflow, mock_server):
    gowh.workflow_run("human", db=human_workflow.db)
    mock_server.faults[HUMAN_PATH] = [MockResponse(503)] * 5
    with pytest.raises(gowh.GowhError):
        gowh.workflow_run("human", db=human_workflow.db)
    assert (
        "HTTP 503"
        in human_workflow.fetch_column("SELECT message FROM run WHERE status = 'failed'")[0]
    )
    assert gowh.workflow_list(db=human_workflow.db).status.tolist() == ["failed"]
    gowh.workflow_run("human", db=human_workflow.db)
    assert gowh.workflow_list(db=human_workflow.db).status.tolist() == ["completed"]


def test_refresh_loads_input_files_from_watched_directory(warehouse):
    watched_directory = warehouse.directory / "watched"
    watched_directory.mkdir()
    gowh.workflow_add("lab", folder=watched_directory, method="naive", papers=True, db=warehouse.db)
    gowh.workflow_run("lab", db=warehouse.db)
    for name, text in {
        "go.obo": ONTOLOGY,
        "a.GAF": build_gaf(
            *ROWS,
            *[build_citing_row(4, CLOCK)] * 9,
            build_citing_row(5, CLOCK, taxon="taxon:10090"),
        ),
        "b.gaf.part": "half",
        "README.txt": "Drop files here",
        "new.jsonl": build_jsonl({"title": "A circadian rhythm"}),
    }.items():
        (watched_directory / name).write_text(text)
    gowh.workflow_run("lab", db=warehouse.db)
    assert warehouse.fetch_rows("SELECT DISTINCT method, taxon_id FROM gene_prediction") == [
        ("naive", 9606)
    ]
    assert warehouse.fetch_column("SELECT term_id FROM paper_prediction WHERE rank = 1") == [CLOCK]
    shutil.rmtree(watched_directory)
    with pytest.raises(gowh.GowhError, match="watched does not exist"):
        gowh.workflow_run("lab", db=warehouse.db)


# Sends itself SIGKILL before its Nth rename of a download, a validator, an index or the database.
# Renames outside the warehouse's directory, such as in TMPDIR, leave nothing for the next refresh.
KILLED_REFRESH_SCRIPT = """
import os, signal, sys, gowh
remaining_count = int(sys.argv[2])
def kill_before_rename(event, arguments):
    global remaining_count
    target = str(arguments[1]) if event == "os.rename" else ""
    if target.startswith(os.path.dirname(sys.argv[1])) and ".nb" not in target:
        remaining_count -= 1
        if not remaining_count:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill_before_rename)
gowh.workflow_run("all", db=sys.argv[1])
"""
CONTENT_QUERIES = (
    "SELECT kind, name FROM loaded_file",
    "SELECT kind, status FROM run",
    *(
        f"FROM {name}"
        for name in ("annotation", "publication", "gene_prediction", "paper_prediction")
    ),
)


def test_next_refresh_completes_one_killed_at_any_rename(
    human_workflow, create_warehouse, monkeypatch
):
    human_workflow.load(build_jsonl({"pmid": 9, "title": "A circadian rhythm"}))
    gowh.workflow_add("all", species="human", method="drw", papers=True, db=human_workflow.db)
    results = []
    for rename_index in range(1, 20):
        warehouse = create_warehouse()
        monkeypatch.setenv("GOWH_CACHE", str(warehouse.directory / "cache"))
        shutil.copyfile(human_workflow.db, warehouse.db)
        command = [sys.executable, "-c", KILLED_REFRESH_SCRIPT, warehouse.db, str(rename_index)]
        exit_code = subprocess.run(command).returncode
        gowh.workflow_run("all", db=warehouse.db)
        results.append([warehouse.fetch_rows(f"{query} ORDER BY ALL") for query in CONTENT_QUERIES])
        if exit_code != -signal.SIGKILL:
            break
    *recovered_results, expected = results
    assert (exit_code, len(recovered_results)) == (0, 11)
    assert all(expected)
    assert recovered_results == [expected] * len(recovered_results)


def test_workflows_are_validated_added_and_removed(warehouse):
    options = ["--species", "Mus musculus", "--species", "4932"]
    options += ["--cron", "0 4 * * mon", "--papers"]
    assert "mouse, yeast" in warehouse.run_cli("workflow", "add", "weekly", *options).stdout
    for name, options, expected_message in [
        ("weekly", {"species": "fly"}, "already"),
        ("nightly", {}, "Give --species or --folder"),
        ("a b", {"species": "fly"}, "name is up to"),
        ("fly", {"cron": "daily"}, "not a cron schedule"),
        ("fly", {"cron": "0 0 31 2 *"}, "not a cron schedule"),
        ("fly", {"report": "a.html=everything"}, "unknown subject 'everything'"),
        ("fly", {"export": "a.csv=nothing"}, "no table nothing"),
        ("fly", {"export": "a.csv"}, "--export a.csv needs a source"),
        ("fly", {"method": "gota"}, "No gene method is named 'gota'"),
        ("fly", {"evidence": "good"}, "No evidence set"),
        ("fly", {"folder": "nowhere"}, "nowhere is not a directory"),
    ]:
        with pytest.raises(gowh.GowhError, match=expected_message):
            gowh.workflow_add(name, **options, db=warehouse.db)
    assert gowh.workflow_remove("weekly", db=warehouse.db).empty
    with pytest.raises(gowh.GowhError, match="No workflow is named 'weekly'"):
        gowh.workflow_run("weekly", db=warehouse.db)


def test_changed_id_map_alone_does_not_trigger_run(human_workflow, mock_server):
    def refresh_with_id_map(entrez_id):
        gene_info = f"#tax_id\tGeneID\tSymbol\tLocusTag\n9606\t{entrez_id}\tp1\t-\t-\t-\n"
        mock_server.put_file("/gene/Mammalia/Homo_sapiens.gene_info.gz", gene_info)
        return gowh.workflow_run(
            "human", db=human_workflow.db
        ).run_id, human_workflow.db.read_bytes()

    assert refresh_with_id_map(7157) == refresh_with_id_map(7158)
    assert human_workflow.fetch_column("SELECT xref FROM gene_xref") == ["7157"]
