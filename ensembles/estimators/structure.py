"""One fitted tree, unpacked for reading and drawing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.engine.trees import Trees
from ensembles.inputs.schema import Schema
from ensembles.kernels.support.layout import CATEGORICAL, DEFAULT_RIGHT, FEATURE_BITS, MASK_LEVELS
from ensembles.kernels.support.leaves import leaf_mask

LEAF = -1


@dataclass(frozen=True)
class Structure:
    """The nodes of a tree, one entry of each array for each; node 0 is the root.

    Attributes
    ----------
    children_left, children_right, feature : ndarray of int
        All -1 at a leaf.
    threshold : ndarray
        A row goes left if its value is at most this. NaN at leaves and categorical splits. For
        a column of times it is in seconds after the training median, and for an ordered
        categorical it is a position among the declared levels, counted from 0.
    left_levels : dict
        For each categorical split, the training levels that go left; for a split of an ordered
        categorical, the declared ones.
    missing_go_to_left : ndarray of bool
        Where missing numbers and unseen levels go.
    weighted_n_node_samples : ndarray
        The weight of the node's rows, counting each as often as it was drawn.
    value : ndarray of shape (nodes, 1) or (nodes, classes)
        The mean response or the class shares.
    decrease : ndarray
        The split's fall in impurity, weighted by the share of the tree's rows that reach it.
    depth : ndarray of int
    """

    children_left: Array
    children_right: Array
    feature: Array
    threshold: Array
    left_levels: dict[int, list[Any]]
    missing_go_to_left: Array
    weighted_n_node_samples: Array
    value: Array
    decrease: Array
    depth: Array

    @property
    def node_count(self) -> int:
        return len(self.feature)


def _listed_codes(stored: int, pool: Array) -> set[int]:
    masks = [stored]
    if stored < 0:
        count = int(pool[-1 - stored])
        masks = pool[-stored : abs(count) - stored].astype(np.int64).tolist()
        if count > 0:
            return set(masks)
    return {
        word * MASK_LEVELS + bit
        for word, mask in enumerate(masks)
        for bit in range(MASK_LEVELS)
        if mask >> bit & 1
    }


def unpack(tree: Trees, schema: Schema) -> Structure:
    """The structure of the only tree in ``tree``."""
    splits, summaries, pool, _, _ = tree.packed
    left, (weight, means, depth) = splits["left"].astype(np.intp), tree.nodes()
    is_leaf, categorical = leaf_mask(tree.packed), (splits["feature"] & CATEGORICAL) > 0
    feature = (splits["feature"] & FEATURE_BITS).astype(np.intp)
    default_left = splits["feature"] < DEFAULT_RIGHT

    left_levels = {}
    for node in np.flatnonzero(categorical).tolist():
        listed = _listed_codes(int(splits["threshold"][node]), pool)
        codes = schema.encodings[feature[node]].codes
        left_levels[node] = [
            level for level, code in codes.items() if (code in listed) != default_left[node]
        ]
    for column, encoding in schema.encodings.items():
        if encoding.order:
            for node in np.flatnonzero(~is_leaf & (feature == column)).tolist():
                left_levels[node] = [
                    level
                    for i, level in enumerate(encoding.order)
                    if i <= splits["threshold"][node]
                ]
    return Structure(
        children_left=np.where(is_leaf, LEAF, left),
        children_right=np.where(is_leaf, LEAF, left + 1),
        feature=np.where(is_leaf, LEAF, feature),
        threshold=np.where(is_leaf | categorical, np.nan, splits["threshold"]),
        left_levels=left_levels,
        missing_go_to_left=default_left & ~is_leaf,
        weighted_n_node_samples=weight.copy(),
        value=tree.widen(means).copy(),
        decrease=np.where(is_leaf, 0.0, summaries["value"]) * tree.impurity_unit / weight[0],
        depth=depth.copy(),
    )
