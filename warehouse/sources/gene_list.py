"""Reads a list of genes: one or several on each line, or the gene columns of a table."""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError, add_error_context
from gowh.warehouse.sources.gene_column_selection import select_gene_columns
from gowh.warehouse.sources.gene_table import parse_table
from gowh.warehouse.sources.table import NULL_STRINGS
from gowh.warehouse.sources.text import MAX_LINE_LENGTH, read_text
from gowh.warehouse.sources.typed_column import Column, find_column
from gowh.warehouse.sources.wrapped_list import parse_list

MAX_DISTINCT_ENTRIES = 500_000
BATCH_SIZE = 50_000
CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x19]")
INVISIBLE_CHARACTER = re.compile(r"\x1b\[[\d;]*m|[\x1a\xad\u200b\ufeff]")
# Excel's delimiter hint, or a Markdown code fence.
DIRECTIVE = re.compile(r"sep=.|```\w*")
QUOTED_CELL = re.compile(r'(?<![^\t,;\n])"(?:[^"]++|"")*+"(?![^\t,;\n])')
# Complete entries, up to a delimiter that is not part of a symbol such as PIP1;2.
LINE_SEGMENT = re.compile(r".{1,10000}(?:[\t, |]|;(?!\d\d?[A-Za-z]?\b)|$)|.+")


class GeneTable(NamedTuple):
    """`gene_columns` can contain the genes, best column first. A plain list has only `gene`."""

    columns: list[Column]
    gene_columns: list[Column]

    def list_entries(self) -> dict[str, Sequence[str]]:
        """Return the cells of each gene column by its title, with '' for a missing value."""
        cells_by_title: dict[str, Sequence[str]] = {}
        for column in self.gene_columns:
            title = f"column {column.index + 1}" if column.title in cells_by_title else column.title
            cells = ["" if cell in NULL_STRINGS else cell for cell in column.cells]
            if any(cells):
                cells_by_title[title] = cells
        if not cells_by_title:
            raise InvalidDataError("it lists no gene")
        return cells_by_title


def read_gene_table(source: Path | str, gene_column: str | None = None) -> GeneTable:
    text = read_text(source)
    with add_error_context(f"Cannot read {source}"):
        lines = _split_lines(text)
        if any(len(line) > MAX_LINE_LENGTH for line in lines):
            segments = (match[0] for line in lines for match in LINE_SEGMENT.finditer(line))
            entries = parse_list(_deduplicate_entries(segments))
        elif (columns := parse_table(lines)) is None:
            entries = parse_list(lines)
        else:
            return build_gene_table(columns, gene_column)
        columns = [Column(0, "gene", _deduplicate_entries(entries))]
        return GeneTable(columns, columns)


def build_gene_table(columns: list[Column], gene_column: str | None) -> GeneTable:
    if gene_column is None:
        return GeneTable(columns, select_gene_columns(columns))
    return GeneTable(columns, [find_column(columns, gene_column, "--gene-column")])


def read_gene_columns(source: Path | str) -> dict[str, list[str]]:
    """Return the distinct entries of each column that can contain genes, best column first.

    The keys are the column names: `column N` without a header, and `gene` for a plain list.
    """
    gene_table = read_gene_table(source)
    with add_error_context(f"Cannot read {source}"):
        return {
            title: list(filter(None, dict.fromkeys(cells)))
            for title, cells in gene_table.list_entries().items()
        }


def _split_lines(text: str) -> list[str]:
    """Return the distinct non-blank lines, without invisible characters."""
    lines = _deduplicate_entries(io.StringIO(text))
    if any(line.count('"') % 2 for line in lines):
        text = QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
        lines = _deduplicate_entries(io.StringIO(text))
    cleaned_lines = (_clean_line(line.rstrip("\n")) for line in lines)
    return [line for line in cleaned_lines if line.strip() and not DIRECTIVE.fullmatch(line)]


def _clean_line(line: str) -> str:
    if line.replace("\t", " ").isprintable():
        return line
    if match := CONTROL_CHARACTER.search(line):
        raise InvalidDataError(
            f"it has the control character {match[0]!r}, so it is binary or damaged"
        )
    return INVISIBLE_CHARACTER.sub("", line).replace("\xa0", " ")


def _deduplicate_entries(items: Iterable[str]) -> list[str]:
    distinct_items: dict[str, None] = {}
    for batch in batched(items, BATCH_SIZE, strict=False):
        distinct_items |= dict.fromkeys(batch)
        if len(distinct_items) > MAX_DISTINCT_ENTRIES:
            raise InvalidDataError(
                f"it has over {MAX_DISTINCT_ENTRIES:,} distinct entries or rows, "
                "which is the limit for a gene list"
            )
    return list(distinct_items)
