"""Shows the progress and the warnings of a command on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from gowh.cli.printing import escape_control_characters
from gowh.warehouse.log import log


class _LineHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Note: " if record.levelno >= logging.WARNING else ""
        print(prefix + escape_control_characters(record.getMessage()), file=sys.stderr)


class _SpinnerHandler(_LineHandler):
    """Updates one progress line in place, and prints warnings above it."""

    def __init__(self, stack: ExitStack) -> None:
        super().__init__()
        description_column = TextColumn("{task.description}", markup=False)
        console = Console(stderr=True, soft_wrap=True)
        self.progress = stack.enter_context(
            Progress(
                SpinnerColumn(),
                TimeElapsedColumn(),
                description_column,
                console=console,
                transient=True,
            )
        )
        self.task_id = self.progress.add_task("")

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            super().emit(record)
        else:
            self.progress.update(
                self.task_id, description=escape_control_characters(record.getMessage())
            )


def log_to_stderr() -> None:
    log.handlers, log.propagate = [_LineHandler()], False
    log.setLevel(logging.INFO)


@contextmanager
def show_spinner() -> Iterator[None]:
    """Show progress as a spinner while the block runs, if standard error is a terminal."""
    with ExitStack() as stack:
        if sys.stderr.isatty():
            stack.callback(log_to_stderr)
            log.handlers = [_SpinnerHandler(stack)]
        yield
