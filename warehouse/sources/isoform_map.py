"""Reads a table of two columns that gives the gene of each transcript or protein."""

import re
from typing import TYPE_CHECKING, NamedTuple

from duckdb import DuckDBPyConnection

from gowh.warehouse.sources import table
from gowh.warehouse.store.steps import run_step

if TYPE_CHECKING:
    from gowh.warehouse.sources.text import InputFile

ID_SUFFIX = r"[ _.]?(stable[ _]?)?(id|name)?"
ISOFORM_HEADER = re.compile(rf"#?(transcript|tx|isoform|mrna|protein){ID_SUFFIX}", re.IGNORECASE)
GENE_HEADER = re.compile(r"#?(gene|locus)[ _.]?(stable[ _]?)?(id)?", re.IGNORECASE)
# What assemblers and gene finders append to a gene's id: .1, .t1, _i1, -RA, -mRNA-1.
ISOFORM_SUFFIX = re.compile(r"[._-](\d|[A-Za-z]+[-_]?\d|R[A-Z]+$)")


class IsoformColumns(NamedTuple):
    """Column indices are 1-based."""

    first_line: int
    isoform: int
    gene: int


def read_isoform_map(con: DuckDBPyConnection, input_file: InputFile, taxon_id: int | None) -> None:
    columns = find_isoform_columns(input_file.first_chunk)
    assert columns, "detect_format has found the columns"
    run_step(con, "id_maps/from_isoform_map", taxon_id=taxon_id, **columns._asdict())


def find_isoform_columns(first_chunk: str) -> IsoformColumns | None:
    """Recognise the columns by their header, or by ids that extend the id of their gene."""
    delimiter = table.find_delimiter(first_chunk, table.ID_DELIMITERS) or "\t"
    lines = first_chunk.split("\n", table.SAMPLE_LINE_COUNT)[: table.SAMPLE_LINE_COUNT]
    pairs = {
        line_number: cells
        for line_number, line in enumerate(lines, start=1)
        if len(cells := list(filter(None, table.split_cells(line, delimiter)))) == 2
    }
    if 2 * len(pairs) <= sum(map(table.is_row, lines)):
        return None
    for isoform, gene in (0, 1), (1, 0):
        first_line, names = min(pairs.items())
        if ISOFORM_HEADER.fullmatch(names[isoform]) and GENE_HEADER.fullmatch(names[gene]):
            return IsoformColumns(first_line + 1, isoform + 1, gene + 1)
        isoform_lines = [
            line_number
            for line_number, cells in pairs.items()
            if cells[isoform].startswith(cells[gene])
            and ISOFORM_SUFFIX.match(cells[isoform], len(cells[gene]))
        ]
        if 2 * len(isoform_lines) > len(pairs):
            has_header = not re.search(r"\d", "".join(names))
            return IsoformColumns(first_line + has_header, isoform + 1, gene + 1)
    return None
