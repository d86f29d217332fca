"""Flows retry a download only if it raises ServiceUnavailableError."""

import socket
from datetime import date
from functools import partial

import httpx
import pytest

from gowh.warehouse.errors import (
    InvalidOptionError,
    NotFoundError,
    ServiceError,
    ServiceUnavailableError,
    TransientError,
)
from gowh.warehouse.sources.downloads import go, pubmed, web
from tests.support.mock_server import EFETCH_PATH, ONTOLOGY_PATH, MockResponse

# The path of each client's first request, and a function that sends it.
CLIENTS = {
    "go": (ONTOLOGY_PATH, partial(go.download_go_files, [], None, [])),
    "archive": (
        "/archive/2020-01-01/ontology/go-basic.obo",
        partial(go.download_go_files, [], date(2020, 1, 1), []),
    ),
    "pubmed": (EFETCH_PATH, lambda: list(pubmed.download_records([1]))),
}
URL_VARIABLES = ("GOWH_GO_URL", "GOWH_GO_ARCHIVE_URL", "GOWH_EUTILS_URL")


@pytest.fixture(autouse=True)
def _fast_retries(mock_server, monkeypatch):
    monkeypatch.setattr(web, "MAX_ATTEMPTS", 2)
    monkeypatch.setattr(pubmed, "REQUESTS_PER_SECOND", 1000)


def assert_permanent_error(download, error_class):
    with pytest.raises(error_class) as error_info:
        download()
    assert not isinstance(error_info.value, TransientError)


@pytest.mark.parametrize(
    ("client", "response"),
    [
        *((client, MockResponse(status)) for client in CLIENTS for status in (429, 500, 503)),
        ("go", MockResponse(200, b"format-version: 1.2\n", sent_byte_count=5)),
        ("pubmed", MockResponse(200, b"<PubmedArticleSet/>", sent_byte_count=5)),
        ("pubmed", MockResponse(400)),
    ],
)
def test_transient_response_raises_service_unavailable(mock_server, client, response):
    path, download = CLIENTS[client]
    mock_server.faults[path] = [response] * 2
    with pytest.raises(ServiceUnavailableError, match="failed 2 times"):
        download()


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize(
    ("is_listening", "message_pattern"), [(False, "gowh load"), (True, "timed out")]
)
def test_refused_connection_or_timeout_raises_service_unavailable(
    monkeypatch, client, is_listening, message_pattern
):
    monkeypatch.setattr(web, "TIMEOUT", httpx.Timeout(0.05, connect=5))
    with socket.socket() as server_socket:
        server_socket.bind(("127.0.0.1", 0))
        if is_listening:
            server_socket.listen()
        for variable in URL_VARIABLES:
            monkeypatch.setenv(variable, f"http://127.0.0.1:{server_socket.getsockname()[1]}")
        with pytest.raises(ServiceUnavailableError, match=message_pattern):
            CLIENTS[client][1]()


@pytest.mark.parametrize(
    ("client", "status", "error_class"),
    [
        ("go", 404, NotFoundError),
        ("go", 401, ServiceError),
        ("archive", 404, NotFoundError),
        ("pubmed", 404, ServiceError),
    ],
)
def test_client_error_status_is_permanent(mock_server, client, status, error_class):
    path, download = CLIENTS[client]
    mock_server.faults[path] = [MockResponse(status)] * 2
    assert_permanent_error(download, error_class)


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("suffix", ["/path?query", "/\x01"])
def test_invalid_url_is_permanent(mock_server, monkeypatch, client, suffix):
    for variable in URL_VARIABLES:
        monkeypatch.setenv(variable, mock_server.url + suffix)
    assert_permanent_error(CLIENTS[client][1], InvalidOptionError)
    assert mock_server.requests == []


def test_out_of_range_port_is_permanent(monkeypatch):
    monkeypatch.setenv("GOWH_GO_URL", "http://127.0.0.1:65536")
    assert_permanent_error(partial(web.get_base_url, "GOWH_GO_URL", ""), InvalidOptionError)


@pytest.mark.parametrize("scheme", ["http", "ftp"], ids=["loop", "unsupported scheme"])
def test_invalid_redirect_is_permanent(mock_server, scheme):
    path, download = CLIENTS["go"]
    location = mock_server.url.replace("http", scheme) + path
    mock_server.faults[path] = [MockResponse(302, headers=(("Location", location),))] * 50
    assert_permanent_error(download, ServiceError)
