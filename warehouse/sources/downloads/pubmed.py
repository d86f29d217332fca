"""Searches and downloads PubMed records through NCBI's E-utilities, within their rate limits."""

import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import batched

import httpx
from lxml import etree

from gowh.warehouse.errors import InvalidOptionError, ServiceError
from gowh.warehouse.sources.downloads import web
from gowh.warehouse.sources.papers.pmids import parse_pmid

PMIDS_PER_REQUEST, DOIS_PER_REQUEST = 200, 50
FAIL_FAST_TIMEOUT = httpx.Timeout(15, connect=3)
REQUESTS_PER_SECOND, REQUESTS_PER_SECOND_WITH_KEY = 3, 10

_rate_limit_lock = threading.Lock()


def download_records(
    pmids: Sequence[int], fail_fast: bool = False
) -> Iterator[tuple[Sequence[int], bytes]]:
    """Yield each batch of `pmids` with the XML of the records that were returned for it."""
    url = _build_url("efetch")
    with web.create_client() as client:
        for start in range(0, len(pmids), PMIDS_PER_REQUEST):
            batch = pmids[start : start + PMIDS_PER_REQUEST]
            query = {"id": ",".join(map(str, batch))}
            try:
                root = _call_utility(client, url, query, "PubmedArticleSet", fail_fast)
            except web.ServerUnreachableError as error:
                ids = ",".join(map(str, batch[:10]))
                example_url = f"{web.redact_url(url)}?db=pubmed&retmode=xml&id={ids}"
                remaining_count = len(pmids) - start
                suffix = (
                    f" (The URL has 10 of {remaining_count:,} PMIDs; "
                    "the view missing_paper lists the cited ones.)"
                )
                raise web.ServerUnreachableError(
                    f"{error} On another machine, save {example_url} as pubmed.xml and then run: "
                    f"gowh load pubmed.xml{suffix if remaining_count > 10 else ''}"
                ) from None
            yield batch, b"".join(etree.tostring(record, encoding="utf-8") for record in root)


def search_dois(dois: Sequence[str], fail_fast: bool = False) -> list[int]:
    """Return the PMIDs that esearch finds for `dois`. It also returns inexact matches."""
    url, pmids = _build_url("esearch"), []
    with web.create_client() as client:
        for batch in batched(dois, DOIS_PER_REQUEST, strict=False):
            term = " OR ".join(f'"{doi.replace('"', " ")}"[doi]' for doi in batch)
            query = {"term": term, "retmax": str(2 * len(batch))}
            root = _call_utility(client, url, query, "eSearchResult", fail_fast)
            pmids += [parse_pmid(element.text) for element in root.iterfind("IdList/Id")]
    return list(dict.fromkeys(filter(None, pmids)))


def _build_url(utility: str) -> str:
    base_url = web.get_base_url("GOWH_EUTILS_URL", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils")
    return f"{base_url}/{utility}.fcgi"


def _call_utility(
    client: httpx.Client, url: str, query: Mapping[str, str], root_tag: str, fail_fast: bool
) -> etree._Element:
    """Send `query` with retries; with `fail_fast`, only if the server responded in time."""
    if fail_fast:
        client.timeout = FAIL_FAST_TIMEOUT

    def send_request() -> etree._Element:
        try:
            return _request_xml(client, url, query, root_tag)
        except (httpx.ConnectError, httpx.ProxyError, httpx.TimeoutException) as error:
            if not fail_fast:
                raise
            raise web.ServerUnreachableError(
                f"{web.redact_url(url)} did not respond ({error})."
            ) from None

    return web.call_with_retries(url, send_request)


def _request_xml(
    client: httpx.Client, url: str, query: Mapping[str, str], root_tag: str
) -> etree._Element:
    """Return the root element of the response to `query`.

    The API key is sent in the request body. No error quotes the response, which can echo the key.
    """
    api_key = os.getenv("NCBI_API_KEY", "").strip()
    form = {
        "db": "pubmed",
        "retmode": "xml",
        **query,
        "tool": "go-warehouse",
        "email": os.getenv("NCBI_EMAIL"),
        "api_key": api_key,
    }
    with _rate_limit_lock:
        started_at = time.monotonic()
        try:
            response = client.post(url, data={name: value for name, value in form.items() if value})
        finally:
            rate = REQUESTS_PER_SECOND_WITH_KEY if api_key else REQUESTS_PER_SECOND
            time.sleep(max(0, started_at + 1.05 / rate - time.monotonic()))
    if api_key and not response.is_success and "api key invalid" in response.text.lower():
        raise InvalidOptionError("NCBI rejected the key in NCBI_API_KEY.")
    # NCBI also reports transient backend failures as HTTP 400.
    if web.has_retryable_status(response) or response.status_code == httpx.codes.BAD_REQUEST:
        raise web.RetryableResponseError(
            f"HTTP {response.status_code}", response.headers.get("retry-after", "")
        )
    if not response.is_success:
        raise ServiceError(f"{web.redact_url(url)} returned HTTP {response.status_code}.")
    try:
        root = etree.fromstring(response.content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        raise web.RetryableResponseError("the response is truncated or is not XML") from None
    if root.tag != root_tag or root.find("ERROR") is not None:
        raise web.RetryableResponseError("the response is an error page, not PubMed records")
    return root
