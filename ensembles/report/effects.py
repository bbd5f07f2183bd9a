"""The direction and shape of the leading columns' effects, with no single row's value in them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import ensembles as en
from ensembles.arrays import Array
from ensembles.ledger import Claim, Number
from ensembles.report.columns import kind_of
from ensembles.report.reliance import Reliance
from ensembles.report.trial import Trial
from ensembles.report.wording import digits_for, verdict

# No level is named, and no curve drawn, where fewer rows than this lie.
FEWEST_ROWS = 10
_MOST_ROWS, _MOST_LEVELS = 10_000, 8
_WOBBLE = 0.2  # of a curve's height: a smaller turn is not mentioned


@dataclass(frozen=True)
class Shape:
    """A prediction's difference from the average along one column; in points, for a chance."""

    column: str
    of_class: str | None
    points: Any  # numbers, dates, or the names of levels
    curve: np.ndarray
    direction: Claim | None  # None for levels
    height: Number
    when_missing: Number | None


def trace_effects(trial: Trial, reliance: Reliance, most: int = 6) -> dict[str, Shape]:
    """Accumulated effects of numbers and dates, and the partial dependence on levels."""
    rng = np.random.default_rng(trial.study.seed)
    X = trial.study.X.iloc[rng.permutation(trial.rows)[:_MOST_ROWS]]
    shapes = {
        key: _shape(trial, X, group.columns[0])
        for key, group in list(reliance.leading.items())[:most]
    }
    return {key: shape for key, shape in shapes.items() if shape is not None}


def _shape(trial: Trial, X: pd.DataFrame, name: str) -> Shape | None:
    forest, classes, column = trial.forest, trial.study.classes, X[name]
    has_levels = kind_of(column) == "levels"
    points, curves = (_by_level if has_levels else _along)(forest, X, name)
    if len(points) < 2:
        return None
    curves = curves.reshape(len(points), -1)
    shown = -1 if len(classes) <= 2 else np.ptp(curves, axis=0).argmax()
    unit = 100 if classes else 1
    curve, when_missing = unit * curves[:, shown], None
    form = ".1f" if classes else digits_for(np.ptp(curve))
    if has_levels and not column.cat.ordered:
        order = np.argsort(-curve, kind="stable")
        points, curve = [points[k] for k in order], curve[order]
    if column.isna().sum() >= FEWEST_ROWS:
        without = X.copy()
        without[name] = column.where(np.zeros(len(X), bool))
        change = _mean_prediction(forest, without) - _mean_prediction(forest, X)
        when_missing = Number.draw(unit * change[shown], "+" + form)
    return Shape(
        column=name,
        of_class=classes[forest.classes_[shown]] if classes else None,
        points=points,
        curve=curve,
        direction=None if has_levels else _direction(curve),
        height=Number.draw(np.ptp(curve), form),
        when_missing=when_missing,
    )


def _mean_prediction(forest: Any, X: pd.DataFrame) -> Array:
    predict = getattr(forest, "predict_proba", forest.predict)
    return np.atleast_1d(predict(X).mean(axis=0))


def _by_level(forest: Any, X: pd.DataFrame, name: str) -> tuple[list[str], Array]:
    counts = X[name].value_counts(sort=False)
    common = counts[counts >= FEWEST_ROWS].nlargest(_MOST_LEVELS).index
    levels = [level for level in counts.index if level in common]
    if not levels:
        return [], np.empty(0)
    average = en.partial_dependence(forest, X, name, grid=levels).average
    return levels, average - _mean_prediction(forest, X)


def _along(forest: Any, X: pd.DataFrame, name: str) -> tuple[Array, Array]:
    values = np.sort(X[name].dropna().to_numpy())
    if len(values) < 2 * FEWEST_ROWS or values[0] == values[-1]:
        return np.empty(0), np.empty(0)
    effect = en.accumulated_effects(forest, X, name)
    grid = pd.Series(effect.grid).to_numpy(values.dtype)
    inside = (values[FEWEST_ROWS - 1] <= grid) & (grid <= values[-FEWEST_ROWS])
    return grid[inside], effect.average[inside]


def _direction(curve: Array) -> Claim:
    def climbs(part: Array) -> bool:
        """Whether it never falls back by much."""
        return (np.maximum.accumulate(part) - part).max() <= _WOBBLE * np.ptp(curve)

    top, bottom = curve.argmax(), curve.argmin()
    return verdict(
        (np.ptp(curve) == 0, "stays level"),
        (climbs(curve), "rises"),
        (climbs(-curve), "falls"),
        (climbs(curve[: top + 1]) and climbs(-curve[top:]), "rises and then falls"),
        (climbs(-curve[: bottom + 1]) and climbs(curve[bottom:]), "falls and then rises"),
        (True, "goes up and down"),
    )
