"""What trees predict for every row at every point, a point being values for some of the features.

Rows and points go down a tree together, as two lists. A split on one of the points' features parts
the points and sends every row both ways; any other split does the reverse. A leaf thus receives
just the rows and points whose combinations reach it, and no node is visited twice.
"""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.analysing.parting import part
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.layout import FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.leaves import add_leaf, is_leaf, value_is_prediction


class Crossing(NamedTuple):
    """Rows and points, each stored feature by feature."""

    rows: Array  # features × rows
    weights: Array  # of the rows; empty if each weighs 1
    points: Array  # slots × points
    slots: Array  # each feature's place in `points`, or -1 if the rows keep their own values


class Lists(NamedTuple):
    """A node owns a stretch of each list, which its descendants only rearrange."""

    rows: Array
    points: Array
    waiting: Array  # right children: the node, and where its two stretches start and stop
    leaf: Array  # one prediction
    owed: Array  # what recent leaves add to the points that they share


def allocate(trees: Packed, crossing: Crossing, width: int) -> Lists:
    """The buffers for one thread."""
    lists = (np.empty(table.shape[1], np.uint32) for table in (crossing.rows, crossing.points))
    waiting = np.empty((int(np.diff(trees.first_node).max()) // 2 + 1, 5), np.uint32)
    return Lists(*lists, waiting, np.zeros(width), np.zeros(width))  # type: ignore[call-arg]


@inline
def _pay(owed: Array, points: Array, start: int, stop: int, sums: Array) -> None:
    for column in range(len(owed)):
        amount, owed[column] = owed[column], 0.0
        if amount:
            for place in range(np.uint64(start), np.uint64(stop)):
                sums[points[place], column] += amount


@inline
def _owe(value: float, pool: Array, vote: bool, weights: Array, rows: Array, work: Lists) -> None:
    weight = float(len(rows))
    if len(weights):
        weight = 0.0
        for row in rows:
            weight += weights[row]
    if value_is_prediction(len(work.owed), vote):
        work.owed[0] += weight * value
        return
    add_leaf(value, pool, vote, work.leaf)
    for column in range(len(work.owed)):
        work.owed[column] += weight * work.leaf[column]
        work.leaf[column] = 0.0


@inline
def _add_to_each(leaf: Array, rows: Array, points: Array, sums: Array) -> None:
    for column in range(len(leaf)):
        amount, leaf[column] = leaf[column], 0.0
        if amount:
            for row in rows:
                for point in points:
                    sums[row, point, column] += amount


@kernel
def add_predictions(
    trees: Packed,
    first_tree: int,
    last_tree: int,
    kind: np.uint8,
    vote: bool,
    crossing: Crossing,
    work: Lists,
    by_row: bool,
    sums: Array,
) -> None:
    """Add some trees' predictions to ``sums[row, point]``, or all rows' to ``sums[0, point]``."""
    rows, points, waiting = work.rows, work.points, work.waiting
    for tree in range(first_tree, last_tree):
        splits, summaries, pool = tree_at(trees, tree)
        for items in (rows, points):
            for place in range(len(items)):
                items[place] = place
        node, top, bottom, start, stop = 0, 0, len(rows), 0, len(points)
        n_waiting = 0
        while True:
            split = splits[np.uint64(node)]
            if not is_leaf(split, node):
                feature = np.uint64(split.feature & FEATURE_BITS)
                slot, node = crossing.slots[feature], np.int64(split.left)  # type: ignore[assignment]
                right = waiting[np.uint64(n_waiting)]
                right[0], right[1], right[2] = node + 1, top, bottom
                right[3], right[4] = start, stop
                if slot < 0:
                    middle = part(split, pool, kind, crossing.rows[feature], rows, top, bottom)
                    has_left, has_right = middle > top, middle < bottom
                    right[1], bottom = middle, middle if has_left else bottom
                else:
                    _pay(work.owed, points, start, stop, sums[0])
                    middle = part(split, pool, kind, crossing.points[slot], points, start, stop)
                    has_left, has_right = middle > start, middle < stop
                    right[3], stop = middle, middle if has_left else stop
                n_waiting += has_left & has_right
                node += not has_left
                continue
            value = summaries[np.uint64(node)].value
            if by_row:
                add_leaf(value, pool, vote, work.leaf)
                _add_to_each(work.leaf, rows[top:bottom], points[start:stop], sums)
            else:
                _owe(value, pool, vote, crossing.weights, rows[top:bottom], work)
            if not n_waiting:
                _pay(work.owed, points, start, stop, sums[0])
                break
            n_waiting -= 1
            right = waiting[np.uint64(n_waiting)]
            if right[3] != start or right[4] != stop:
                _pay(work.owed, points, start, stop, sums[0])
            node, top, bottom = np.int64(right[0]), np.int64(right[1]), np.int64(right[2])  # type: ignore[assignment]
            start, stop = np.int64(right[3]), np.int64(right[4])  # type: ignore[assignment]
