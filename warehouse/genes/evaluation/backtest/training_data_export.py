"""Writes the training kit: everything that a method may know in a backtest, as files."""

from pathlib import Path

from gowh.warehouse.errors import StateError
from gowh.warehouse.log import log
from gowh.warehouse.store.atomic_output import write_atomically
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import quote_literal, run_step

# Each is written from the table kit_NAME.
FILE_NAMES = ("known.tsv", "annotations.tsv", "targets.tsv", "weights.tsv", "ontology.obo")


def require_unused_directory(directory: Path) -> None:
    if directory.is_file() or any((directory / name).exists() for name in FILE_NAMES):
        raise StateError(
            f"--kit {directory} is a file, or holds a kit already. Name another directory."
        )


def write_training_data(database: Path, snapshot: str, directory: Path) -> None:
    with open_read_only(database) as con:
        run_step(con, "backtest/stage_training_data", old=snapshot)
        directory.mkdir(parents=True, exist_ok=True)
        for name in FILE_NAMES:
            with write_atomically(database, directory / name, force=False) as temporary_path:
                con.execute(
                    f"COPY kit_{Path(name).stem} TO {quote_literal(temporary_path)} "
                    f"(FORMAT csv, DELIMITER '\t', QUOTE '', HEADER {name == 'annotations.tsv'})"
                )
    log.warning(f"The kit is in {directory}: {', '.join(FILE_NAMES)}.")
