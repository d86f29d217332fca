"""Lists the worklist."""

from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.gene_lookup import find_gene
from gowh.warehouse.catalog.names import find_species, find_term
from gowh.warehouse.log import log
from gowh.warehouse.reviews.decision import parse_paper_id
from gowh.warehouse.reviews.settings import ReviewSettings
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import Rows, fetch_column, run_step


class WorklistPage(NamedTuple):
    rows: Rows
    # The number of rows that match the filters; 0 if the page is past the last of them.
    total_count: int


def fetch_worklist(database: Path, settings: ReviewSettings) -> Rows:
    with open_read_only(database) as con:
        rows, total_count = select_worklist_page(con, settings)
        if not total_count:
            log.warning(explain_empty_worklist(con, settings))
    if (last_number := settings.skip + len(rows.values)) < total_count:
        log.info(
            f"Rows {settings.skip + 1:,} to {last_number:,} of {total_count:,}. "
            f"--skip {last_number} lists the next."
        )
    if any(row["score_kind"] == "uncalibrated score" for row in rows.to_records()):
        log.warning(
            "These scores only rank the rows, as too few curated papers have text to train the "
            "ranker. Run `gowh fetch --papers`, then `gowh suggest`."
        )
    return rows


def select_worklist_page(con: DuckDBPyConnection, settings: ReviewSettings) -> WorklistPage:
    gene = find_gene(con, settings.gene, settings.species) if settings.gene else {}
    columns, values = run_step(
        con,
        "reviews/select_worklist",
        species=find_species(con, settings.species) if settings.species else None,
        paper_id=parse_paper_id(settings.paper),
        locus_id=gene.get("locus_id"),
        taxon_id=gene.get("taxon_id"),
        aspects=list(settings.aspects),
        branch_id=find_term(con, settings.branch)[0] if settings.branch else None,
        include_binding=settings.include_binding,
        include_known=settings.include_known,
        row_limit=settings.top,
        row_offset=settings.skip,
    )
    rows = Rows(columns[:-1], [row[:-1] for row in values])
    return WorklistPage(rows, values[0][-1] if values else 0)


def explain_empty_worklist(con: DuckDBPyConnection, settings: ReviewSettings) -> str:
    if settings.skip:
        return f"The worklist has no matching rows after the first {settings.skip:,}."
    paper_id = parse_paper_id(settings.paper)
    if paper_id and not fetch_column(
        con, "FROM internal.uncurated_paper WHERE paper_id = ?", paper_id
    ):
        return (
            f"{paper_id} has no rows: it is not loaded, an annotation cites it already, or "
            "`gowh suggest` has not covered it."
        )
    if fetch_column(con, "FROM internal.predicted_species LIMIT 1"):
        return (
            "The worklist has no matching rows. It has what is new in the uncurated papers that "
            "`gowh suggest` has covered; --include-known and --include-binding list more."
        )
    return "The worklist has no rows. Load papers that no annotation cites, and run `gowh suggest`."
