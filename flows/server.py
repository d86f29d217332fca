"""Provides the Prefect server of a flow: the one at PREFECT_API_URL, or else a local one."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prefect import get_client, settings
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker

from gowh.warehouse.errors import ServiceError, ServiceUnavailableError
from gowh.warehouse.log import log

STARTUP_TIMEOUT_SECONDS = 180
# The server exits when its stdin closes, so it cannot outlive this process, even after SIGKILL.
LAUNCHER_SCRIPT = """
import os, runpy, sys, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
runpy.run_module("prefect", run_name="__main__")
"""


@contextmanager
def ensure_server(state_directory: Path | None = None) -> Iterator[None]:
    """Use the server at PREFECT_API_URL if that is set, else call `start_local_server`."""
    if not os.getenv("PREFECT_API_URL"):
        with start_local_server(state_directory):
            yield
        return
    if error := _check_health():
        raise ServiceUnavailableError(
            f"The Prefect server at PREFECT_API_URL does not answer ({error}). "
            "Start it, or unset that variable to run without one."
        )
    yield


@contextmanager
def start_local_server(state_directory: Path | None = None) -> Iterator[None]:
    """Run a server on loopback during the block, regardless of the user's Prefect profile.

    With `state_directory` it also runs schedules, serves its UI and stores its history there. It
    requires a password, because any API client can make a deployment run an arbitrary command.
    """
    log.info("Starting a Prefect server")
    # An HTTP proxy cannot reach this machine's loopback address.
    os.environ["no_proxy"] = f"127.0.0.1,{os.getenv('no_proxy') or os.getenv('NO_PROXY', '')}"
    with tempfile.TemporaryDirectory(prefix="gowh-") as temporary_directory:
        directory, port = state_directory or Path(temporary_directory), _find_free_port()
        url, password_path = f"http://127.0.0.1:{port}", directory / "password"
        password = _ensure_password(password_path)
        environment = os.environ | {
            "PREFECT_HOME": str(directory),
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{directory}/prefect.db",
            "PREFECT_SERVER_API_AUTH_STRING": password,
            "PREFECT_SERVER_UI_API_URL": f"{url}/api",
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(directory / "ui"),
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        }
        command = [sys.executable, "-P", "-c", LAUNCHER_SCRIPT, "server", "start"]
        command += ["--host", "127.0.0.1", "--port", str(port)]
        command += ["--ui"] if state_directory else ["--no-ui", "--no-services"]
        client_settings: dict[Any, Any] = {
            settings.PREFECT_HOME: directory,
            settings.PREFECT_API_URL: f"{url}/api",
            settings.PREFECT_API_AUTH_STRING: password,
            settings.PREFECT_API_KEY: None,
        }
        with (
            (directory / "server.log").open("wb") as log_file,
            # A separate session does not receive Ctrl-C, so the server can record the interruption.
            subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=log_file,
                stderr=log_file,
                start_new_session=True,
            ) as process,
            settings.temporary_settings(client_settings),
        ):
            _wait_until_listening(process, port, Path(log_file.name))
            if state_directory:
                log.warning(f"Prefect's UI is at {url}; its password is in {password_path}.")
            try:
                yield
            finally:
                _flush_event_queues()


def _check_health() -> Exception | None:
    with get_client(sync_client=True) as client:
        return client.api_healthcheck()


def _find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _ensure_password(path: Path) -> str:
    if not path.exists():
        path.touch(mode=0o600)
    if not path.stat().st_size:
        path.write_text(f"gowh:{secrets.token_urlsafe()}", "ascii")
    return path.read_text("ascii").strip()


def _wait_until_listening(process: subprocess.Popen[bytes], port: int, log_path: Path) -> None:
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as client_socket:
            if not client_socket.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    last_log_line = log_path.read_text("utf-8", "replace").strip().rpartition("\n")[2]
    raise ServiceError(f"The Prefect server did not start: {last_log_line}")


def _flush_event_queues() -> None:
    """Send queued logs and events, which Prefect would otherwise retry after the server exits."""
    APILogWorker.drain_all()
    EventsWorker.drain_all()
