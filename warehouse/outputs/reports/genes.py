"""Builds the gene page. The web app shows one of its tabs, and a report has all."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.gene_lookup import GeneMatch, find_gene
from gowh.warehouse.genes import describe
from gowh.warehouse.genes.settings import DEFAULT_SUGGESTION_COUNT
from gowh.warehouse.outputs.reports.ancestor_graphs import lay_out_aspects
from gowh.warehouse.outputs.reports.page import Page, fetch_loaded_files
from gowh.warehouse.outputs.reports.tables import Table
from gowh.warehouse.settings import ASPECTS
from gowh.warehouse.store.steps import Rows, fetch_rows, run_step

TABS = ("summary", "suggestions", "annotations", "graph", "history")
SUMMARY_PAGE_SIZE = 10


def build_gene_page(
    con: DuckDBPyConnection, query_text: str, species: str | None, tabs: Sequence[str] = TABS
) -> Page:
    gene = _find_linked_gene(con, query_text, species) or find_gene(con, query_text, species)
    [series] = run_step(con, "reports/select_gene_series", **gene).to_records()
    [names] = run_step(con, "reports/select_gene_names", **gene).to_records()
    run_step(con, "reports/stage_gene_annotations", **gene)
    terms = run_step(con, "reports/select_gene_summary")
    content: dict[str, Any] = {
        "gene": gene | names,
        "series": series,
        "all_tabs": TABS,
        "tabs": tabs,
    }
    tables: dict[str, Table] = {}
    if {"summary", "suggestions", "graph"}.intersection(tabs):
        content |= _load_suggestions(con, gene, terms)
    if {"graph", "history"}.intersection(tabs):
        run_step(con, "reports/stage_gene_history", **gene)
    if "summary" in tabs:
        tables |= _build_summary_tables(con, terms)
    if "suggestions" in tabs:
        reasons = run_step(con, "reports/select_gene_reasons", **gene)
        content["reasons_by_term"] = {row[0]: row[1] for row in reasons.values}
    if "annotations" in tabs:
        rows = run_step(con, "reports/select_gene_annotations")
        tables["annotations"] = Table(rows, 50, ["aspect", "evidence_type", "relation"], None)
    if "graph" in tabs:
        content |= _load_graphs(con, terms, content["suggestions"])
    if "history" in tabs:
        rows = run_step(con, "reports/select_gene_history")
        tables["history"] = Table(rows, 50, ["change", "aspect", "today"], None)
    parameters = {
        "gene": gene["gene_id"],
        "suggestions for each aspect": DEFAULT_SUGGESTION_COUNT,
    }
    parameters |= {f"run {run['run_id']}": run["parameters"] for run in series["runs"] or ()}
    title = f"{gene['symbol']} ({gene['species']})"
    inputs = fetch_loaded_files(con, series["inputs"])
    return Page("gene", title, content, inputs, parameters, tables)


def _find_linked_gene(
    con: DuckDBPyConnection, gene_id: str, species: str | None
) -> GeneMatch | None:
    """Look up the exact id and species of a link, which is much faster than `find_gene`."""
    query = "FROM gene WHERE gene_id = ? AND species = ?"
    return next(iter(fetch_rows(con.execute(query, [gene_id, species])).to_records()), None)


def _load_suggestions(con: DuckDBPyConnection, gene: GeneMatch, terms: Rows) -> dict[str, Any]:
    run_step(con, "genes/stage_top_suggestions", top=DEFAULT_SUGGESTION_COUNT, **gene)
    query = "FROM top_suggestion ORDER BY list_position(?, aspect), rank"
    suggestions = fetch_rows(con.execute(query, [list(ASPECTS)]))
    statuses = {term["status"] for term in terms.to_records()}
    statuses |= {"suggested"} if suggestions.values else set()
    return {
        "suggestions": suggestions.to_records(),
        "messages": list(filter(None, [describe.explain_missing_results(con, gene, statuses)])),
        "score_note": describe.explain_score_kinds(suggestions, with_four_year=True),
    }


def _build_summary_tables(con: DuckDBPyConnection, terms: Rows) -> dict[str, Table]:
    """Return the known terms of each aspect, the other terms by status, and the papers."""
    values_by_name: dict[str, list[Sequence[Any]]] = {}
    for term, values in zip(terms.to_records(), terms.values, strict=True):
        name = term["aspect"] if term["status"] == "known" else term["status"]
        values_by_name.setdefault(name, []).append(values)
    rows_by_name = {name: Rows(terms.columns, values) for name, values in values_by_name.items()}
    rows_by_name["papers"] = run_step(con, "reports/select_gene_papers")
    return {
        name: Table(rows, SUMMARY_PAGE_SIZE, max_report_rows=None)
        for name, rows in rows_by_name.items()
    }


def _load_graphs(
    con: DuckDBPyConnection, terms: Rows, suggestions: list[dict[str, Any]]
) -> dict[str, Any]:
    added_ids = {term_id for (term_id,) in run_step(con, "reports/select_added_terms").values}
    known_terms = [term for term in terms.to_records() if term["status"] == "known"]
    # A known term, e.g. with IEA evidence, can also be suggested. Known takes precedence.
    statuses = {term["term_id"]: "suggested" for term in suggestions} | {
        term["term_id"]: "added" if term["term_id"] in added_ids else "known"
        for term in known_terms
    }
    unqualified_ids = {term["term_id"] for term in known_terms if not term["qualifier"]}
    return {
        "statuses": statuses,
        "layouts_by_aspect": lay_out_aspects(con, statuses),
        "qualifiers": {
            term["term_id"]: term["qualifier"]
            for term in known_terms
            if term["term_id"] not in unqualified_ids
        },
    }
