"""Finds the first rows of a file that contain a GO id, and the delimiter next to it."""

import re
from collections import Counter

from gowh.warehouse.sources import table
from gowh.warehouse.sources.annotations.columns import GO_ID

# The delimiter between the first term and the gene, which may precede or follow it.
BEFORE_TERM_PATTERN = re.compile(
    rf'([,;|]?)\s{{0,9}}"?(?<![\w(\[])(?:[PFC]:)?{GO_ID}', re.IGNORECASE
)
AFTER_TERM_PATTERN = re.compile(rf'\s*"?{GO_ID}"?\s*([,;|]?)', re.IGNORECASE)
DATA_ROW_PATTERN = re.compile(r"\t.*\d{4}")
MAX_TITLE_LINES = 4


def split_sample_lines(first_chunk: str) -> list[str]:
    """Return the complete lines at the start of the file."""
    return first_chunk.split("\n", 10 * table.SAMPLE_LINE_COUNT)[:-1] or [first_chunk]


def find_term_lines(first_chunk: str) -> dict[int, str]:
    """Return the rows at the start of the file that contain a GO id, by line number."""
    lines = enumerate(split_sample_lines(first_chunk), start=1)
    return {
        line_number: line
        for line_number, line in lines
        if table.is_row(line) and BEFORE_TERM_PATTERN.search(line)
    }


def find_first_data_line(first_chunk: str) -> int:
    """Return the line after any title and header. Over MAX_TITLE_LINES count as malformed rows."""
    first_line = min(find_term_lines(first_chunk), default=1)
    preceding_rows = list(
        filter(table.is_row, first_chunk.split("\n", first_line)[: first_line - 1])
    )
    has_data = any(map(DATA_ROW_PATTERN.search, preceding_rows))
    return first_line if len(preceding_rows) <= MAX_TITLE_LINES and not has_data else 1


def detect_delimiter(first_chunk: str) -> str:
    def find_adjacent_delimiter(line: str) -> str:
        match = AFTER_TERM_PATTERN.match(line) or BEFORE_TERM_PATTERN.search(line)
        return "\t" if "\t" in line.strip() or not match else match[1] or " "

    counts = Counter(map(find_adjacent_delimiter, find_term_lines(first_chunk).values()))
    return max(counts, key=counts.__getitem__, default="\t")
