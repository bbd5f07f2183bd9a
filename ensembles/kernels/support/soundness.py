"""Check trees that come from outside against `layout.py`, which every other kernel trusts."""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.layout import CATEGORICAL, FEATURE_BITS, SCORED, Packed
from ensembles.kernels.support.leaves import is_leaf


@inline
def _is_pooled(stored: float, length: float, pool: Array) -> bool:
    """Whether ``stored`` is -1 - p, where the pool holds ``length`` numbers from p on."""
    return stored <= -1 and stored == np.floor(stored) and -1 - stored + length <= len(pool)


@inline
def _lists_levels(stored: float, pool: Array) -> bool:
    """Whether a categorical split's threshold is a mask, or leads to a whole entry of the pool."""
    if not np.signbit(stored):
        return stored < 2.0**63
    if not _is_pooled(stored, 1.0, pool):
        return False
    position = int(-1 - stored)
    length = abs(pool[position])
    if length == SCORED:
        if not (_is_pooled(stored, 3.0, pool) and 0 <= pool[position + 2] < len(pool)):
            return False
        scores = int(pool[position + 2])
        return pool[scores] >= 0 and scores + pool[scores] + 2 <= len(pool)
    return length >= 1 and _is_pooled(stored, 1 + length, pool)


@kernel
def first_unsound(trees: Packed, n_levels: Array, n_classes: int, has_parent: Array) -> int:
    """The first tree in which a walk could go astray, or -1. ``has_parent`` starts as zeros.

    The caller has checked that ``first_node`` and ``first_pooled`` ascend within their arrays.
    """
    for tree in range(len(trees.first_node) - 1):
        first, stop = trees.first_node[tree], trees.first_node[tree + 1]
        pool = trees.pool[trees.first_pooled[tree] : trees.first_pooled[tree + 1]]
        for node in range(first, stop):
            split, value = trees.splits[node], trees.summaries[node].value
            sound = has_parent[node] == (node > first)
            if is_leaf(split, node - first):
                sound &= split.feature == 0 and split.threshold == np.inf
                if n_classes > 2:
                    sound &= 0 <= value < n_classes or _is_pooled(value, float(n_classes), pool)
            else:
                left, feature = first + split.left, split.feature & FEATURE_BITS
                if not (node < left < stop - 1 and feature < len(n_levels)):
                    return tree
                sound &= not (has_parent[left] or has_parent[left + 1])
                has_parent[left] = has_parent[left + 1] = True
                if split.feature & CATEGORICAL:
                    sound &= n_levels[feature] > 0 and _lists_levels(split.threshold, pool)
            if not sound:
                return tree
    return -1
