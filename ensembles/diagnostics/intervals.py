"""Intervals for new responses, calibrated out of bag."""

import math
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from ensembles.arrays import Array
from ensembles.diagnostics.machinery.factors import Factors
from ensembles.views import Predictor, view

# A few neighbours can agree by luck, so each row's variance gets this share of the mean one too.
_COMMON_SHARE = 0.2
_ROUNDING = 1e-12


def prediction_intervals(
    forest: Predictor, X_train: Any, y_train: Any, X: Any, coverage: float = 0.9
) -> tuple[Array, Array]:
    """Intervals that hold this share of new responses, on average over rows like the training rows.

    Each is the prediction, plus or minus a multiple of the spread of the training responses under
    the row's `forest_weights`. The multiple is the least that would have covered enough of the
    training responses out of bag. This is conformal calibration, with no rows set aside for it. If
    no training response is negative, no interval is.

    The promise is for rows drawn as the training rows were, or for new clusters after a fit with
    ``clusters=``. It is not for each kind of row, nor for a future that drifts. With few trees the
    intervals are wider than they need be.

    Parameters
    ----------
    forest : estimator
        A fitted regression forest or bag of trees, ours or scikit-learn's.
    X_train, y_train : table and array-like
        The rows and responses that it was fitted on, in their order. They keep their weights.
    X : table
        The rows to predict.
    coverage : float, default=0.9

    Returns
    -------
    low, high : ndarray of shape (rows of X,)

    Examples
    --------
    >>> from ensembles import RandomForestRegressor
    >>> from ensembles.datasets import Friedman1
    >>> (X, y), (X_new, y_new) = Friedman1().sample(1000, 0), Friedman1().sample(1000, 1)
    >>> forest = RandomForestRegressor(random_state=0).fit(X, y)
    >>> low, high = prediction_intervals(forest, X, y, X_new)
    >>> print(f"{np.mean((low <= y_new) & (y_new <= high)):.1f}")
    0.9
    """
    if not isinstance(coverage, Real) or not 0 < coverage < 1:
        raise ValueError(f"coverage must lie between 0 and 1, such as 0.9; got {coverage!r}.")
    if X is None:
        raise ValueError("X must hold the rows to predict.")
    model = view(forest).of_members()
    factors = Factors(model, X_train, X, y_train)
    response, left_out = factors.response, factors.queries(None)
    rows = np.flatnonzero(np.diff(left_out.indptr))
    weights = model.draws.sample_weights
    weights = np.ones(len(rows)) if weights is None else weights[rows] / weights.max()
    # Near zero and one, squares neither overflow nor swallow a small spread.
    unit = np.abs(response).max() or 1.0
    centre = np.median(response / unit)
    values = response / unit - centre
    moments = factors.shares.T @ np.column_stack([values, values**2])

    def describe(queries: sparse.csr_array) -> tuple[Array, Array]:
        means, squares = (queries @ moments).T
        return means, np.maximum(squares - means**2, 0)

    means, variances = describe(left_out[rows])
    floor = _COMMON_SHARE * (variances @ weights) / (weights.sum() or 1.0) or 1.0
    misses = np.abs(values[rows] - means) / np.sqrt(variances + floor)
    order = np.argsort(misses, kind="stable")
    multiple = misses[order[_conformal_rank(weights[order], coverage)]]
    means, variances = describe(factors.queries(X))
    reach = multiple * np.sqrt(variances + floor) + _ROUNDING * np.ptp(values)
    low, high = (centre + means - reach) * unit, (centre + means + reach) * unit
    return (low.clip(0) if response.min() >= 0 else low), high


def _conformal_rank(weights: Array, coverage: float) -> int:
    """The place at which the weight reaches this share, with a new row counted above them all."""
    n = np.count_nonzero(weights)
    needed = math.ceil(round(coverage / (1 - coverage), 6))
    if n < needed:
        raise ValueError(
            f"A coverage of {coverage:g} takes at least {needed:,} out-of-bag rows, but there are "
            f"{n:,}. Ask for less, or fit on more rows."
        )
    shares = np.cumsum(weights) / weights.sum()
    return int(np.searchsorted(shares, min(coverage * (n + 1) / n, 1) - 1e-9))
