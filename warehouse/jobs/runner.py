"""Calls the function of a job, and records the failure of a recorded one."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from gowh.warehouse.errors import GowhError, is_interruption
from gowh.warehouse.jobs.registry import get_job
from gowh.warehouse.settings import Settings
from gowh.warehouse.store.database import is_nonempty_file
from gowh.warehouse.store.disk import require_writable
from gowh.warehouse.store.steps import get_utc_timestamp
lazy from gowh.warehouse.jobs.execution import Executor
lazy from gowh.warehouse.jobs.records import record_failure


def run_job(database: Path, settings: Settings, executor: Executor | None = None) -> Any:
    """Return the result of the job that `settings` belongs to."""
    job, started_at = get_job(type(settings)), get_utc_timestamp()
    if job.is_recorded and not job.allows_read_only and is_nonempty_file(database):
        require_writable(database)
    extra_arguments = [executor or Executor()] if job.uses_executor else []
    try:
        return job.load_function()(database, settings, *extra_arguments)
    except Exception as error:
        if is_interruption(error):
            raise KeyboardInterrupt from None
        if job.is_recorded and not settings.is_query:
            cause = str(error) if isinstance(error, GowhError) else repr(error)
            # If the warehouse cannot be written, the original error is the one to report.
            with suppress(GowhError):
                record_failure(database, settings, started_at, cause)
        raise
