"""Handles SIGINT and SIGTERM. The warehouse stays consistent whenever either arrives."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gowh.warehouse.errors import is_interruption

TERMINATION_SIGNALS = (signal.SIGINT, signal.SIGTERM)
CLEANUP_TIMEOUT_SECONDS = 20


@contextmanager
def handle_termination_signals() -> Iterator[None]:
    """Raise KeyboardInterrupt on either signal, so that temporary files are deleted."""
    for signal_number in TERMINATION_SIGNALS:
        signal.signal(signal_number, _raise_interrupt)
    try:
        yield
    except RuntimeError as error:
        if not is_interruption(error):
            raise
        sys.exit(128 + signal.SIGINT)


def restore_default_signal_handlers() -> None:
    """Terminate on either signal without cleanup, as some DuckDB operators ignore interrupts."""
    for signal_number in TERMINATION_SIGNALS:
        signal.signal(signal_number, signal.SIG_DFL)


def _raise_interrupt(*_: object) -> None:
    # DuckDB can deadlock while it cancels a query, which would hold the write lock indefinitely.
    if sys.platform != "win32":
        signal.alarm(CLEANUP_TIMEOUT_SECONDS)
    raise KeyboardInterrupt
