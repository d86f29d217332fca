"""P-values and their adjustment. Importing scipy.stats would take longer than an enrichment."""

from collections.abc import Sequence

import numpy as np
from scipy.special import betaln

from gowh.warehouse.kernels.arrays import Floats


def adjust_p_values(p_values: Sequence[float] | Floats, test_count: int | None = None) -> Floats:
    """Return Benjamini-Hochberg FDRs. Any further tests up to `test_count` have the P-value 1.

    Examples
    --------
    >>> adjust_p_values([0.04, 0.01], test_count=4).tolist()
    [0.08, 0.04]
    """
    order = np.argsort(p_values)[::-1]
    scaled = np.asarray(p_values)[order] * (test_count or len(order)) / np.arange(len(order), 0, -1)
    fdrs = np.empty(len(order))
    fdrs[order] = np.minimum.accumulate(scaled).clip(max=1)
    return fdrs


def compute_upper_tail(count: int, term_size: int, study_size: int, background_size: int) -> float:
    """Return the hypergeometric probability of at least `count` genes of the term in the study."""

    def compute_log_choices(total: int, chosen: np.ndarray | int) -> np.ndarray:
        return np.asarray(-np.log1p(total) - betaln(total - chosen + 1, chosen + 1))

    overlaps = np.arange(count, min(term_size, study_size) + 1)
    log_terms = (
        compute_log_choices(term_size, overlaps)
        + compute_log_choices(background_size - term_size, study_size - overlaps)
        - compute_log_choices(background_size, study_size)
    )
    return min(float(np.exp(log_terms).sum()), 1.0) if count else 1.0
