"""Adds a map between gene ids to the warehouse."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.catalog.names import choose_unique_name
from gowh.warehouse.errors import GowhError, InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources.cells import read_delimited_file
from gowh.warehouse.sources.text import InputFile, check_malformed_fraction
from gowh.warehouse.store.steps import get_utc_timestamp, run_step

# Above this fraction of conflicting ids, a table lists interactions or categories.
MAX_CONFLICT_FRACTION = 0.3
# A few ids that each join accessions with different symbols are a valid map.
MAX_UNCHECKED_MERGE_COUNT = 10


def add_id_map(con: DuckDBPyConnection, input_file: InputFile, options: LoadOptions) -> None:
    """Store the file's entries. They take effect when the present is refreshed."""
    read_delimited_file(con, input_file, options.only_taxon_id)
    [(entry_count, malformed_count, first_malformed_line)] = run_step(
        con,
        "id_maps/insert_id_map",
        name=choose_unique_name(con, options.name, input_file.name),
        format=input_file.format.name,
        taxa=options.taxon_ids,
        file=input_file.name,
        sha256=input_file.sha256,
        now=get_utc_timestamp(),
    ).values
    check_malformed_fraction(
        malformed_count,
        entry_count + malformed_count,
        f"line {first_malformed_line} has unexpected columns",
    )
    if not entry_count:
        raise InvalidDataError("it has no ids" + " of that taxon" * bool(options.taxa))
    if input_file.format.name == "isoform_map" and not options.taxa:
        rows = run_step(con, "id_maps/assign_isoform_map", sha256=input_file.sha256).values
        if len(rows) > 1:
            species = ", ".join(name for (name,) in rows)
            raise InvalidDataError(f"its ids occur in {species}; choose one with --taxon")


def replace_id_map(con: DuckDBPyConnection, input_file: InputFile, name: str) -> None:
    """Replace the id map `name` with a downloaded one. An invalid download changes nothing."""
    temporary_name = choose_unique_name(con, None, name)
    try:
        if input_file.format.name != "gene_info":
            raise InvalidDataError(f"{input_file.name} is not a gene_info file")
        add_id_map(con, input_file, LoadOptions(name=temporary_name))
    except GowhError as error:
        run_step(con, "catalog/remove_id_map", name=temporary_name)
        log.warning(f"The id map {name} is not loaded: {error}.")
    else:
        if temporary_name != name:
            run_step(con, "catalog/remove_id_map", name=name)
        run_step(con, "id_maps/replace_id_map", name=name, temporary_name=temporary_name)


def check_id_map_links(con: DuckDBPyConnection, input_files: Sequence[InputFile]) -> None:
    """Apply each format's `if_unlinked` action to a map that adds no valid ids to loaded genes."""
    for input_file in input_files:
        [(link_count, locus_conflict_count, conflict_count, example_id)] = run_step(
            con, "id_maps/count_links", sha256=input_file.sha256
        ).values
        if conflict_count <= MAX_UNCHECKED_MERGE_COUNT:
            conflict_count = locus_conflict_count
        if input_file.format.if_unlinked != "reject":
            if not link_count and input_file.format.if_unlinked == "warn":
                log.warning(f"{input_file.name} names no gene of the present yet.")
        elif not link_count:
            raise InvalidDataError(
                f"Cannot load {input_file.name}: it has columns of ids, like an id map, but too "
                "few of them name loaded genes of one species. Load the annotations first, give "
                "the species with --taxon, or keep the file with --table NAME."
            )
        elif conflict_count > MAX_CONFLICT_FRACTION * link_count:
            raise InvalidDataError(
                f"Cannot load {input_file.name}: it is not an id map, as {conflict_count:,} "
                f"of its {link_count:,} ids, such as {example_id}, would identify several genes. "
                "If it gives each isoform's gene, name its columns `transcript` and `gene`; "
                "otherwise keep it with --table NAME."
            )
