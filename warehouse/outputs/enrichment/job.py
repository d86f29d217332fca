"""The enrich job: runs the tests, and writes any figure and report."""

from pathlib import Path

from gowh.warehouse.analysis.enrichment.job import compute_enrichment
from gowh.warehouse.analysis.enrichment.settings import EnrichSettings
from gowh.warehouse.log import capture_warnings
from gowh.warehouse.store.atomic_output import check_target, write_atomically
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import Rows
lazy from gowh.warehouse.outputs.enrichment.figures import draw_main_figure, render_figure
lazy from gowh.warehouse.outputs.enrichment.report import build_enrichment_page
lazy from gowh.warehouse.outputs.reports.page import render_page


def run_enrichment(database: Path, settings: EnrichSettings) -> Rows:
    for target in filter(None, (settings.plot, settings.report)):
        check_target(database, target, settings.force)
    contents = {}
    with open_read_only(database) as con:
        with capture_warnings() as notes:
            result = compute_enrichment(con, settings)
        if isinstance(result, Rows):
            return result
        if settings.plot:
            file_format = settings.plot.suffix.lower()[1:]
            contents[settings.plot] = render_figure(draw_main_figure, result, file_format)
        if settings.report:
            page = build_enrichment_page(con, result, notes)
            contents[settings.report] = render_page(page).encode()
    for target, content in contents.items():
        with write_atomically(database, target, settings.force) as temporary_path:
            temporary_path.write_bytes(content)
    return result.tabulate_terms()
