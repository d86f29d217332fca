"""Validates the scores that a gene method or a paper method returns."""

import numpy as np

from gowh.warehouse.errors import MethodError
from gowh.warehouse.kernels.arrays import Floats


def validate_scores(
    function_name: str, scores: object, shape: tuple[int, int], maximum: float = np.inf
) -> Floats:
    """Return `scores` as a writable float array that is not a view of the method's state."""
    if (
        not isinstance(scores, np.ndarray)
        or scores.shape != shape
        or scores.dtype.kind not in "fiub"
    ):
        actual = (
            f"{scores.dtype} of shape {scores.shape}"
            if isinstance(scores, np.ndarray)
            else type(scores).__name__
        )
        raise MethodError(
            f"{function_name} must return a dense NumPy array of numbers of shape {shape}; "
            f"got {actual}."
        )
    dtype = scores.dtype if scores.dtype in (np.float32, np.float64) else np.float64
    array: Floats = np.require(
        scores, dtype, ["C_CONTIGUOUS", "ENSUREARRAY", "OWNDATA", "WRITEABLE"]
    )
    lowest, highest = array.min(initial=0), array.max(initial=0)
    if not (lowest >= 0 and highest <= maximum and np.isfinite(highest)):
        limit = "finite and at least 0" if maximum == np.inf else f"from 0 to {maximum}"
        raise MethodError(
            f"{function_name} must return scores that are {limit}; "
            f"got {highest if lowest >= 0 else lowest}."
        )
    return array
