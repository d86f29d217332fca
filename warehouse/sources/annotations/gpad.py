"""Reads GPAD 1.1, 1.2 and 2.0, and the GPI files that describe its genes."""

import re

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources.annotations.term_lines import find_first_data_line
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import run_step

SUPPORTED_VERSIONS = ("1.1", "1.2", "2.0")
ECO_MAPPING_URL = "http://purl.obolibrary.org/obo/eco/gaf-eco-mapping-derived.txt"


def read_gpi(con: DuckDBPyConnection, input_file: InputFile, _taxon_id: int | None) -> None:
    version = _require_version(input_file)
    match = re.search(r"(?im)^! *namespace: *(\w+)", input_file.header)
    if version == "1.1" and not match:
        raise InvalidDataError(f"{input_file.name} is GPI 1.1, and lacks its `!namespace:` line")
    run_step(con, "annotations/add_gpi", version=version, namespace=match and match[1])


def read_gpad(con: DuckDBPyConnection, input_file: InputFile, taxon_id: int | None) -> None:
    [(gene_count, undescribed_count, unknown_eco_id)] = run_step(
        con,
        "annotations/from_gpad",
        version=_require_version(input_file),
        first_line=find_first_data_line(input_file.first_chunk),
        taxon_id=taxon_id,
    ).values
    if gene_count and undescribed_count == gene_count and not taxon_id:
        raise InvalidDataError(
            "no GPI file of this command lists its genes; load it with its GPI or, "
            "to load it without symbols, give its species with --taxon"
        )
    if unknown_eco_id:
        raise InvalidDataError(
            f"{unknown_eco_id} has no known GO evidence code; load it with {ECO_MAPPING_URL}"
        )
    if undescribed_count:
        log.warning(
            f"{input_file.name}: {undescribed_count:,} of its {gene_count:,} genes are in no GPI "
            "file of this command, so they have no symbol."
        )


def _require_version(input_file: InputFile) -> str:
    if input_file.version not in SUPPORTED_VERSIONS:
        raise InvalidDataError(
            f"the version of {input_file.name} is none of {', '.join(SUPPORTED_VERSIONS)}"
        )
    return input_file.version
