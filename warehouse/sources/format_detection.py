"""Detects the format of a file from its first chunk."""

import re

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources import table
from gowh.warehouse.sources.annotations.known_layouts import GENERIC_LAYOUT
from gowh.warehouse.sources.annotations.layout import find_layout
from gowh.warehouse.sources.formats import CELL, INPUT_FORMATS, InputFormat, Syntax
from gowh.warehouse.sources.id_table import find_id_columns
from gowh.warehouse.sources.isoform_map import find_isoform_columns
from gowh.warehouse.sources.papers.columns import COLUMNS

HTML_PATTERN = r"\A\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)"
UNVERSIONED_GPAD_PATTERN = rf"^({CELL}\t){{3}}GO:\d+\t{CELL}\tECO:\d"


def detect_format(first_chunk: str) -> InputFormat:
    """Return the format of the file that starts with `first_chunk`, or raise InvalidDataError."""
    if not first_chunk.strip():
        raise InvalidDataError("it is empty")
    if _has_match(HTML_PATTERN, first_chunk):
        raise InvalidDataError("it is an HTML page, probably from a failed download")
    syntax = _detect_syntax(first_chunk)
    candidates = [candidate for candidate in INPUT_FORMATS.values() if candidate.syntax == syntax]
    signatures = [(candidate, candidate.signature) for candidate in candidates]
    signatures += [(candidate, candidate.fallback_signature) for candidate in candidates]
    for candidate, signature in signatures:
        if signature and _has_match(signature, first_chunk):
            return candidate
    if syntax == "xml":
        raise InvalidDataError("it is XML, but contains no PubMed records")
    if syntax == "json_array":
        raise InvalidDataError("it is a JSON array; save it as JSON Lines, one paper on each line")
    if _has_match(UNVERSIONED_GPAD_PATTERN, first_chunk):
        raise InvalidDataError(
            "it looks like GPAD, but lacks a first line such as `!gpad-version: 2.0`"
        )
    return INPUT_FORMATS[_classify_table(first_chunk)]


def _has_match(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.MULTILINE | re.IGNORECASE) is not None


def _detect_syntax(first_chunk: str) -> Syntax:
    if _has_match(r"\A\s*<", first_chunk):
        return "xml"
    return "json_array" if _has_match(r"\A\s*\[\s*\{", first_chunk) else "text"


def _classify_table(first_chunk: str) -> str:
    """Return the format name of a table that matches no signature."""
    header = table.find_header(first_chunk, COLUMNS)
    fields = set(header.fields if header else ())
    has_paper_field = bool(fields & {"pmid", "title", "abstract"})
    is_paper_table = "abstract" in fields or {"title", "pmid"} <= fields
    layout = None if is_paper_table else find_layout(first_chunk)
    # A paper's title or notes may cite a GO id.
    if layout and not (
        has_paper_field and layout.known is GENERIC_LAYOUT and layout.term_columns.labelled
    ):
        return "table"
    if has_paper_field:
        return "csv"
    if not _has_match(r"^[^!\s]", first_chunk):
        raise InvalidDataError("it has comments but no rows")
    if find_isoform_columns(first_chunk):
        return "isoform_map"
    if find_id_columns(first_chunk):
        return "id_table"
    raise InvalidDataError(
        "it is neither an OBO ontology, annotations (GAF, GPAD, gene2go, or genes and GO ids), "
        "an id map (UniProt's, gene_info, or columns of ids), protein sequences (FASTA) nor "
        "papers (PubMed XML, MEDLINE, RIS, BibTeX, Web of Science, or a table with a pmid, title "
        "or abstract column); --table NAME keeps any other table"
    )
