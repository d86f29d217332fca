"""Removes invisible characters from a value. Visible text is kept, including markup."""

import re
from unicodedata import normalize

# ANSI colour codes, NUL, soft hyphens, zero-width spaces and lone surrogates.
INVISIBLE_PATTERN = re.compile(r"\x1b\[[\d;]*m|[\0\xad\u200b\ufeff\ud800-\udfff]")


def normalise_text(text: str) -> str:
    """Return `text` in NFC form, with single spaces and no invisible characters."""
    if "  " in text or not text.isprintable():
        text = " ".join(INVISIBLE_PATTERN.sub("", text).split())
    return normalize("NFC", text.strip())
