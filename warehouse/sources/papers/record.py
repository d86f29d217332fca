"""The stored fields of a paper, and the normalisation of the values that readers extract."""

import hashlib
import re
import string
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gowh.warehouse.sources.papers.authors import build_author_id
from gowh.warehouse.sources.papers.dois import find_doi
from gowh.warehouse.sources.papers.numbers import parse_integer
from gowh.warehouse.sources.papers.plain_text import normalise_text
from gowh.warehouse.sources.papers.pmids import format_invalid_pmid_message, parse_pmid

# The strings that spreadsheets, R and pandas write for an empty cell.
NULL_STRINGS = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "[no abstract available]"}

TRUE_STRINGS = {"true", "t", "yes", "y", "1", "1.0", "retracted"}
FALSE_STRINGS = {"false", "f", "no", "n", "0", "0.0"}
# An abstract of at least this length identifies its paper without other fields.
MIN_IDENTIFYING_ABSTRACT_LENGTH = 200

YEAR_PATTERN = re.compile(r"(?<!\d)(1[6-9]|20)\d\d(?=\D|$|[01]\d[0-3]\d$)")
RETRACTED_TITLE_PATTERN = re.compile(r"\[?retracted( article)?[:\]]", re.IGNORECASE)
ASCII_PUNCTUATION = (string.punctuation + " ").encode()
UNICODE_PUNCTUATION_PATTERN = re.compile("[\u2010-\u2027]")


class RawRecord(NamedTuple):
    """A reader's unvalidated `values`, by field. If `problem` is set, the record is malformed."""

    line: int
    values: Mapping[str, Any]
    problem: str | None = None


class Record(NamedTuple):
    """A row of history.paper_record. Missing fields are None."""

    pmid: int | None
    doi: str | None
    text_key: str | None
    title: str | None
    abstract: str | None
    year: int | None
    journal: str | None
    authors: list[str] | None
    author_ids: list[str] | None
    cited_pmids: list[int] | None
    retracted_pmids: list[int] | None
    is_retracted: bool
    is_deleted: bool


def build_record(values: Mapping[str, Any]) -> Record:
    """Build a Record from a reader's `values`, or raise ValueError with the reason."""
    raw_pmid, raw_doi, title, abstract, date, journal, retracted = (
        _clean_value(values.get(field))
        for field in ("pmid", "doi", "title", "abstract", "year", "journal", "is_retracted")
    )
    pmid = parse_pmid(raw_pmid) if raw_pmid else None
    if raw_pmid and not pmid:
        raise ValueError(format_invalid_pmid_message(raw_pmid))
    doi = raw_doi and find_doi(raw_doi)
    if not (pmid or doi or title or abstract):
        raise ValueError("it has no PMID, DOI, title or abstract")
    if retracted and retracted.lower() not in TRUE_STRINGS | FALSE_STRINGS:
        raise ValueError(
            f"'{retracted[:40]}' does not say whether it is retracted; write yes or no"
        )
    year = _parse_year(date) if date else None
    names = (name for name in map(_clean_value, values.get("authors") or ()) if name)
    authors = [name for name in names if build_author_id(name)]
    first_author = build_author_id(authors[0]) if authors else ""
    return Record(
        pmid=pmid,
        doi=doi,
        text_key=_compute_text_key(title or "", abstract or "", year, first_author),
        title=title,
        abstract=abstract,
        year=year,
        journal=journal,
        authors=authors or None,
        author_ids=[build_author_id(name) for name in authors] or None,
        cited_pmids=_parse_references(values.get("references") or ()),
        retracted_pmids=_parse_references(values.get("retracted_pmids") or ()),
        is_retracted=str(retracted).lower() in TRUE_STRINGS
        or bool(title and RETRACTED_TITLE_PATTERN.match(title)),
        is_deleted=bool(values.get("is_deleted")),
    )


def _parse_year(date: str) -> int | None:
    match = YEAR_PATTERN.search(date) or YEAR_PATTERN.fullmatch(str(parse_integer(date)))
    return int(match[0]) if match else None


def _parse_references(values: Iterable[object]) -> list[int] | None:
    """Return the distinct PMIDs in `values`. Other references cannot be linked, and are skipped."""
    return [pmid for pmid in dict.fromkeys(map(parse_pmid, values)) if pmid] or None


def _clean_value(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, list | dict):
        raise ValueError(f"{str(value)[:40]} stands where text should")
    text = normalise_text(str(value))
    return None if text.lower() in NULL_STRINGS else text


def _compute_text_key(title: str, abstract: str, year: int | None, first_author: str) -> str | None:
    """Hash the text, ignoring case, spaces and punctuation, which differ between exports."""
    if not (title or abstract):
        return None
    is_identifying = len(abstract) >= MIN_IDENTIFYING_ABSTRACT_LENGTH
    text = abstract if is_identifying else f"{title} {abstract} {year} {first_author}"
    if not text.isascii():
        text = UNICODE_PUNCTUATION_PATTERN.sub("", text)
    letters = text.lower().encode().translate(None, ASCII_PUNCTUATION)
    return hashlib.sha256(letters).hexdigest()[:16]
