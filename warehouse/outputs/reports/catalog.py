"""Builds the overview page and the diff page."""

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog import diff
from gowh.warehouse.outputs.reports.page import Page, fetch_loaded_files
from gowh.warehouse.outputs.reports.runs import group_rows, load_runs_table
from gowh.warehouse.outputs.reports.tables import Table
from gowh.warehouse.store.steps import fetch_column, run_step

MAX_CHARTED_SPECIES = 10
DIFF_PAGE_SIZE = 25


def build_overview_page(con: DuckDBPyConnection) -> Page:
    counts = run_step(con, "reports/count_annotations")
    bars = run_step(con, "reports/select_evidence_bars", species_limit=MAX_CHARTED_SPECIES)
    content = {
        "charts": {
            chart: group_rows(rows, "heading")
            for (chart,), rows in group_rows(bars.to_records(), "chart").items()
        },
        "max_charted_species": MAX_CHARTED_SPECIES,
        "papers": run_step(con, "reports/count_papers"),
        "workflows": run_step(con, "workflows/select_workflows"),
        "messages": fetch_column(con, "SELECT message FROM held_snapshot ORDER BY 1"),
    }
    tables = {
        "species": Table(run_step(con, "reports/select_species")),
        "annotations": Table(counts),
        "snapshots": Table(run_step(con, "reports/select_snapshots"), max_report_rows=None),
        "runs": load_runs_table(con),
    }
    inputs = fetch_loaded_files(con, fetch_column(con, "SELECT name FROM loaded_file"))
    return Page("overview", "Warehouse overview", content, inputs, tables=tables)


def build_diff_page(con: DuckDBPyConnection, settings: diff.DiffSettings) -> Page:
    warnings = diff.stage_diff(con, settings)
    content = {"summary": run_step(con, "diff/select_summary").to_records(), "messages": warnings}
    tables = {
        name: Table(run_step(con, f"reports/{step}"), DIFF_PAGE_SIZE, filter_columns)
        for name, step, filter_columns in (
            ("terms", "select_changed_terms", ["aspect", "main_cause"]),
            ("genes", "select_changed_genes", ["main_cause"]),
            ("retired", "select_retired_terms", ["aspect", "change"]),
        )
    }
    names = [settings.old, settings.new]
    names += fetch_column(con, "SELECT release FROM snapshot WHERE name IN (?, ?)", *names)
    title = f"From {settings.old} to {settings.new}"
    return Page("diff", title, content, fetch_loaded_files(con, names), vars(settings), tables)
