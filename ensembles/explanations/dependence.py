"""Partial dependence and individual curves, of any fitted model."""

import math
from typing import Any

import numpy as np

from ensembles.explanations.effect import Effect
from ensembles.explanations.machinery.grids import Feature
from ensembles.explanations.machinery.substitution import read_rows
from ensembles.importance.machinery.groups import position_of
from ensembles.inputs import parameters
from ensembles.progress import progress
from ensembles.views import Predictor

_POINTS = {1: 50, 2: 20}  # for each feature, by the number of features


def partial_dependence(
    model: Predictor,
    X: Any,
    feature: Any,
    *,
    grid: Any = None,
    individual: bool = False,
    sample_weight: Any = None,
    n_jobs: int | None = -1,
) -> Effect:
    """The mean prediction when every row is given the same value of a feature, for each value.

    Rows get values whether or not these suit their other features. If the feature is strongly
    associated with others, compare `accumulated_effects`.

    Parameters
    ----------
    model : estimator
        Any fitted regressor, classifier or pipeline. Trees and forests take a much faster route
        to the same result.
    X : table
        The rows to average over.
    feature : str, int or a pair of them
        By name or position. A number that names a column means that column.
    grid : int or list, optional
        The values to try, or the most to choose from those in `X`: evenly spaced quantiles, or
        the commonest levels, and then a missing value if `X` has one. By default 50, or 20 for
        each of a pair. A pair takes one number, or a number or list for each feature.
    individual : bool, default=False
        Also keep each row's own curve. Not for a pair.
    sample_weight : array-like of shape (n_rows,), optional
        Weighs each row. A row of weight 0 is treated as absent, and has no individual curve.
    n_jobs : int or None, default=-1
        Threads for walking trees. The result does not depend on it.

    Returns
    -------
    Effect
    """
    rows, names = read_rows(model, X, sample_weight, n_jobs)
    chosen = list(feature) if np.ndim(feature) else [feature]
    positions = [position_of(each, names) for each in chosen]
    if len(positions) not in _POINTS or len(set(positions)) < len(positions):
        raise ValueError(f"feature must be one feature or two different ones; got {feature!r}.")
    if parameters.flag("individual", individual) and len(positions) > 1:
        raise ValueError("Individual curves are for one feature, not for a pair.")
    features = [Feature(rows, position, names[position]) for position in positions]
    wanted = _for_each(grid, len(features))
    axes, loans = zip(*map(Feature.grid, features, wanted, strict=True), strict=True)
    shape = tuple(len(axis.codes) for axis in axes)
    points = np.indices(shape).reshape(len(shape), -1)
    crossed = [
        loan._replace(donors=loan.donors[own]) for loan, own in zip(loans, points, strict=True)
    ]

    with progress(1, "Partial dependence") as bar:
        if individual:
            curves = rows.individual(crossed, bar.update)
            average = np.array([rows.mean(column) for column in curves.swapaxes(0, 1)])
        else:
            average = rows.average(crossed, bar.update)

    nearest = np.array(list(map(Feature.nearest, features, axes, strict=True)))
    counted = (nearest >= 0).all(axis=0)
    cells = np.ravel_multi_index(tuple(nearest[:, counted]), shape)
    shares = np.bincount(cells, rows.weights[counted], math.prod(shape)) / rows.weights.sum()
    full = shape if rows.model.classes is None else (*shape, rows.width)
    return Effect(
        average=average.reshape(full),
        individual=curves.reshape(-1, *full) if individual else None,
        shares=shares.reshape(shape),
        classes=rows.model.classes,
        method="partial dependence",
        axes=axes,
    )


def _for_each(grid: Any, n_features: int) -> list[Any]:
    if n_features == 1 or not isinstance(grid, list | tuple | np.ndarray):
        return [_POINTS[n_features] if grid is None else grid] * n_features
    if len(grid) != n_features:
        raise ValueError(
            "For a pair, grid must be a number, or hold a number or a list for each feature; "
            f"got {len(grid)} entries."
        )
    return [_POINTS[n_features] if each is None else each for each in grid]
