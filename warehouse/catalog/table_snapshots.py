"""Combines the tables and FASTA files of a species into one snapshot of the series `table`."""

from collections.abc import Sequence
from datetime import date

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.catalog.names import choose_unique_name
from gowh.warehouse.catalog.resolution import check_term_resolution
from gowh.warehouse.catalog.snapshots import (
    check_species_count,
    choose_date,
    choose_release,
    format_requested_name,
)
from gowh.warehouse.errors import InvalidDataError, add_error_context
from gowh.warehouse.log import log
from gowh.warehouse.sources.annotations.reader import AnnotationMetadata
from gowh.warehouse.sources.taxa import (
    CUSTOM_TAXON_IDS,
    list_known_species,
    resolve_taxon_ids,
    to_short_name,
)
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import fetch_column, get_utc_timestamp, run_step


def add_custom_species(con: DuckDBPyConnection, options: LoadOptions) -> None:
    for taxon in options.taxa:
        if (taxon_id := resolve_taxon_ids(taxon)[0]) in CUSTOM_TAXON_IDS and not taxon.isdecimal():
            query = "INSERT OR IGNORE INTO species VALUES (?, ?, ?, []) RETURNING species"
            for name in fetch_column(con, query, taxon_id, to_short_name(taxon), taxon.strip()):
                log.warning(f"{name} is a new species, without an NCBI id or taxon constraints.")


def stage_table(
    con: DuckDBPyConnection,
    input_file: InputFile,
    metadata: AnnotationMetadata,
    options: LoadOptions,
) -> None:
    """Keep the parsed file for `add_table_snapshots`."""
    [(species_count,)] = run_step(
        con,
        "tables/stage_table",
        taxa=options.taxon_ids,
        header=input_file.header,
        release_date=metadata.release_date,
        file=input_file.name,
        format=metadata.format,
        sha256=input_file.sha256,
        dated=choose_date(metadata, input_file, options),
    ).values
    check_species_count(species_count, options)
    run_step(con, "annotations/insert_rejected", file=input_file.name, sha256=input_file.sha256)


def select_proteomes(
    con: DuckDBPyConnection, input_files: Sequence[InputFile], options: LoadOptions
) -> list[InputFile]:
    """Return the stored FASTA files of `input_files` whose proteins are yet to become genes."""
    if not input_files:
        return []
    rows = run_step(
        con,
        "tables/select_proteomes",
        checksums=[input_file.sha256 for input_file in input_files],
        curated_taxa=[int(species.taxon_ids[0]) for species in list_known_species()],
        is_recombined=options.is_recombined,
        has_taxon_option=bool(options.taxa),
    )
    return [input_file for input_file in input_files if (input_file.sha256,) in rows.values]


def add_table_snapshots(
    con: DuckDBPyConnection, proteomes: Sequence[InputFile], options: LoadOptions
) -> list[str]:
    """Add a snapshot for each species of the staged tables and `proteomes`; return checksums."""
    for proteome in proteomes:
        run_step(
            con,
            "tables/stage_proteins",
            file=proteome.name,
            sha256=proteome.sha256,
            dated=options.date,
        )
    files_by_taxon = con.execute(
        "SELECT taxon_id, string_agg(file, ', ' ORDER BY file) FROM staged_file "
        "GROUP BY ALL ORDER BY ALL"
    ).fetchall()
    added_files = {}
    for taxon_id, file_names in files_by_taxon:
        with add_error_context(f"Cannot load {file_names}"):
            if added := _add_snapshot(con, taxon_id, options, len(files_by_taxon)):
                added_files[added[0]] = file_names, added[1]
    # The species of one file are checked together.
    for sha256, (file_names, release_date) in added_files.items():
        with add_error_context(f"Cannot load {file_names}"):
            query = "SELECT name FROM snapshot WHERE sha256 = ?"
            check_term_resolution(con, fetch_column(con, query, sha256), release_date)
    return list(added_files)


def _add_snapshot(
    con: DuckDBPyConnection, taxon_id: int, options: LoadOptions, species_count: int
) -> tuple[str, date] | None:
    """Return the checksum and the date of the release that suits it, or None if nothing is new."""
    [(species, newest_date, has_undated_file, release_date, is_unchanged, reused_id)] = run_step(
        con,
        "tables/combine_files",
        taxon_id=taxon_id,
        kept_files=_choose_kept_files(con, taxon_id, options),
    ).values
    if is_unchanged:
        return None
    if reused_id:
        raise InvalidDataError(
            f"two FASTA files of {species} have different proteins with the id {reused_id[:60]!r}; "
            "load one of them with `--earlier-files drop`, or give each its own --taxon"
        )
    taken_on = options.date or (date.today() if has_undated_file else newest_date)
    requested_name = format_requested_name(options.name, species, species_count)
    [(sha256,)] = run_step(
        con,
        "tables/insert_snapshot",
        name=choose_unique_name(con, requested_name, f"{species}-{taken_on}"),
        taxon_id=taxon_id,
        species=species,
        taken_on=taken_on,
        stated_date=options.date,
        release=choose_release(con, options, release_date, taken_on),
        now=get_utc_timestamp(),
    ).values
    return sha256, release_date or taken_on


def _choose_kept_files(con: DuckDBPyConnection, taxon_id: int, options: LoadOptions) -> list[str]:
    """Return the files of the species' previous snapshot that the new one also has."""
    rows = run_step(con, "tables/select_earlier_files", taxon_id=taxon_id, date=options.date).values
    if options.earlier_files == "drop":
        return []
    has_other_proteins, kept_files = any(row[-1] for row in rows), []
    for file, file_format, new_version, _ in rows:
        if options.earlier_files == "keep":
            kept_files.append(file)
        elif new_version:
            log.warning(
                f"{new_version} replaces its earlier version {file}. To have both, load {file} "
                "again with `--earlier-files keep`."
            )
        elif has_other_proteins and file_format != "FASTA":
            log.warning(f"{file} is left out: the new FASTA file gives its ids to other proteins.")
        else:
            kept_files.append(file)
    if kept_files:
        log.warning(f"The new snapshot also has the earlier files {', '.join(kept_files)}.")
    return kept_files


def warn_about_unmatched_tables(con: DuckDBPyConnection, checksums: list[str]) -> None:
    for file, matched_count, id_count, example_id in run_step(
        con, "tables/select_unmatched_files", checksums=checksums
    ).values:
        log.warning(
            f"{file}: {matched_count:,} of its {id_count:,} ids belong to a gene of the FASTA "
            f"file. The others, such as {example_id}, are genes of their own. If they are not, "
            "load a table with the columns `protein` and `gene`."
        )
