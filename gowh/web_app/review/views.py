"""The views of the review pages."""

from dataclasses import replace

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError, NotFoundError
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.outputs.reports.papers import MAX_WORKLIST_ROWS, load_paper
from gowh.warehouse.outputs.reports.tables import Table, parse_page_number
from gowh.warehouse.reviews.accept_rules import list_accepted_codes
from gowh.warehouse.reviews.worklist import explain_empty_worklist, select_worklist_page
from gowh.warehouse.store.steps import run_step
from gowh.web_app.forms import RequestParameters, list_present_species
from gowh.web_app.responses import get_http_status
from gowh.web_app.review.filters import build_settings, get_filters, get_row_filters

PAGE_SIZE = 50
PAPER_TEMPLATE = "web_app/review/paper"


def show_worklist(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    filters = get_filters(parameters)
    content = {
        "filters": filters,
        "row_filters": get_row_filters(parameters),
        "all_species": list_present_species(con),
    }
    page = Page("web_app/review/worklist", "Review", content)
    try:
        page.tables["worklist"] = table = _load_worklist_table(con, parameters)
    except (InvalidOptionError, NotFoundError) as error:
        message = str(error).replace("--species", "the species filter")
        page.content["messages"], page.http_status = [message], get_http_status(error)
    else:
        if not table.rows.values:
            page.content["messages"] = [
                explain_empty_worklist(con, build_settings(filters, PAGE_SIZE))
            ]
    return page


def _load_worklist_table(con: DuckDBPyConnection, parameters: RequestParameters) -> Table:
    """Return all rows for a download, else only those of the requested page."""
    filters = get_filters(parameters)
    if "worklist.download" in parameters:
        return Table(select_worklist_page(con, build_settings(filters, MAX_WORKLIST_ROWS)).rows)
    skip = (parse_page_number("worklist", parameters) - 1) * PAGE_SIZE
    rows, total_count = select_worklist_page(con, build_settings(filters, PAGE_SIZE, skip))
    if skip and not total_count:  # A number beyond the last page selects the last page.
        _, total_count = select_worklist_page(con, build_settings(filters, top=1))
        skip = max(total_count - 1, 0) // PAGE_SIZE * PAGE_SIZE
        rows, total_count = select_worklist_page(con, build_settings(filters, PAGE_SIZE, skip))
    return Table(rows, PAGE_SIZE, total_count=total_count)


def show_paper_review(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    page = load_paper(con, parameters.get("id", ""))
    paper_id, filters = page.content["paper"]["paper_id"], get_row_filters(parameters)
    settings = build_settings(filters | {"paper": paper_id}, MAX_WORKLIST_ROWS)
    rows = select_worklist_page(con, settings).rows.to_records()
    # Saving lowers a paper's best score, so the URL keeps the score that the next paper follows.
    score = parameters.get("score") or (rows[0]["score"] if rows else 1)
    content = {
        "rows": rows,
        "filters": filters,
        "form_parameters": {"id": paper_id, **filters, "score": score},
        "evidence_codes": list_accepted_codes(con),
    }
    tables = {"decisions": _load_decisions(con, paper_id)}
    return replace(page, template=PAPER_TEMPLATE, content=page.content | content, tables=tables)


def show_decisions(con: DuckDBPyConnection, _parameters: RequestParameters) -> Page:
    tables = {"decisions": _load_decisions(con, None)}
    return Page("web_app/review/decisions", "Review decisions", {}, tables=tables)


def _load_decisions(con: DuckDBPyConnection, paper_id: str | None) -> Table:
    rows = run_step(con, "reviews/select_latest_reviews", paper_id=paper_id)
    return Table(rows, PAGE_SIZE, ["status", "decision", "reviewer"])
