"""Extracts a DOI in its stored form."""

import re
from urllib.parse import unquote

DOI_PATTERN = re.compile(r"10\.\d{4,9}/\S+")


def find_doi(text: str) -> str | None:
    """Return the first DOI in `text`: percent-decoded, in lower case, without a final full stop."""
    match = DOI_PATTERN.search(unquote(text).lower())
    return match[0].rstrip(".") if match else None
