"""Read a node's rows into the workspace, and write down what was found."""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.classes import class_impurity, count_classes
from ensembles.kernels.growing.search import Split
from ensembles.kernels.growing.workspace import (
    ENTROPY,
    NO_KEY,
    Classes,
    Levels,
    Node,
    Rules,
    Table,
    Workspace,
)
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import CATEGORICAL, DEFAULT_RIGHT, FEATURE_BITS, MASK_LEVELS
from ensembles.kernels.support.leaves import is_leaf
from ensembles.kernels.support.sorting import sort_by
from ensembles.kernels.support.vectors import (
    LANES,
    choose,
    gather,
    lane_numbers,
    largest,
    load,
    maximum,
    minimum,
    smallest,
    splat,
    store,
    total,
    where,
)

# Masks are quicker to read than a list of levels, and worth this much more room.
_MASKS_PER_LEVEL = 4


@inline
def read_node(
    table: Table, rules: Rules, start: int, size: int, min_leaf_weight: float, work: Workspace
) -> Node:
    """Gather the rows' weights and moments. The last vector is padded with a weightless row."""
    rows, labels, points = work.node_rows, work.labels, work.points
    first = work.rows[np.uint64(start)]
    # Measuring from one of the node's own responses keeps a large common offset out of the sums.
    origin = table.response[first]
    weights = sums = splat(0.0)
    for i in range(0, size, LANES):
        real = lane_numbers() < size - i
        store(rows, i, where(real, load(work.rows, start + i), first))
        weight = where(real, gather(work.row_weight, rows, i), 0.0)
        response = gather(table.response, rows, i)
        offset = response - origin
        if rules.n_classes > 2:
            offset = where(response != origin, splat(1.0), 0.0)
        store(labels, i, response)
        store(points.weight, i, weight)
        store(points.moment, i, offset)
        weights += weight
        sums += weight * offset
    node_weight = total(weights)
    mean = total(sums) / node_weight
    squares = lowest = highest = splat(0.0)
    for i in range(0, size, LANES):
        deviation = load(points.moment, i) - mean
        moment = load(points.weight, i) * deviation
        store(points.moment, i, moment)
        squares += moment * deviation
        lowest, highest = minimum(lowest, deviation), maximum(highest, deviation)
    impurity, n_classes = total(squares), 0
    if impurity > 0 and (rules.n_classes > 2 or rules.criterion == ENTROPY):
        n_present = count_classes(labels, points.weight, size, work.classes)
        # Between two classes, Gini impurity is twice the variance of either's indicator.
        if n_present > 2 or rules.criterion == ENTROPY:
            n_classes = n_present
            impurity = class_impurity(n_present, node_weight, rules.criterion, work.classes)
            # Rounding must not pass a mixed node off as pure.
            impurity = max(impurity, total(squares))
    low, high = smallest(lowest), largest(highest)
    return Node(
        size,
        node_weight,
        impurity,
        origin + mean,
        low,
        high,
        n_classes,
        rules.min_leaf,
        min_leaf_weight,
    )


@subroutine
def write_shares(node: Node, n_classes: int, classes: Classes, pool: Array, used: int) -> None:
    """Write the class shares of a mixed leaf at ``pool[used]``."""
    for label in range(n_classes):
        pool[used + label] = 0.0
    for number in range(max(node.n_classes, 2)):
        pool[used + classes.original[number]] = classes.total[number] / node.weight


@inline
def partition(split: Split, start: int, size: int, work: Workspace) -> tuple[int, float]:
    """Reorder the node's rows, left ones first. Returns their number and their weight."""
    counts, weights = splat(np.uint32(0)), splat(0.0)
    for i in range(0, size, LANES):
        goes_left = (load(split.keys, i) <= split.cut) & (lane_numbers() < size - i)
        counts = where(goes_left, counts + 1, counts)
        weights = where(goes_left, weights + load(work.points.weight, i), weights)
    n_left = np.int64(total(counts))
    left, right = start, start + n_left
    for j in range(size):
        goes_right = split.keys[j] > split.cut
        work.rows[np.uint64(choose(goes_right, right, left))] = work.node_rows[j]
        right += goes_right
        left += 1 - goes_right
    return n_left, total(weights)  # type: ignore[return-value]


