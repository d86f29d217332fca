"""The logger for progress (INFO) and for warnings to the user (WARNING)."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("gowh")


class _WarningCollector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self.thread_id = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread_id:
            self.messages.append(record.getMessage())


@contextmanager
def capture_warnings() -> Iterator[list[str]]:
    """Yield a list that collects the warnings that the current thread logs in the block."""
    collector = _WarningCollector()
    log.addHandler(collector)
    try:
        yield collector.messages
    finally:
        log.removeHandler(collector)
        # Python prints warnings only if a logger has no handler, which the collector prevented.
        for message in collector.messages if not log.hasHandlers() else ():
            log.warning(message)
