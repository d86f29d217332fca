"""A row of the table `review` that has not been saved yet."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from gowh.warehouse.store.steps import run_step

type RowKey = tuple[object, ...]


@dataclass(kw_only=True)
class ReviewRow:
    """`input_index` is the index of the Decision that it was derived from."""

    input_index: int
    decision: str
    paper_id: str | None
    taxon_id: int
    gene_id: str
    locus_id: str
    symbol: str
    term_id: str
    reviewer: str
    note: str | None
    reference: str | None = None
    evidence: str | None = None
    with_from: str | None = None
    reason: str | None = None
    undone_review_id: int | None = None
    # For the dismissal that --instead-of implies: the key of its accept, and then that row's id.
    accept_key: RowKey | None = None
    accept_review_id: int | None = None
    review_id: int | None = None

    @property
    def key(self) -> RowKey:
        """Equal for rows that state the same. A reject applies to every paper."""
        paper_id = None if self.decision == "reject" else self.paper_id
        return (self.decision, paper_id, *self.pair, self.reference, self.evidence)

    @property
    def pair(self) -> tuple[int, str, str]:
        return self.taxon_id, self.locus_id, self.term_id


def stage_rows(con: DuckDBPyConnection, rows: Sequence[ReviewRow]) -> None:
    """Create the temporary table `proposed_review`, whose row_index is the index in `rows`."""
    # One string is much faster to bind than a list.
    records = [vars(row) | {"row_index": index} for index, row in enumerate(rows)]
    run_step(con, "reviews/stage_reviews", rows=json.dumps(records))
