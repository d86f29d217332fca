"""Resolves species names, and filters a multi-species file by taxon before it is parsed."""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.resources import DATA_DIRECTORY

# The id of a species that a user names is a hash of the name. NCBI's ids have at most 7 digits.
CUSTOM_TAXON_IDS = range(900_000_000, 1_000_000_000)
CUSTOM_NAME_PATTERN = re.compile(r"[^\W\d_][\w .-]{1,59}")
MISSPELLING_SIMILARITY = 0.88


class Species(NamedTuple):
    name: str
    latin_name: str
    taxon_ids: list[str]


def list_known_species() -> list[Species]:
    with (DATA_DIRECTORY / "species.csv").open(encoding="utf-8") as lines:
        return [
            Species(
                row["species"],
                row["scientific_name"],
                [row["taxon_id"], *re.findall(r"\d+", row["other_taxon_ids"])],
            )
            for row in csv.DictReader(lines)
        ]


def find_known_species(text: str) -> Species | None:
    """Return the species whose short name, lower-case Latin name or taxon id is `text`."""
    for species in list_known_species():
        if text in (species.name, species.latin_name.lower(), *species.taxon_ids):
            return species
    return None


def resolve_taxon_ids(taxon: str) -> list[int]:
    """Return all taxon ids of `taxon`, which is an id, a known species' name or a custom name."""
    text = re.sub(r"^(ncbi)?taxon[-:]|\.0$", "", " ".join(taxon.lower().split()))
    if species := find_known_species(text):
        return list(map(int, species.taxon_ids))
    if re.fullmatch(r"[0-9]{1,9}", text):
        return [int(text)]
    if not CUSTOM_NAME_PATTERN.fullmatch(taxon.strip()) or re.match(r"ncbi|tax(on|id)|txid", text):
        raise InvalidOptionError(
            f"'{taxon[:40]}' is not a taxon. Give its NCBI id, such as 9606, or a name of up to "
            "60 letters, digits, spaces and hyphens."
        )
    _reject_misspelled_name(text)
    checksum = zlib.crc32(to_short_name(taxon).encode())
    return [CUSTOM_TAXON_IDS[checksum % len(CUSTOM_TAXON_IDS)]]


def to_short_name(custom_name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", custom_name.lower()))


def _reject_misspelled_name(text: str) -> None:
    """A misspelled name would silently become a new species."""
    for species in list_known_species():
        for name in species.name, species.latin_name.lower():
            is_transposed = sorted(name) == sorted(text)
            if is_transposed or SequenceMatcher(a=name, b=text).ratio() >= MISSPELLING_SIMILARITY:
                raise InvalidOptionError(
                    f"'{text}' is not a taxon. Did you mean {species.name}? For another species, "
                    "give its NCBI id or a more distinct name."
                )


def filter_lines_by_taxon(chunks: Iterable[str], taxa: Sequence[int]) -> Iterator[str]:
    """Blank the lines that contain none of `taxa`, so that the others keep their line numbers."""
    # The digits come first, which lets the search skip ahead to them.
    taxon_pattern = re.compile("|".join(rf"{taxon}(?<!\d{taxon})(?!\d)" for taxon in taxa))
    for chunk in chunks:
        # An unterminated last line is kept, because it may show that the file is truncated.
        fragments, offset, complete_length = [], 0, chunk.rfind("\n") + 1
        while match := taxon_pattern.search(chunk, offset, complete_length):
            start = chunk.rfind("\n", 0, match.start()) + 1
            fragments.append("\n" * chunk.count("\n", offset, start))
            offset = chunk.index("\n", match.end()) + 1
            fragments.append(chunk[start:offset])
        yield "".join([*fragments, "\n" * chunk.count("\n", offset), chunk[complete_length:]])
