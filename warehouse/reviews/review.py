"""The job `gowh review`: lists the worklist, or records decisions."""

from dataclasses import replace
from pathlib import Path

from gowh.warehouse.log import log
from gowh.warehouse.reviews.decision import Decision
from gowh.warehouse.reviews.settings import DECISION_OPTIONS, ReviewSettings
from gowh.warehouse.reviews.worklist import fetch_worklist
from gowh.warehouse.store.steps import Rows
lazy from gowh.warehouse.reviews.decision_table import parse_records, read_decision_file
lazy from gowh.warehouse.reviews.recording import record_decisions


def run_review(database: Path, settings: ReviewSettings) -> Rows:
    if not settings.is_decision:
        return fetch_worklist(database, settings)
    rows = record_decisions(database, _list_decisions(settings), overturn=settings.overturn)
    if rows.values and not any(row["is_new"] for row in rows.to_records()):
        log.warning("As nothing was saved, an undo without an id would revert an earlier write.")
    return rows


def _list_decisions(settings: ReviewSettings) -> list[Decision]:
    if (source := settings.decisions) is None:
        decision = Decision(**{name: vars(settings)[name] for name in DECISION_OPTIONS})
        # The second positional argument of an undo is a review_id.
        is_undo = (decision.decision or "").strip().lower() == "undo"
        return [replace(decision, gene=None, review_id=decision.gene) if is_undo else decision]
    decisions = read_decision_file(source) if isinstance(source, str) else parse_records(source)
    return [
        replace(
            decision, by=decision.by or settings.by, species=decision.species or settings.species
        )
        for decision in decisions
    ]
