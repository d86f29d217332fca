"""Searches genes, terms and papers, and looks up a pasted list of genes."""

import re

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.names import find_species
from gowh.warehouse.errors import InvalidDataError, InvalidOptionError
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.outputs.reports.tables import Table
from gowh.warehouse.reviews.decision import parse_paper_id
from gowh.warehouse.sources.wrapped_list import parse_list
from gowh.warehouse.store.steps import run_step
from gowh.web_app.forms import RequestParameters

PAGE_SIZE = 25
MAX_QUERY_LENGTH, MAX_PHRASE_LENGTH = 10_000, 200
# A text is a gene list if more than this fraction of its entries are genes.
MIN_GENE_FRACTION = 0.6
GO_ID_PATTERN = re.compile(r"(?i)\bGO[:_]\d{7}\b")
TRANSCRIPT_ID_PATTERN = re.compile(r"(?i)\b(AT[1-5CM]G\d{5})\.\d+\b")


def show_search(con: DuckDBPyConnection, parameters: RequestParameters) -> Page:
    text = " ".join(parameters.get("q", "").split())
    if not 0 < len(text) <= MAX_QUERY_LENGTH:
        raise InvalidOptionError(
            f"The search text must have 1 to {MAX_QUERY_LENGTH:,} characters; got {len(text):,}. "
            "The enrichment page accepts longer gene lists."
        )
    tables = _search_phrase(con, text) if len(text) <= MAX_PHRASE_LENGTH else {}
    if not tables and (page := build_gene_list_page(con, text)):
        return page
    return Page("web_app/search", f"Search: {text[:80]}", {"query_text": text}, tables=tables)


def _search_phrase(con: DuckDBPyConnection, text: str) -> dict[str, Table]:
    """Return the tables that have rows."""
    tables = {}
    if term_ids := GO_ID_PATTERN.findall(text):
        terms = run_step(con, "reports/select_terms_by_id", term_ids=term_ids)
    else:
        terms = run_step(con, "reports/search_terms", text=text)
        gene_text, species = _split_species(con, text)
        genes = run_step(con, "reports/search_genes", text=gene_text, species=species)
        tables["genes"] = Table(genes, PAGE_SIZE, ["species"])
    tables["terms"] = Table(terms, PAGE_SIZE, ["aspect"])
    tables["papers"] = Table(run_step(con, "reports/search_papers", paper_id=parse_paper_id(text)))
    return {name: table for name, table in tables.items() if table.rows.values}


def _split_species(con: DuckDBPyConnection, text: str) -> tuple[str, str | None]:
    """Separate the name of a loaded species from the start or the end of `text`."""
    for name, species in run_step(con, "reports/select_species_names").values:
        pattern = re.escape(name)
        if match := re.fullmatch(rf"(?i){pattern},? (.+)|(.+?),? (?:in )?\(?{pattern}\)?", text):
            return match[1] or match[2], species
    return text, None


def build_gene_list_page(con: DuckDBPyConnection, text: str) -> Page | None:
    """Return the genes that `text` lists, or None if it is not a list of genes."""
    try:
        entries = list(
            dict.fromkeys(parse_list(TRANSCRIPT_ID_PATTERN.sub(r"\1", text).splitlines()))
        )
    except InvalidDataError:
        return None
    if len(entries) < 2:
        return None
    rows = run_step(con, "reports/select_listed_genes", entries="\n".join(entries))
    matched_count = len({row["entry"] for row in rows.to_records() if row["gene_id"]})
    if matched_count <= MIN_GENE_FRACTION * len(entries):
        return None
    content = {"entries": entries, "matched_count": matched_count}
    tables = {"genes": Table(rows, filter_columns=["species", "matched_by"])}
    return Page("web_app/gene_list", "Gene list", content, tables=tables)


def build_gene_choice_page(con: DuckDBPyConnection, text: str, species: str | None) -> Page:
    """Return links to the several genes that `text` names."""
    species = species and find_species(con, species)
    rows = run_step(con, "reports/select_gene_choices", text=text, species=species)
    title = f"'{text}' matches several genes"
    content, tables = {"query_text": text}, {"genes": Table(rows)}
    return Page("web_app/search", title, content, tables=tables, http_status=400)
