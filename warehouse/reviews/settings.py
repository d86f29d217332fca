"""The options of `gowh review`."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import Option, PathLike
from gowh.warehouse.settings import SpeciesSettings

DEFAULT_ROW_LIMIT = 25
# The options that are fields of a Decision.
DECISION_OPTIONS = frozenset(
    {
        "decision",
        "gene",
        "term",
        "species",
        "paper",
        "evidence",
        "reference",
        "with_from",
        "instead_of",
        "reason",
        "note",
        "by",
    }
)
# Those of them that filter the worklist if there is no decision.
FILTER_OPTIONS = frozenset({"species", "paper"})

type Records = list[Mapping[Any, Any]]


def parse_decision_source(source: Any) -> str | Records:
    """Return a path as a string, and a DataFrame or an iterable of dicts as a list of dicts."""
    if isinstance(source, str | os.PathLike):
        return str(os.fspath(source))
    if hasattr(source, "columns") and hasattr(source, "to_dict"):
        source = source.to_dict("records")
    records = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(record, Mapping) for record in records):
        raise InvalidOptionError("decisions must be a path, a list of dicts or a DataFrame.")
    return records


class ReviewSettings(SpeciesSettings):
    """List the annotations suggested by uncurated papers, or record decisions on them.

    Example: gowh review accept TP53 GO:0006915 --paper 12345 --evidence IMP
    """

    decision: Option[str | None] = Option(
        default=None, kw_only=False, help="accept, reject, dismiss or undo."
    )
    gene: Option[str | None, str | int | None] = Option(
        default=None,
        kw_only=False,
        help="A gene's id, symbol or synonym. For an undo: a review_id.",
    )
    term: Option[str | None] = Option(default=None, kw_only=False, help="A GO id.")
    paper: Option[str | None, str | int | None] = Option(
        default=None, help="A PMID, or the worklist's paper_id."
    )
    evidence: Option[str | None] = Option(default=None, help="For an accept: a code such as IDA.")
    reference: Option[str | None] = Option(
        default=None, help="For an accept.  [default: the paper]"
    )
    with_from: Option[str | None] = Option(default=None, help="Ids that support the evidence.")
    instead_of: Option[str | None] = Option(
        default=None, help="For an accept: the suggested term, whose row is dismissed."
    )
    reason: Option[str | None] = Option(
        default=None, help="For a dismissal: wrong-gene, wrong-paper or wrong-term."
    )
    by: Option[str | None] = Option(default=None, help="The reviewer.  [default: your login]")
    note: Option[str | None] = Option(default=None, help="A comment on the decision.")
    decisions: Option[str | Records | None, PathLike | Iterable[Any] | None] = Option(
        default=None,
        parse=parse_decision_source,
        flags=["--file"],
        metavar="FILE",
        help="A table of decisions, such as the worklist's CSV with a column `decision`.",
    )
    overturn: Option[bool] = Option(
        default=False, help="Save even if that overturns another reviewer's decision."
    )
    top: Option[int] = Option(default=DEFAULT_ROW_LIMIT, minimum=1, help="Rows of the worklist.")

    def validate(self) -> None:
        if self.decisions is not None and (
            names := sorted(self._find_given(DECISION_OPTIONS - {"species", "by"}))
        ):
            raise InvalidOptionError(
                f"--file cannot be combined with {self.options[names[0]].label}; "
                f"use a column {names[0]}."
            )

    @property
    def is_decision(self) -> bool:
        """Whether any option is set that the worklist does not take."""
        has_decision_option = bool(self._find_given(DECISION_OPTIONS - FILTER_OPTIONS))
        return has_decision_option or self.overturn or self.decisions is not None

    def _find_given(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if vars(self)[name]]
