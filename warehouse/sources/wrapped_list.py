"""Parses a gene list that has one or several entries on each line, and no other columns."""

import re
from collections.abc import Iterator

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources import table
from gowh.warehouse.sources.gene_column_selection import get_name_rank
from gowh.warehouse.sources.typed_column import NUMBER

# A quoted cell, or text up to a delimiter that is not part of a symbol such as PIP1;2 or ADE5,7.
CELL = re.compile(
    r'"([^"]*)"|((?:\b[A-Za-z]\w{0,15};\d\d?[A-Za-z]?\b(?![-/])'
    r'|\b[A-Za-z]{3}\d\d?,\d\d?(?![\w./-])|[^\t,;|"])++)'
)
WORD = re.compile(r"\S+")
TITLE_WORD = re.compile(
    r"(?<![\w-])([Gg]enes?|[Ll]ist|[Hh]its|[Tt]able|[Pp]roteins?|[Rr]esults?|[Tt]otal|[Ss]ymbols?"
    r"|My|of|the|and|from|by|on|vs)(?![\w-])"
)
LONG_WORD = re.compile(r"[a-z]{5,}|[A-Z][a-z]{6,}")
MAX_PROSE_LENGTH = 300
# `['TP53', 'ATM']` from Python or JSON, and `c("TP53", "ATM")` or `[1] "TP53"` from R.
SEQUENCE_SYNTAX = re.compile(r"""^\s*(\[\d+\]|\[|c\()\s*(?=["']|$)|(?:(?<=["'])|^)[\])]\s*$""")
ATTRIBUTE_VALUE = re.compile(r"[-+]?\d*\.\d*[1-9]\d*(e-\d+)?|\d+e-\d+|true|false", re.IGNORECASE)


def parse_list(lines: list[str]) -> Iterator[str]:
    """Yield the entries below any header. A title without a header below it stays one entry."""
    lines = list(filter(table.is_row, lines))
    for line in _drop_header(lines):
        entries = split_entries(_strip_sequence_syntax(line))
        for index, entry in enumerate(entries):
            if index and ATTRIBUTE_VALUE.fullmatch(entry):
                raise InvalidDataError(
                    f"the line {line[:60]!r} has the value {entry!r} beside a gene, but the lines "
                    "do not form a table; use one delimiter and a header, or keep only the genes"
                )
            yield entry


def split_entries(line: str) -> Iterator[str]:
    """Split at tabs, commas, semicolons, bars and spaces, but not within prose."""
    for index, match in enumerate(CELL.finditer(line)):
        quoted, cell = match[1], (match[1] or match[2] or "").strip()
        if is_prose(cell):
            if index == 0 and not quoted and "\t" not in line and len(line) < MAX_PROSE_LENGTH:
                yield line.strip(" ,;|")
                return
            yield cell
        elif quoted and not NUMBER.fullmatch(cell):
            yield from split_entries(cell)
        else:
            for word in WORD.finditer(cell):
                yield word[0][1:-1] if word[0][0] == word[0][-1] == "'" else word[0]


def is_prose(cell: str) -> bool:
    """Return whether `cell` is a title or a description rather than space-separated entries."""
    if " " not in cell or len(cell) > MAX_PROSE_LENGTH:
        return False
    words = cell.split()
    long_word_count = sum(bool(LONG_WORD.fullmatch(word)) for word in words)
    return bool(TITLE_WORD.search(cell)) or 2 * long_word_count >= len(words)


def _strip_sequence_syntax(line: str) -> str:
    return SEQUENCE_SYNTAX.sub("", line) if any(bracket in line for bracket in "[]()") else line


def _drop_header(lines: list[str]) -> list[str]:
    """Drop a column name, as in `gene` or `Genes: TP53`, and the titles above it."""
    for index, line in enumerate(lines[: table.MAX_LINES_ABOVE_HEADER]):
        name, *remainder = re.split(r":\s|[\t,;|]", line.strip(" \t,;|"), maxsplit=1)
        if get_name_rank(name.strip('" ')) is not None:
            return remainder + lines[index + 1 :]
        if not is_prose(name.strip('" ')):
            break
    return lines
