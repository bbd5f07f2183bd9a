"""p-values from a table of scores: the observed ones in the first row, and chance in the rest."""

from collections.abc import Callable

import numpy as np
from scipy.stats import false_discovery_control

from ensembles.arrays import Array


def each_alone(scores: Array) -> Array:
    """The first row of ``scores`` is the observed one, and counts among the shuffles."""
    return (scores >= scores[0]).mean(axis=0)


def _stepping_down(p_values: Array, order: Array) -> Array:
    """Undo ``order``, letting no feature's p-value fall below that of one tested before it."""
    return np.minimum(np.maximum.accumulate(p_values), 1)[np.argsort(order)]


def against_the_largest(scores: Array) -> Array:
    spread = scores.std(axis=0)
    standard = (scores - scores.mean(axis=0)) / np.where(spread > 0, spread, 1)
    order = np.argsort(-standard[0], kind="stable")
    largest_left = np.maximum.accumulate(standard[:, order[::-1]], axis=1)[:, ::-1]
    return _stepping_down((largest_left >= standard[0, order]).mean(axis=0), order)


def _holm(scores: Array) -> Array:
    p_values = each_alone(scores)
    order = np.argsort(p_values, kind="stable")
    return _stepping_down(p_values[order] * np.arange(len(order), 0, -1), order)


CORRECTIONS: dict[str, Callable[[Array], Array]] = {
    "max": against_the_largest,
    "holm": _holm,
    "fdr": lambda scores: false_discovery_control(each_alone(scores)),
}
