"""Compares new rows with the stored decisions: which are repeats, and what the others withdraw."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import NotFoundError
from gowh.warehouse.reviews.decision import Decision
from gowh.warehouse.reviews.input_errors import InputErrors
from gowh.warehouse.reviews.review_row import ReviewRow, stage_rows
from gowh.warehouse.store.steps import run_step

# A row of the view review_status.
type StoredReview = dict[str, Any]


@dataclass
class WritePlan:
    new_rows: list[ReviewRow] = field(default_factory=list)
    # Each row that is stored already, with the review_id of the stored one.
    repeats: list[tuple[ReviewRow, int]] = field(default_factory=list)
    # Each new row, with a decision that it supersedes or undoes.
    withdrawals: list[tuple[ReviewRow, StoredReview]] = field(default_factory=list)


def plan_decisions(con: DuckDBPyConnection, rows: Sequence[ReviewRow]) -> WritePlan:
    stage_rows(con, rows)
    superseded_reviews = defaultdict(list)
    for review in run_step(con, "reviews/select_superseded_reviews").to_records():
        superseded_reviews[review["row_index"]].append(review)
    plan = WritePlan()
    for index, row in enumerate(rows):
        reviews = superseded_reviews[index]
        if reviews and all(_is_repeat(row, review) for review in reviews):
            plan.repeats.append((row, reviews[0]["review_id"]))
        else:
            plan.new_rows.append(row)
            plan.withdrawals += [(row, review) for review in reviews]
    return plan


def _is_repeat(row: ReviewRow, review: StoredReview) -> bool:
    """Return whether `row` adds nothing to `review`, which it would supersede."""
    if row.accept_key:  # The dismissal that --instead-of implies never replaces a stored one.
        return bool(review["decision"] == "dismiss")
    return (
        (row.decision, row.with_from) == (review["decision"], review["with_from"])
        and (row.decision == "reject" or row.paper_id == review["paper_id"])
        and row.reason in (None, review["reason"])
        and row.note in (None, review["note"])
    )


def plan_undos(
    con: DuckDBPyConnection, undos: Mapping[int, Decision], errors: InputErrors
) -> WritePlan:
    """Plan one row for each decision that `undos` revert. Add to `errors`."""
    result = run_step(
        con,
        "reviews/select_undo_targets",
        input_indices=list(undos),
        review_ids=[undo.review_id for undo in undos.values()],
        reviewers=[undo.by for undo in undos.values()],
    )
    records = result.to_records()
    for index in undos.keys() - {record["input_index"] for record in records}:
        errors.add_error(index, _build_missing_target_error(undos[index]))
    plan = WritePlan()
    for review in {record["review_id"]: record for record in records}.values():
        undo = undos[review["input_index"]]
        copied_columns = (
            "input_index",
            "paper_id",
            "taxon_id",
            "gene_id",
            "locus_id",
            "symbol",
            "term_id",
        )
        row = ReviewRow(
            decision="undo",
            reviewer=str(undo.by),
            note=undo.note,
            undone_review_id=review["review_id"],
            **{name: review[name] for name in copied_columns},
        )
        if review["status"] == "undone":
            plan.repeats.append((row, review["withdrawing_review_id"]))
        else:
            plan.new_rows.append(row)
            plan.withdrawals.append((row, review))
    return plan


def _build_missing_target_error(undo: Decision) -> NotFoundError:
    if undo.review_id is None:
        return NotFoundError(f"{undo.by} has no standing decision to undo.")
    return NotFoundError(
        f"No accept, reject or dismissal has the review_id {undo.review_id}; review_status lists "
        "them. To revert an undo, make the decision again."
    )
