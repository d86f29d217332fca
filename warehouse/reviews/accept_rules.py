"""Checks that each accept produces a valid GAF row."""

import re
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError, build_unknown_name_error
from gowh.warehouse.reviews.input_errors import InputErrors
from gowh.warehouse.reviews.review_row import ReviewRow, stage_rows
from gowh.warehouse.settings import PROTEIN_BINDING
from gowh.warehouse.store.steps import execute_step, fetch_column


def list_accepted_codes(con: DuckDBPyConnection) -> list[str]:
    """Return all codes except IEA, ND, NR, those that require NOT, and GO_Central's IBA."""
    query = "SELECT evidence FROM evidence_code WHERE evidence NOT IN ? ORDER BY 1"
    return fetch_column(con, query, ["IEA", "ND", "NR", "IKR", "IRD", "IMR", "IBA"])


def check_accepts(con: DuckDBPyConnection, rows: Sequence[ReviewRow], errors: InputErrors) -> None:
    if not (accepts := [row for row in rows if row.decision == "accept"]):
        return
    stage_rows(con, accepts)
    violations = dict(execute_step(con, "reviews/check_rules").fetchall())
    codes, barred_terms = list_accepted_codes(con), set(fetch_column(con, "FROM barred_term"))
    for index, accept in enumerate(accepts):
        with errors.catch_errors(accept.input_index):
            _check_accept(accept, violations.get(index), codes, barred_terms)


def _check_accept(
    accept: ReviewRow, violations: str | None, codes: list[str], barred_terms: set[str]
) -> None:
    term_id, evidence = accept.term_id, str(accept.evidence)
    if violations:
        raise InvalidOptionError(
            f"GO would reject {term_id} for {accept.symbol} with evidence {evidence} and reference "
            f"{accept.reference}: {violations}."
            + " Give the partner's id as with/from."
            * ("without a with/from" in violations)
        )
    if evidence == "IC" and not re.fullmatch(r"(GO:\d{7}[|,]?)+", str(accept.with_from)):
        raise InvalidOptionError("The with/from of IC must be the GO id that it is inferred from.")
    if evidence not in codes:
        raise build_unknown_name_error("evidence code for an accept", evidence, codes)
    if term_id == PROTEIN_BINDING and evidence != "IPI":
        raise InvalidOptionError("Protein binding requires IPI, with the partner as with/from.")
    if term_id in barred_terms:
        raise InvalidOptionError(
            f"GO does not allow annotation to {term_id}. Choose a more specific term."
        )
