"""Reads protein FASTA files with UniProt, NCBI, Ensembl or plain headers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.taxa import list_known_species

UNIPROT_ID_PATTERN = re.compile(r"(?:sp|tr)\|([^|]+)")
TAXON_ID_PATTERN = re.compile(r"\bOX=([0-9]{1,9})\b")
# Each has one group for UniProt's syntax and one for NCBI's. The third is for Ensembl's.
SPECIES_PATTERN = re.compile(r"\bOS=([^=(]+?)(?= \(| [A-Z]{2}=|$)|\[([^\[\]]+)\]$")
SYMBOL_PATTERN = re.compile(
    r"\bGN=([^\s=][^=]*?)(?= [A-Z]{2}=|$)|\[gene=([^\[\]]+)\]|\bgene_symbol:(\S+)"
)
# `*` is a stop codon, and `-` a gap of an alignment.
INVALID_CHARACTER_PATTERN = re.compile(r"[^A-Za-z*\s-]")
# BioMart writes "Sequence unavailable" for a transcript that encodes no protein.
BIOMART_PLACEHOLDER = "SEQUENCEUNAVAILABLE"
NUCLEOTIDE_LETTERS = b"ACGTUN"
MAX_AMBIGUOUS_BASE_FRACTION = 0.05
# A peptide may consist of NUCLEOTIDE_LETTERS by chance.
MAX_PEPTIDE_LENGTH = 100


class ProteinRecord(NamedTuple):
    line: int
    sequence_id: str
    taxon_id: int | None
    symbol: str | None
    description: str | None
    residues: str


def read_fasta(path: Path) -> list[ProteinRecord]:
    """Return the records of an unpacked FASTA file, or raise InvalidDataError."""
    taxon_ids = {species.latin_name: int(species.taxon_ids[0]) for species in list_known_species()}
    records: dict[str, ProteinRecord] = {}
    for line_number, header, sequence_lines in _split_records(path):
        record = _parse_record(line_number, header, sequence_lines, taxon_ids)
        if first_record := records.get(record.sequence_id):
            raise InvalidDataError(
                f"line {line_number} repeats the id {record.sequence_id[:60]!r} of line "
                f"{first_record.line}; each record needs a unique id"
            )
        records[record.sequence_id] = record
    _reject_nucleotides(list(records.values()))
    return list(records.values())


def _split_records(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Yield each header's line number and text, and the lines below it with comments blanked."""
    header_line_number, header, sequence_lines = 0, "", list[str]()
    with path.open(encoding="utf-8") as lines:
        for line_number, line in enumerate(map(str.strip, lines), start=1):
            if line.startswith(">"):
                if header_line_number:
                    yield header_line_number, header, sequence_lines
                header_line_number, header, sequence_lines = line_number, line[1:], []
            else:
                sequence_lines.append("" if line.startswith((";", "#")) else line)
    yield header_line_number, header, sequence_lines


def _parse_record(
    line_number: int, header: str, sequence_lines: list[str], taxon_ids: Mapping[str, int]
) -> ProteinRecord:
    first_word, _, description = " ".join(header.split()).partition(" ")
    if not first_word:
        raise InvalidDataError(f"the header on line {line_number} has no id")
    sequence_id = match[1] if (match := UNIPROT_ID_PATTERN.match(first_word)) else first_word
    residues = _parse_residues(sequence_lines, line_number + 1)
    if residues in ("", BIOMART_PLACEHOLDER):
        raise InvalidDataError(
            f"the record {sequence_id[:60]!r} on line {line_number} has no sequence"
        )
    if taxon_text := _search_value(TAXON_ID_PATTERN, description):
        taxon_id: int | None = int(taxon_text)
    else:
        taxon_id = taxon_ids.get(_search_value(SPECIES_PATTERN, description) or "")
    symbol = _search_value(SYMBOL_PATTERN, description)
    return ProteinRecord(line_number, sequence_id, taxon_id, symbol, description or None, residues)


def _search_value(pattern: re.Pattern[str], description: str) -> str | None:
    """Return the group of the alternative of `pattern` that matches."""
    match = pattern.search(description)
    return match[match.lastindex or 0] if match else None


def _parse_residues(sequence_lines: list[str], first_line_number: int) -> str:
    text = "".join(sequence_lines)
    if not (text.isascii() and text.encode().isalpha()):
        for line_number, line in enumerate(sequence_lines, start=first_line_number):
            if match := INVALID_CHARACTER_PATTERN.search(line):
                raise InvalidDataError(
                    f"line {line_number} has the character {match[0]!r}, which is not an amino acid"
                )
        text = "".join(text.split()).replace("-", "").rstrip("*")
    return text.upper()


def _reject_nucleotides(records: Sequence[ProteinRecord]) -> None:
    """Raise if most records look like nucleotides, or if a long one does."""
    suspect_records = [record for record in records if _is_nucleotide_like(record.residues)]
    for record in suspect_records:
        if 2 * len(suspect_records) > len(records) or len(record.residues) > MAX_PEPTIDE_LENGTH:
            raise InvalidDataError(
                f"the record {record.sequence_id[:60]!r} on line {record.line} is a nucleotide "
                "sequence; load the protein FASTA file instead"
            )


def _is_nucleotide_like(residues: str) -> bool:
    """Return whether nearly all letters are bases. Silk-like repeats of A and G lack C."""
    other_count = len(residues.encode().translate(None, NUCLEOTIDE_LETTERS))
    return other_count <= MAX_AMBIGUOUS_BASE_FRACTION * len(residues) and "C" in residues
