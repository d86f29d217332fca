"""Responds to the requests of the review pages."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from gowh.warehouse.errors import GowhError, OverturnError
from gowh.warehouse.log import capture_warnings
from gowh.warehouse.outputs.exports.export import export_rows
from gowh.warehouse.outputs.exports.settings import ExportSettings
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.web_app.forms import Form
from gowh.web_app.page_cache import PageCache, View
from gowh.web_app.responses import build_attachment, build_response
from gowh.web_app.review import cookies
from gowh.web_app.review.decision_form import parse_action, parse_rows, save_form
from gowh.web_app.review.filters import get_row_filters
from gowh.web_app.review.next_paper import find_next_paper
from gowh.web_app.review.views import PAPER_TEMPLATE

GAF_FILE_NAME = "accepted.gaf"
NO_NEXT_PAPER_MESSAGE = "No further paper without a decision matches the filters."


@dataclass
class ReviewHandlers:
    database: Path
    page_cache: PageCache

    def respond_with_view(self, view: View, request: Request, form: Form) -> Response:
        if request.method == "POST":
            return self._save_decisions(view, request, form)
        page = self._load_page(view, request)
        content = page.content | {
            "form": {"by": cookies.get_reviewer(request)},
            "messages": cookies.get_messages(request) + page.content.get("messages", []),
        }
        response = build_response(replace(page, content=content), request.query_params, None)
        cookies.set_messages(response, [])
        return response

    def redirect_to_next_paper(self, request: Request, _form: Form) -> Response:
        filters, messages = get_row_filters(request.query_params), cookies.get_messages(request)
        with self.page_cache.open_cursor() as con:
            paper_id = find_next_paper(con, request.query_params)
        if paper_id:
            return _build_redirect("/review/paper", {"id": paper_id, **filters}, messages)
        return _build_redirect("/review", filters, [*messages, NO_NEXT_PAPER_MESSAGE])

    def download_gaf(self, request: Request, _form: Form) -> Response:
        """Return the standing accepts. The export's warnings become lines of the header."""
        group = request.query_params.get("assigned_by", "").strip() or None
        with create_temporary_directory() as directory, capture_warnings() as warnings:
            path = directory / GAF_FILE_NAME
            export_rows(
                self.database, ExportSettings("accepted_annotation", path, assigned_by=group)
            )
            version_line, *lines = path.read_text("utf-8").splitlines(keepends=True)
        comments = [f"!{warning.replace(str(path), GAF_FILE_NAME)}\n" for warning in warnings]
        return build_attachment(GAF_FILE_NAME, "".join([version_line, *comments, *lines]))

    def _load_page(self, view: View, request: Request) -> Page:
        return self.page_cache.load_view(view, dict(request.query_params))

    def _save_decisions(self, view: View, request: Request, form: Form) -> Response:
        try:
            messages = save_form(self.database, request.query_params.get("id"), form)
        except GowhError as error:
            page = self._build_error_page(view, request, form, error)
            response = build_response(page, request.query_params, error)
        else:
            path = "/review/next" if "next" in parse_action(form) else request.url.path
            response = _build_redirect(path, dict(request.query_params), messages)
        if reviewer := form.get("by", "").strip():
            cookies.set_reviewer(response, reviewer)
        return response

    def _build_error_page(self, view: View, request: Request, form: Form, error: GowhError) -> Page:
        """Return the page with the submitted rows and values."""
        rows = parse_rows(form)
        content = {"form": form, "rows": rows, "messages": str(error).splitlines()}
        if isinstance(error, OverturnError):
            action = parse_action(form) | {"overturn": " ".join(map(str, error.review_ids))}
            # The last line of the error names the command-line option.
            content |= {"messages": error.args[:-1], "confirmation": urlencode(action)}
        try:
            page = self._load_page(view, request)
        except GowhError:
            if not rows:
                raise
            # The warehouse is unreadable, so only the submitted values can be shown.
            codes = sorted({row["evidence"] for row in rows})
            page = Page(PAPER_TEMPLATE, "Review", {"paper": None, "evidence_codes": codes})
        return replace(page, content=page.content | content)


def _build_redirect(path: str, parameters: dict[str, str], messages: list[str]) -> Response:
    response = RedirectResponse(f"{path}?{urlencode(parameters)}", 303)
    cookies.set_messages(response, messages)
    return response
