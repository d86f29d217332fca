"""Finds dates in file headers."""

import re
from contextlib import suppress
from datetime import date

ISO_DATE = r"(?P<year>\d{4})-?(?P<month>\d\d)-?(?P<day>\d\d)"


def find_date(header: str, *patterns: str) -> date | None:
    """Return the first valid date that `patterns` match with their groups year, month and day."""
    for pattern in patterns:
        if match := re.search(pattern, header, re.MULTILINE | re.IGNORECASE):
            with suppress(ValueError):
                return date(**{part: int(digits) for part, digits in match.groupdict().items()})
    return None
