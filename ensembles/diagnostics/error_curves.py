"""An ensemble's error as its members are added one at a time, from a single fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.diagnostics.machinery.scoring import ScoredRows
from ensembles.views import Predictor


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """The error of the first member, of the first two, and so on.

    Attributes
    ----------
    loss : str
        What is averaged over the rows.
    sizes : ndarray of shape (n_members,)
        1, 2, …, the number of members.
    errors : ndarray of shape (n_members,)
        The mean loss at each size; NaN while no row has been out of bag.
    n_scored : ndarray of shape (n_members,)
        The rows behind each mean. Out of bag, a row joins once some member has left it out.
    row_losses : ndarray of shape (n_rows,)
        Each row's loss under the whole ensemble; NaN for a row that was not scored.
    standard_error : float
        That of `error`, taking the rows' losses as independent. This is exact for test rows.
        Out-of-bag losses share their training set, so there it is only a guide.
    """

    loss: str
    sizes: Array
    errors: Array
    n_scored: Array
    row_losses: Array
    standard_error: float

    @property
    def error(self) -> float:
        """The error of the whole ensemble."""
        return float(self.errors[-1])

    def __repr__(self) -> str:
        return (
            f"ErrorCurve({self.loss} {self.error:.4g} ± {self.standard_error:.2g} "
            f"with {self.sizes[-1]} members, on {self.n_scored[-1]} rows)"
        )


def error_curve(
    ensemble: Predictor, X: Any, y: Any, *, loss: Any = None, sample_weight: Any = None
) -> ErrorCurve:
    """Measure the error on test rows as members are added.

    Parameters
    ----------
    ensemble : fitted forest or bagged model
    X, y : array-like or data frame
        Rows that the ensemble was not fitted on, and their responses or labels.
    loss : str or callable, optional
        For a regressor "squared_error" (the default) or "absolute_error"; for a classifier
        "misclassification" (the default), "brier" or "log_loss". Or a function of the true and
        the predicted values that returns a loss for each row.
    sample_weight : array-like of shape (n_rows,), optional

    Returns
    -------
    ErrorCurve
    """
    return _curve(ScoredRows.for_test(ensemble, X, y, sample_weight, loss))


def oob_error_curve(ensemble: Predictor, X: Any, y: Any, *, loss: Any = None) -> ErrorCurve:
    """Measure the out-of-bag error as members are added.

    Parameters
    ----------
    ensemble : fitted forest or bagged model
        It need not have been fitted with ``oob_score=True``.
    X, y : array-like or data frame
        The training set, in its order. Rows keep the weights that they had in the fit.
    loss : str or callable, optional
        As in `error_curve`.

    Returns
    -------
    ErrorCurve

    Examples
    --------
    >>> from ensembles import RandomForestRegressor
    >>> from ensembles.datasets import Friedman1
    >>> X, y = Friedman1().sample(300, 0)
    >>> curve = oob_error_curve(RandomForestRegressor(random_state=0).fit(X, y), X, y)
    >>> bool(curve.error < curve.errors[9])
    True
    """
    return _curve(ScoredRows.out_of_bag(ensemble, X, y, loss))


def _curve(scored: ScoredRows) -> ErrorCurve:
    loss = scored.loss
    n_members = len(scored.ensemble.members)
    totals, weights = np.zeros((2, n_members))
    n_scored, row_losses = np.zeros(n_members, np.intp), np.empty(len(scored.weights))
    for rows, predictions, counted in scored.blocks(scored.ensemble.vote):
        n_counted = counted.cumsum(axis=0)
        averages = np.cumsum(predictions, axis=0, out=predictions)
        averages /= np.maximum(n_counted, 1)[..., None]
        repeated = np.tile(np.arange(rows.start, rows.start + counted.shape[1]), n_members)
        weight = (n_counted > 0) * scored.weights[rows]
        # A row that no member has predicted yet holds zeros, which a user's loss may not accept.
        wanted = weight.ravel() > 0 if loss.is_users else slice(None)
        found = loss(averages.reshape(len(repeated), -1)[wanted], repeated[wanted])
        if found.ndim == 0:
            raise ValueError(f"The loss {loss.name} must return a value for each row, not a mean.")
        losses = np.zeros(counted.shape)
        losses.reshape(-1)[wanted] = found
        totals += (weight * losses).sum(axis=1)
        weights += weight.sum(axis=1)
        n_scored += np.count_nonzero(weight, axis=1)
        row_losses[rows] = np.where(weight[-1] > 0, losses[-1], np.nan)
    errors = totals / np.where(weights > 0, weights, np.nan)
    squares = np.nansum((scored.weights / weights[-1] * (row_losses - errors[-1])) ** 2)
    n = n_scored[-1]
    standard_error = float(np.sqrt(squares * n / (n - 1))) if n > 1 else np.nan
    return ErrorCurve(
        loss.name, np.arange(1, n_members + 1), errors, n_scored, row_losses, standard_error
    )