@inline
def _row_with_key(keys: Array, rows: Array, size: int, key: int) -> int:
    found = splat(np.uint32(0))
    for i in range(0, size, LANES):
        found = where(load(keys, i) == key, load(rows, i), found)
    return largest(found)


@inline
def write_threshold(
    table: Table,
    rules: Rules,
    split: Split,
    rows: Array,
    size: int,
    heavy_right: bool,
    out: Any,
    neighbours: Array,
) -> None:
    """Record a numeric split. Missing values go where the node's went, else with the weight.

    For a searched cut, only the rows on either side are noted: see ``place_thresholds``.
    """
    column, keys = table.columns[split.feature], split.keys
    default_right = heavy_right
    if rules.random_cuts:
        out.threshold = split.threshold
        if table.missing_rank[split.feature]:
            for j in range(size):
                if np.isnan(column[rows[j]]):
                    default_right = keys[j] > split.cut
    else:
        lowest = above = splat(NO_KEY)
        highest = below = splat(np.uint32(0))
        for i in range(0, size, LANES):
            key = load(keys, i)
            below = maximum(below, where(key <= split.cut, key, 0))
            above = minimum(above, where(key > split.cut, key, NO_KEY))
            lowest, highest = minimum(lowest, key), maximum(highest, key)
        neighbours[0] = _row_with_key(keys, rows, size, largest(below))
        neighbours[1] = _row_with_key(keys, rows, size, smallest(above))
        if largest(highest) == table.missing_rank[split.feature]:
            default_right = True
        elif smallest(lowest) == 0:
            default_right = False
    out.feature = split.feature | DEFAULT_RIGHT * default_right


@inline
def place_thresholds(columns: Array, splits: Array, neighbours: Array) -> None:
    """Put each threshold midway between the values of the two rows noted for its node.

    Those values are far apart in memory; fetched for a whole tree at once, the waits overlap.
    """
    for index in range(len(splits)):
        split = splits[index]
        if not is_leaf(split, index) and not split.feature & CATEGORICAL:
            column = columns[np.uint64(split.feature & FEATURE_BITS)]
            below, above = column[neighbours[index, 0]], column[neighbours[index, 1]]
            split.threshold = below / 2 + above / 2
            if not below <= split.threshold < above:
                # The two are adjacent floats, or infinite, or one side is just the missing values.
                split.threshold = (
                    np.inf if np.isnan(above) else below if below == below else -np.inf
                )


@subroutine
def write_levels(
    column: Array,
    split: Split,
    rows: Array,
    size: int,
    heavy_right: bool,
    levels: Levels,
    pool: Array,
    used: int,
    out: Any,
) -> int:
    """Record a categorical split by the levels of its lighter side. Returns the pool's new size."""
    count = 0
    for j in range(size):
        level = np.uint32(column[rows[j]])
        if (split.keys[j] > split.cut) != heavy_right and not levels.is_listed[level]:
            levels.is_listed[level] = True
            levels.present[count] = level
            count += 1
    highest = 0
    for level in levels.present[:count]:
        highest = max(highest, level)
        levels.is_listed[level] = False
    out.feature = split.feature | CATEGORICAL | DEFAULT_RIGHT * heavy_right
    out.threshold, n_masks = -1 - used, highest // MASK_LEVELS + 1
    if n_masks > _MASKS_PER_LEVEL * count:
        sort_by(levels.present, count, levels.score)  # all zero, so by code
        pool[used] = count
        for i in range(count):
            pool[used + 1 + i] = levels.present[i]
        return used + 1 + count
    pool[used] = -n_masks
    for i in range(n_masks):
        pool[used + 1 + i] = 0.0
    for level in levels.present[:count]:
        pool[used + 1 + level // MASK_LEVELS] += 1 << level % MASK_LEVELS
    if n_masks == 1:
        out.threshold = pool[used + 1]
        return used
    return used + 1 + n_masks
