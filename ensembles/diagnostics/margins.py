"""A classifier forest's margins, and the strength, correlation and bound of Breiman (2001)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.diagnostics.machinery.scoring import ScoredRows
from ensembles.views import Predictor


@dataclass(frozen=True, eq=False)
class Margins:
    """How decisively the members' votes favour the true class.

    Attributes
    ----------
    values : ndarray of shape (n_rows,)
        The share of votes for the true class, minus the largest share for another class. NaN for
        a row that was never out of bag.
    error : float
        The share of rows whose margin is not positive: a tied vote counts as a mistake.
    strength, variance : float
        The mean and the variance of the margins.
    correlation : float
        The mean correlation, across rows, of two members' raw margins, each pair weighted by the
        product of its standard deviations. A member is also paired with itself, which adds about
        (1 − correlation) divided by the number of votes on a row. NaN if no raw margin varies.
    """

    values: Array
    error: float
    strength: float
    variance: float
    correlation: float

    @property
    def chebyshev_bound(self) -> float:
        """Variance over squared strength, which lies between `error` and `bound` on test rows."""
        return self.variance / self.strength**2 if self.strength > 0 else math.inf

    @property
    def bound(self) -> float:
        """Breiman's ρ̄(1 − s²)/s². It may exceed 1, and is infinite unless s is positive."""
        if self.strength <= 0:
            return math.inf
        return self.correlation * (1 / self.strength**2 - 1) if self.variance > 0 else 0.0

    def __repr__(self) -> str:
        names = ("error", "strength", "correlation", "bound")
        return f"Margins({', '.join(f'{name}={getattr(self, name):.3g}' for name in names)})"


def margins(ensemble: Predictor, X: Any, y: Any, *, sample_weight: Any = None) -> Margins:
    """Measure margins, strength and correlation on test rows.

    Parameters
    ----------
    ensemble : fitted forest or bagged classifier
        Each member casts one vote, whatever the ensemble's ``voting``.
    X, y : array-like or data frame
        Rows that the ensemble was not fitted on, and their labels.
    sample_weight : array-like of shape (n_rows,), optional

    Returns
    -------
    Margins
    """
    return _margins(ScoredRows.for_test(ensemble, X, y, sample_weight))


def oob_margins(ensemble: Predictor, X: Any, y: Any) -> Margins:
    """Estimate margins, strength and correlation from the out-of-bag votes.

    Parameters
    ----------
    ensemble : fitted forest or bagged classifier
        Each member casts one vote, whatever the ensemble's ``voting``.
    X, y : array-like or data frame
        The training set, in its order. Rows keep the weights that they had in the fit.

    Returns
    -------
    Margins

    Examples
    --------
    >>> from ensembles import RandomForestClassifier
    >>> from ensembles.datasets import Twonorm
    >>> X, y = Twonorm().sample(300, 0)
    >>> found = oob_margins(RandomForestClassifier(random_state=0).fit(X, y), X, y)
    >>> found.error < found.bound
    True
    """
    return _margins(ScoredRows.out_of_bag(ensemble, X, y))


def _margins(scored: ScoredRows) -> Margins:
    if scored.ensemble.classes is None:
        name = scored.ensemble.name
        raise TypeError(f"Margins compare the votes for classes, and a {name} has no classes.")
    values = np.empty(len(scored.weights))
    # For each member, the weight of the rows on which it votes: in all, rightly, for the rival.
    voted, right, misled = np.zeros((3, len(scored.ensemble.members)))
    for rows, votes, counted in scored.blocks(vote=True):
        # A label that the training set lacked matches no column, and so gets no votes.
        truth = scored.loss.truth[rows, None] == np.arange(votes.shape[2])
        weights = scored.weights[rows]
        each_row, n_votes = np.arange(len(truth)), counted.sum(axis=0)
        true_class = truth.argmax(axis=1)
        rival = np.where(truth, -1, votes.sum(axis=0)).argmax(axis=1)
        for_truth = votes[:, each_row, true_class] * truth[each_row, true_class]
        for_rival = votes[:, each_row, rival] * ~truth[each_row, rival]
        values[rows] = (for_truth - for_rival).sum(axis=0) / np.where(n_votes, n_votes, np.nan)
        voted += (counted * weights).sum(axis=1)
        right += (for_truth * weights).sum(axis=1)
        misled += (for_rival * weights).sum(axis=1)

    known = ~np.isnan(values)
    margin, weights = values[known], scored.weights[known]
    strength = float(np.average(margin, weights=weights))
    variance = float(np.average((margin - strength) ** 2, weights=weights))
    p, q = (share[voted > 0] / voted[voted > 0] for share in (right, misled))
    deviation = float(np.sqrt(np.maximum(p + q - (p - q) ** 2, 0)).mean())
    error = float(np.average(margin <= 0, weights=weights))
    correlation = variance / deviation**2 if deviation > 0 else math.nan
    return Margins(values, error, strength, variance, correlation)
