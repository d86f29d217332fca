"""Converts a page or an error to a response: HTML, or the download that the URL requests."""

import io
from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from gowh.warehouse import errors
from gowh.warehouse.outputs.exports.formulas import write_escaped_csv
from gowh.warehouse.outputs.reports.page import Page, render_page
from gowh.warehouse.outputs.reports.report import build_file_name
from gowh.warehouse.outputs.reports.tables import TableView

HTTP_STATUSES: dict[type, int] = {
    errors.InvalidOptionError: 400,
    errors.NotFoundError: 404,
    errors.StateError: 409,
    errors.InvalidDataError: 422,
    errors.ServiceError: 502,
    errors.StorageError: 503,
}
MEDIA_TYPES = {
    "csv": "text/csv",
    "gaf": "text/plain",
    "html": "text/html",
    "pdf": "application/pdf",
    "png": "image/png",
    "svg": "image/svg+xml",
}


def build_response(page: Page, query: Mapping[str, str], error: Exception | None) -> Response:
    if "download" in query and page.inputs is not None:
        return build_attachment(build_file_name(page), render_page(page))
    if page.render_figure and (file_format := query.get("figure.download")):
        return build_attachment(
            build_file_name(page, f".{file_format}"), page.render_figure(file_format)
        )
    for name, table in page.tables.items():
        if f"{name}.download" in query:
            rows = TableView(name, table, query).iterate_download_rows()
            write_escaped_csv(file := io.StringIO(), table.rows.columns, rows)
            return build_attachment(build_file_name(page, f"-{name}.csv"), file.getvalue())
    return HTMLResponse(
        render_page(page, query), get_http_status(error) if error else page.http_status
    )


def build_attachment(file_name: str, content: str | bytes) -> Response:
    headers = {"content-disposition": f'attachment; filename="{file_name}"'}
    return Response(content, headers=headers, media_type=MEDIA_TYPES[file_name.rpartition(".")[2]])


def get_http_status(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.status_code
    return next(
        (status for error_class, status in HTTP_STATUSES.items() if isinstance(error, error_class)),
        500,
    )


def build_error_response(_request: Request, error: Exception) -> Response:
    message = error.detail if isinstance(error, HTTPException) else str(error)
    page = Page("web_app/error", "Request failed", {"messages": [message]})
    return build_response(page, {}, error)
