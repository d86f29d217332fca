"""The enrichment form: tests a pasted or uploaded list, table of results or ranking."""

import re
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.analysis.enrichment.job import compute_enrichment
from gowh.warehouse.analysis.enrichment.settings import EnrichSettings
from gowh.warehouse.errors import GowhError, InvalidOptionError
from gowh.warehouse.log import capture_warnings
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import Rows, fetch_column
from gowh.web_app.forms import MAX_UPLOAD_MEGABYTES, Form, FormResult, Upload, list_present_species
lazy from gowh.warehouse.outputs.enrichment.report import build_enrichment_page

# The form sets only these options: others name files on the server.
MAIN_OPTIONS = ("species", "aspects", "evidence", "method")
ADVANCED_OPTIONS = (
    *("gene_column", "p_column", "fold_change_column", "max_p", "min_log_fold_change"),
    *("direction", "by", "rank", "min_size", "max_size", "min_score"),
)
# The reader detects every other format, and compression, from the content.
RANKING_SUFFIX = re.compile(r"(?i)\.rnk(\.\w+)?$")


def handle_enrichment_form(database: Path, form: Form) -> FormResult:
    """Return the results if the form was submitted and is valid, else the form."""
    error, choices = None, {name: [form.get(name, "")] for name in ("species", "evidence")}
    try:
        with open_read_only(database) as con:
            choices = {
                "species": list_present_species(con),
                "evidence": fetch_column(con, "SELECT DISTINCT name FROM evidence_set ORDER BY 1"),
            }
            if form or form.uploads:
                return FormResult(_run_enrichment(con, form), None, is_stored=True)
    except GowhError as caught_error:
        error = caught_error
    messages = [str(error)] if error else []
    messages += [f"Select {upload.file_name} again." for upload in form.uploads.values()]
    content = {
        "form": form,
        "choices": choices,
        "advanced_options": [EnrichSettings.options[name] for name in ADVANCED_OPTIONS],
        "max_megabytes": MAX_UPLOAD_MEGABYTES,
        "messages": messages,
    }
    return FormResult(Page("web_app/enrich", "Enrichment", content), error)


def _run_enrichment(con: DuckDBPyConnection, form: Form) -> Page:
    inputs = {
        name: upload for name in ("genes", "background") if (upload := _get_input(form, name))
    }
    if "genes" not in inputs:
        raise InvalidOptionError("Paste genes, or select a file.")
    options = {name: _parse_option(form, name) for name in (*MAIN_OPTIONS, *ADVANCED_OPTIONS)}
    with create_temporary_directory() as directory, capture_warnings() as notes:
        file_names = {}
        for name, upload in inputs.items():
            suffix = ".rnk" if RANKING_SUFFIX.search(upload.file_name) else ".txt"
            (path := directory / f"{name}{suffix}").write_bytes(upload.content)
            options[name], file_names[str(path)] = path, upload.file_name
        try:
            result = compute_enrichment(con, EnrichSettings.from_values(options))
        except GowhError as error:
            error.args = (_replace_paths(str(error), file_names),)
            raise
    assert not isinstance(result, Rows)  # Only --show and --compare return rows.
    page = build_enrichment_page(con, result, [_replace_paths(note, file_names) for note in notes])
    page.parameters |= {name: upload.file_name for name, upload in inputs.items()}
    return page


def _get_input(form: Form, name: str) -> Upload | None:
    """Return the file or the pasted text of the input `name`."""
    text, upload = form.get(name, ""), form.uploads.get(f"{name}_file")
    if text.strip() and upload:
        raise InvalidOptionError(f"Give the {name} as text or as a file, not both.")
    return Upload(f"the pasted {name}", text.encode()) if text.strip() else upload


def _parse_option(form: Form, name: str) -> Any:
    text, value_type = form.get(name, "").strip(), EnrichSettings.options[name].item_type
    try:
        return value_type(text) if text else None
    except ValueError:
        return text  # EnrichSettings rejects it, with the option's name and type.


def _replace_paths(message: str, file_names: dict[str, str]) -> str:
    for path, file_name in file_names.items():
        message = message.replace(path, file_name)
    return message
