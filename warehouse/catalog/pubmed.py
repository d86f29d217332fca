"""Loads records from PubMed, and records which PMIDs were requested."""

from collections.abc import Sequence
from datetime import date
from itertools import islice
from pathlib import Path

from gowh.warehouse.catalog.load import add_paper_files, filter_new_files, summarise_load
from gowh.warehouse.log import log
from gowh.warehouse.sources.downloads import pubmed
from gowh.warehouse.sources.text import InputFile, unpack_file
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import Rows, fetch_column, get_utc_timestamp, run_step

# An interruption loses at most this many responses, as they are committed before the next request.
REQUESTS_PER_TRANSACTION = 25
# An empty response to this many PMIDs more likely means a server failure than absent records.
MIN_SUSPECT_EMPTY_BATCH_SIZE = 50


def list_cited_pmids(database: Path) -> list[int]:
    """Return the cited PMIDs that have no abstract and no recorded PubMed response."""
    with open_read_only(database) as con:
        query = "SELECT pmid FROM missing_paper WHERE pubmed_has IS NULL AND pmid > 0"
        return sorted(fetch_column(con, query))


def fetch_papers(
    database: Path, pmids: Sequence[int], *, fail_fast: bool = False, warn_if_absent: bool = True
) -> list[Rows]:
    """Load the records of `pmids` and mark the absent ones. A failure keeps earlier batches.

    With `fail_fast`, a connection failure or a timeout is not retried.
    """
    responses, summaries, processed_count = pubmed.download_records(pmids, fail_fast), [], 0
    while processed_count < len(pmids):
        requested_pmids: list[int] = []
        records: list[bytes] = []
        try:
            for batch, xml in islice(responses, REQUESTS_PER_TRANSACTION):
                processed_count += len(batch)
                if not xml and len(batch) >= MIN_SUSPECT_EMPTY_BATCH_SIZE:
                    if warn_if_absent:
                        log.warning(
                            f"PubMed returned no record for a batch of {len(batch)} PMIDs. "
                            "The next fetch requests them again."
                        )
                    continue
                requested_pmids += batch
                records.append(xml)
                log.info("Fetching papers: %d of %d", processed_count, len(pmids))
        finally:
            if requested_pmids:
                summaries.append(
                    _load_records(database, requested_pmids, b"".join(records), warn_if_absent)
                )
    return [rows for rows in summaries if rows.values]


def _load_records(
    database: Path, requested_pmids: list[int], records: bytes, warn_if_absent: bool
) -> Rows:
    with create_temporary_directory() as directory:
        input_files: list[InputFile] = []
        if records.strip():
            source = Path(directory, f"pubmed-{date.today()}")
            source.write_bytes(b"<PubmedArticleSet>%b</PubmedArticleSet>" % records)
            input_files.append(unpack_file(source, Path(directory, "unpacked")))
        with open_write_transaction(database, create=True) as con:
            new_files = filter_new_files(con, input_files)
            add_paper_files(con, new_files)
            checksums = [input_file.sha256 for input_file in input_files]
            absent_rows = run_step(
                con,
                "papers/record_pubmed_requests",
                pmids=requested_pmids,
                checksums=checksums,
                requested_at=get_utc_timestamp(),
            )
            if warn_if_absent and (absent_pmids := [str(pmid) for (pmid,) in absent_rows.values]):
                examples = ", ".join(absent_pmids[:10])
                log.warning(
                    f"PubMed has no record for {len(absent_pmids):,} of the PMIDs: {examples}."
                )
            return summarise_load(con, input_files, [file.sha256 for file in new_files])
