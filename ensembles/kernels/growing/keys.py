"""Turn one feature of a node's rows into integer keys, so that a split is a cut of the keys."""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.workspace import (
    NO_KEY,
    Levels,
    Node,
    Points,
    Rules,
    Table,
    Workspace,
)
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.sorting import sort_by
from ensembles.kernels.support.streams import below, draw, uniform
from ensembles.kernels.support.vectors import (
    LANES,
    gather,
    largest,
    load,
    maximum,
    minimum,
    smallest,
    splat,
    store,
    where,
)

# With more than two classes no single order of the levels holds the best split, so the levels are
# ordered by the share of each class in turn, or of this many drawn at random.
_MOST_ORDERS = 8
_HUGE = np.finfo(float).max  # what an infinity counts as, when a threshold is drawn


class Keyed(NamedTuple):
    """One order of a node's rows by a feature."""

    low: int  # the lowest and highest key, which are equal if there is nothing to cut
    high: int
    n_orders: int  # that this feature has to offer
    threshold: float  # for a random cut only


@inline
def _rank_keys(ranks: Array, rows: Array, size: int, first: int, keys: Array) -> tuple[int, int]:
    """A row's key is its rank, except that the rank ``first`` comes before all others."""
    low, high = splat(NO_KEY), splat(np.uint32(0))
    for i in range(0, size, LANES):
        key = gather(ranks, rows, i)
        key = where(key == first, 0, key)
        store(keys, i, key)
        low, high = minimum(low, key), maximum(high, key)
    return np.int64(smallest(low)), np.int64(largest(high))  # type: ignore[return-value]


@inline
def random_cut(low: float, high: float, stream: np.uint64) -> tuple[float, bool]:
    """A threshold in this range of values, and whether missing ones go right."""
    if not low < high:
        return np.inf, True
    share = uniform(stream, 0)
    threshold = max(low, -_HUGE) * (1 - share) + min(high, _HUGE) * share
    return threshold if low <= threshold < high else low, uniform(stream, 1) < 0.5


@inline
def _random_keys(
    values: Array, size: int, stream: np.uint64, keys: Array
) -> tuple[int, int, float]:
    """Key 1 above a random threshold, else 0. Returns it as well."""
    lows, highs = splat(np.inf), splat(-np.inf)
    for i in range(0, size, LANES):
        lows, highs = minimum(lows, load(values, i)), maximum(highs, load(values, i))
    threshold, missing_right = random_cut(smallest(lows), largest(highs), stream)
    zero = splat(np.uint32(0))
    lowest, highest = zero + 1, zero
    for i in range(0, size, LANES):
        value = load(values, i)
        key = where(value != value, int(missing_right), where(value > threshold, 1, zero))
        store(keys, i, key)
        lowest, highest = minimum(lowest, key), maximum(highest, key)
    return np.int64(smallest(lowest)), np.int64(largest(highest)), threshold  # type: ignore[return-value]


@subroutine
def _scatter_levels(values: Array, size: int, key: np.uint64) -> None:
    """Replace each level by a random number, so that a threshold picks a random set of levels."""
    for j in range((size + LANES - 1) & -LANES):
        values[j] = uniform(key, int(values[j]))


@subroutine
def _level_keys(
    values: Array, points: Points, node: Node, of_point: Array, chosen: int, levels: Levels
) -> tuple[int, int]:
    """Order the levels by mean response, or by the share of class ``chosen``.

    For squared error and for two classes, the best set of levels is a cut of this order.
    """
    present, weight, score, key = levels.present, levels.weight, levels.score, levels.key
    count = 0
    for j in range(node.size):
        level = np.uint32(values[j])
        present[np.uint64(count)] = level
        count += weight[level] == 0
        weight[level] += points.weight[j]
        if node.n_classes:
            score[level] += points.weight[j] * (of_point[j] == chosen)
        else:
            score[level] += points.moment[j]
    for i in range(count):
        score[present[i]] /= weight[present[i]]
    sort_by(present, count, score)
    for i in range(count):
        key[present[i]] = i
        weight[present[i]] = score[present[i]] = 0.0
    for j in range((node.size + LANES - 1) & -LANES):
        points.keys[j] = key[np.uint32(values[j])]
    return 0, count - 1


@inline
def _ordered_keys(values: Array, size: int, rank: Array, keys: Array) -> tuple[int, int]:
    """A row's key is the rank of its level in the tree's order."""
    low, high = NO_KEY, np.uint32(0)
    for j in range((size + LANES - 1) & -LANES):
        keys[j] = key = rank[np.uint32(values[j])]
        low, high = min(low, key), max(high, key)
    return np.int64(low), np.int64(high)  # type: ignore[return-value]


@inline
def build_keys(
    table: Table,
    rules: Rules,
    feature: int,
    order: int,
    stream: np.uint64,
    node: Node,
    points: Points,
    work: Workspace,
) -> Keyed:
    """Fill ``points.keys`` with the feature's order number ``order``, asked for from 0 up."""
    rows, size, categorical = work.node_rows, node.size, table.n_levels[feature] > 0
    if not (categorical or rules.random_cuts):
        # Missing values are tried after all others and then, if there are any, before.
        missing = table.missing_rank[feature]
        low, high = _rank_keys(table.ranks[feature], rows, size, missing * order, points.keys)
        return Keyed(low, high, 1 + (high == missing), 0.0)

    first = table.first_score[feature]
    if order == 0:
        column = table.columns[feature]
        for i in range(0, size, LANES):
            store(work.values, i, gather(column, rows, i))
    if rules.random_cuts:
        if first >= 0:
            for j in range((size + LANES - 1) & -LANES):
                work.values[j] = work.orders.score[np.uint64(first + np.int64(work.values[j]))]
        elif categorical:
            _scatter_levels(work.values, size, draw(stream, 2))
        low, high, threshold = _random_keys(work.values, size, stream, points.keys)
        return Keyed(low, high, 1, threshold)

    if first >= 0:
        low, high = _ordered_keys(work.values, size, work.orders.rank[first:], points.keys)
        return Keyed(low, high, 1, 0.0)
    chosen = below(stream, order, node.n_classes) if node.n_classes > _MOST_ORDERS else order
    low, high = _level_keys(work.values, points, node, work.classes.of_point, chosen, work.levels)
    return Keyed(low, high, min(node.n_classes, _MOST_ORDERS) if node.n_classes > 2 else 1, 0.0)
