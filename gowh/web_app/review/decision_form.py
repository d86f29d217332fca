"""Converts the review form to decisions, and saves them.

The fields of row N are named N.FIELD. They include the row's displayed values, so that the form
can be shown again after an error, even if the row has left the worklist.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import parse_qsl

from gowh.warehouse.catalog.names import find_term
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.log import capture_warnings
from gowh.warehouse.reviews.decision import Decision
from gowh.warehouse.reviews.recording import record_decisions
from gowh.warehouse.store.database import open_read_only
from gowh.web_app.forms import RequestParameters

type SubmittedRow = defaultdict[str, str]


def parse_action(form: RequestParameters) -> dict[str, str]:
    """Return the pressed button's parameters, which may be `next`, `undo` and `overturn`."""
    return dict(parse_qsl(form.get("action", "")))


def parse_rows(form: RequestParameters) -> list[SubmittedRow]:
    rows = defaultdict[str, SubmittedRow](lambda: defaultdict(str))
    for name, value in form.items():
        index, separator, field = name.partition(".")
        if separator:
            rows[index][field] = value.strip()
    return list(rows.values())


def save_form(database: Path, paper_id: str | None, form: RequestParameters) -> list[str]:
    """Save the decisions of `form` in one write, and return the messages for the reviewer."""
    action, reviewer = parse_action(form), form.get("by", "").strip()
    decisions = [
        _build_decision(database, row, choice, paper_id, reviewer)
        for row in parse_rows(form)
        if (choice := row["choice"] or form.get("default_choice"))
    ]
    if "undo" in action:
        if decisions:
            raise InvalidOptionError("Save or clear the rows' decisions before an undo.")
        decisions = [
            Decision(decision="undo", review_id=review_id, by=reviewer, label=f"Review {review_id}")
            for review_id in action["undo"].split()
        ]
    if not decisions:
        if "next" in action:
            return []
        raise InvalidOptionError("Nothing was saved: no row has a decision.")
    if not reviewer:
        raise InvalidOptionError("Enter your name.")
    overturn = set(map(int, re.findall(r"[0-9]{1,9}", action.get("overturn", ""))))
    with capture_warnings() as warnings:
        reviews = record_decisions(database, decisions, overturn=overturn).to_records()
    counts = Counter(review["decision"] for review in reviews if review["is_new"])
    summary = ", ".join(f"{decision} ({count:,})" for decision, count in counts.items())
    subject = f" for {paper_id}" if paper_id else ""
    return [f"Saved{subject}: {summary}.", *warnings] if counts else warnings


def _build_decision(
    database: Path, row: SubmittedRow, choice: str, paper_id: str | None, reviewer: str
) -> Decision:
    """`choice` is a type of decision, and for a dismissal may have a reason after a space."""
    decision_type, _, reason = choice.partition(" ")
    decision = Decision(
        decision=decision_type,
        reason=reason,
        paper=paper_id,
        gene=row["gene_id"],
        term=row["term_id"],
        species=row["species"],
        evidence=row["evidence"],
        reference=row["reference"],
        with_from=row["with_from"],
        note=row["note"] if row["choice"] else None,
        by=reviewer,
        label=f"{row['symbol']}, {row['name']}",
    )
    # Without a gene or a term, a dismissal would also apply to rows that the form does not show.
    if not (decision.gene and decision.term):
        raise InvalidOptionError("Each row of the form requires gene_id and term_id.")
    if decision_type == "accept" and row["new_term"]:
        with open_read_only(database) as con:
            decision.instead_of, decision.term = decision.term, find_term(con, row["new_term"])[0]
    return decision
