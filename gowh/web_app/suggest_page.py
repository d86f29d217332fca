"""The home page: suggests terms for a pasted text, or for PMIDs and DOIs."""

import re
from pathlib import Path

from gowh.warehouse.errors import GowhError, InvalidOptionError
from gowh.warehouse.log import capture_warnings
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.outputs.reports.runs import group_rows
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.papers.suggest import query_terms
from gowh.warehouse.settings import ASPECTS
from gowh.warehouse.store.database import open_read_only
from gowh.web_app.forms import FormResult, RequestParameters, list_present_species
from gowh.web_app.search_page import build_gene_list_page

MAX_PAPER_COUNT = 50
PROSE_PATTERN = re.compile(r" (?:the|of|and|in) ")


def handle_suggest_form(database: Path, form: RequestParameters) -> FormResult:
    """Return the form and, if it was submitted, the suggested terms or the listed genes."""
    text, rows, error = form.get("text"), [], None
    species, aspect = form.get("species") or None, form.get("aspect") or None
    all_species = [species] if species else []  # Keeps the selection if the query below fails.
    with capture_warnings() as messages:
        try:
            with open_read_only(database) as con:
                all_species = list_present_species(con)
            if text is not None:
                settings = _build_settings(text, species, aspect)
                if page := _detect_gene_list(database, settings):
                    return FormResult(page, None, is_stored=True)
                rows = query_terms(database, settings).to_records()
        except GowhError as caught_error:
            error = caught_error
            messages.append(str(error))
    content = {
        "text": text or "",
        "species": species,
        "aspect": aspect,
        "all_species": all_species,
        "papers": group_rows(rows, "paper_id"),
        "messages": messages,
    }
    return FormResult(Page("web_app/suggest", "GO terms for a paper", content), error)


def _build_settings(text: str, species: str | None, aspect: str | None) -> SuggestSettings:
    settings = SuggestSettings(text=text, species=species, aspect=aspect or ASPECTS)
    if (paper_count := len(settings.pmids or ())) > MAX_PAPER_COUNT:
        raise InvalidOptionError(
            f"The form accepts at most {MAX_PAPER_COUNT} PMIDs and DOIs; got {paper_count:,}. "
            "`gowh suggest` has no limit."
        )
    return settings


def _detect_gene_list(database: Path, settings: SuggestSettings) -> Page | None:
    if not settings.text or PROSE_PATTERN.search(settings.text):
        return None
    with open_read_only(database) as con:
        return build_gene_list_page(con, settings.text)
