"""Reads an OBO ontology into temporary tables."""

import re
from dataclasses import dataclass
from datetime import date

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.dates import ISO_DATE, find_date
from gowh.warehouse.store.steps import run_step
lazy from gowh.warehouse.sources.text import InputFile

# Every GO release since 2012 has more terms.
MIN_COMPLETE_TERM_COUNT = 30_000


@dataclass(frozen=True)
class OntologyMetadata:
    header: str
    data_version: str | None
    released_on: date | None
    is_slim: bool


def parse_ontology(con: DuckDBPyConnection, input_file: InputFile) -> OntologyMetadata:
    """Create the temporary tables of obo/parse_ontology.sql. Reject an invalid file."""
    header = re.split(r"(?m)^[^\S\n]*\[", input_file.first_chunk, maxsplit=1)[0].strip()

    def get_header_value(tag: str) -> str | None:
        match = re.search(rf"^ *{tag}: *(\S+)", header, re.MULTILINE | re.IGNORECASE)
        return match[1] if match else None

    run_step(con, "input_line", path=str(input_file.path))
    run_step(con, "obo/parse_ontology", default_namespace=get_header_value("default-namespace"))
    problems = run_step(
        con,
        "obo/find_first_problem",
        ends_with_newline=input_file.ends_with_newline,
        min_complete_term_count=MIN_COMPLETE_TERM_COUNT,
    )
    for (problem,) in problems.values:
        raise InvalidDataError(problem)
    data_version = get_header_value("data-version")
    return OntologyMetadata(
        header=header,
        data_version=data_version,
        released_on=find_release_date(header),
        is_slim=bool(re.search("subsets/|slim", f"{get_header_value('ontology')} {data_version}")),
    )


def find_release_date(header: str) -> date | None:
    return find_date(
        header,
        rf"^ *data-version:.*?{ISO_DATE}",
        r"^ *date: *(?P<day>\d\d):(?P<month>\d\d):(?P<year>\d{4})",
    )
