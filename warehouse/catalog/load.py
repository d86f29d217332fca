"""The load job: any mix of ontologies, annotations, id maps, sequences and papers, in one write."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from itertools import chain, islice
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog import present
from gowh.warehouse.catalog.id_maps import add_id_map, check_id_map_links, replace_id_map
from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.catalog.names import choose_unique_name
from gowh.warehouse.catalog.papers import add_papers
from gowh.warehouse.catalog.releases import add_release
from gowh.warehouse.catalog.row_loss_check import hold_truncated_snapshots
from gowh.warehouse.catalog.sequence_sets import add_sequence_set, warn_about_unmatched_sequences
from gowh.warehouse.catalog.snapshots import add_snapshots
from gowh.warehouse.catalog.table_snapshots import (
    add_custom_species,
    add_table_snapshots,
    select_proteomes,
    stage_table,
    warn_about_unmatched_tables,
)
from gowh.warehouse.catalog.taxon_files import add_taxon_file
from gowh.warehouse.errors import InvalidOptionError, add_error_context
from gowh.warehouse.log import log
from gowh.warehouse.sources.annotations.reader import parse_annotations
from gowh.warehouse.sources.formats import Role
from gowh.warehouse.sources.text import InputFile, unpack_file
from gowh.warehouse.store.database import is_nonempty_file, open_read_only, open_write_transaction
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import Rows, fetch_column, run_step

IGNORED_OPTIONS_WARNING = (
    "The options have no effect on a file that is already loaded. `gowh pin` changes its "
    "release; for another name, date or GPI, `gowh remove` it and load it again."
)
DEFAULT_LOAD_OPTIONS = LoadOptions()


def load_files(
    database: Path,
    files: Sequence[Path],
    options: LoadOptions = DEFAULT_LOAD_OPTIONS,
    *,
    is_unattended: bool = False,
    downloaded_id_maps: Mapping[str, Path] = frozendict(),
) -> Rows:
    """Load all the files or none, and return a summary row for each loaded entry.

    With `is_unattended`, the row-loss check also applies to small files. Each of
    `downloaded_id_maps` replaces the map of its name.
    """
    if not files:
        raise InvalidOptionError("Specify at least one file to load.")
    with create_temporary_directory() as temporary_directory:
        input_files = _unpack_files(files, temporary_directory, options.taxon_ids)
        _validate_options(options, input_files)
        companions = _filter_by_role(input_files, "companion")
        id_maps = {
            name: unpack_file(path, temporary_directory / f"{name}.txt")
            for name, path in downloaded_id_maps.items()
        }
        fasta_files = _filter_by_role(input_files, "sequences")
        if is_nonempty_file(database):
            with open_read_only(database) as con:
                new_files = _select_pending_files(con, input_files, options)
                if not (
                    new_files
                    or _select_outdated_id_maps(con, id_maps, new_files)
                    or select_proteomes(con, fasta_files, options)
                ):
                    has_companions = companions and not is_unattended
                    if options.name or options.date or options.release or has_companions:
                        log.warning(IGNORED_OPTIONS_WARNING)
                    return summarise_load(con, input_files, [], list(id_maps))

        with open_write_transaction(database, create=True) as con:
            new_files, held_names = _select_pending_files(con, input_files, options), list[str]()
            id_maps = _select_outdated_id_maps(con, id_maps, new_files)
            added_checksums = [
                file.sha256 for file in (*new_files, *id_maps.values()) if not _is_table(file)
            ]
            add_custom_species(con, options)
            other_options = (
                LoadOptions(taxon=options.taxa)
                if _filter_by_role(input_files, "snapshot")
                else options
            )
            if (
                id_maps
                or any(file.role != "papers" for file in new_files)
                or select_proteomes(con, fasta_files, options)
            ):
                with present.refresh_present_on_exit(con):
                    added_checksums += _add_gene_data(
                        con, input_files, new_files, options, other_options
                    )
                    for name, input_file in id_maps.items():
                        log.info("Loading %s", input_file.name)
                        replace_id_map(con, input_file, name)
                    held_names = hold_truncated_snapshots(
                        con, added_checksums, is_unattended=is_unattended
                    )
                check_id_map_links(con, _filter_by_role(new_files, "id_map"))
                warn_about_unmatched_sequences(con, _filter_by_role(new_files, "sequences"))
                warn_about_unmatched_tables(con, added_checksums)
            add_paper_files(con, _filter_by_role(new_files, "papers"), other_options.name)
            return summarise_load(
                con, input_files, added_checksums, [*held_names, *downloaded_id_maps]
            )


def _select_pending_files(
    con: DuckDBPyConnection, input_files: list[InputFile], options: LoadOptions
) -> list[InputFile]:
    new_files = filter_new_files(con, input_files)
    return [
        file
        for file in input_files
        if file in new_files or (options.is_recombined and _is_table(file))
    ]


def _select_outdated_id_maps(
    con: DuckDBPyConnection, id_maps: dict[str, InputFile], new_files: list[InputFile]
) -> dict[str, InputFile]:
    """Return the `id_maps` to load.

    NCBI rewrites its files daily, so a loaded map is replaced only along with new annotations.
    """
    loaded_names = fetch_column(con, "SELECT name FROM loaded_file")
    return {
        name: input_file
        for name, input_file in id_maps.items()
        if filter_new_files(con, [input_file])
        and (name not in loaded_names or _filter_by_role(new_files, "snapshot"))
    }


def _filter_by_role(input_files: list[InputFile], role: Role) -> list[InputFile]:
    return [input_file for input_file in input_files if input_file.role == role]


def _validate_options(options: LoadOptions, input_files: list[InputFile]) -> None:
    annotation_files = _filter_by_role(input_files, "snapshot")
    fasta_files = _filter_by_role(input_files, "sequences") if options.taxa else []
    target_files = annotation_files or fasta_files or input_files
    # The tables of a species become one snapshot.
    if annotation_files and all(map(_is_table, annotation_files)):
        target_files = target_files[:1]
    companions = _filter_by_role(input_files, "companion")
    if companions and not any(input_file.format.uses_companions for input_file in input_files):
        raise InvalidOptionError(
            f"{companions[0].name} describes a GPAD file. Load both in one command."
        )
    if (options.name or options.date) and len(target_files) > 1:
        raise InvalidOptionError(
            "--name and --date describe one file. Load the files one at a time."
        )
    if options.date and not fasta_files and target_files[0].role not in ("snapshot", "release"):
        raise InvalidOptionError(
            "--date is for annotations, ontologies and FASTA files with --taxon, not for papers, "
            "id maps or taxon files."
        )
    if options.release and not (annotation_files or fasta_files):
        raise InvalidOptionError("--release is for annotation files. --name names an ontology.")
    if options.taxa and not any(
        input_file.role in ("snapshot", "id_map", "sequences") for input_file in input_files
    ):
        raise InvalidOptionError("--taxon is for annotation files, id maps and sequences.")


def _is_table(input_file: InputFile) -> bool:
    return input_file.format.name == "table"


def _add_gene_data(
    con: DuckDBPyConnection,
    input_files: list[InputFile],
    new_files: list[InputFile],
    options: LoadOptions,
    other_options: LoadOptions,
) -> list[str]:
    """Add all `new_files` but papers, and return the checksums of the new table snapshots."""
    # Loading a release mostly uses one core, so the first annotation file is parsed concurrently.
    with con.cursor() as parser_cursor, ThreadPoolExecutor(1) as pool:
        parser_cursor.execute("USE gowh; SET enable_progress_bar = false")
        run_step(parser_cursor, "tables/create_staging_tables")
        companions, taxon_id = _filter_by_role(input_files, "companion"), options.only_taxon_id
        parse_tasks = (
            (
                input_file,
                pool.submit(parse_annotations, parser_cursor, input_file, companions, taxon_id),
            )
            for input_file in _filter_by_role(new_files, "snapshot")
        )
        started_tasks = list(islice(parse_tasks, 1))
        has_fasta_target = options.taxa and _filter_by_role(input_files, "sequences")
        release_options = LoadOptions() if has_fasta_target else other_options
        _add_releases(con, _filter_by_role(new_files, "release"), release_options)
        for input_file, future in chain(started_tasks, parse_tasks):
            with _enter_file_context(input_file):
                add_rows = stage_table if _is_table(input_file) else add_snapshots
                add_rows(parser_cursor, input_file, future.result(), options)
        for input_file in _filter_by_role(new_files, "sequences"):
            with _enter_file_context(input_file):
                add_sequence_set(con, input_file, other_options)
        proteomes = select_proteomes(con, _filter_by_role(input_files, "sequences"), options)
        if options.name and proteomes:
            # --name is for the snapshot, so the sequence set takes the name of its file.
            query = "UPDATE history.sequence_set SET name = ? WHERE name = ? AND sha256 = ?"
            name = choose_unique_name(con, None, proteomes[0].name)
            con.execute(query, [name, options.name, proteomes[0].sha256]).fetchall()
        checksums = add_table_snapshots(parser_cursor, proteomes, options)
    for input_file in _filter_by_role(new_files, "id_map"):
        with _enter_file_context(input_file):
            add_id_map(con, input_file, other_options)
    for input_file in _filter_by_role(new_files, "taxon_file"):
        with _enter_file_context(input_file):
            add_taxon_file(con, input_file, other_options.name)
    return checksums


def _add_releases(
    con: DuckDBPyConnection, input_files: list[InputFile], options: LoadOptions
) -> None:
    for input_file in input_files:
        with _enter_file_context(input_file):
            add_release(con, input_file, options.name, options.date)
    if input_files:
        run_step(con, "catalog/mark_partial_releases")


def add_paper_files(
    con: DuckDBPyConnection, input_files: list[InputFile], name: str | None = None
) -> None:
    for input_file in input_files:
        with _enter_file_context(input_file):
            add_papers(con, input_file, name)
    if input_files:
        run_step(con, "papers/merge_records")
        present.refresh_worklist(con)  # A record can link a paper to a cited DOI.


def _enter_file_context(input_file: InputFile) -> AbstractContextManager[None]:
    log.info("Loading %s", input_file.name)
    return add_error_context(f"Cannot load {input_file.name}")


def _unpack_files(
    files: Sequence[Path], temporary_directory: Path, taxa: list[int]
) -> list[InputFile]:
    """Unpack `files`, and keep only the first of those with equal checksums."""

    def unpack_source(index: int, source: Path) -> InputFile:
        with add_error_context(f"Cannot load {source}"):
            return unpack_file(source, temporary_directory / f"{index}.txt", taxa)

    log.info("Reading %s", files[0].name if len(files) == 1 else f"{len(files)} files")
    files_by_checksum: dict[str, InputFile] = {}
    with ThreadPoolExecutor() as pool:
        for input_file in pool.map(unpack_source, range(len(files)), files):
            files_by_checksum.setdefault(input_file.sha256, input_file)
    return list(files_by_checksum.values())


def filter_new_files(con: DuckDBPyConnection, input_files: list[InputFile]) -> list[InputFile]:
    loaded_checksums = {
        sha256 for (sha256,) in run_step(con, "catalog/select_loaded_checksums").values
    }
    return [
        input_file
        for input_file in input_files
        if input_file.sha256 not in loaded_checksums and input_file.role != "companion"
    ]


def summarise_load(
    con: DuckDBPyConnection,
    input_files: list[InputFile],
    added_checksums: list[str],
    names: Sequence[str] = (),
) -> Rows:
    """Return a row for each entry that was loaded from `input_files` or has one of `names`."""
    summary = run_step(
        con,
        "catalog/summarise_load",
        checksums=[input_file.sha256 for input_file in input_files],
        added_checksums=added_checksums,
        names=list(names),
    )
    for row in summary.to_records():
        if row["outcome"] == "loaded" and row["rejected"]:
            log.warning(
                f"{row['name']}: malformed rows were skipped. "
                'List them with `gowh sql "FROM rejected_row"`.'
            )
    return summary
