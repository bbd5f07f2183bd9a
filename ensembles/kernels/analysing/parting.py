"""Part a list of rows by one split."""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.predicting.steps import CATEGORIES, MISSING, PLAIN, goes_right
from ensembles.kernels.support.fragments import inline


@inline
def _part_by(
    split: Any, pool: Array, kind: np.uint8, values: Array, items: Array, start: int, stop: int
) -> int:
    middle = np.uint64(start)
    for place in range(np.uint64(start), np.uint64(stop)):
        item = items[place]
        right = goes_right(split, pool, 0, kind, values[item])
        items[place] = items[middle]
        items[middle] = item
        middle += np.uint64(1) - right
    return np.int64(middle)  # type: ignore[return-value]


@inline
def part(
    split: Any, pool: Array, kind: np.uint8, values: Array, items: Array, start: int, stop: int
) -> int:
    """Move the items that go left to the front of their stretch, and return where they end."""
    # Written out so that each loop is compiled without the others' instructions.
    if kind == PLAIN:
        return _part_by(split, pool, PLAIN, values, items, start, stop)
    if kind == MISSING:
        return _part_by(split, pool, MISSING, values, items, start, stop)
    return _part_by(split, pool, CATEGORIES, values, items, start, stop)
