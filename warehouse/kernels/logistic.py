"""Logistic regression on a few dense features."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from gowh.warehouse.kernels.arrays import Floats


def fit_logistic_regression(features: Floats, labels: np.ndarray) -> Floats:
    """Return the coefficients of the columns of `features`, with an L2 penalty of 1.

    Examples
    --------
    >>> labels = np.arange(4000) % 4 == 0
    >>> expit(fit_logistic_regression(np.ones((4000, 1)), labels)).round(2).tolist()
    [0.25]
    """

    def compute_loss(coefficients: Floats) -> tuple[float, Floats]:
        margins = features @ coefficients
        loss = np.sum(np.logaddexp(0, margins) - labels * margins) + coefficients @ coefficients / 2
        return loss, features.T @ (expit(margins) - labels) + coefficients

    start = np.zeros(features.shape[1])
    return np.asarray(minimize(compute_loss, start, jac=True, method="L-BFGS-B").x)
