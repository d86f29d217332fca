"""Computes the suggestions for query papers, and warns about their reliability."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError, format_truncated_list
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.log import log
from gowh.warehouse.papers import batches, cache
from gowh.warehouse.papers.methods.gota import MAX_PRIOR_PAPER_COUNT
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.papers.suggester import Suggester, Suggestion
from gowh.warehouse.papers.worklist.rows import WorklistRow
from gowh.warehouse.sources.papers.pmids import parse_pmid
from gowh.warehouse.store.steps import Rows, fetch_column

COLUMNS = (
    *("paper_id", "pmid", *Suggestion._fields[1:-1]),
    *("title", "has_abstract", "is_retracted", "method", "run_id", "species"),
)
MISSING_PAPERS_ADVICE = (
    "To improve the suggestions, add the papers that the annotations cite: run "
    "`gowh fetch --papers`, or `gowh load` those that the view missing_paper lists."
)


class SuggestionResult(NamedTuple):
    method: str
    papers: list[Paper]
    suggestions: list[Suggestion]
    worklist_rows: list[WorklistRow]

    def to_rows(self, run_id: int | None) -> Rows:
        pmids = {paper.paper_id: parse_pmid(paper.paper_id) for paper in self.papers}
        metadata = {
            paper.paper_id: (paper.title or None, bool(paper.abstract), paper.is_retracted)
            for paper in self.papers
        }
        values = [
            (paper_id, pmids[paper_id], *fields, *metadata[paper_id], self.method, run_id, species)
            for paper_id, *fields, species in self.suggestions
        ]
        return Rows(COLUMNS, values)


def compute_suggestions(
    con: DuckDBPyConnection,
    settings: SuggestSettings,
    papers: list[Paper],
    executor: Executor,
    *,
    with_worklist: bool = False,
) -> SuggestionResult:
    papers = _select_papers_with_text(papers, settings.level)
    path = cache.ensure_suggester_file(con, settings)
    if with_worklist and _has_uncurated_paper(con, papers):
        path = cache.ensure_ranker_file(con, path, settings.species)
    suggester = batches.load_suggester(path)
    _warn_about_knowledge_base_size(suggester, settings)
    suggestions, worklist_rows = batches.suggest_in_batches(path, papers, settings, executor)
    matched_ids = {suggestion.paper_id for suggestion in suggestions}
    if unmatched_ids := [paper.paper_id for paper in papers if paper.paper_id not in matched_ids]:
        log.warning(
            f"{suggester.name} has no suggestion for {format_truncated_list(unmatched_ids, 5)}: "
            "no term has a score above 0."
        )
    return SuggestionResult(suggester.name, papers, suggestions, worklist_rows)


def _has_uncurated_paper(con: DuckDBPyConnection, papers: list[Paper]) -> bool:
    curated_ids = set(fetch_column(con, "SELECT DISTINCT paper_id FROM paper_annotation"))
    return any(paper.paper_id not in curated_ids for paper in papers)


def _select_papers_with_text(papers: list[Paper], level: str) -> list[Paper]:
    papers = [paper.restrict_to_level(level) for paper in papers]
    textless_ids = [paper.paper_id for paper in papers if not paper.text]
    fields = "title" if level == "T" else "title or abstract"
    message = f"There is no {fields} for {format_truncated_list(textless_ids, 5) or 'any paper'}."
    if len(textless_ids) == len(papers):
        raise InvalidDataError(message)
    if textless_ids:
        log.warning(message)
    return [paper for paper in papers if paper.text]


def _warn_about_knowledge_base_size(suggester: Suggester, settings: SuggestSettings) -> None:
    paper_count = len(suggester.paper_ids)
    if suggester.name != settings.method:
        log.warning(
            f"--method {settings.method} requires curated papers with text, so "
            f"{suggester.name} is used instead."
        )
    if not paper_count:
        basis = "term text" if suggester.name == "gota-terms" else "term text and frequency"
        log.warning(
            f"No curated paper has text in this warehouse, so terms are ranked by {basis}. "
            f"{MISSING_PAPERS_ADVICE}"
        )
    elif paper_count < MAX_PRIOR_PAPER_COUNT:
        log.warning(
            f"The number of curated papers with text is only {paper_count:,}. "
            f"{MISSING_PAPERS_ADVICE}"
        )
