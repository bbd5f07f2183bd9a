"""The arrays in which fitted trees are stored.

Trees lie end to end, and every index is relative to its own tree. Children come after their
parent, and the right one straight after the left. `leaves.py` writes and reads the leaves.
"""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.fragments import inline

# What prediction reads. A row goes right if its value exceeds the threshold. A categorical split
# lists some levels instead. If their codes are all below MASK_LEVELS, `threshold` is the sum of
# 2**code; otherwise it is -1 - p. If pool[p] is a count k, the k codes follow, ascending. If it is
# -k, k such sums follow, each for the next MASK_LEVELS codes. If it is SCORED, a threshold and a
# position q follow: pool[q] is the number of levels, a score for each and one for new levels come
# after it, and a level goes right if its score exceeds the threshold.
MASK_LEVELS = 53
SCORED = 0
SPLIT = np.dtype([("threshold", "f8"), ("left", "u4"), ("feature", "u4")], align=True)

# Flags in the top bits of `feature`. Missing values, and levels that a categorical split does not
# list, go to the default side.
DEFAULT_RIGHT = 1 << 31
CATEGORICAL = 1 << 30
FEATURE_BITS = CATEGORICAL - 1

# The weight of the node's rows, and one more number. At a split, it is the fall in impurity times
# weight. At a leaf, it stands for the prediction.
SUMMARY = np.dtype([("weight", "f8"), ("value", "f8")], align=True)


class Packed(NamedTuple):
    """Tree ``t`` owns the nodes from ``first_node[t]`` and the pool from ``first_pooled[t]``."""

    splits: Array
    summaries: Array
    pool: Array
    first_node: Array
    first_pooled: Array


@inline
def tree_at(trees: Packed, tree: int) -> tuple[Array, Array, Array]:
    """The splits, summaries and pool from this tree's on."""
    first = trees.first_node[tree]
    return trees.splits[first:], trees.summaries[first:], trees.pool[trees.first_pooled[tree] :]
