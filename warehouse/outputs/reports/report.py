"""The report job: writes one page as a self-contained file."""

import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.diff import DiffSettings
from gowh.warehouse.outputs.reports.catalog import build_diff_page, build_overview_page
from gowh.warehouse.outputs.reports.genes import build_gene_page
from gowh.warehouse.outputs.reports.page import Page, render_page
from gowh.warehouse.outputs.reports.runs import build_run_page
from gowh.warehouse.outputs.reports.settings import ReportSettings
from gowh.warehouse.store.atomic_output import write_atomically
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import Rows


def write_report(database: Path, settings: ReportSettings) -> Rows:
    with open_read_only(database) as con:
        page = _build_page(con, settings)
    target = settings.output or Path(build_file_name(page))
    with write_atomically(database, target, settings.force) as temporary_path:
        temporary_path.write_text(render_page(page), "utf-8")
    return Rows(["file", "title"], [(str(target), page.title)])


def _build_page(con: DuckDBPyConnection, settings: ReportSettings) -> Page:
    if settings.run is not None:
        return build_run_page(con, settings.run)
    if settings.gene is not None:
        return build_gene_page(con, settings.gene, settings.species)
    if settings.diff is not None:
        return build_diff_page(con, DiffSettings(*settings.diff))
    return build_overview_page(con)


def build_file_name(page: Page, suffix: str = ".html") -> str:
    return "-".join(re.findall(r"[A-Za-z0-9]+", page.title))[:100] + suffix
