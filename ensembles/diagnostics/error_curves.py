"""An ensemble's error as its members are added one at a time, from a single fit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.diagnostics.machinery.scoring import ScoredRows
from ensembles.inputs import alignment
from ensembles.inputs.clusters import read_clusters
from ensembles.row_errors import row_error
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
        Each row's loss under the whole ensemble; NaN for a row that was not scored. Under
        correlation, AUC and average precision it is the error plus the row's influence on it.
    standard_error : float
        That of `error`, taking the rows, or the clusters, as independent. This suits test rows.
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
    ensemble: Predictor,
    X: Any,
    y: Any,
    *,
    loss: Any = None,
    sample_weight: Any = None,
    clusters: Any = None,
) -> ErrorCurve:
    """Measure the error on test rows as members are added.

    Parameters
    ----------
    ensemble : fitted forest or bagged model
    X, y : array-like or data frame
        Rows that the ensemble was not fitted on, and their responses or labels.
    loss : str or callable, optional
        For a regressor "squared_error" (the default), "absolute_error" or "correlation"; for a
        classifier "misclassification" (the default), "brier", "log_loss", "roc_auc" or
        "average_precision". Correlation, AUC and average precision are taken from 1. Or a function
        of the true and the predicted values that returns a loss for each row.
    sample_weight : array-like of shape (n_rows,), optional
    clusters : array-like of shape (n_rows,), optional
        Labels of related rows, which the standard error allows for.

    Returns
    -------
    ErrorCurve
    """
    alignment.require_same_order(X=X, clusters=clusters)
    scored = ScoredRows.for_test(ensemble, X, y, sample_weight, loss)
    return _curve(scored, read_clusters(clusters, len(scored.weights)))


def oob_error_curve(ensemble: Predictor, X: Any, y: Any, *, loss: Any = None) -> ErrorCurve:
    """Measure the out-of-bag error as members are added.

    Parameters
    ----------
    ensemble : fitted forest or bagged model
        It need not have been fitted with ``oob_score=True``.
    X, y : array-like or data frame
        The training set, in its order. Rows keep the weights and the clusters of the fit.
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
    scored = ScoredRows.out_of_bag(ensemble, X, y, loss)
    return _curve(scored, scored.ensemble.draws.clusters)


def _curve(scored: ScoredRows, clusters: Array | None) -> ErrorCurve:
    errors, n_scored, row_losses = (_jointly if scored.loss.is_joint else _by_row)(scored)
    weights = scored.weights * ~np.isnan(row_losses)
    parts = np.where(weights > 0, row_losses, 0) * weights / weights.sum()
    standard_error = float(row_error(parts[None], weights, clusters)[0])
    sizes = np.arange(1, len(errors) + 1)
    return ErrorCurve(scored.loss.name, sizes, errors, n_scored, row_losses, standard_error)


def _jointly(scored: ScoredRows) -> tuple[Array, Array, Array]:
    """Add one member at a time, since this loss needs every row's prediction at once."""
    model, n_rows = scored.ensemble, len(scored.weights)
    loss, n_members = replace(scored.loss, weights=scored.weights), len(model.members)
    sums, n_counted = np.zeros((n_rows, model.width)), np.zeros((n_rows, 1))
    errors, n_scored = np.full(n_members, np.nan), np.zeros(n_members, np.intp)
    row_losses = np.full(n_rows, np.nan)
    for b in range(n_members):
        counted = True if scored.in_bag is None else scored.in_bag[b, :, None] == 0
        sums += model.members[b : b + 1].each(scored.X, model.vote, model.n_jobs)[0] * counted
        n_counted += counted
        rows = np.flatnonzero(n_counted[:, 0] * scored.weights)
        n_scored[b] = len(rows)
        if loss.is_defined(rows) or b == n_members - 1:
            row_losses[rows] = loss(sums[rows] / n_counted[rows], rows)
            errors[b] = np.average(row_losses[rows], weights=scored.weights[rows])
    return errors, n_scored, row_losses


def _by_row(scored: ScoredRows) -> tuple[Array, Array, Array]:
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
    return totals / np.where(weights > 0, weights, np.nan), n_scored, row_losses
