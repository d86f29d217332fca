"""Loads downloaded proteomes, each of which replaces the sequence set of its name."""

from collections.abc import Mapping
from pathlib import Path

from gowh.warehouse.catalog.load import filter_new_files, summarise_load
from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.catalog.sequence_sets import add_sequence_set, warn_about_unmatched_sequences
from gowh.warehouse.errors import add_error_context
from gowh.warehouse.log import log
from gowh.warehouse.sources.text import unpack_file
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import Rows, run_step


def load_proteomes(database: Path, paths_by_name: Mapping[str, Path]) -> Rows:
    """Load the files whose content is new in one write, and return a summary row for each file."""
    with create_temporary_directory() as directory:
        names = {unpack_file(path, directory / name): name for name, path in paths_by_name.items()}
        input_files = list(names)
        with open_read_only(database) as con:
            if not filter_new_files(con, input_files):
                return summarise_load(con, input_files, [])
        with open_write_transaction(database) as con:
            new_files = filter_new_files(con, input_files)
            for input_file in new_files:
                log.info("Loading %s", input_file.name)
                with add_error_context(f"Cannot load {input_file.name}"):
                    run_step(con, "catalog/remove_sequences", name=names[input_file])
                    add_sequence_set(con, input_file, LoadOptions(name=names[input_file]))
            run_step(con, "sequences/refresh_sequence_genes", key_inputs_changed=True)
            warn_about_unmatched_sequences(con, new_files)
            return summarise_load(con, input_files, [file.sha256 for file in new_files])
