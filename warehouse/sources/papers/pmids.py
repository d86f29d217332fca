"""Parses PMIDs in their common notations."""

import re
from collections.abc import Iterable

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.papers.id_tokens import parse_id_tokens
from gowh.warehouse.sources.papers.numbers import parse_integer

MAX_DIGITS = 9
PREFIX = r"(?:pmid\W{0,3}?|(?:pubmed\.ncbi\.nlm\.nih\.gov|nih\.gov/pubmed)/)"
PREFIXED_VALUE_PATTERN = re.compile(rf"\S*?{PREFIX}(\d[^/]{{0,30}})/?", re.IGNORECASE)
PREFIXED_PMID_PATTERN = re.compile(rf"{PREFIX}0*([1-9]\d{{0,8}})(?!\d)", re.IGNORECASE | re.ASCII)
AMBIGUOUS_NUMBER_PATTERN = re.compile(r"[1-9]\d{0,2}([,\s]\d{3}){1,2}")


def parse_pmid(value: object) -> int | None:
    """Return the number in `123`, `PMID:123`, `123.0` or a PubMed URL."""
    text = str(value).strip()
    if len(text) <= MAX_DIGITS and text.isdecimal():  # Fast path for the common case.
        return int(text) or None
    number = parse_integer(match[1] if (match := PREFIXED_VALUE_PATTERN.fullmatch(text)) else text)
    return number if number and number < 10**MAX_DIGITS else None


def format_invalid_pmid_message(text: str) -> str:
    return f"'{text[:40]}' is not a PMID"


def find_record_pmid(links: Iterable[str], notes: Iterable[str]) -> str | None:
    """Return a record's PMID from its `links`, or from the start of one of its `notes`.

    A PMID later in a note may be that of a comment or an erratum.
    """
    match = next(
        filter(
            None,
            [*map(PREFIXED_PMID_PATTERN.search, links), *map(PREFIXED_PMID_PATTERN.match, notes)],
        ),
        None,
    )
    return match[1] if match else None


def extract_pmids(cell: str) -> list[int]:
    """Return the PMIDs of a reference list. In a citation or a DOI, a PMID needs its prefix."""
    pmids = []
    for item in re.split(r"[;|\n]", re.sub(r"np\.\w+|['\"]", "", cell)):
        require_unambiguous(item)
        item_pmids = [parse_pmid(token.strip("(){}")) for token in _split_tokens(item.strip("[] "))]
        pmids += (
            list(filter(None, item_pmids))
            if all(item_pmids)
            else list(map(int, PREFIXED_PMID_PATTERN.findall(item)))
        )
    return pmids


def parse_pmids(value: object) -> list[int]:
    """Parse user input: one PMID, a list of them, or a string with several."""
    return parse_id_tokens(value, parse_pmid, "is not a PMID. Write it as 12345 or PMID:12345.")


def require_unambiguous(text: str) -> None:
    if match := AMBIGUOUS_NUMBER_PATTERN.fullmatch(text.strip()):
        raise InvalidDataError(
            f"'{match[0]}' may be one PMID or several; write one as digits alone, "
            "and part several with `;`"
        )


def _split_tokens(text: str) -> list[str]:
    return re.findall(r"(?i)(?:pmid\W{0,3})?[^\s,;]+", text)
