"""Reads a file of papers in any format, and rejects one with too many malformed records."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources.papers.record import Record, build_record
from gowh.warehouse.sources.text import InputFile, check_malformed_fraction

MAX_REJECTED_TEXT_LENGTH = 1000
MAX_REJECTED_RECORDS = 100_000


class RejectedRecord(NamedTuple):
    line: int
    reason: str
    text: str


def read_papers(input_file: InputFile, rejected_records: list[RejectedRecord]) -> Iterator[Record]:
    """Stream the file's papers, and append its malformed records to `rejected_records`."""
    if input_file.role != "papers":
        raise InvalidDataError(f"it is {input_file.format.name.upper()}, not papers")
    record_count = undated_count = 0
    for line, values, problem in input_file.format.import_reader()(input_file.path):
        record_count += 1
        try:
            if problem:
                raise ValueError(problem)
            record = build_record(values)
            undated_count += not record.year and any(map(str.isdigit, str(values.get("year"))))
            yield record
        except ValueError as error:
            rejected_records.append(
                RejectedRecord(line, str(error), json.dumps(values)[:MAX_REJECTED_TEXT_LENGTH])
            )
            if len(rejected_records) > max(MAX_REJECTED_RECORDS, record_count // 2):
                raise InvalidDataError(
                    f"{len(rejected_records):,} of its first {record_count:,} rows are malformed "
                    f"(line {rejected_records[0].line}: {rejected_records[0].reason})"
                ) from None
    if not record_count:
        raise InvalidDataError("it has no papers")
    if undated_count:
        log.warning(
            f"{input_file.name}: the date of {undated_count:,} of its records "
            "has no four-digit year."
        )
    if rejected_records:
        check_malformed_fraction(
            len(rejected_records),
            record_count,
            f"line {rejected_records[0].line}: {rejected_records[0].reason}",
        )
