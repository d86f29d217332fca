"""Lists the gene symbols that a spreadsheet may have converted to a given date."""

import re

# In English in every locale, as the gene symbols are.
MONTHS = (
    *("JANUARY", "FEBRUARY", "MARCH", "APRIL", "MAY", "JUNE"),
    *("JULY", "AUGUST", "SEPTEMBER", "OCTOBER", "NOVEMBER", "DECEMBER"),
)
MIDNIGHT_PATTERN = r"(?:[ T]00:00(?::00)?)?"
DATE_PATTERNS = (
    r"(?P<day>\d\d?)[-./ ] ?(?P<month>[A-Z]{3,9})\.?(?:[-./ ]\d{2,4})?",
    r"(?P<month>[A-Z]{3,9})[-./ ](?P<day>\d\d?)",
    rf"\d{{4}}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?){MIDNIGHT_PATTERN}",
    rf"(?P<day>\d\d?)[-./](?P<month>\d\d?)[-./]\d{{2,4}}{MIDNIGHT_PATTERN}",
    rf"(?P<month>\d\d?)/(?P<day>\d\d?)/\d{{2,4}}{MIDNIGHT_PATTERN}",
)


def list_original_symbols(entry: str) -> list[str]:
    """Return MAR1, MARC1, MARCH1 and their hyphenated forms for `1-Mar`, or [] for a non-date."""
    matches = (re.fullmatch(pattern, entry.upper(), re.ASCII) for pattern in DATE_PATTERNS)
    return [
        f"{month_name[:length]}{separator}{int(match['day'])}"
        for match in filter(None, matches)
        for month_number, month_name in enumerate(MONTHS, start=1)
        if month_name.startswith(match["month"]) or match["month"].lstrip("0") == str(month_number)
        for length in range(3, len(month_name) + 1)
        for separator in ("", "-")
    ]
