"""Adds a file of papers to the warehouse."""

import json

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.names import choose_unique_name
from gowh.warehouse.log import log
from gowh.warehouse.sources.papers.reader import RejectedRecord, read_papers
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import get_utc_timestamp, run_step


def add_papers(con: DuckDBPyConnection, input_file: InputFile, name: str | None = None) -> None:
    """Store the file's records. They take effect when `papers/merge_records` runs."""
    rejected_records: list[RejectedRecord] = []
    # An intermediate file keeps memory use independent of the input size.
    records_path = input_file.path.with_suffix(".jsonl")
    with records_path.open("w", encoding="ascii", buffering=2**20) as output:
        max_record_length = max(
            output.write(json.dumps(paper._asdict()) + "\n")
            for paper in read_papers(input_file, rejected_records)
        )
    conflicts = run_step(
        con,
        "papers/insert_records",
        records_path=str(records_path),
        max_record_length=max_record_length,
        rejected_records=[row._asdict() for row in rejected_records],
        name=choose_unique_name(con, name, input_file.name),
        format=input_file.format.name,
        file=input_file.name,
        sha256=input_file.sha256,
        now=get_utc_timestamp(),
    )
    records_path.unlink()
    for doi, conflict_count in conflicts.values:
        log.warning(
            f"{input_file.name}: {conflict_count:,} of its DOIs, such as {doi}, have several "
            "titles. Each is stored as one paper, with the last title. To keep them separate, "
            "give them PMIDs or no DOI."
        )
