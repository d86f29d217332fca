"""Collects the errors of many decisions, to report them together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gowh.warehouse.errors import GowhError, InvalidDataError
from gowh.warehouse.reviews.decision import Decision


class InputErrors:
    """The first error of each decision, by the decision's index."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.is_single_decision = len(decisions) == 1 and not decisions[0].label
        self.labels = [
            decision.label or f"index {index}" for index, decision in enumerate(decisions)
        ]
        self.errors: dict[int, GowhError] = {}

    @contextmanager
    def catch_errors(self, index: int) -> Iterator[None]:
        """Record and suppress a GowhError that the block raises."""
        try:
            yield
        except GowhError as error:
            self.add_error(index, error)

    def add_error(self, index: int, error: GowhError) -> None:
        self.errors.setdefault(index, error)

    def raise_if_any(self) -> None:
        """Raise a single decision's own error, or an InvalidDataError that has every label."""
        if not self.errors:
            return
        if self.is_single_decision:
            raise self.errors[0]
        labels_by_message = defaultdict(list)
        for index in sorted(self.errors):
            labels_by_message[str(self.errors[index])].append(self.labels[index])
        lines = [f"{', '.join(labels)}: {message}" for message, labels in labels_by_message.items()]
        summary = (
            f"Nothing was saved. Invalid decisions: {len(self.errors):,} of {len(self.labels):,}."
        )
        raise InvalidDataError(summary, *lines)
