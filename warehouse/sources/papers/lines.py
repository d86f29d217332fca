"""Cleans the lines of a file that may have been pasted or concatenated."""

import re
from collections.abc import Iterable, Iterator

CODE_FENCE_PATTERN = re.compile(r"```\w*\s*")


def clean_lines(lines: Iterable[str]) -> Iterator[str]:
    """Remove byte-order marks, and blank code fences so that line numbers are preserved."""
    for line in lines:
        yield "\n" if CODE_FENCE_PATTERN.fullmatch(line) else line.removeprefix("\ufeff")
