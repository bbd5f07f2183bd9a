"""Which way a row goes at one split."""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.layout import CATEGORICAL, DEFAULT_RIGHT, MASK_LEVELS, SCORED
from ensembles.kernels.support.vectors import choose

# What a step must allow for. As NumPy's integers, all three share one compiled function.
PLAIN, MISSING, CATEGORIES = np.arange(3, dtype=np.uint8)


@inline
def simplest_step(has_categories: bool, X: Array) -> np.uint8:
    if has_categories:
        return CATEGORIES
    values, missing = X.reshape(-1), False
    for cell in range(len(values)):
        missing |= values[cell] != values[cell]
    return MISSING if missing else PLAIN


@kernel
def step_for(has_categories: bool, X: Array) -> np.uint8:
    """The simplest kind of step that takes the rows of ``X`` down some trees."""
    return simplest_step(has_categories, X)


@inline
def _is_listed(pool: Array, position: int, level: float) -> Any:
    found, remaining = position + 1, int(pool[position])
    if remaining < 0:
        word, bit = divmod(np.uint64(level), np.uint64(MASK_LEVELS))
        return (
            word < -remaining and np.int64(pool[np.uint64(found) + word]) >> np.int64(bit) & 1 == 1
        )
    while remaining > 1:
        half = remaining >> 1
        found += half * (pool[np.uint64(found + half)] <= level)
        remaining -= half
    return pool[np.uint64(found)] == level


@inline
def is_pooled(split: Any) -> Any:
    """Categorical, with a negative threshold: one test of two sign bits, to make one branch."""
    return np.float64(split.threshold).view(np.int64) & np.int64(split.feature) << 33 < 0


@inline
def right_by_pool(split: Any, pool: Array, start: int, value: float) -> np.uint64:
    """`goes_right` for a split that `is_pooled`."""
    position = start + int(-1 - split.threshold)
    if pool[np.uint64(position)] == SCORED:
        scores = np.uint64(start + int(pool[np.uint64(position + 2)]))
        level = np.uint64(np.int64(choose(value < pool[scores], value, pool[scores])))
        return np.uint64(pool[scores + np.uint64(1) + level] > pool[np.uint64(position + 1)])
    return np.uint64((split.feature >= DEFAULT_RIGHT) != _is_listed(pool, position, value))


@inline
def right_by_record(split: Any, kind: np.uint8, value: float) -> np.uint64:
    """`goes_right` for any other split, without a branch."""
    if kind == PLAIN:
        return np.uint64(not value <= split.threshold)  # one instruction fewer than `>`
    default_right = split.feature >= DEFAULT_RIGHT
    by_value = (value > split.threshold) | ((value != value) & default_right)
    if kind == MISSING:
        return np.uint64(by_value)
    # Both kinds of answer are worked out, which is quicker than guessing the kind of split.
    listed = (
        np.int64(split.threshold) >> np.int64(choose(value < MASK_LEVELS, value, MASK_LEVELS)) & 1
    )
    return np.uint64(choose(split.feature & CATEGORICAL != 0, default_right != listed, by_value))


@inline
def goes_right(split: Any, pool: Array, start: int, kind: np.uint8, value: float) -> np.uint64:
    """1 if a row with this value of the split's feature goes right. The pool is from ``start``."""
    if kind == CATEGORIES and is_pooled(split):
        return right_by_pool(split, pool, start, value)
    return right_by_record(split, kind, value)
