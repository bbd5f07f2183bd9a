"""Turn replicated importance scores into Numbers, and judge their differences."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ensembles.ledger import Number

# Standard errors within which a mean counts as zero: chance alone all but never exceeds this.
_CHANCE = 4


def means(scores: np.ndarray, names: Sequence[str], format: str) -> dict[str, Number]:
    """Return the mean of each column of `scores` (replications × features), by name."""
    return {name: Number.mean(column, format) for name, column in zip(names, scores.T, strict=True)}


def spread(values: np.ndarray, format: str) -> Number:
    """Return the standard deviation of roughly normal `values`, with its own standard error."""
    deviation = values.std(ddof=1)
    return Number(deviation, format, deviation / np.sqrt(2 * (len(values) - 1)))


def centred(scores: ArrayLike) -> bool:
    """Whether the mean of every column is within chance of zero."""
    return bool(np.all(np.abs(_t_statistics(scores)) < _CHANCE))


def positive(scores: ArrayLike) -> bool:
    """Whether the mean of every column is above zero by more than chance."""
    return bool(np.all(_t_statistics(scores) > _CHANCE))


def above(estimate: Number, level: float) -> bool:
    """Whether an estimate exceeds `level` by more than three of its standard errors."""
    return estimate.value - level > 3 * estimate.error.value


def below(estimate: Number, level: float) -> bool:
    """Whether an estimate falls short of `level` by more than three of its standard errors."""
    return level - estimate.value > 3 * estimate.error.value


def share(outcomes: np.ndarray) -> Number:
    """A share of the data sets; two added successes and failures keep its error above zero."""
    padded = (outcomes.sum() + 2) / (len(outcomes) + 4)
    return Number(outcomes.mean(), ".0%", np.sqrt(padded * (1 - padded) / len(outcomes)))


def _t_statistics(scores: ArrayLike) -> np.ndarray:
    table = np.asarray(scores, float)
    return table.mean(axis=0) * np.sqrt(len(table)) / table.std(axis=0, ddof=1)
