"""Converts accepts, rejects and dismissals to rows of `review`, and checks them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError, NotFoundError, format_truncated_list
from gowh.warehouse.log import log
from gowh.warehouse.reviews.accept_rules import check_accepts
from gowh.warehouse.reviews.decision import Decision
from gowh.warehouse.reviews.input_errors import InputErrors
from gowh.warehouse.reviews.name_lookup import NameLookup
from gowh.warehouse.reviews.review_row import ReviewRow, stage_rows
from gowh.warehouse.store.steps import run_step

# A row of the step select_dismissible_rows.
type DismissibleRow = dict[str, Any]


def resolve_decisions(
    con: DuckDBPyConnection, decisions: Mapping[int, Decision], errors: InputErrors
) -> list[ReviewRow]:
    """Return the distinct rows of `decisions`, which are keyed by input index. Add to `errors`."""
    lookup = NameLookup(con, decisions.values())
    rows, group_dismissals = list[ReviewRow](), {}
    for index, decision in decisions.items():
        with errors.catch_errors(index):
            if decision.decision == "dismiss" and decision.paper not in lookup.loaded_papers:
                raise NotFoundError(
                    f"{decision.paper} is not a loaded paper, so it has no row to dismiss."
                )
            if decision.gene and decision.term:
                rows += _resolve_decision(index, decision, lookup)
            else:
                group_dismissals[index] = decision
    if group_dismissals:
        rows += _expand_dismissals(con, group_dismissals, rows, lookup, errors)
    check_accepts(con, rows, errors)
    _check_contradictions(con, rows, errors)
    if papers := {row.paper_id for row in rows if row.paper_id} - lookup.loaded_papers:
        verb = "is not a loaded paper" if len(papers) == 1 else "are not loaded papers"
        log.warning(f"{format_truncated_list(sorted(papers))} {verb}. Check the id.")
    return _merge_repeated_rows(rows)


def _resolve_decision(index: int, decision: Decision, lookup: NameLookup) -> list[ReviewRow]:
    gene = lookup.find_gene(decision)
    row = _build_row(index, decision, gene, lookup.find_term(str(decision.term)))
    suggested_term_id = (
        lookup.find_term(decision.instead_of) if decision.instead_of else row.term_id
    )
    is_dismissal = decision.decision == "dismiss" or suggested_term_id != row.term_id
    key = decision.paper, gene["taxon_id"], gene["locus_id"], suggested_term_id
    if is_dismissal and key not in lookup.listed_rows:
        raise NotFoundError(
            f"The worklist has no row for {decision.paper}, {row.symbol} and {suggested_term_id}."
        )
    if suggested_term_id == row.term_id:
        return [row]
    dismissal = Decision(
        decision="dismiss", paper=decision.paper, reason="wrong-term", by=decision.by
    )
    return [row, replace(_build_row(index, dismissal, gene, suggested_term_id), accept_key=row.key)]


def _build_row(index: int, decision: Decision, gene: Mapping[str, Any], term_id: str) -> ReviewRow:
    return ReviewRow(
        input_index=index,
        decision=str(decision.decision),
        paper_id=decision.paper,
        term_id=term_id,
        reviewer=str(decision.by),
        **{name: gene[name] for name in ("taxon_id", "gene_id", "locus_id", "symbol")},
        **{
            name: vars(decision)[name]
            for name in ("reference", "evidence", "with_from", "reason", "note")
        },
    )


def _expand_dismissals(
    con: DuckDBPyConnection,
    dismissals: Mapping[int, Decision],
    explicit_rows: Sequence[ReviewRow],
    lookup: NameLookup,
    errors: InputErrors,
) -> list[ReviewRow]:
    """Expand dismissals without a gene or a term to worklist rows, other than `explicit_rows`."""
    paper_ids = list({dismissal.paper for dismissal in dismissals.values()})
    rows_by_paper = defaultdict(list)
    for record in run_step(
        con, "reviews/select_dismissible_rows", paper_ids=paper_ids
    ).to_records():
        rows_by_paper[record["paper_id"]].append(record)
    rows = list[ReviewRow]()
    for index, dismissal in dismissals.items():
        with errors.catch_errors(index):
            matches = _filter_worklist_rows(rows_by_paper[dismissal.paper], dismissal, lookup)
            open_rows = [match for match in matches if not match["is_dismissed"]]
            # With no open row, this repeats the standing dismissals, and stores nothing.
            template = dismissal if open_rows else replace(dismissal, reason=None, note=None)
            rows += [
                _build_row(index, template, match, match["term_id"])
                for match in open_rows or matches
            ]
    explicit_keys = {(row.paper_id, row.pair) for row in explicit_rows}
    return [row for row in rows if (row.paper_id, row.pair) not in explicit_keys]


def _filter_worklist_rows(
    rows: list[DismissibleRow], dismissal: Decision, lookup: NameLookup
) -> list[DismissibleRow]:
    filters = {"species": lookup.find_species(dismissal.species)}
    if dismissal.gene:
        gene = lookup.find_gene(dismissal)
        filters |= {"species": gene["species"], "locus_id": gene["locus_id"]}
    if dismissal.term:
        filters["term_id"] = lookup.find_term(dismissal.term)
    matches = [
        row for row in rows if all(value in (None, row[name]) for name, value in filters.items())
    ]
    if not matches:
        names = filter(None, [dismissal.paper, dismissal.gene, dismissal.term, dismissal.species])
        raise NotFoundError(f"The worklist has no row for {' and '.join(names)}.")
    return matches


def _check_contradictions(
    con: DuckDBPyConnection, rows: Sequence[ReviewRow], errors: InputErrors
) -> None:
    stage_rows(con, rows)
    for index, other_index in run_step(con, "reviews/select_contradictions").values:
        row, other_row = rows[index], rows[other_index]
        message = (
            f"The {row.decision} of {row.term_id} for {row.symbol} conflicts with the "
            f"{other_row.decision} at {errors.labels[other_row.input_index]}. Keep one of them."
        )
        errors.add_error(row.input_index, InvalidOptionError(message))


def _merge_repeated_rows(rows: Sequence[ReviewRow]) -> list[ReviewRow]:
    """Keep one row per key and paper, with the notes of all rows of its key."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.key].append(row)
    merged_rows = dict[object, ReviewRow]()
    for key, group in groups.items():
        merged_values: dict[str, Any] = {
            "note": "; ".join(dict.fromkeys(row.note for row in group if row.note)) or None,
            "reason": next((row.reason for row in group if row.reason), None),
            "accept_key": next((row.accept_key for row in group if row.accept_key), None),
        }
        for row in group:
            merged_rows.setdefault((key, row.paper_id), replace(row, **merged_values))
    if repeat_count := len(rows) - len(merged_rows):
        log.warning(
            f"Decisions that repeat another of the input are stored once: {repeat_count:,}."
        )
    return list(merged_rows.values())
