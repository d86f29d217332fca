"""Loads the GO subgraph above some terms, and lays it out."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.outputs.reports.graph import GraphLayout, lay_out_graph
from gowh.warehouse.store.steps import run_step


def lay_out_aspects(
    con: DuckDBPyConnection, statuses: dict[str, str]
) -> dict[str, list[GraphLayout]]:
    rows = run_step(con, "reports/select_ancestor_graph", term_ids=list(statuses)).to_records()

    def add_status(row: dict[str, Any]) -> dict[str, Any]:
        return {key: row[key] for key in row if key != "aspect"} | {
            "status": statuses.get(row["term_id"])
        }

    return {
        aspect: lay_out_graph(list(map(add_status, aspect_rows)))
        for aspect, aspect_rows in groupby(rows, itemgetter("aspect"))
    }
