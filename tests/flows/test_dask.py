"""Jobs on a real Dask cluster."""

import os
import signal
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

import gowh
from tests.support.example_plugin import REFERENCE, install_example
from tests.support.random_ontologies import SyntheticAnnotations

ROWS = "SELECT * EXCLUDE run_id FROM {} WHERE run_id = ? ORDER BY ALL"
BENCHMARK = "benchmark", "genes", "--method", "drw", "--method", "naive", "--repeats", 5
CLUSTER_PROGRAM = """
import sys
from distributed import LocalCluster
options = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def loaded(warehouse):
    annotations = SyntheticAnnotations()
    warehouse.load(annotations.obo, annotations.gaf)
    return warehouse


def list_busy_workers(client):
    return [worker for worker, tasks in client.processing().items() if tasks]


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def has_checkpoint(warehouse):
    return any(warehouse.directory.glob(".*/*.part"))


def test_benchmark_gives_the_same_rows_when_a_worker_is_killed(loaded, client):
    gowh.benchmark_genes(method=["drw", "naive"], repeats=5, db=loaded.db)
    pids = client.run(os.getpid)
    process = loaded.start_cli(*BENCHMARK, GOWH_DASK=client.scheduler.address)
    wait_until(lambda: len(list_busy_workers(client)) == 2 and has_checkpoint(loaded), process)
    os.kill(pids[list_busy_workers(client)[0]], signal.SIGKILL)
    _, errors = process.communicate(timeout=240)
    assert process.returncode == 0, errors
    for query in map(ROWS.format, ("metric", "term_auc")):
        assert loaded.fetch_rows(query, 2) == loaded.fetch_rows(query, 1) != []


def test_workers_run_builtin_and_plugin_methods(loaded, client, monkeypatch, tmp_path):
    from gowh.flows.server import settings, start_local_server

    monkeypatch.syspath_prepend(plugin_directory := install_example(tmp_path / "site"))
    options = {"method": ["drw", "drw-knn", REFERENCE], "db": loaded.db}
    gowh.predict(**options)
    client.wait_for_workers(2)
    monkeypatch.setenv("GOWH_DASK", client.scheduler.address)
    with start_local_server():
        monkeypatch.setenv("PREFECT_API_URL", settings.PREFECT_API_URL.value())
        with pytest.raises(gowh.GowhError, match="worker cannot import gowh_cooccurrence"):
            gowh.predict(**options)
        client.run(lambda path: __import__("sys").path.append(path), str(plugin_directory))
        run_id = gowh.predict(**options).run_id
    query = ROWS.format("gene_prediction")
    assert loaded.fetch_rows(query, run_id) == loaded.fetch_rows(query, 1) != []


def test_lost_scheduler_gives_a_clear_error_and_the_benchmark_resumes(loaded):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER_PROGRAM], **pipes) as cluster:
        process = loaded.start_cli(*BENCHMARK, GOWH_DASK=cluster.stdout.readline().strip())
        wait_until(lambda: has_checkpoint(loaded), process)
        cluster.kill()
    try:
        _, errors = process.communicate(timeout=240)
    finally:
        process.kill()
    assert errors.splitlines()[-1].startswith("Error: Lost the connection to the Dask scheduler")
    assert "Traceback" not in errors
    assert "Resuming" in loaded.run_cli(*BENCHMARK).stderr
