"""The content of a page, and its rendering as HTML."""

import base64
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined

from gowh.warehouse.jobs.records import PACKAGE_VERSION
from gowh.warehouse.outputs.reports.external_links import find_external_link
from gowh.warehouse.outputs.reports.tables import Table, TableView
from gowh.warehouse.outputs.reports.text_marks import mark_text
from gowh.warehouse.store.steps import Rows, fetch_rows, get_utc_timestamp


@dataclass
class Page:
    """`content` has the template's variables. A page with `inputs` gets a citation footer.

    `tables` are paged, and `render_figure` returns the page's figure in a file format.
    """

    template: str
    title: str
    content: dict[str, Any]
    inputs: Rows | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    render_figure: Callable[[str], bytes] | None = None
    http_status: int = 200


def render_page(page: Page, query: Mapping[str, str] | None = None) -> str:
    """Return the HTML of `page` for a URL's `query`, or for a file, without links to the app."""
    versions = {"go-warehouse": PACKAGE_VERSION, "DuckDB": duckdb.__version__}
    variables = {
        "page": page,
        "is_served": query is not None,
        "query": dict(query or {}),
        "tables": {name: TableView(name, table, query) for name, table in page.tables.items()},
        "versions": versions,
        "generated_at": get_utc_timestamp(),
    }
    return _get_environment().get_template(f"{page.template}.html").render(variables | page.content)


def fetch_loaded_files(con: DuckDBPyConnection, names: list[str]) -> Rows:
    query = "SELECT kind, name, file, sha256 FROM loaded_file WHERE name IN ?::VARCHAR[]"
    return fetch_rows(con.execute(f"{query} ORDER BY ALL", [names]))


def hash_script(script: str) -> str:
    """Return the source expression by which a Content-Security-Policy allows only `script`."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("gowh.warehouse.outputs.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        hash_script=hash_script,
        format_value=_format_value,
        format_p_value=_format_p_value,
        find_external_link=find_external_link,
        mark_text=mark_text,
    )
    return environment


def _format_value(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float() | Decimal():
            return f"{value:,.0f}" if abs(float(value)) >= 100 else f"{value:#.3g}"
        case list() | tuple():
            return ", ".join(map(str, value))
        case _:
            return str(value)


def _format_p_value(p: float) -> str:
    return "p < 1e-16" if p < 1e-16 else f"p = {p:.0e}" if p < 0.001 else f"p = {p:.3f}"
