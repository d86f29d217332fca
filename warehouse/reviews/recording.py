"""Checks decisions on a read-only connection, and saves them in one write."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError, OverturnError, format_truncated_list
from gowh.warehouse.log import log
from gowh.warehouse.reviews.decision import Decision, normalise_decision
from gowh.warehouse.reviews.input_errors import InputErrors
from gowh.warehouse.reviews.resolution import resolve_decisions
from gowh.warehouse.reviews.review_row import stage_rows
from gowh.warehouse.reviews.write_plan import StoredReview, WritePlan, plan_decisions, plan_undos
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, fetch_column, get_utc_timestamp, run_step


def record_decisions(
    database: Path, decisions: Sequence[Decision], *, overturn: bool | Collection[int] = False
) -> Rows:
    """Save all of `decisions` or none, and return their rows; `is_new` is false for a repeat.

    `overturn` permits withdrawing other reviewers' decisions: any, or those with these
    review_ids, such as the `review_ids` of an OverturnError that the user has confirmed.
    """
    errors = InputErrors(decisions)
    with open_read_only(database) as con:
        plan_write = _prepare_planner(con, decisions, errors)
        plan = plan_write(con)
        _check_plan(plan, errors, overturn)
        if not plan.new_rows:
            return _report_plan(con, plan)
    with open_write_transaction(database) as con:
        # Another writer may have saved decisions since the first check.
        plan = plan_write(con)
        _check_plan(plan, errors, overturn)
        _insert_rows(con, plan)
        return _report_plan(con, plan)


def _prepare_planner(
    con: DuckDBPyConnection, decisions: Sequence[Decision], errors: InputErrors
) -> Callable[[DuckDBPyConnection], WritePlan]:
    """Run the checks that need no stored decision, and return a function that runs the others."""
    valid_decisions = {}
    for index, decision in enumerate(decisions):
        with errors.catch_errors(index):
            valid_decisions[index] = normalise_decision(decision)
    undos = {index: undo for index, undo in valid_decisions.items() if undo.decision == "undo"}
    if undos and len(undos) == len(valid_decisions):
        return partial(plan_undos, undos=undos, errors=errors)
    for index in undos:
        errors.add_error(
            index, InvalidOptionError("An undo cannot be saved with other types of decision.")
        )
        del valid_decisions[index]
    return partial(plan_decisions, rows=resolve_decisions(con, valid_decisions, errors))


def _check_plan(plan: WritePlan, errors: InputErrors, overturn: bool | Collection[int]) -> None:
    errors.raise_if_any()
    if overturn is True:
        return
    conflicts = [
        (row, review) for row, review in plan.withdrawals if row.reviewer != review["reviewer"]
    ]
    review_ids = {review["review_id"] for _, review in conflicts}
    if review_ids.issubset(overturn or ()):
        return
    lines = [
        ("" if errors.is_single_decision else f"{errors.labels[row.input_index]}: ")
        + f"This {row.decision} would overturn {_describe_review(review)}."
        for row, review in conflicts
    ]
    lines.append("Nothing was saved. Use --overturn to confirm.")
    raise OverturnError(*lines, review_ids=sorted(review_ids))


def _describe_review(review: StoredReview) -> str:
    names = ("paper_id", "evidence", "with_from", "reason", "note")
    details = ", ".join(filter(None, (review[name] for name in names)))
    return (
        "review {review_id} by {reviewer} at {decided_at:%Y-%m-%d %H:%M} UTC: "
        "{decision} {term_id} for {symbol}".format(**review)
    ) + (f" ({details})" if details else "")


def _insert_rows(con: DuckDBPyConnection, plan: WritePlan) -> None:
    [write_id] = fetch_column(con, "SELECT coalesce(max(review_id), 0) + 1 FROM review")
    review_ids = {row.key: review_id for row, review_id in plan.repeats}
    for review_id, row in enumerate(plan.new_rows, write_id):
        row.review_id = review_ids[row.key] = review_id
    for row in plan.new_rows:
        row.accept_review_id = review_ids[row.accept_key] if row.accept_key else None
    stage_rows(con, plan.new_rows)
    run_step(con, "reviews/insert_reviews", write_id=write_id, decided_at=get_utc_timestamp())


def _report_plan(con: DuckDBPyConnection, plan: WritePlan) -> Rows:
    """Warn about repeats and revoked accepts, and return the stored rows of `plan`."""
    repeated_ids = sorted({review_id for _, review_id in plan.repeats})
    if repeated_ids:
        log.warning(f"Already stored, so not saved again: review {_format_ids(repeated_ids)}.")
    elif not plan.new_rows:
        log.warning("Nothing was saved: no row has a decision.")
    if revoked_ids := {
        review["review_id"]
        for row, review in plan.withdrawals
        if review["decision"] == "accept" and row.decision != "undo"
    }:
        log.warning(f"This revokes the accept of review {_format_ids(revoked_ids)}.")
    new_ids = [row.review_id for row in plan.new_rows]
    return run_step(con, "reviews/select_saved_reviews", new_ids=new_ids, repeated_ids=repeated_ids)


def _format_ids(review_ids: Collection[int]) -> str:
    return format_truncated_list(list(map(str, sorted(review_ids))))
