"""One fitted tree, unpacked for reading and drawing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.engine.trees import Trees
from ensembles.inputs.schema import Schema
from ensembles.kernels.support.layout import (
    CATEGORICAL,
    DEFAULT_RIGHT,
    FEATURE_BITS,
    MASK_LEVELS,
    SCORED,
)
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
    left_levels : mapping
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
    left_levels: Mapping[int, list[Any]]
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


class _LeftLevels(Mapping[int, list[Any]]):
    """Lists a split's levels when asked: all the lists together can dwarf the tree."""

    def __init__(self, splits: Array, nodes: Array, pool: Array, schema: Schema) -> None:
        self._splits = dict(zip(nodes.tolist(), splits[nodes].tolist(), strict=True))
        self._pool, self._schema = pool, schema

    def __getitem__(self, node: int) -> list[Any]:
        (threshold, _, feature), pool = self._splits[node], self._pool
        encoding = self._schema.encodings[feature & FEATURE_BITS]
        if encoding.order:
            return [level for position, level in enumerate(encoding.order) if position <= threshold]
        codes, stored = encoding.codes, int(threshold)
        if stored < 0 and pool[-1 - stored] == SCORED:
            scores = pool[int(pool[1 - stored]) + 1 :]
            return [level for level, code in codes.items() if scores[code] <= pool[-stored]]
        listed, default_left = _listed_codes(stored, pool), feature < DEFAULT_RIGHT
        return [level for level, code in codes.items() if (code in listed) != default_left]

    def __iter__(self) -> Iterator[int]:
        return iter(self._splits)

    def __len__(self) -> int:
        return len(self._splits)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def unpack(tree: Trees, schema: Schema) -> Structure:
    """The structure of the only tree in ``tree``."""
    splits, summaries, pool, _, _ = tree.packed
    left, (weight, means, depth) = splits["left"].astype(np.intp), tree.nodes()
    is_leaf, categorical = leaf_mask(tree.packed), (splits["feature"] & CATEGORICAL) > 0
    feature = (splits["feature"] & FEATURE_BITS).astype(np.intp)
    default_left = splits["feature"] < DEFAULT_RIGHT

    ordered = [column for column, encoding in schema.encodings.items() if encoding.order]
    by_level = np.flatnonzero(categorical | (np.isin(feature, ordered) & ~is_leaf))
    return Structure(
        children_left=np.where(is_leaf, LEAF, left),
        children_right=np.where(is_leaf, LEAF, left + 1),
        feature=np.where(is_leaf, LEAF, feature),
        threshold=np.where(is_leaf | categorical, np.nan, splits["threshold"]),
        left_levels=_LeftLevels(splits, by_level, pool, schema),
        missing_go_to_left=default_left & ~is_leaf,
        weighted_n_node_samples=weight.copy(),
        value=tree.widen(means).copy(),
        decrease=np.where(is_leaf, 0.0, summaries["value"]) * tree.impurity_unit / weight[0],
        depth=depth.copy(),
    )
