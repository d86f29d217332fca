"""`gowh suggest`: a recorded job for loaded papers, and a query for any others."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection
lazy from pandas import DataFrame

from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.records import RunInput, record_run
from gowh.warehouse.log import log
from gowh.warehouse.papers import query_papers
from gowh.warehouse.papers.knowledge_base_loader import find_knowledge_base_inputs
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.missing_papers import fetch_missing_keys, list_missing_keys
from gowh.warehouse.papers.results import SuggestionResult, compute_suggestions
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.papers.suggester import Suggestion
from gowh.warehouse.sources.papers.id_lists import PaperKey
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.disk import is_writable
from gowh.warehouse.store.steps import Rows, get_utc_timestamp, insert_frame


def suggest_terms(database: Path, settings: SuggestSettings, executor: Executor) -> Rows:
    """Suggest terms, and record those for loaded papers. Missing PMIDs are fetched first."""
    if settings.is_query:
        return query_terms(database, settings)
    started_at = get_utc_timestamp()
    _fetch_missing_papers(database, settings.pmids)
    with open_read_only(database) as con:
        inputs = find_knowledge_base_inputs(con)
        result = compute_suggestions(con, settings, _load_query_papers(con, settings), executor)
    return result.to_rows(_record_suggestions(database, settings, inputs, started_at, result))


def query_terms(database: Path, settings: SuggestSettings) -> Rows:
    """Suggest terms in this process, and record no run."""
    _fetch_missing_papers(database, settings.pmids)
    with open_read_only(database) as con:
        papers = _load_query_papers(con, settings)
        return compute_suggestions(con, settings, papers, Executor()).to_rows(run_id=None)


def _load_query_papers(con: DuckDBPyConnection, settings: SuggestSettings) -> list[Paper]:
    if settings.text is not None:
        return [query_papers.parse_query_text(settings.text, is_title=settings.level == "T")]
    if settings.file:
        return query_papers.read_query_file(con, settings.file)
    if settings.pmids:
        return query_papers.load_papers_by_key(con, settings.pmids)
    return query_papers.load_candidate_papers(con, settings.all_papers)


def _fetch_missing_papers(database: Path, keys: Sequence[PaperKey] | None) -> None:
    if not keys:
        return
    with open_read_only(database) as con:
        find_knowledge_base_inputs(con)  # Fails before any download if there is no ontology.
        missing_keys = list_missing_keys(con, keys)
    if missing_keys:
        fetch_missing_keys(database, missing_keys, requested_count=len(keys))


def _record_suggestions(
    database: Path,
    settings: SuggestSettings,
    inputs: list[RunInput],
    started_at: datetime,
    result: SuggestionResult,
) -> int | None:
    if not is_writable(database):
        log.warning(f"The directory of {database} is read-only, so the suggestions are not saved.")
        return None
    rows, [spec] = (
        DataFrame(result.suggestions, columns=Suggestion._fields),
        settings.resolve_methods(),
    )
    with open_write_transaction(database) as con:
        run_id = record_run(con, settings, inputs + spec.list_run_inputs(), started_at)
        rows = rows.drop(columns="name").assign(run_id=run_id, method=result.method)
        insert_frame(con, "paper_prediction", rows)
    return run_id
