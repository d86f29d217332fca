"""Connects a flow to the Dask cluster at GOWH_DASK, and explains its failures."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from queue import Empty, Queue
from threading import Thread
from typing import Any

from prefect.task_runners import TaskRunner

from gowh.warehouse.errors import ServiceError, ServiceUnavailableError

DASK_TIMEOUT_SECONDS = 10


@contextmanager
def open_dask_runner(address: str) -> Iterator[TaskRunner[Any]]:
    try:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError:
        raise ServiceError('GOWH_DASK needs an extra. In a clone: pip install ".[dask]"') from None
    _require_workers(address)
    try:
        with DaskTaskRunner(address=address) as runner:
            yield runner
    except FileNotFoundError as error:
        raise ServiceError(
            f"A Dask worker cannot see {error.filename}. The workers must share TMPDIR, "
            "GOWH_CACHE and the warehouse's directory with this machine."
        ) from None
    except ModuleNotFoundError as error:
        raise ServiceError(
            f"A Dask worker cannot import {error.name}. Install it on every worker."
        ) from None
    except KilledWorker:
        raise ServiceError(
            f"Several Dask workers at {address} died on the same task. Check their memory limit."
        ) from None
    except CancelledError, ClosedClientError, CommClosedError:
        raise ServiceUnavailableError(
            f"Lost the connection to the Dask scheduler at {address} (GOWH_DASK). Nothing was "
            "saved. Restart the scheduler and run the command again."
        ) from None


def _require_workers(address: str) -> None:
    """Raise unless the scheduler responds and has a worker; tasks would wait for one forever."""
    from distributed import Client

    problems: Queue[str | None] = Queue()

    def probe_cluster() -> None:
        try:
            with Client(address, timeout=DASK_TIMEOUT_SECONDS, set_as_default=False) as client:
                client.wait_for_workers(1, timeout=DASK_TIMEOUT_SECONDS)
            problems.put(None)
        except Exception as error:
            problems.put(str(error))

    # Dask's timeout does not cover a port that accepts the connection and never responds.
    Thread(target=probe_cluster, daemon=True).start()
    try:
        problem = problems.get(timeout=2.5 * DASK_TIMEOUT_SECONDS)
    except Empty:
        problem = "no scheduler answers there; is that the dashboard's port?"
    if problem is not None:
        raise ServiceUnavailableError(f"The Dask cluster at GOWH_DASK cannot take work: {problem}")
