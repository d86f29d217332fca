"""Splits a pasted list of PMIDs and DOIs into tokens, without its labels and punctuation."""

import re
from collections.abc import Callable

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import list_items
from gowh.warehouse.sources.papers.plain_text import INVISIBLE_PATTERN

LABEL_PATTERN = re.compile(
    r"""(?<![^\s,;|(\["'])(?:pmc?ids?|pubmed(?:[ _-]?ids?)?|dois?)(?: ?[:#=-]|(?![^\s\d]))""",
    re.IGNORECASE,
)
# The number of a list item must not be read as a PMID.
LIST_MARKER_PATTERN = re.compile(
    r"^[ \t]*(?:[-*\u2022]|\d{1,3}[.)]|\[\d{1,3}\])[ \t]+(?=\S)", re.MULTILINE
)
# A DOI in the SICI form has a semicolon before its last part, as in `3.0.CO;2-U`.
TOKEN_PATTERN = re.compile(r"(?:[^\s,;|]|;(?=\d-))+")
URL_QUERY_PATTERN = re.compile(r"^(https?://[^?#]*)[?#].*", re.IGNORECASE)
QUOTES = "\"'`\u2018\u2019\u201c\u201d"
CONJUNCTIONS = {"and", "or", "&"}


def parse_id_tokens[Id](value: object, parse: Callable[[str], Id | None], problem: str) -> list[Id]:
    """Return the distinct ids of a string or a list. `problem` describes an invalid token."""
    tokens = [token for item in list_items(value) for token in split_id_tokens(str(item))]
    ids = []
    for token in tokens or [""]:
        if not (parsed_id := parse(token)):
            raise InvalidOptionError(f"'{token[:40]}' {problem}")
        ids.append(parsed_id)
    return list(dict.fromkeys(ids))


def split_id_tokens(text: str) -> list[str]:
    """Return the tokens of `text`: `PMIDs: 1, 2 and (doi:10.1038/6799).` has three."""
    text = LABEL_PATTERN.sub(" ", LIST_MARKER_PATTERN.sub("", INVISIBLE_PATTERN.sub("", text)))
    tokens = map(_strip_punctuation, TOKEN_PATTERN.findall(text))
    return [token for token in tokens if token and token.lower() not in CONJUNCTIONS]


def _strip_punctuation(token: str) -> str:
    token = token.lstrip(f"([{{<{QUOTES}")
    stripped = token.rstrip(f".:)]}}>{QUOTES}")
    # A DOI may end with a parenthesis that it opened.
    if stripped.count("(") > stripped.count(")") and token[len(stripped) :].startswith(")"):
        stripped += ")"
    return URL_QUERY_PATTERN.sub(r"\1", stripped)
