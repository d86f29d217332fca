"""Builds one tab of the paper page."""

from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import NotFoundError
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.outputs.reports.tables import Table
from gowh.warehouse.reviews.decision import parse_paper_id
from gowh.warehouse.reviews.settings import ReviewSettings
from gowh.warehouse.reviews.worklist import select_worklist_page
from gowh.warehouse.store.steps import Rows, fetch_column, run_step
lazy from gowh.warehouse.papers.worklist.gene_names import GeneDictionary
lazy from gowh.warehouse.papers.worklist.mentions import MentionFinder

TABS = ("summary", "worklist", "authors")
# A value of ReviewSettings.top that selects every row.
MAX_WORKLIST_ROWS = 10**9


def build_paper_page(con: DuckDBPyConnection, requested_id: str, tab: str) -> Page:
    page = load_paper(con, requested_id)
    paper_id = page.content["paper"]["paper_id"]
    page.content |= {"all_tabs": TABS, "tab": tab}
    if tab == "summary":
        species = run_step(con, "reports/select_predicted_species", paper_id=paper_id)
        page.content["predicted_species"] = species.to_records()
    elif tab == "worklist":
        rows, _ = select_worklist_page(con, ReviewSettings(paper=paper_id, top=MAX_WORKLIST_ROWS))
        page.tables[tab] = Table(rows, filter_columns=["symbol", "aspect"])
    else:
        page.tables[tab] = Table(run_step(con, "reports/select_author_papers", paper_id=paper_id))
    return page


def load_paper(con: DuckDBPyConnection, requested_id: str) -> Page:
    """Return a page with the paper's record, the words to mark, its annotations and suggestions.

    Its `http_status` is 404 if the paper is neither loaded nor cited.
    """
    paper = _find_paper(con, requested_id)
    paper_id = paper["paper_id"]
    doi_id = f"DOI:{paper['doi']}" if paper.get("has_unique_doi") else None
    annotations = run_step(
        con, "reports/select_paper_annotations", paper_id=paper_id, doi_id=doi_id
    )
    suggestions = run_step(con, "reports/select_paper_suggestions", paper_id=paper_id)
    query = "SELECT mentioned_as FROM gene_mention WHERE paper_id = ?"
    mentions = fetch_column(con, query, paper_id)
    query = "SELECT name FROM authorship WHERE paper_id = ? ORDER BY position"
    paper |= {
        "authors": fetch_column(con, query, paper_id),
        "is_reviewable": bool(mentions),
        "genes": {*mentions, *_find_annotated_names(con, paper, annotations)},
        "words": {
            word
            for row in suggestions.to_records()
            for word in (row["matched_words"] or "").split(", ")
        },
    }
    tables = {
        "annotations": Table(annotations, filter_columns=["species", "aspect", "evidence"]),
        "suggestions": Table(suggestions),
    }
    http_status = 200 if paper["is_loaded"] or annotations.values else 404
    title = paper.get("title") or paper_id
    return Page("paper", title, {"paper": paper}, tables=tables, http_status=http_status)


def _find_annotated_names(
    con: DuckDBPyConnection, paper: dict[str, Any], annotations: Rows
) -> set[str]:
    """Return the words by which the paper's text names the genes of its `annotations`."""
    texts = [text for field in ("title", "abstract") if (text := paper.get(field))]
    gene_ids = list({row["gene_id"] for row in annotations.to_records()})
    if not (texts and gene_ids):
        return set()
    genes = run_step(con, "reports/select_gene_dictionary", gene_ids=gene_ids).values
    finder = MentionFinder(GeneDictionary(*zip(*genes, strict=True)), [0] * len(genes), [[]])
    return {mention.text for mention in finder.find_mentions(texts)}


def _find_paper(con: DuckDBPyConnection, requested_id: str) -> dict[str, Any]:
    paper_id = parse_paper_id(requested_id.strip()) or ""
    for paper in run_step(con, "reports/select_paper", paper_id=paper_id).to_records():
        return paper | {"is_loaded": True}
    if not paper_id.startswith(("PMID:", "DOI:")):
        raise NotFoundError(f"'{requested_id:.100}' is not a PMID, a DOI or a loaded paper's id.")
    return {"paper_id": paper_id, "is_loaded": False}
