"""Jobs as flows, against a real Prefect server."""

import os
import socket

import httpx
import pytest

import gowh
from tests.support.input_builders import A, B, C, E, build_gaf, build_obo, build_row
from tests.support.mock_server import HUMAN_PATH, MockResponse
from tests.support.random_ontologies import SyntheticAnnotations
from tests.support.synthetic_corpus import SyntheticCorpus

ROWS = [build_row("P1", A), build_row("P2", C), build_row("P3", E)]


@pytest.fixture(scope="module")
def api_url():
    from gowh.flows.server import settings, start_local_server

    with start_local_server(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("PREFECT_API_AUTH_STRING", settings.PREFECT_API_AUTH_STRING.value())
        yield settings.PREFECT_API_URL.value()


def query_server(api_url, resource, query):
    credentials = tuple(os.environ["PREFECT_API_AUTH_STRING"].split(":"))
    response = httpx.post(f"{api_url}/{resource}/filter", json=query, auth=credentials, timeout=60)
    return response.raise_for_status().json()


def list_flow_runs(api_url, name):
    query = {"flows": {"name": {"any_": [name]}}, "sort": "START_TIME_ASC"}
    return query_server(api_url, "flow_runs", query)


def list_flow_states(api_url, name):
    return [run["state_type"] for run in list_flow_runs(api_url, name)]


@pytest.fixture
def task_attempts(monkeypatch):
    """The flow, the name and the attempt number of each stage that Prefect starts."""
    from prefect.context import FlowRunContext, TaskRunContext

    from gowh.flows import executor

    attempts, run_task = [], executor.PrefectExecutor.run_task

    def run_recorded_task(self, name, function):
        def record_attempt():
            task, flow = TaskRunContext.get(), FlowRunContext.get().flow
            attempts.append((flow.name, task.task.name, task.task_run.run_count))
            return function()

        return run_task(self, name, record_attempt)

    monkeypatch.setattr(executor.PrefectExecutor, "run_task", run_recorded_task)
    monkeypatch.setattr(executor, "RETRY_DELAYS_SECONDS", (0.01, 0.01))
    return attempts


@pytest.fixture
def workflow(warehouse, mock_server, api_url, monkeypatch):
    mock_server.publish_release(build_obo(), build_gaf(*ROWS))
    gowh.workflow_add("human", method="naive", db=warehouse.db)
    monkeypatch.setenv("PREFECT_API_URL", api_url)
    return warehouse


def test_predict_flow_gives_the_rows_of_the_plain_job(warehouse, api_url):
    warehouse.load(build_obo(), build_gaf(*ROWS))
    gowh.predict(db=warehouse.db)
    result = warehouse.run_cli(
        "predict", PREFECT_API_URL=api_url, PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="INFO"
    )
    assert "Task run 'score_batch-" in result.stderr
    assert "cache key" not in result.stderr
    assert list_flow_states(api_url, "gowh-predict") == ["COMPLETED"]
    query = "SELECT * EXCLUDE run_id FROM gene_prediction WHERE run_id = ? ORDER BY ALL"
    assert warehouse.fetch_rows(query, 1) == warehouse.fetch_rows(query, 2) != []


def test_benchmark_flow_gives_the_metrics_of_the_plain_job(warehouse, api_url, monkeypatch):
    annotations = SyntheticAnnotations()
    warehouse.load(annotations.obo, annotations.gaf)
    options = {"method": ["drw", "itss"], "missing": [1, 2], "repeats": 2, "db": warehouse.db}
    expected = gowh.benchmark_genes(**options).summary
    monkeypatch.setenv("PREFECT_API_URL", api_url)
    actual = gowh.benchmark_genes(**options).summary
    assert list_flow_states(api_url, "gowh-benchmark-genes") == ["COMPLETED"]
    assert actual.drop(columns="run_id").equals(expected.drop(columns="run_id"))


def test_paper_flows_give_the_rows_of_the_plain_jobs(warehouse, api_url, monkeypatch):
    def run_jobs():
        gowh.tune(db=warehouse.db)
        metrics = gowh.benchmark_papers(experiment="hash", method="gota", db=warehouse.db).summary
        suggestions = gowh.suggest(all_papers=True, db=warehouse.db)
        return [frame.drop(columns="run_id").to_dict() for frame in (metrics, suggestions)]

    SyntheticCorpus().populate_warehouse(warehouse)
    expected = run_jobs()
    monkeypatch.setenv("PREFECT_API_URL", api_url)
    assert run_jobs() == expected
    for name in ("tune", "benchmark-papers", "suggest"):
        assert list_flow_states(api_url, f"gowh-{name}") == ["COMPLETED"]


def test_load_flow_reads_new_content_at_the_same_path(warehouse, api_url, monkeypatch):
    warehouse.load(build_obo())
    monkeypatch.setenv("PREFECT_API_URL", api_url)
    for term in (A, B):
        path = warehouse.write_file(build_gaf(build_row("P1", term)), "current.gaf")
        gowh.load(path, db=warehouse.db)
        assert warehouse.fetch_terms("P1", "annotation") == {term}
    assert list_flow_states(api_url, "gowh-load")[-2:] == ["COMPLETED"] * 2


def test_refresh_has_a_task_for_each_stage_and_a_subflow_for_each_species(
    workflow, api_url, task_attempts
):
    gowh.workflow_run("human", db=workflow.db)
    assert task_attempts == [
        ("gowh-refresh", "fetch", 1),
        ("gowh-refresh", "load", 1),
        ("gowh-refresh", "check", 1),
        ("gowh-species-human", "predict", 1),
        ("gowh-refresh", "outputs", 1),
    ]
    subflow_run = list_flow_runs(api_url, "gowh-species-human")[-1]
    assert (subflow_run["state_type"], bool(subflow_run["parent_task_run_id"])) == (
        "COMPLETED",
        True,
    )
    assert query_server(api_url, "artifacts", {"artifacts": {"key": {"any_": ["gowh-human"]}}})


def test_refresh_retries_a_fetch_after_a_server_outage(workflow, mock_server, task_attempts):
    from gowh.warehouse.sources.downloads.web import MAX_ATTEMPTS

    mock_server.faults[HUMAN_PATH] = [MockResponse(503)] * MAX_ATTEMPTS
    gowh.workflow_run("human", db=workflow.db)
    assert [attempt[1:] for attempt in task_attempts[:3]] == [
        ("fetch", 1),
        ("fetch", 2),
        ("load", 1),
    ]
    assert workflow.fetch_column("SELECT status FROM run") == ["completed"] * 2


def test_refresh_does_not_retry_the_load_of_an_invalid_file(workflow, mock_server, task_attempts):
    mock_server.publish_release(build_obo(), "!gaf-version: 2.2\nnot an annotation\n")
    with pytest.raises(gowh.InvalidDataError):
        gowh.workflow_run("human", db=workflow.db)
    assert [attempt[1:] for attempt in task_attempts] == [("fetch", 1), ("load", 1)]


def test_error_in_a_flow_prints_one_line_and_fails_the_flow_run(warehouse, api_url):
    result = warehouse.run_cli("load", warehouse.write_file(""), PREFECT_API_URL=api_url)
    assert result.stderr.splitlines()[-1].endswith("it is empty.")
    assert "Traceback" not in result.stderr
    assert list_flow_states(api_url, "gowh-load")[-1] == "FAILED"


def test_unreachable_server_gives_a_clear_error(warehouse):
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed_port.getsockname()[1]}/api"
        result = warehouse.run_cli("predict", PREFECT_API_URL=address)
    assert result.stderr.startswith("Error: The Prefect server at PREFECT_API_URL does not answer")
