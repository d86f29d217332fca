"""The meanings that a gene method's score can have."""

from enum import StrEnum


class ScoreKind(StrEnum):
    """The values are stored in `run_scope.score_kind`."""

    FOUR_YEAR = "four-year probability"
    TRANSFER = "transfer probability"
    MASKED_TERM = "masked-term probability"
    UNCALIBRATED = "uncalibrated score"
