import re
import signal
import time
from pathlib import Path

import httpx
import pytest

import gowh
from tests.support.input_builders import A, C, E, build_gaf, build_obo, build_row
from tests.support.mock_server import HUMAN_PATH

ROWS = [build_row("P1", A), build_row("P2", C)]


def wait_until(condition, process, timeout_seconds=240):
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


def test_schedule_loads_new_release_while_reader_is_open(warehouse, mock_server):
    mock_server.publish_release(build_obo(), build_gaf(*ROWS))
    gowh.workflow_add("human", cron="* * * * * */15", db=warehouse.db)
    gowh.workflow_run("human", db=warehouse.db)
    reader = gowh.connect(warehouse.db)
    suggestions_query = "SELECT DISTINCT term_id FROM gene_suggestion"
    mock_server.publish_release(
        build_obo(date="2020-02-01"), build_gaf(*ROWS, build_row("P3", E), date="2020-02-15")
    )

    process = warehouse.start_cli("workflow", "serve")
    try:
        announcement = next(line for line in process.stderr if "password" in line)
        url, password_path = re.search(
            r"is at (\S+); its password is in (.+)\.", announcement
        ).groups()
        credentials = tuple(Path(password_path).read_text().split(":"))
        api = httpx.Client(base_url=f"{url}/api", auth=credentials, timeout=60)

        def fetch_summaries():
            artifacts = api.post("/artifacts/filter", json={"sort": "CREATED_DESC"}).json()
            return [
                artifact["data"] for artifact in artifacts[::-1] if artifact["key"] == "gowh-human"
            ]

        assert "saved as run 3" in str(wait_until(fetch_summaries, process)[0])
        assert E in warehouse.fetch_column(suggestions_query)
        assert reader.execute(suggestions_query).fetchall() == [(C,)]
        refreshed_bytes = warehouse.db.read_bytes()
        assert "up to date since run 3" in str(
            wait_until(lambda: fetch_summaries()[1:], process)[0]
        )
        assert warehouse.db.read_bytes() == refreshed_bytes
        assert mock_server.list_statuses(HUMAN_PATH)[:3] == [200, 200, 304]
        assert httpx.post(f"{url}/api/deployments/filter", timeout=60).status_code == 401

        gowh.workflow_add("fly", cron="0 0 1 1 *", db=warehouse.db)
        gowh.workflow_remove("human", db=warehouse.db)

        def fetch_active_deployments():
            deployments = api.post("/deployments/filter").json()
            return [
                deployment["name"].split("-")[0]
                for deployment in deployments
                if not deployment["paused"]
            ]

        wait_until(lambda: fetch_active_deployments() == ["fly"], process)
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait(timeout=60)
        stderr = process.stderr.read()
    assert "saved as run 3" in stderr
    assert "Traceback" not in stderr
    with pytest.raises(httpx.ConnectError):
        api.get("/health")
