"""Parses integers in the notations of spreadsheets."""

import re

# `12.000` matches both of the first two patterns, as 12 and as 12000.
PLAIN_PATTERN = re.compile(r"(\d{1,20})(?:[.,]0+)?")
GROUPED_PATTERN = re.compile(r"([1-9]\d{0,2}([,.\s'\u2019])\d{3}(?:\2\d{3})?)(?:(?!\2)[.,]0+)?")
SCIENTIFIC_PATTERN = re.compile(r"(\d)[.,](\d{1,9})[eE]\+?0?(\d)")


def parse_integer(text: str) -> int | None:
    """Parse `1234`, `1234.0`, `1,234` or `1.234E+03`. Return None if ambiguous or rounded."""
    if match := SCIENTIFIC_PATTERN.fullmatch(text):
        return int(match[1] + match[2]) if len(match[2]) == int(match[3]) else None
    plain, grouped = PLAIN_PATTERN.fullmatch(text), GROUPED_PATTERN.fullmatch(text)
    if plain and not grouped:
        return int(plain[1])
    if grouped and not plain:
        return int(grouped[1].replace(grouped[2], ""))
    return None
