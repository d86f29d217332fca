import fcntl
import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support.input_builders import build_obo

# The server is in a separate session, so the command's process group does not include it. With
# this sitecustomize.py, every Python descendant holds a shared lock for as long as it runs.
PROCESS_TRACKING_SCRIPT = """
import fcntl, os, sys

descriptor = os.open(os.environ["PROCESS_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
fcntl.flock(descriptor, fcntl.LOCK_SH)
os.write(descriptor, f"{sys.orig_argv}\\n".encode())
"""
BLOCKED_CLEANUP_SCRIPT = """
import signal, time
from gowh.cli import interrupts
interrupts.CLEANUP_TIMEOUT_SECONDS = 1
with interrupts.handle_termination_signals():
    try:
        signal.raise_signal(signal.SIGTERM)
    finally:
        time.sleep(60)
"""
CROSS_JOIN_QUERY = (
    "SELECT count(*) FROM range({0}) a, range({0}) b WHERE a.range % 7 + b.range = -1"
)
SERVER_EXIT_TIMEOUT_SECONDS = 10


def interrupt_process(process, progress_message, signal_number=signal.SIGINT):
    """Signal the process group, as a terminal does, after it has logged `progress_message`."""
    with process:
        try:
            assert any(progress_message in line for line in process.stderr)
            time.sleep(0.1)
            os.killpg(process.pid, signal_number)
            _, stderr = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode != 0
    assert "Traceback" not in stderr
    assert "Error" not in stderr


def is_locked(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_load_deletes_temporary_files(warehouse, bundled_files, signal_number):
    process = warehouse.start_cli("load", *bundled_files.values(), TMPDIR=str(warehouse.directory))
    interrupt_process(process, "Loading", signal_number)
    assert [path.name for path in warehouse.directory.iterdir()] == [".gowh.duckdb.lock"]


def test_interrupted_demo_stops_its_server(warehouse, monkeypatch):
    warehouse.write_file(PROCESS_TRACKING_SCRIPT, "sitecustomize.py")
    monkeypatch.setenv("PYTHONPATH", str(warehouse.directory), prepend=os.pathsep)
    process_log = warehouse.directory / "processes.log"
    process = warehouse.start_cli(
        "demo", TMPDIR=str(warehouse.directory), PROCESS_LOG=str(process_log)
    )
    interrupt_process(process, "Preparing")
    assert warehouse.fetch_rows("FROM run") == []
    assert "'server', 'start'" in process_log.read_text()
    deadline = time.monotonic() + SERVER_EXIT_TIMEOUT_SECONDS
    while is_locked(process_log):
        assert time.monotonic() < deadline, "a descendant of the command is still running"
        time.sleep(0.1)


def test_sigint_terminates_running_query(warehouse):
    warehouse.load(build_obo())
    started_at = time.monotonic()
    assert warehouse.run_cli("sql", CROSS_JOIN_QUERY.format(10)).returncode == 0
    startup_seconds = time.monotonic() - started_at
    with warehouse.start_cli("sql", CROSS_JOIN_QUERY.format(1_000_000)) as process:
        try:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(timeout=2 + 2 * startup_seconds)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30) == ("", "")
        finally:
            process.kill()
    assert process.returncode == -signal.SIGINT


def test_blocked_cleanup_times_out():
    result = subprocess.run([sys.executable, "-c", BLOCKED_CLEANUP_SCRIPT])
    assert result.returncode == -signal.SIGALRM
