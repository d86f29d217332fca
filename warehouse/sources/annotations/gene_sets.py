"""Distinguishes GMT from other tables without a header that have a GO id in column 1 or 2."""

import re

from gowh.warehouse.sources.formats import CELL
from gowh.warehouse.sources.table import NULL_STRINGS

ASPECT = (
    r"[PFC]|BPO?|MFO?|CCO?|(?i:(biological.|molecular.|cellular.)?(process|function|component))"
)
# A member has no space, and is neither a GO id, a fraction nor a ratio.
MEMBER = rf"(?!(-?\d+[.,/]\d+|[\d.]+[eE]-\d+)(\t|$)|{CELL}GO[:_]\d)[^\t ]+"
GENE_SET_ROW = rf"(?=({CELL}\t)?{CELL}GO[:_]\d{{7}}){CELL}\t{CELL}(\t+{MEMBER})+$"
ATTRIBUTE_PATTERN = re.compile(rf"{ASPECT}|NOT|I[A-Z]{{1,2}}|[TN]AS|ND|EXP|RCA|H[DME][AP]")
# The first two cells of a set: a name with spaces or MSigDB's prefix, or a typical description.
LABEL_PATTERN = re.compile(r".* .*|GO[A-Z]*_\D.*|.*\t(|na|NA|http.*)|(GO:\d+)\t\2")


def are_gene_sets(rows: list[list[str]]) -> bool:
    """Return whether `rows`, which match GENE_SET_ROW, are sets and not records with attributes."""
    if all(
        ATTRIBUTE_PATTERN.fullmatch(row[2]) or (row[2] and row[2] in NULL_STRINGS) for row in rows
    ):
        return False
    widths = set(map(len, rows))
    has_labels = any(LABEL_PATTERN.fullmatch("\t".join(row[:2])) for row in rows)
    if len(widths) == 1:
        # Integers in rows of equal length are more likely counts than Entrez ids.
        return has_labels and not all(cell.isdigit() for row in rows for cell in row[2:])
    term_ids = {re.findall(r"GO[:_]\d{7}", "\t".join(row))[0] for row in rows}
    return has_labels or len(term_ids) == len(rows)
