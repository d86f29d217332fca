"""The views of the routes that show a report's page."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.diff import DiffSettings
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import parse_choice
from gowh.warehouse.outputs.reports import genes, papers, terms
from gowh.warehouse.outputs.reports.catalog import build_diff_page, build_overview_page
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.outputs.reports.runs import build_run_page, load_runs_table
from gowh.web_app.forms import RequestParameters
from gowh.web_app.search_page import build_gene_choice_page


def show_runs(con: DuckDBPyConnection, _parameters: RequestParameters) -> Page:
    return Page("web_app/runs", "Runs", {}, tables={"runs": load_runs_table(con)})


def show_overview(con: DuckDBPyConnection, _parameters: RequestParameters) -> Page:
    return build_overview_page(con)


def show_gene(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    query_text, species = parameters.get("id", ""), parameters.get("species") or None
    tabs = list(genes.TABS) if "download" in parameters else [_parse_tab(parameters, genes.TABS)]
    try:
        return genes.build_gene_page(con, query_text, species, tabs)
    except InvalidOptionError:
        return build_gene_choice_page(con, query_text, species)


def show_term(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    return terms.build_term_page(con, parameters["term_id"], _parse_tab(parameters, terms.TABS))


def show_paper(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    tab = _parse_tab(parameters, papers.TABS)
    return papers.build_paper_page(con, parameters.get("id", ""), tab)


def _parse_tab(parameters: RequestParameters, tabs: Sequence[str]) -> str:
    return parse_choice("tab", parameters.get("tab", tabs[0]), tabs)


def show_run(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    return build_run_page(con, int(parameters["run_id"]))


def show_diff(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    return build_diff_page(con, DiffSettings(parameters.get("old", ""), parameters.get("new", "")))
