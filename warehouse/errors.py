"""The errors that are shown to users, and helpers that format their messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches


class GowhError(Exception):
    """A request that cannot be met. The message names the cause; nothing has changed."""

    def __str__(self) -> str:
        """Return one line for each of `args`."""
        return "\n".join(map(str, self.args))


class InvalidOptionError(GowhError):
    """An argument, option or query is malformed, ambiguous or out of range."""


class InvalidDataError(GowhError):
    """The content of an input file cannot be used."""


class NotFoundError(GowhError):
    """A named gene, term, run, snapshot, method or file does not exist."""


class StateError(GowhError):
    """The request is valid, but conflicts with what the warehouse or an output path contains."""


class OverturnError(StateError):
    """A decision would overturn other reviewers' decisions, whose keys are `review_ids`."""

    def __init__(self, *lines: str, review_ids: Sequence[int] = ()) -> None:
        super().__init__(*lines)
        self.review_ids = review_ids


class StorageError(GowhError):
    """The warehouse, the cache or an output file cannot be opened or written."""


class ServiceError(GowhError):
    """A remote server, the Prefect server or the Dask cluster failed."""


class MethodError(GowhError):
    """A prediction method cannot be imported, raised an exception or returned invalid scores."""


class ProgramError(GowhError):
    """An external program, such as DIAMOND, failed."""


class MissingProgramError(ProgramError):
    """An external program is not on PATH."""


class TransientError(GowhError):
    """A failure that a later attempt may not have. Flows retry these."""


class ServiceUnavailableError(ServiceError, TransientError):
    """A server did not respond, or responded with a temporary failure."""


class StorageBusyError(StorageError, TransientError):
    """Another program holds or has just changed the warehouse."""


@contextmanager
def add_error_context(context: str) -> Iterator[None]:
    """Prefix the message of any GowhError with `context`, and keep its class."""
    try:
        yield
    except GowhError as error:
        error.args = (f"{context}: {error}.",)
        raise


def build_unknown_name_error(
    kind: str, name: str, choices: list[str], limit: int = 8
) -> NotFoundError:
    """Return an error that lists `choices`, or the `limit` that are most similar to `name`."""
    if len(choices) > limit:
        choices = [*get_close_matches(name, choices, limit, cutoff=0), "..."]
    advice = f"Choose from: {', '.join(choices)}" if choices else "There is none yet"
    return NotFoundError(f"No {kind} is named '{name}'. {advice}.")


def format_truncated_list(entries: Sequence[str], limit: int = 20) -> str:
    """Join the first `limit` entries, and append the count of the others."""
    suffix = f" and {len(entries) - limit:,} more" if len(entries) > limit else ""
    return ", ".join(entries[:limit]) + suffix


def is_interruption(error: BaseException) -> bool:
    """Return whether `error` is DuckDB's translation of Ctrl-C."""
    return isinstance(error, RuntimeError) and str(error) == "Query interrupted"
