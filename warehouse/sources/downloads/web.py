"""HTTP requests with timeouts and retries, and a download cache that uses conditional requests.

A failure that a later attempt can overcome raises ServiceUnavailableError, and no other does.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import httpx
from filelock import FileLock
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from gowh.warehouse.errors import (
    GowhError,
    InvalidOptionError,
    NotFoundError,
    ServiceError,
    ServiceUnavailableError,
)
from gowh.warehouse.log import log
from gowh.warehouse.resources import get_cache_directory
from gowh.warehouse.sources.format_detection import detect_format
from gowh.warehouse.sources.text import read_chunks

MAX_ATTEMPTS = 5
INITIAL_RETRY_DELAY_SECONDS, MAX_RETRY_DELAY_SECONDS = 0.5, 120
TIMEOUT = httpx.Timeout(60, connect=10)
# Maps each validator header of a response to the request header that revalidates it.
CONDITIONAL_HEADERS = {"etag": "if-none-match", "last-modified": "if-modified-since"}
BASE_URL_PATTERN = re.compile(
    r"https?://([^/@?#\s]*@)?([\w.-]+|\[[\da-f:]+\])(:(?P<port>\d{1,5}))?(/[^@?#\s]*)?", re.I
)
MAX_PORT = 65_535


class ServerUnreachableError(ServiceUnavailableError):
    """No connection to the server could be established."""


class RemoteFileNotFoundError(NotFoundError):
    """The server has no such file."""


class RetryableResponseError(Exception):
    """An error response or an invalid body, after which the request is retried."""

    def __init__(self, reason: str, retry_after: str = "") -> None:
        super().__init__(reason)
        self.retry_after_seconds = int(retry_after) if retry_after.isdecimal() else 0


def get_base_url(variable: str, default: str) -> str:
    """Return the URL in the environment variable `variable`, or `default`."""
    url = (os.getenv(variable) or default).rstrip("/")
    match = BASE_URL_PATTERN.fullmatch(url)
    if not match or int(match["port"] or 0) > MAX_PORT:
        # The message omits the value, which may contain a secret.
        raise InvalidOptionError(
            f"{variable} must be http(s)://HOST/PATH, with no query, no port over {MAX_PORT}, "
            "and with any / or @ in a password percent-encoded."
        )
    return url


def redact_url(url: str) -> str:
    """Return `url` without its user name and password."""
    scheme, _, remainder = url.partition("://")
    host, slash, path = remainder.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"


def create_client() -> httpx.Client:
    # GO's CDN rejects the default user agent of some libraries.
    return httpx.Client(
        headers={"user-agent": f"go-warehouse/{version('go-warehouse')}"}, timeout=TIMEOUT
    )


def call_with_retries[Result](url: str, send_request: Callable[[], Result]) -> Result:
    def get_delay_seconds(state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        backoff: float = INITIAL_RETRY_DELAY_SECONDS * 2 ** (state.attempt_number - 1)
        return min(max(backoff, getattr(error, "retry_after_seconds", 0)), MAX_RETRY_DELAY_SECONDS)

    retrying = Retrying(
        retry=retry_if_exception(_is_retryable_error),
        stop=stop_after_attempt(MAX_ATTEMPTS),
        wait=get_delay_seconds,
        before_sleep=lambda _: log.info("Retrying %s", redact_url(url)),
        reraise=True,
    )
    try:
        return retrying(send_request)
    except httpx.InvalidURL as error:
        raise InvalidOptionError(f"The URL {redact_url(url)!r} is invalid: {error}") from None
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise ServerUnreachableError(
            f"Cannot connect to {redact_url(url)} ({error}); check the network connection."
        ) from None
    except (httpx.RequestError, RetryableResponseError) as error:
        if not _is_retryable_error(error):
            raise ServiceError(f"The request for {redact_url(url)} failed: {error}") from None
        raise ServiceUnavailableError(
            f"{redact_url(url)} failed {MAX_ATTEMPTS} times: {error}."
        ) from None


def _is_retryable_error(error: BaseException) -> bool:
    if isinstance(error, httpx.UnsupportedProtocol | httpx.TooManyRedirects):
        return False
    return isinstance(error, httpx.RequestError | RetryableResponseError)


def has_retryable_status(response: httpx.Response) -> bool:
    return response.is_server_error or response.status_code in (408, 429)


def download_file(url: str) -> Path:
    """Return the path of the cached copy of `url`, after downloading it if it has changed."""
    directory = get_cache_directory("downloads") / hashlib.sha256(url.encode()).hexdigest()[:16]
    cached_path = directory / url.rpartition("/")[2]
    with FileLock(directory.with_suffix(".lock")), create_client() as client:
        directory.mkdir(exist_ok=True)
        call_with_retries(url, lambda: _update_cached_file(client, url, cached_path))
    return cached_path


def check_file_exists(url: str) -> bool:
    """Return whether the server has a file at `url`, without reading the body."""

    def request_status() -> None:
        with (
            create_client() as client,
            client.stream("GET", url, follow_redirects=True) as response,
        ):
            _check_status(url, response)

    try:
        call_with_retries(url, request_status)
    except RemoteFileNotFoundError:
        return False
    return True


@contextmanager
def invalidate_cache_on_error(files: list[Path]) -> Iterator[None]:
    """Delete the validators of `files` on a GowhError, so that they are downloaded again."""
    try:
        yield
    except GowhError:
        for path in files:
            _get_validators_path(path).unlink(missing_ok=True)
        raise


def _get_validators_path(cached_path: Path) -> Path:
    return cached_path.with_name("validators.json")


def _check_status(url: str, response: httpx.Response) -> None:
    reason = f"HTTP {response.status_code} {response.reason_phrase}"
    if has_retryable_status(response):
        raise RetryableResponseError(reason, response.headers.get("retry-after", ""))
    if response.status_code != httpx.codes.OK:
        # An object store that forbids listing returns 403 for a missing file.
        error_class = (
            RemoteFileNotFoundError if response.status_code in (403, 404) else ServiceError
        )
        raise error_class(f"{redact_url(url)} returned {reason}.")


def _update_cached_file(client: httpx.Client, url: str, cached_path: Path) -> None:
    validators_path = _get_validators_path(cached_path)
    temporary_path = cached_path.with_name("download.tmp")
    is_cached = cached_path.exists() and validators_path.exists()
    conditional_headers = json.loads(validators_path.read_bytes()) if is_cached else {}
    with client.stream("GET", url, headers=conditional_headers, follow_redirects=True) as response:
        if response.status_code == httpx.codes.NOT_MODIFIED and conditional_headers:
            return
        _check_status(url, response)
        log.info("Downloading %s", redact_url(url))
        with temporary_path.open("wb") as output:
            output.writelines(response.iter_bytes())
    try:
        chunks = read_chunks(temporary_path)
        detect_format(next(chunks, ""))
        for _ in chunks:  # A truncated gzip file is detected only at its end.
            pass
    except GowhError as error:
        raise RetryableResponseError(str(error)) from None
    validators_path.unlink(missing_ok=True)
    temporary_path.replace(cached_path)
    conditional_headers = {
        request_header: response.headers[response_header]
        for response_header, request_header in CONDITIONAL_HEADERS.items()
        if response_header in response.headers
    }
    temporary_path.write_text(json.dumps(conditional_headers), "utf-8")
    temporary_path.replace(validators_path)
