"""How a leaf is stored: the one place that writes it, and the one that reads it.

A leaf is its own left child and has an infinite threshold, so walking on is harmless. Its value is
the mean response; with two classes, the share of the second; with more, the class of a pure leaf,
or -1 - p if the class shares start at pool[p].
"""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.layout import Packed


def width(n_classes: int) -> int:
    """The numbers that a kernel keeps for one prediction; two classes need only one."""
    return n_classes if n_classes > 2 else 1


def leaf_mask(trees: Packed) -> Array:
    """`is_leaf` for every node of every tree."""
    firsts = trees.first_node
    return trees.splits["left"] == np.arange(firsts[-1]) - np.repeat(firsts[:-1], np.diff(firsts))


@inline
def is_leaf(split: Any, index: int) -> bool:
    """Whether this record, at this index of its own tree, is a leaf's."""
    return split.left == index


@inline
def write_leaf(out: Packed, first: int, index: int, weight: float, value: float) -> None:
    """Record a leaf of the tree whose nodes start at ``first``."""
    split, summary = out.splits[np.uint64(first + index)], out.summaries[np.uint64(first + index)]
    split.threshold, split.left, split.feature = np.inf, index, 0
    summary.weight, summary.value = weight, value


@inline
def shares_at(position: int) -> float:
    """The value of a leaf whose class shares start at this position of the pool."""
    return -1.0 - position


@kernel
def write_leaves(out: Packed, indices: Array, weights: Array, predictions: Array) -> int:
    """Record leaves of one tree, from ``width`` numbers each. Returns the size of its pool."""
    n_pooled, n_columns = 0, predictions.shape[1]
    for i in range(len(indices)):
        value = predictions[i, 0]
        if n_columns > 1:
            n_present = 0
            for label in range(n_columns):
                out.pool[n_pooled + label] = predictions[i, label]
                if predictions[i, label]:
                    value, n_present = label, n_present + 1
            if n_present > 1:
                value = shares_at(n_pooled)
                n_pooled += n_columns
        write_leaf(out, 0, indices[i], weights[i], value)
    return n_pooled


@inline
def value_is_prediction(n_columns: int, vote: bool) -> bool:
    """Whether `add_leaf` just adds the value, so that a hot loop can do without its tests."""
    return n_columns == 1 and not vote


@inline
def add_leaf(value: float, pool: Array, vote: bool, sums: Array) -> None:
    """Add a leaf's prediction, or its vote, to ``sums``: one number, or one for each class."""
    if len(sums) == 1:
        sums[0] += (value > 0.5) if vote else value
    elif value >= 0:
        sums[np.uint64(np.int64(value))] += 1  # AVX2 has no quick cast to an unsigned integer
    else:
        shares, winner = pool[int(-1 - value) :], 0
        for label in range(len(sums)):
            if not vote:
                sums[label] += shares[label]
            elif shares[label] > shares[winner]:
                winner = label
        if vote:
            sums[winner] += 1
