"""Fetches the requested papers that are not loaded, and reports those that remain missing."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import GowhError, NotFoundError, StorageError, format_truncated_list
from gowh.warehouse.log import log
from gowh.warehouse.papers.query_papers import resolve_paper_keys
from gowh.warehouse.sources.papers.id_lists import PaperKey
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.disk import is_writable
from gowh.warehouse.store.steps import get_utc_timestamp
lazy from gowh.warehouse.catalog.pubmed import fetch_papers
lazy from gowh.warehouse.sources.downloads.pubmed import search_dois

MAX_NAMED_KEYS = 100
NO_RECORD_CAUSE = "PubMed has no such paper. Check the id, or paste the text with --text."
NO_TEXT_CAUSE = "PubMed's record has no title or abstract."


def list_missing_keys(con: DuckDBPyConnection, keys: Sequence[PaperKey]) -> list[PaperKey]:
    """Return the `keys` that identify no loaded paper with text."""
    loaded_keys = {key for key, _ in resolve_paper_keys(con, keys)}
    return [key for key in keys if str(key) not in loaded_keys]


def fetch_missing_keys(database: Path, keys: Sequence[PaperKey], requested_count: int) -> None:
    """Fetch `keys`. Warn once about those that remain missing; raise if all requested ones do."""
    started_at = get_utc_timestamp()
    error = None
    try:
        _fetch_keys(database, keys, fail_fast=len(keys) < requested_count)
    except GowhError as caught_error:
        error = caught_error
    with open_read_only(database) as con:
        missing_keys = list_missing_keys(con, keys)
        causes = _get_response_causes(con, started_at)
    if not missing_keys:
        return
    names_by_cause = defaultdict(list)
    for key in missing_keys:
        name = f"PMID:{key}" if isinstance(key, int) else f"DOI:{key}"
        names_by_cause[causes.get(key, str(error or NO_RECORD_CAUSE))].append(name)
    message = " ".join(
        f"No suggestions for {format_truncated_list(names, MAX_NAMED_KEYS)}: {cause}"
        for cause, names in names_by_cause.items()
    )
    if len(missing_keys) == requested_count:
        # The class tells a flow whether to retry.
        raise (type(error) if error else NotFoundError)(message)
    log.warning(message)


def _fetch_keys(database: Path, keys: Sequence[PaperKey], fail_fast: bool) -> None:
    if not is_writable(database):
        raise StorageError(f"The directory of {database} is read-only, so no paper is fetched.")
    pmids = [key for key in keys if isinstance(key, int)]
    fetch_papers(database, pmids, fail_fast=fail_fast, warn_if_absent=False)
    # The records that were just loaded may have some of the DOIs.
    with open_read_only(database) as con:
        dois = [key for key in list_missing_keys(con, keys) if isinstance(key, str)]
    if dois:
        pmids = search_dois(dois, fail_fast=fail_fast)
        fetch_papers(database, pmids, fail_fast=fail_fast, warn_if_absent=False)


def _get_response_causes(con: DuckDBPyConnection, since: datetime) -> dict[PaperKey, str]:
    """Return the cause that applies to each PMID with a response `since`, if it is missing."""
    query = "SELECT pmid, is_found FROM history.pubmed_request WHERE asked_at >= ?"
    rows = con.execute(query, [since]).fetchall()
    return {pmid: NO_TEXT_CAUSE if is_found else NO_RECORD_CAUSE for pmid, is_found in rows}
