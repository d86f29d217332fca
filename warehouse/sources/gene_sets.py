"""Reads a GMT file: on each line a name, a description and the members, separated by tabs."""

import re
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError, add_error_context
from gowh.warehouse.sources.text import read_text

# MSigDB's description is an address, and other tools write a placeholder or an id.
UNINFORMATIVE_DESCRIPTION = re.compile(r"|na|https?:.*|\S*\d", re.IGNORECASE)
# Enrichr may append a weight.
MEMBER_WEIGHT = re.compile(r",[\d.]+$")


class GeneSet(NamedTuple):
    name: str
    members: list[str]


def read_gene_sets(path: Path) -> dict[str, GeneSet]:
    """Return the sets by the text of their first cell."""
    gene_sets: dict[str, GeneSet] = {}
    lines = read_text(path).split("\n")
    with add_error_context(f"Cannot read {path}"):
        for line_number, line in enumerate(lines, start=1):
            if not line.strip() or line.startswith("#"):
                continue
            set_id, *cells = (cell.strip().strip('"') for cell in line.split("\t"))
            if not (set_id and cells):
                raise InvalidDataError(
                    f"line {line_number} is not a name, a description and genes, separated by tabs"
                )
            name = set_id if UNINFORMATIVE_DESCRIPTION.fullmatch(cells[0]) else cells[0]
            members = [MEMBER_WEIGHT.sub("", cell) if "," in cell else cell for cell in cells[1:]]
            gene_set = GeneSet(name, list(filter(None, members)))
            if gene_sets.setdefault(set_id, gene_set) != gene_set:
                raise InvalidDataError(f"line {line_number} repeats the name {set_id[:60]!r}")
        if not any(gene_set.members for gene_set in gene_sets.values()):
            raise InvalidDataError("it has no gene set: no line has a third cell")
    names = [gene_set.name for gene_set in gene_sets.values()]
    # A description that many sets share is their source, not their name.
    if 2 * len(set(names)) <= len(names):
        return {set_id: GeneSet(set_id, members) for set_id, (_, members) in gene_sets.items()}
    return gene_sets
