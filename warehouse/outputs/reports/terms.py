"""Builds one tab of the term page."""

from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import NotFoundError
from gowh.warehouse.genes.describe import explain_score_kinds
from gowh.warehouse.outputs.reports.ancestor_graphs import lay_out_aspects
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.outputs.reports.tables import Table
from gowh.warehouse.store.steps import fetch_column, run_step

# The filter columns of each tab's table, whose rows come from the step select_term_TAB.
FILTER_COLUMNS = {
    "genes": ["species", "evidence_type", "annotated", "object_class"],
    "predictions": ["species"],
    "relations": ["relation"],
    "history": [],
}
TABS = tuple(FILTER_COLUMNS)
MAX_ANCESTOR_DISTANCE = 3


def build_term_page(con: DuckDBPyConnection, requested_id: str, tab: str) -> Page:
    matches = run_step(con, "reports/select_term", term_id=requested_id.upper()).to_records()
    if not matches:
        raise NotFoundError(f"The present release has no term {requested_id}.")
    [term] = matches
    term_id = term["term_id"]
    rows = run_step(con, f"reports/select_term_{tab}", term_id=term_id)
    content: dict[str, Any] = {
        "term": term,
        "requested_id": requested_id.upper(),
        "all_tabs": TABS,
        "tab": tab,
        "relations": rows
        if tab == "relations"
        else run_step(con, "reports/select_term_relations", term_id=term_id),
    }
    if tab == "predictions":
        content["score_note"] = explain_score_kinds(rows, with_four_year=True)
    if tab == "relations":
        query = "SELECT ancestor_id FROM term_ancestor WHERE term_id = ? AND distance <= ?"
        ancestors = fetch_column(con, query, term_id, MAX_ANCESTOR_DISTANCE)
        statuses = dict.fromkeys(ancestors, "ancestor") | {term_id: "known"}
        content["layouts_by_aspect"] = lay_out_aspects(con, statuses)
    tables = {tab: Table(rows, filter_columns=FILTER_COLUMNS[tab])}
    return Page("term", term["name"], content, tables=tables)
