"""Adds annotation snapshots to the warehouse, and links each to its release."""

from datetime import date

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.catalog.names import choose_unique_name, find_release
from gowh.warehouse.catalog.resolution import GO_ARCHIVE_URL, check_term_resolution
from gowh.warehouse.errors import InvalidDataError, StateError
from gowh.warehouse.log import log
from gowh.warehouse.sources.annotations.reader import AnnotationMetadata
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import fetch_column, get_utc_timestamp, run_step

MAX_SPECIES = 1000


def add_snapshots(
    con: DuckDBPyConnection,
    input_file: InputFile,
    metadata: AnnotationMetadata,
    options: LoadOptions,
) -> None:
    """Add a snapshot for each species in `parsed_row`, or for each of `options.taxa`."""
    taken_on = choose_date(metadata, input_file, options)
    release = choose_release(con, options, metadata.release_date, taken_on)

    is_export = "!exported-with: go-warehouse" in input_file.header
    species_rows = run_step(
        con, "annotations/select_species", taxa=options.taxon_ids, is_export=is_export
    ).to_records()
    check_species_count(len(species_rows), options)
    loaded_taxon_ids = fetch_column(
        con, "SELECT taxon_id FROM snapshot WHERE sha256 = ?", input_file.sha256
    )
    for species in species_rows:
        if species["taxon_id"] in loaded_taxon_ids:
            continue
        requested_name = format_requested_name(options.name, species["species"], len(species_rows))
        run_step(
            con,
            "annotations/insert_snapshot",
            **species,
            name=choose_unique_name(con, requested_name, f"{species['species']}-{taken_on}"),
            taken_on=taken_on,
            release=release,
            species_in_file=len(species_rows),
            format=metadata.format,
            header=input_file.header,
            file=input_file.name,
            sha256=input_file.sha256,
            now=get_utc_timestamp(),
        )
    run_step(con, "annotations/insert_rejected", file=input_file.name, sha256=input_file.sha256)
    snapshot_names = fetch_column(
        con, "SELECT name FROM snapshot WHERE sha256 = ?", input_file.sha256
    )
    check_term_resolution(con, snapshot_names, metadata.release_date or taken_on)


def check_species_count(species_count: int, options: LoadOptions) -> None:
    if not species_count:
        raise InvalidDataError(f"it has no rows of taxon {', '.join(options.taxa)}")
    if species_count > MAX_SPECIES:
        raise InvalidDataError(
            f"it has {species_count:,} species, and the limit is {MAX_SPECIES:,}; use --taxon"
        )


def format_requested_name(name: str | None, species: str, species_count: int) -> str | None:
    return f"{name}-{species}" if name and species_count > 1 else name


def choose_date(metadata: AnnotationMetadata, input_file: InputFile, options: LoadOptions) -> date:
    if stated_date := options.date or metadata.generated_on:
        return stated_date
    if not metadata.newest_row_on and input_file.format.requires_date:
        raise InvalidDataError("neither its header nor its rows have a date; give one with --date")
    fallback_date = metadata.newest_row_on or input_file.modified_on
    date_source = "its newest row's date" if metadata.newest_row_on else "its modification date"
    log.warning(
        f"{input_file.name} has no date in its header, so it takes {date_source}, {fallback_date}."
    )
    return fallback_date


def choose_release(
    con: DuckDBPyConnection, options: LoadOptions, header_release_date: date | None, taken_on: date
) -> str:
    if options.release:
        return find_release(con, options.release)
    releases = run_step(
        con, "catalog/choose_release", header_release_date=header_release_date, taken_on=taken_on
    )
    if not releases.values:
        raise StateError(
            "no complete GO release is loaded; add one, such as go-basic.obo, to the same command "
            f"(preferably the one nearest to {header_release_date or taken_on} at {GO_ARCHIVE_URL})"
            ", or run `gowh fetch --references` first"
        )
    return str(releases.values[0][0])
