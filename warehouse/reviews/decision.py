"""A reviewer's decision as it was entered, and the checks that need no warehouse."""

import getpass
import re
from dataclasses import dataclass

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import parse_choice
from gowh.warehouse.sources.papers.pmids import parse_pmid

DECISION_TYPES = ("accept", "reject", "dismiss", "undo")
DISMISSAL_REASONS = ("wrong-gene", "wrong-paper", "wrong-term")
MAX_VALUE_LENGTH = 5000
# The with/from rules of GO's evidence guide that quality_issue does not check.
CODES_REQUIRING_WITH_FROM = ("IGI", "HGI", "IBD")
CODES_FORBIDDING_WITH_FROM = ("HDA", "EXP", "HTP", "IEP", "HEP", "TAS", "NAS")
ID_PATTERN = r"[A-Za-z][\w.-]*:[^\s|,]+"


@dataclass(kw_only=True)
class Decision:
    """The fields are the options of `gowh review`.

    `review_id` is the target of an undo. `label` names the decision in errors, such as "line 3".
    `symbol` is a table's second name for `gene`, which must not be that of another gene.
    """

    decision: str | None
    gene: str | None = None
    term: str | None = None
    species: str | None = None
    paper: str | None = None
    evidence: str | None = None
    reference: str | None = None
    with_from: str | None = None
    instead_of: str | None = None
    reason: str | None = None
    note: str | None = None
    by: str | None = None
    review_id: str | int | None = None
    symbol: str | None = None
    label: str | None = None


def normalise_decision(raw_decision: Decision) -> Decision:
    """Return a copy with trimmed values and defaults. Raise if it is incomplete."""
    decision = Decision(
        **{name: _normalise_text(name, value) for name, value in vars(raw_decision).items()}
    )
    if not decision.decision and decision.instead_of:
        raise InvalidOptionError("There is a new term but no decision. Add accept, or clear it.")
    if not decision.decision:
        raise InvalidOptionError(f"A decision requires one of: {', '.join(DECISION_TYPES)}.")
    decision.decision = parse_choice("decision", decision.decision, DECISION_TYPES)
    decision.by, decision.paper = decision.by or getpass.getuser(), parse_paper_id(decision.paper)
    if decision.instead_of and decision.decision != "accept":
        raise InvalidOptionError(
            f"Only an accept takes --instead-of or new_term_id; got {decision.decision}."
        )
    if decision.reason and decision.decision != "dismiss":
        raise InvalidOptionError(
            f"Only a dismissal takes a reason; got {decision.decision}. Use note for free text."
        )
    if decision.decision == "undo":
        _check_undo(decision)
    elif decision.decision == "dismiss":
        _normalise_dismissal(decision)
    elif not (decision.gene and decision.term):
        raise InvalidOptionError(f"To {decision.decision} requires a gene and a term.")
    if decision.decision == "accept":
        _normalise_accept(decision)
    else:
        decision.reference = decision.evidence = decision.with_from = None
    return decision


def _normalise_text(name: str, value: object) -> str | None:
    text = "" if value is None else str(value).strip()
    if len(text) > MAX_VALUE_LENGTH:
        raise InvalidOptionError(f"The value of {name} exceeds {MAX_VALUE_LENGTH:,} characters.")
    if re.search(r"[\ud800-\udfff]", text):
        raise InvalidOptionError(f"The value of {name} is not valid UTF-8.")
    return text or None


def _check_undo(undo: Decision) -> None:
    if undo.review_id is None:
        if undo.gene or undo.term or undo.paper:
            raise InvalidOptionError("An undo takes a review_id, not a gene, term or paper.")
    elif not re.fullmatch(r"[0-9]{1,9}", str(undo.review_id)):
        raise InvalidOptionError(
            f"An undo takes a review_id, as listed in review_status; got {undo.review_id!r:.40}."
        )


def _normalise_dismissal(dismissal: Decision) -> None:
    if not dismissal.paper:
        raise InvalidOptionError("A dismissal needs a paper, such as PMID:123.")
    if dismissal.reason:
        reason = re.sub(r"[ _]", "-", dismissal.reason)
        dismissal.reason = parse_choice("reason", reason, DISMISSAL_REASONS)


def _normalise_accept(accept: Decision) -> None:
    accept.reference = parse_paper_id(accept.reference) or accept.paper
    if not accept.reference:
        raise InvalidOptionError("An accept needs a paper or a reference, such as PMID:123.")
    accept.paper = accept.paper or accept.reference
    if not accept.evidence:
        raise InvalidOptionError("An accept needs an evidence code, such as IDA or IMP.")
    accept.evidence = evidence = accept.evidence.upper()
    if evidence in CODES_REQUIRING_WITH_FROM and not accept.with_from:
        raise InvalidOptionError(f"{evidence} needs with/from: an id such as UniProtKB:P04637.")
    if accept.with_from and evidence in CODES_FORBIDDING_WITH_FROM:
        raise InvalidOptionError(f"{evidence} takes no with/from.")
    if accept.with_from and not re.fullmatch(rf"{ID_PATTERN}([|,]{ID_PATTERN})*", accept.with_from):
        raise InvalidOptionError(
            "With/from must be ids such as UniProtKB:P04637, joined by | or a comma; "
            f"got {accept.with_from[:100]!r}."
        )


def parse_paper_id(text: str | None) -> str | None:
    if not text:
        return None
    if pmid := parse_pmid(text):
        return f"PMID:{pmid}"
    doi = re.fullmatch(r"(?:doi: *|https?://doi\.org/)?(10\.\S+)", text.lower())
    return f"DOI:{doi[1]}" if doi else text
