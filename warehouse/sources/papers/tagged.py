"""Reads MEDLINE text (.nbib) and RIS, which both have a tag and a value on each line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.papers.dois import DOI_PATTERN
from gowh.warehouse.sources.papers.lines import clean_lines
from gowh.warehouse.sources.papers.pmids import PREFIXED_PMID_PATTERN, find_record_pmid, parse_pmid
from gowh.warehouse.sources.papers.record import RawRecord

# A word processor may have changed the spaces and the hyphen. A lower-case tag requires the exact
# layout; otherwise a wrapped line of an abstract could match as a tag.
DASH_AND_VALUE = r"[-\u2010-\u2015](?:\s|$)(.*)"
MEDLINE_LINE_PATTERN = re.compile(
    rf"([A-Z][A-Z0-9]{{1,3}}|(?=.{{4}}-)[A-Za-z]\w{{1,3}})\s*{DASH_AND_VALUE}"
)
RIS_LINE_PATTERN = re.compile(rf"\s*([A-Z][A-Z0-9]|[A-Za-z]\w(?=\s\s))\s{{1,2}}{DASH_AND_VALUE}")
# The PMID tag of each database. Other databases use the same tags for different ids.
RIS_PMID_TAGS = {"embase": "C5", "scopus": "C2", "pubmed|medline|nlm": "AN"}


class Tags(dict[str, list[list[str]]]):
    """The values of each tag in one record. Each value is a list of lines."""

    def get_first(self, *tags: str) -> str | None:
        return next((value for value in self.get_all(*tags) if value), None)

    def get_all(self, *tags: str) -> list[str]:
        return [" ".join(value).strip() for tag in tags for value in self.get(tag, ())]


def read_medline(path: Path) -> Iterator[RawRecord]:
    with path.open(encoding="utf-8") as lines:
        for line, tags in _iterate_records(lines, MEDLINE_LINE_PATTERN, "PMID"):
            if len(tags.get_all("TI")) > 1:
                raise InvalidDataError(f"the record after the one at line {line} has no PMID line")
            dois = (
                value.split()[0] for value in tags.get_all("LID", "AID") if "[doi]" in value.lower()
            )
            values = {
                "pmid": tags.get_first("PMID"),
                "doi": next(dois, None),
                "title": tags.get_first("TI", "BTI", "TT"),
                "abstract": tags.get_first("AB"),
                "year": tags.get_first("DP"),
                "journal": tags.get_first("JT", "TA", "BTI"),
                "authors": (tags.get_all("FAU") or tags.get_all("AU")) + tags.get_all("CN"),
                "is_retracted": "RIN" in tags
                or "retracted publication" in map(str.lower, tags.get_all("PT")),
                "retracted_pmids": PREFIXED_PMID_PATTERN.findall(" ".join(tags.get_all("ROF"))),
            }
            yield RawRecord(line, values)


def read_ris(path: Path) -> Iterator[RawRecord]:
    with path.open(encoding="utf-8") as lines:
        for line, tags in iterate_terminated_records(lines, RIS_LINE_PATTERN, "TY"):
            links = (link for link in tags.get_all("UR", "L2") if "doi.org/" in link)
            values = {
                "pmid": _find_ris_pmid(tags),
                "doi": next(filter(DOI_PATTERN.search, [*tags.get_all("DO"), *links]), None),
                "title": tags.get_first("TI", "T1"),
                "abstract": " ".join(tags.get_all("AB") or tags.get_all("N2")),
                "year": tags.get_first("PY", "Y1", "DA"),
                "journal": tags.get_first("JF", "T2", "JO", "JA"),
                "authors": tags.get_all("AU") or tags.get_all("A1"),
            }
            yield RawRecord(line, values)


def iterate_terminated_records(
    lines: Iterable[str], line_pattern: re.Pattern[str], start_tag: str
) -> Iterator[tuple[int, Tags]]:
    """Yield the records of a format that ends each with an ER line."""
    for line, tags in _iterate_records(lines, line_pattern, start_tag):
        if "ER" not in tags:
            raise InvalidDataError(f"the record at line {line} has no ER line, so it looks cut off")
        if len(tags["ER"]) > 1:
            raise InvalidDataError(
                f"the record after the one at line {line} has no {start_tag} line"
            )
        yield line, tags


def _iterate_records(
    lines: Iterable[str], line_pattern: re.Pattern[str], start_tag: str
) -> Iterator[tuple[int, Tags]]:
    """Yield each record's first line number and tags. An untagged line continues the last value."""
    start_line, tags = 0, Tags()
    value_lines: list[str] = []
    for line_number, line in enumerate(clean_lines(lines), start=1):
        if match := line_pattern.match(line):
            tag, value_lines = match[1].upper(), [match[2].strip()]
            if tag == start_tag:
                if start_line:
                    yield start_line, tags
                start_line, tags = line_number, Tags()
            elif not start_line and tag in ("TI", "T1"):
                raise InvalidDataError(
                    f"the title at line {line_number} has no {start_tag} line above it"
                )
            tags.setdefault(tag, []).append(value_lines)
        elif line.strip():
            value_lines.append(line.strip())
    if start_line:
        yield start_line, tags


def _find_ris_pmid(tags: Tags) -> str | None:
    database = " ".join(tags.get_all("DB", "DP", "UR"))
    tag = next((tag for name, tag in RIS_PMID_TAGS.items() if re.search(name, database, re.I)), "")
    if (value := tags.get_first(tag)) and parse_pmid(value):
        return value
    return find_record_pmid(tags.get_all("UR", "L2"), tags.get_all("AN", "N1", "M1"))
