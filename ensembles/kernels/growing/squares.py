"""Score every cut of a node by the fall in its sum of squares.

With c the sum of the left side's moments, that fall is c² W / (W_left W_right).
"""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.slots import assign_slots
from ensembles.kernels.growing.workspace import NO_KEY, Cuts, Node, Points, Slots
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.vectors import (
    LANES,
    exceeds,
    lane,
    lane_numbers,
    load,
    load4,
    maximum,
    minimum,
    pack4,
    splat,
    store,
    total,
    where,
)

_MOST_PAIRED, _MOST_PAIRED_KEYS = 16, 8
# A side's weight is found by subtraction, so below this share of the node it is only rounding.
LEAST_SHARE = 1e-15


@inline
def respects_leaf_size(weight: Any, tally: Any, node: Node) -> Any:
    """Whether cuts that send this weight and tally of rows left leave enough on both sides."""
    allowed = (tally >= node.min_leaf) & (tally <= node.size - node.min_leaf)
    if node.min_leaf_weight:
        return allowed & (minimum(weight, node.weight - weight) >= node.min_leaf_weight)
    return allowed


@inline
def weight_product(weight: Any, node: Node) -> Any:
    """W_left W_right for a vector of left weights."""
    return maximum(weight * (node.weight - weight), LEAST_SHARE * node.weight * node.weight)


@inline
def gain(weight: Any, moment: Any, tally: Any, node: Node) -> Any:
    """The gains of a vector of cuts with these left sums; -1 for those not allowed."""
    fall = moment * moment * node.weight / weight_product(weight, node)
    return where(respects_leaf_size(weight, tally, node), fall, -1.0)


@inline
def accumulate(n_slots: int, cuts: Cuts) -> None:
    """Turn the cells into running sums, and leave them zeroed."""
    running = nothing = pack4(0.0, 0.0, 0.0, 0.0)
    for slot in range((n_slots + LANES - 1) & -LANES):
        running += load4(cuts.cells, 4 * slot)
        store(cuts.cells, 4 * slot, nothing)
        cuts.weight[slot] = lane(running, 0)
        cuts.moment[slot] = lane(running, 1)
        cuts.tally[slot] = lane(running, 2)
        cuts.rise[slot] = lane(running, 3)


@inline
def can_pair(size: int, low: int, high: int) -> bool:
    """Whether it is quickest to compare every point with every cut, which needs no order at all."""
    return size <= _MOST_PAIRED or high - low <= _MOST_PAIRED_KEYS


@inline
def paired_cuts(keys: Array, size: int, low: int, high: int, start: int) -> Any:
    """A vector of the cuts to compare with: all keys in the range, or the points' if fewer."""
    return lane_numbers() + (low + start) if high - low <= size else load(keys, start)


@inline
def sums_at(points: Points, size: int, key: int) -> tuple[Any, Any, Any]:
    """The sums of the points with this key, in the first lane; the other lanes are zero."""
    weight = moment = tally = splat(0.0)
    for i in range(0, size, LANES):
        chosen = (load(points.keys, i) == key) & (lane_numbers() < size - i)
        weight += where(chosen, load(points.weight, i), 0.0)
        moment += where(chosen, load(points.moment, i), 0.0)
        tally += where(chosen, load(points.tally, i), 0.0)
    first = where(lane_numbers() == 0, splat(1.0), 0.0)
    return first * total(weight), first * total(moment), first * total(tally)


@inline
def score_cuts(
    points: Points, size: int, low: int, high: int, node: Node, slots: Slots, cuts: Cuts
) -> int:
    """Fill in the keys and gains of the cuts. Returns their number."""
    keys = points.keys
    if can_pair(size, low, high):
        n_cuts = min(size, high - low)
        for i in range(0, n_cuts, LANES):
            at = paired_cuts(keys, size, low, high, i)
            weight = moment = tally = splat(0.0)
            if high - low == 1:
                weight, moment, tally = sums_at(points, size, low)
            else:
                for j in range(size):
                    right = exceeds(keys[j], at)
                    weight += where(right, 0.0, splat(points.weight[j]))
                    moment += where(right, 0.0, splat(points.moment[j]))
                    tally += where(right, 0.0, splat(points.tally[j]))
            store(cuts.keys, i, at)
            store(cuts.gain, i, gain(weight, moment, tally, node))
        return n_cuts

    n_cuts = assign_slots(keys, size, low, high, slots)
    for i in range(0, n_cuts, LANES):
        store(cuts.keys, i, splat(NO_KEY))
    for j in range(size):
        slot = slots.of_point[j]
        cuts.keys[slot] = keys[j]
        sums = pack4(points.weight[j], points.moment[j], points.tally[j], 0.0)
        store(cuts.cells, 4 * np.int64(slot), load4(cuts.cells, 4 * np.int64(slot)) + sums)
    accumulate(n_cuts, cuts)
    for i in range(0, n_cuts, LANES):
        gains = gain(load(cuts.weight, i), load(cuts.moment, i), load(cuts.tally, i), node)
        store(cuts.gain, i, gains)
    return n_cuts
