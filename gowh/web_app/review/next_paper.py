"""Finds the next paper to review."""

from itertools import count

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.reviews.worklist import select_worklist_page
from gowh.warehouse.store.steps import fetch_column
from gowh.web_app.forms import RequestParameters
from gowh.web_app.review.filters import build_settings, get_row_filters

ROW_BATCH_SIZE = 3000


def find_next_paper(con: DuckDBPyConnection, parameters: RequestParameters) -> str | None:
    """Return the first paper without a standing decision that ranks after `id` with `score`.

    A paper ranks as its best row that matches the filters.
    """
    try:
        cursor = -float(parameters.get("score", "inf")), parameters.get("id", "")
    except ValueError:
        raise InvalidOptionError(
            f"score must be a number; got {parameters['score']!r:.20}."
        ) from None
    query = "SELECT DISTINCT paper_id FROM review_status WHERE status = 'standing'"
    excluded_ids = {cursor[1], *fetch_column(con, query)}
    for skip in count(0, ROW_BATCH_SIZE):
        settings = build_settings(get_row_filters(parameters), ROW_BATCH_SIZE, skip)
        rows, total_count = select_worklist_page(con, settings)
        for row in rows.to_records():
            paper_id: str = row["paper_id"]
            if paper_id not in excluded_ids and (-row["score"], paper_id) > cursor:
                return paper_id
            excluded_ids.add(paper_id)
        if skip + ROW_BATCH_SIZE >= total_count:
            break
    return None
