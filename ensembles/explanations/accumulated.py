"""Accumulated local effects (Apley and Zhu, 2020), of any fitted model."""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.explanations.effect import Effect
from ensembles.explanations.machinery.grids import Feature, reordered
from ensembles.explanations.machinery.substitution import AnyModel, Loan, read_rows
from ensembles.importance.machinery.groups import position_of
from ensembles.inputs import parameters
from ensembles.progress import progress
from ensembles.views import Predictor


def accumulated_effects(
    model: Predictor,
    X: Any,
    feature: Any,
    *,
    grid: int = 21,
    sample_weight: Any = None,
    n_jobs: int | None = -1,
) -> Effect:
    """A feature's effect, added up from small steps that keep each row near its own value.

    Each step between neighbouring points is the mean change in prediction across it, among the
    rows that lie in it or at either end. The curve is centred to average zero over the rows.
    Rows that lack a number are left out. Unordered levels are first sorted by what the model
    predicts for their rows with the level held fixed, so that neighbours have similar rows.

    Parameters
    ----------
    model : estimator
        Any fitted regressor, classifier or pipeline.
    X : table
        The rows to measure on.
    feature : str or int
        By name or position. A number that names a column means that column.
    grid : int, default=21
        The most points to use: quantiles from the least value to the greatest, with smaller shares
        in the tails, or the commonest levels. More points keep rows nearer home, but leave fewer
        rows for each step.
    sample_weight : array-like of shape (n_rows,), optional
        Weighs each row. A row of weight 0 is treated as absent.
    n_jobs : int or None, default=-1
        Threads for walking trees. The result does not depend on it.

    Returns
    -------
    Effect
    """
    rows, names = read_rows(model, X, sample_weight, n_jobs)
    if np.ndim(feature):
        raise ValueError("accumulated_effects takes one feature; partial_dependence takes a pair.")
    position = position_of(feature, names)
    column = Feature(rows, position, names[position])
    axis, loan = column.grid(parameters.integer("grid", grid, 2), to_ends=True)
    nearest = column.nearest(axis)
    if column.labels.has_order:
        used = np.flatnonzero(np.isfinite(column.codes))
        places, points = column.codes[used], axis.codes
    else:
        used = np.flatnonzero(nearest >= 0)
        axis, loan = reordered(axis, loan, _by_likeness(rows, loan, used, nearest[used]))
        nearest = column.nearest(axis)
        places, points = nearest[used], np.arange(len(axis.codes))

    # A row that lies on a point belongs to the steps on both sides of it.
    below, above = (np.searchsorted(points, places, side) - 1 for side in ("left", "right"))  # type: ignore[call-overload]
    has_below, has_above = below >= 0, (above > below) & (above < len(points) - 1)
    moved = np.concatenate([used[has_below], used[has_above]])
    steps = np.concatenate([below[has_below], above[has_above]])
    curve = np.zeros((len(points), rows.width))
    if len(moved):
        with progress(2, "Accumulating effects") as bar:
            low, high = (rows.predict([loan], moved, steps + end, bar.update) for end in (0, 1))
        curve[1:] = _means(high - low, steps, rows.weights[moved]).cumsum(axis=0)
    weights = rows.weights[used]
    curve -= [np.average(np.interp(places, points, own), weights=weights) for own in curve.T]

    counted = nearest >= 0
    return Effect(
        average=curve[:, 0] if rows.model.classes is None else curve,
        shares=np.bincount(nearest[counted], rows.weights[counted], len(points))
        / rows.weights.sum(),
        classes=rows.model.classes,
        method="accumulated effect",
        axes=(axis,),
    )


def _means(values: Array, groups: Array, weights: Array) -> Array:
    sums = np.column_stack([np.bincount(groups, weights * column) for column in values.T])
    return sums / np.bincount(groups, weights)[:, None]


def _by_likeness(rows: AnyModel, loan: Loan, used: Array, levels: Array) -> Array:
    """The levels, in order of their rows' mean prediction once all have the commonest level."""
    weights = rows.weights[used]
    commonest = np.full(len(used), np.bincount(levels, weights).argmax())
    means = _means(rows.predict([loan], used, commonest), levels, weights)
    widest = -1 if rows.width <= 2 else np.ptp(means, axis=0).argmax()
    return np.argsort(means[:, widest], kind="stable")
