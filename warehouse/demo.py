"""The demo's own steps: loading the bundled files, and running the example queries."""

import tarfile
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.catalog.load import load_files
from gowh.warehouse.errors import StateError
from gowh.warehouse.genes.settings import BacktestSettings
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.papers.suggest import query_terms
from gowh.warehouse.resources import DATA_DIRECTORY
from gowh.warehouse.store.database import is_nonempty_file, open_read_only
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import Rows, fetch_column, run_step

DEMO_DIRECTORY = DATA_DIRECTORY / "demo"
EXAMPLE_TEXT = "Wingless signalling patterns the dorsal-ventral boundary of the wing imaginal disc"


class DemoResults(NamedTuple):
    load_summary: Rows
    predict_summary: Rows
    backtest_summary: Rows
    gene_suggestions: Rows
    text_suggestions: Rows


def reject_other_data(database: Path) -> None:
    """Raise if `database` has other files, so that the old fly data is never mixed with them."""
    if not is_nonempty_file(database):
        return
    checksums = (DEMO_DIRECTORY / "SHA256SUMS").read_text("utf-8").split()[::2]
    with open_read_only(database) as con:
        query = "SELECT name FROM holding WHERE sha256 NOT IN ? ORDER BY 1"
        other_names = fetch_column(con, query, checksums)
    if other_names:
        raise StateError(
            f"{database} holds other data, such as {other_names[0]}. "
            "Use a separate file for the demo: gowh --db demo.duckdb demo"
        )


def extract_bundled_files(directory: Path) -> list[Path]:
    """Extract the bundled files into `directory`, and return their paths."""
    with tarfile.open(DEMO_DIRECTORY / "fly.tar.xz", "r|xz") as archive:
        for member in archive:
            if content := archive.extractfile(member):
                (directory / member.name).write_bytes(content.read())
    return sorted(directory.iterdir())


def load_bundled_files(database: Path) -> Rows:
    with create_temporary_directory() as directory:
        files = extract_bundled_files(directory)
        reject_other_data(database)
        return load_files(database, files)


def build_backtest_settings(database: Path) -> BacktestSettings:
    with open_read_only(database) as con:
        old, new = fetch_column(con, "SELECT name FROM snapshot ORDER BY taken_on")
    return BacktestSettings(old=old, new=new)


def fetch_gene_suggestions(database: Path) -> Rows:
    with open_read_only(database) as con:
        return run_step(con, "genes/select_demo_suggestions")


def suggest_example_terms(database: Path) -> Rows:
    return query_terms(database, SuggestSettings(text=EXAMPLE_TEXT, top=5))
