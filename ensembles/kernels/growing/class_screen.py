"""Score the cuts of a node with several classes from a table of classes by buckets of keys.

With a bucket for each key, the table holds every cut. With wider buckets it rules most of them out,
as in `screen.py`: the fall in Gini impurity is Σ m² W / (W_left W_right), where m is a class's
weight on the left less its share of that side, and inside a bucket each m can move only so far.
"""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.classes import gini_gain, if_allowed
from ensembles.kernels.growing.screen import keep_open
from ensembles.kernels.growing.squares import weight_product
from ensembles.kernels.growing.workspace import (
    CELLS_PER_POINT,
    MAX_BUCKETS,
    TIE,
    Classes,
    Cuts,
    Node,
    Points,
)
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.vectors import (
    LANES,
    lane_numbers,
    largest,
    load,
    maximum,
    minimum,
    running_totals,
    splat,
    store,
    where,
)

_FEWEST_BUCKETS = 16
_POINTS_PER_BUCKET = 4


@inline
def _row_length(n_buckets: int) -> int:
    """A vector of zeros comes first, so that the sums before bucket 0 can be read."""
    return LANES + ((n_buckets + LANES - 1) & -LANES)


@inline
def shift_for(low: int, high: int, node: Node) -> int:
    """The bits to drop from a key to get its bucket, or -1 if a table would not pay."""
    if high - low == 1:  # a single cut, as extra trees always have
        return -1
    room = CELLS_PER_POINT * node.size // (node.n_classes + 1) - 2 * LANES
    if high - low < min(room, node.size, MAX_BUCKETS):
        return 0
    most, shift = min(node.size // _POINTS_PER_BUCKET, MAX_BUCKETS), 1
    if not _FEWEST_BUCKETS <= most <= room // 2:
        return -1
    while (high - low) >> shift >= most:
        shift += 1
    return shift


@subroutine
def tabulate(
    points: Points, low: int, high: int, shift: int, node: Node, cuts: Cuts, classes: Classes
) -> int:
    """Fill in the cuts after each bucket, and return their number.

    The table is left with running sums: a row for each class's weight, and one for the tally.
    """
    n_buckets, table = ((high - low) >> shift) + 1, classes.table
    length = _row_length(n_buckets)
    tallies = length * node.n_classes
    for i in range(0, tallies + length, LANES):
        store(table, i, splat(0.0))
    is_tallied = shift > 0 or node.min_leaf > 1
    for j in range(node.size):
        cell = LANES + ((points.keys[j] - low) >> shift)
        table[np.uint64(length * classes.of_point[j] + cell)] += points.weight[j]
        if is_tallied:
            table[np.uint64(tallies + cell)] += 1
    if not is_tallied:  # every cut but the last has a row on either side, which is all that matters
        table[np.uint64(tallies + LANES)] = 1
        table[np.uint64(tallies + LANES + n_buckets - 1)] = node.size - 1
        n_buckets -= 1
    for i in range(0, n_buckets, LANES):
        weight = on_left = on_right = left = splat(0.0)
        for number in range(node.n_classes + 1):
            cell = length * number + LANES + i
            left = running_totals(load(table, cell)) + table[np.uint64(cell - 1)]
            store(table, cell, left)
            if number < node.n_classes:
                right = classes.total[number] - left
                weight += left
                on_left += left * left
                on_right += right * right
        store(cuts.keys, i, lane_numbers() + (low + i))
        store(cuts.weight, LANES + i, weight)
        gains = gini_gain(weight, on_left, on_right, node)
        store(cuts.gain, i, if_allowed(gains, weight, left, node))
    store(cuts.weight, 0, splat(0.0))
    return n_buckets


@subroutine
def mark_open(n_buckets: int, to_beat: float, node: Node, cuts: Cuts, classes: Classes) -> bool:
    """Set ``cuts.is_open[b]`` to 1 if a cut in bucket b, or just after it, may win.

    Says whether any may.
    """
    length, per_weight = _row_length(n_buckets), 1 / node.weight
    bar, any_open = to_beat - 2 * TIE * node.impurity, splat(np.uint32(0))
    # No side's shares are further from the node's than those of its rarest class alone.
    rarest = node.weight
    for number in range(node.n_classes):
        rarest = min(rarest, classes.total[number])
    furthest = 2 * node.weight - 2 * rarest - node.impurity
    for i in range(0, n_buckets, LANES):
        start, end = load(cuts.weight, LANES + i - 1), load(cuts.weight, LANES + i)
        squares = splat(0.0)
        for number in range(node.n_classes):
            cell, share = length * number + LANES + i, classes.total[number] * per_weight
            before, after = load(classes.table, cell - 1), load(classes.table, cell)
            # The class's own points all come first, or all last.
            own = (after - before) * share
            reach = maximum(after - own - start * share, end * share - own - before)
            squares += reach * reach
        least = minimum(weight_product(start, node), weight_product(end, node))
        is_closed = (
            (squares * node.weight < bar * least)
            | (furthest * end < bar * (node.weight - end))
            | (furthest * (node.weight - start) < bar * start)
            | (lane_numbers() >= n_buckets - i)
        )
        is_open = where(is_closed, 0, splat(np.uint32(1)))
        store(cuts.is_open, i, is_open)
        any_open = any_open | is_open
    return largest(any_open) > 0


@subroutine
def screen_classes(
    points: Points,
    low: int,
    high: int,
    shift: int,
    node: Node,
    cuts: Cuts,
    classes: Classes,
    kept: Array,
    merged: Points,
) -> int:
    """After `mark_open`, write to ``merged`` fewer points with the same best cut.

    A run of closed buckets becomes one point for each class in it. Returns
    the number of points, or 0 if that might be no fewer.
    """
    n_buckets, table = ((high - low) >> shift) + 1, classes.table
    length, is_open = _row_length(n_buckets), cuts.is_open
    count = keep_open(points.keys, node.size, low, shift, is_open, kept)
    for i in range(count):
        j = kept[i]
        merged.keys[i], merged.weight[i], merged.tally[i] = points.keys[j], points.weight[j], 1.0
        classes.of_merged[i] = classes.of_point[j]
    tallies, run = table[length * node.n_classes + LANES - 1 :], 0
    for bucket in range(n_buckets + 1):
        if bucket == n_buckets or is_open[bucket]:
            tally = tallies[bucket] - tallies[run]
            if count + node.n_classes > node.size:
                return 0
            for number in range(node.n_classes if tally else 0):
                sums = length * number + LANES - 1
                weight = table[np.uint64(sums + bucket)] - table[np.uint64(sums + run)]
                merged.keys[count] = min(low + (bucket << shift) - 1, high)
                merged.weight[count], merged.tally[count] = max(weight, 0.0), tally
                classes.of_merged[count] = number
                count += (weight > 0) | (tally > 0)
                tally = 0.0
            run = bucket + 1
    store(merged.keys, count, splat(np.uint32(high)))
    return count
