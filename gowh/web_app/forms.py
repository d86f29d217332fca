"""Reads submitted forms, and defines what their handlers return."""

from collections.abc import Mapping
from email.parser import BytesParser
from email.policy import HTTP
from typing import NamedTuple
from urllib.parse import parse_qsl

from anyio import to_thread
from duckdb import DuckDBPyConnection
from starlette.exceptions import HTTPException
from starlette.requests import Request

from gowh.warehouse.errors import GowhError
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.store.steps import fetch_column

MAX_FORM_MEGABYTES, MAX_UPLOAD_MEGABYTES = 1, 20

RequestParameters = Mapping[str, str]


class Upload(NamedTuple):
    """`file_name` is the client's text, and must not be used as a path."""

    file_name: str
    content: bytes


class Form(dict[str, str]):
    """The text fields of a form, with its files in `uploads`."""

    def __init__(self) -> None:
        self.uploads: dict[str, Upload] = {}


class FormResult(NamedTuple):
    """A form's page. After an `error`, it shows the message and keeps the submitted values.

    If `is_stored`, the client is redirected to the page, so that its links and a reload work.
    """

    page: Page
    error: GowhError | None
    is_stored: bool = False


async def read_form(request: Request, max_megabytes: int) -> Form:
    body, form = bytearray(), Form()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_megabytes * 1_000_000:
            raise HTTPException(413, f"The form exceeds the limit of {max_megabytes} MB.")
    content_type = request.headers.get("content-type", "")
    if content_type.startswith("multipart/form-data"):
        return await to_thread.run_sync(_parse_multipart, content_type, body)
    form.update(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
    return form


def _parse_multipart(content_type: str, body: bytearray) -> Form:
    form, header = Form(), f"Content-Type: {content_type}\r\n\r\n".encode()
    for part in BytesParser(policy=HTTP).parsebytes(header + body).iter_parts():
        name = part.get_param("name", header="content-disposition")
        content = part.get_payload(decode=True)
        if not (isinstance(name, str) and isinstance(content, bytes)):
            raise HTTPException(400, "A part of the form has no name or no content.")
        if file_name := part.get_filename():
            form.uploads[name] = Upload(file_name, content)
        else:
            form[name] = content.decode(errors="replace")
    return form


def list_present_species(con: DuckDBPyConnection) -> list[str]:
    """Return the options of a form's species field."""
    query = "SELECT species FROM snapshot WHERE is_present AND NOT is_minor ORDER BY 1"
    return fetch_column(con, query)
