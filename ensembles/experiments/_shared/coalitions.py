"""Shapley values straight from their definition."""

from collections.abc import Callable
from functools import cache
from itertools import permutations

import numpy as np


def over_all_orders(worth: Callable[[tuple[int, ...]], float], n_features: int) -> np.ndarray:
    """Each feature's mean step, when `worth` values a sorted tuple of known features."""
    known, orders = cache(worth), list(permutations(range(n_features)))
    steps = np.zeros(n_features)
    for order in orders:
        sets = [tuple(sorted(order[:k])) for k in range(n_features + 1)]
        steps[list(order)] += np.diff([known(each) for each in sets])
    return steps / len(orders)
