"""Reads the OBO files of GO's taxon constraints, its taxon groupings and NCBI's lineages."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError

TAXON_ID = r"NCBITaxon(?:_Union)?:\d+"
CONSTRAINT_RELATIONS = {"RO:0002162": "only_in", "RO:0002161": "never_in"}
TAXON_RELATIONS = ("is_a", "alt_id", "union_of")


class TaxonStatement(NamedTuple):
    subject: str
    relation: str
    target: str


def read_constraints(path: Path) -> list[TaxonStatement]:
    statements = []
    for line_number, subject, tag, value in _iterate_tags(path):
        property_id, _, target = value.partition(" ")
        if tag in ("relationship", "property_value") and property_id in CONSTRAINT_RELATIONS:
            relation = CONSTRAINT_RELATIONS[property_id]
            statements.append(TaxonStatement(subject, relation, _parse_taxon(target, line_number)))
    if not statements:
        raise InvalidDataError("it has no taxon constraint")
    return statements


def read_taxa(path: Path) -> list[TaxonStatement]:
    statements = []
    for line_number, subject, tag, value in _iterate_tags(path):
        if tag == "name":
            statements.append(TaxonStatement(subject, tag, value))
        elif tag in TAXON_RELATIONS:
            statements.append(TaxonStatement(subject, tag, _parse_taxon(value, line_number)))
    if not statements:
        raise InvalidDataError("it has no taxon with a name or a parent")
    return statements


def _iterate_tags(path: Path) -> Iterator[tuple[int, str, str, str]]:
    """Yield the line number, stanza id, tag and value of each line in a GO or taxon stanza."""
    subject = None
    with path.open(encoding="utf-8") as lines:
        for line_number, line in enumerate(lines, start=1):
            tag, _, value = " ".join(line.split()).partition(":")
            value = value.strip()
            if tag.startswith("["):
                subject = None
            elif tag == "id":
                match = re.match(rf"GO:\d{{7}}\b|{TAXON_ID}", value)
                subject = match and match[0]
            elif subject:
                yield line_number, subject, tag, value


def _parse_taxon(value: str, line_number: int) -> str:
    if not (match := re.match(TAXON_ID, value)):
        raise InvalidDataError(f"line {line_number} has '{value:.60}' in place of a taxon id")
    return match[0]
