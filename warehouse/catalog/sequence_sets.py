"""Adds a protein FASTA file to the warehouse."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection
lazy from pandas import DataFrame

from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.catalog.names import choose_unique_name
from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources.taxa import CUSTOM_TAXON_IDS
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import get_utc_timestamp, register_frames, run_step

MIN_MATCHED_FRACTION = 0.5


def add_sequence_set(con: DuckDBPyConnection, input_file: InputFile, options: LoadOptions) -> None:
    """Store the file's records. They are linked to genes when `sequence_gene` is refreshed."""
    records = input_file.format.import_reader()(input_file.path)
    with register_frames(con, parsed_sequence=DataFrame(records, dtype=object)):
        [(sequence_count,)] = run_step(
            con,
            "sequences/insert_sequence_set",
            name=choose_unique_name(con, options.name, input_file.name),
            taxa=options.taxon_ids,
            default_taxon_id=options.only_taxon_id,
            is_custom_species=(options.only_taxon_id or 0) in CUSTOM_TAXON_IDS,
            file=input_file.name,
            sha256=input_file.sha256,
            now=get_utc_timestamp(),
        ).values
    if not sequence_count:
        raise InvalidDataError(f"it has no sequences of --taxon {', '.join(options.taxa)}")


def warn_about_unmatched_sequences(
    con: DuckDBPyConnection, input_files: Sequence[InputFile]
) -> None:
    for (message,) in run_step(
        con,
        "sequences/select_match_warnings",
        checksums=[input_file.sha256 for input_file in input_files],
        min_matched_fraction=MIN_MATCHED_FRACTION,
    ).values:
        log.warning(message)
