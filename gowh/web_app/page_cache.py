"""Keeps built pages in memory, and one connection to the current version of the warehouse."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from duckdb import DuckDBPyConnection

from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.store.atomic_replace import IS_WINDOWS
from gowh.warehouse.store.database import Fingerprint, get_fingerprint, open_read_only
from gowh.web_app.forms import RequestParameters

MAX_PAGE_COUNT, MAX_ROW_COUNT = 100, 300_000

# A view's page is cached, so it must depend only on the warehouse and the parameters.
View = Callable[[DuckDBPyConnection, RequestParameters], Page]


class PageStore:
    """Evicts the least recently used pages beyond MAX_PAGE_COUNT or MAX_ROW_COUNT."""

    def __init__(self) -> None:
        self._pages, self._lock = OrderedDict[Hashable, Page](), Lock()

    def get_page(self, key: Hashable) -> Page | None:
        with self._lock:
            if key in self._pages:
                self._pages.move_to_end(key)
            return self._pages.get(key)

    def add_page(self, key: Hashable, page: Page) -> None:
        with self._lock:
            self._pages[key] = page
            while len(self._pages) > 1 and self._is_over_limit():
                self._pages.popitem(last=False)

    def _is_over_limit(self) -> bool:
        tables = (table for page in self._pages.values() for table in page.tables.values())
        row_count = sum(len(table.rows.values) for table in tables)
        return len(self._pages) > MAX_PAGE_COUNT or row_count > MAX_ROW_COUNT


class PageCache:
    """Builds a page once for each version of the file, so that paging repeats no query."""

    def __init__(self, database: Path) -> None:
        self._database, self._lock, self._pages = database, Lock(), PageStore()
        self._fingerprint: Fingerprint | None = None
        self._connection: DuckDBPyConnection | None = None

    def load_view(self, view: View, parameters: RequestParameters) -> Page:
        key = view, frozenset(parameters.items())
        with self._lock:
            self._discard_outdated_version()
            pages = self._pages
        if page := pages.get_page(key):
            return page
        with self.open_cursor() as cursor:
            page = view(cursor, parameters)
        pages.add_page(key, page)
        return page

    @contextmanager
    def open_cursor(self) -> Iterator[DuckDBPyConnection]:
        with self._lock:
            self._discard_outdated_version()
            connection = self._connection or open_read_only(self._database)
            # On Windows, an open connection would block every write.
            self._connection = None if IS_WINDOWS else connection
        with connection.cursor() as cursor:
            yield cursor.execute("USE gowh; SET enable_progress_bar = false")

    def _discard_outdated_version(self) -> None:
        if (fingerprint := get_fingerprint(self._database)) != self._fingerprint:
            # Requests in progress keep their references to the previous connection.
            self._fingerprint, self._connection, self._pages = fingerprint, None, PageStore()
