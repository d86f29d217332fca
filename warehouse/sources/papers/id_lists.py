"""Reads the PMIDs and DOIs of an option, a pasted text or a file."""

import re
from itertools import dropwhile
from pathlib import Path

from gowh.warehouse.errors import GowhError, InvalidDataError, add_error_context
from gowh.warehouse.log import log
from gowh.warehouse.sources.papers.columns import COLUMNS
from gowh.warehouse.sources.papers.dois import find_doi
from gowh.warehouse.sources.papers.id_tokens import LABEL_PATTERN, parse_id_tokens, split_id_tokens
from gowh.warehouse.sources.papers.lines import clean_lines
from gowh.warehouse.sources.papers.pmids import (
    AMBIGUOUS_NUMBER_PATTERN,
    format_invalid_pmid_message,
    parse_pmid,
    require_unambiguous,
)
from gowh.warehouse.sources.table import find_header
lazy from gowh.warehouse.sources.text import read_text

# A PMID, or a DOI in its stored form.
type PaperKey = int | str

MAX_LIST_BYTES = 2**21
DOI_START_PATTERN = re.compile(r"(?:https?://)?(?:(?:dx\.|www\.)?doi\.org/)?10\.", re.IGNORECASE)


def parse_paper_keys(value: object) -> list[PaperKey]:
    """Parse one id, a list of ids, or a string with several, and drop repeated ones."""
    advice = "is not a PMID or a DOI. Write it as 12345, PMID:12345 or doi:10.1038/6799."
    return parse_id_tokens(value, _parse_key, advice)


def find_paper_keys(text: str) -> list[PaperKey]:
    """Return the ids of a `text` that has only ids, and [] for one that has words.

    A text with a label or a URL, and no word, is a list too, so an invalid id in it is an error.
    """
    tokens = split_id_tokens(text)
    invalid_tokens = [token for token in tokens if not _parse_key(token)]
    has_word = any(not re.search(r"\d|://", token) for token in invalid_tokens)
    has_label = LABEL_PATTERN.search(text) or "://" in text
    if not tokens or has_word or (invalid_tokens and not has_label):
        return []
    return parse_paper_keys(text)


def read_id_list(path: Path) -> list[PaperKey]:
    """Return the ids of a file that lists PMIDs or DOIs; [] for any other file."""
    if not path.is_file() or path.stat().st_size > MAX_LIST_BYTES:
        return []
    try:
        text = read_text(path)
    except GowhError:  # The reader of papers reports the cause.
        return []
    lines = [line.replace('"', "").strip(",; \t\n") for line in clean_lines(text.split("\n"))]
    nonblank_lines = [
        (line_number, line)
        for line_number, line in enumerate(lines, start=1)
        if split_id_tokens(line)
    ]
    header = find_header(text, COLUMNS)
    # A line such as `PMIDs:` is a label, and the lines below it may have several ids.
    if header and not lines[header.line - 1].endswith(":"):
        # A single column of ids is also a list. The CSV reader handles and validates other tables.
        cells = [
            _parse_key(line) for line_number, line in nonblank_lines if line_number > header.line
        ]
        is_list = header.fields in (["pmid"], ["doi"]) and all(cells)
        return parse_paper_keys(cells) if is_list and cells else []
    rows = list(dropwhile(lambda row: not _is_id_list(row[1]), nonblank_lines))
    is_medline = bool(rows and re.match(r"(?i)pmid *-", rows[0][1]))
    if is_medline or 2 * sum(_is_id_list(line) for _, line in rows) < max(len(nonblank_lines), 1):
        return []
    for line_number, line in rows:
        with add_error_context(f"Cannot read line {line_number} of {path}"):
            require_unambiguous(line)
            if not _is_id_list(line):
                raise InvalidDataError(f"{format_invalid_pmid_message(line)} or a DOI")
    if len(rows) < len(nonblank_lines):
        log.warning(f"{path.name}: the text above line {rows[0][0]} is skipped as a title.")
    return parse_paper_keys([line for _, line in rows])


def _parse_key(token: str) -> PaperKey | None:
    return (DOI_START_PATTERN.match(token) and find_doi(token)) or parse_pmid(token)


def _is_id_list(line: str) -> bool:
    return all(map(_parse_key, split_id_tokens(line))) or bool(
        AMBIGUOUS_NUMBER_PATTERN.fullmatch(line)
    )
