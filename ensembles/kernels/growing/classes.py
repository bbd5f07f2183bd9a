"""Score every cut of a node by the fall in Gini impurity or entropy, for any number of classes."""

import math
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.slots import assign_slots
from ensembles.kernels.growing.squares import LEAST_SHARE, paired_cuts, respects_leaf_size
from ensembles.kernels.growing.workspace import ENTROPY, NO_KEY, Classes, Cuts, Node, Points, Slots
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.vectors import (
    LANES,
    exceeds,
    load,
    maximum,
    minimum,
    splat,
    store,
    where,
)


@inline
def _xlogx(weight: float, table: Array) -> float:
    if 0 <= weight < len(table) and weight == int(weight):
        return table[np.uint64(weight)]
    return weight * math.log2(weight) if weight > 0 else 0.0


@subroutine
def count_classes(labels: Array, weight: Array, size: int, classes: Classes) -> int:
    """Renumber the node's classes and total their weights. Returns how many there are."""
    n_present, of_point, by_label = 0, classes.of_point, classes.by_label
    for j in range(size):
        of_point[j] = label = np.uint32(labels[j])
        if by_label[label] == 0:
            classes.original[np.uint64(n_present)] = label
            n_present += 1
        by_label[label] += weight[j]
    for number in range(n_present):
        label = classes.original[number]
        classes.number[label], classes.total[number] = number, by_label[label]
        by_label[label] = 0.0
    for j in range(size):
        of_point[j] = classes.number[of_point[j]]
    return n_present


@inline
def _concentration(n_present: int, criterion: int, classes: Classes) -> float:
    """The sum over classes of w log w for entropy, and of w² for Gini impurity."""
    concentration = 0.0
    for number in range(n_present):
        weight = classes.total[number]
        concentration += _xlogx(weight, classes.xlogx) if criterion == ENTROPY else weight * weight
    return concentration


@inline
def class_impurity(n_present: int, weight: float, criterion: int, classes: Classes) -> float:
    """The node's impurity times its weight."""
    concentration = _concentration(n_present, criterion, classes)
    if criterion == ENTROPY:
        return _xlogx(weight, classes.xlogx) - concentration
    return weight - concentration / weight


@inline
def gini_gain(left_weight: Any, on_left: Any, on_right: Any, node: Node) -> Any:
    """The gains of a vector of cuts, from each side's sum of squared class weights."""
    right_weight = maximum(node.weight - left_weight, LEAST_SHARE * node.weight)
    purity = on_left / left_weight + minimum(on_right / right_weight, right_weight)
    return purity - (node.weight - node.impurity)


@inline
def if_allowed(gains: Any, weight: Any, tally: Any, node: Node) -> Any:
    return where(respects_leaf_size(weight, tally, node), maximum(gains, 0.0), -1.0)


@inline
def clear_lefts(node: Node, classes: Classes) -> None:
    """Start on a vector of cuts, with no weight of any class on their left."""
    for number in range(node.n_classes):
        store(classes.left, LANES * number, splat(0.0))


@inline
def add_to_class(point: int, weights: Any, classes: Classes) -> None:
    """Add to the left of each cut this much weight of the point's class."""
    own = LANES * np.int64(classes.of_point[point])
    store(classes.left, own, load(classes.left, own) + weights)


@inline
def gains_of_lefts(tally: Any, node: Node, classes: Classes) -> Any:
    """The Gini gains of those cuts; -1 for those not allowed."""
    weight = on_left = on_right = splat(0.0)
    for number in range(node.n_classes):
        of_class = load(classes.left, LANES * number)
        rest = classes.total[number] - of_class
        weight += of_class
        on_left += of_class * of_class
        on_right += rest * rest
    return if_allowed(gini_gain(weight, on_left, on_right, node), weight, tally, node)


@inline
def pair_class_cuts(
    points: Points, low: int, high: int, node: Node, cuts: Cuts, classes: Classes
) -> int:
    """``score_class_cuts`` for Gini impurity, by comparing every point with every cut."""
    keys, size = points.keys, node.size
    n_cuts = min(size, high - low)
    for i in range(0, n_cuts, LANES):
        at, tally = paired_cuts(keys, size, low, high, i), splat(0.0)
        clear_lefts(node, classes)
        for j in range(size):
            right = exceeds(keys[j], at)
            add_to_class(j, where(right, 0.0, splat(points.weight[j])), classes)
            tally += where(right, 0.0, splat(1.0))
        store(cuts.keys, i, at)
        store(cuts.gain, i, gains_of_lefts(tally, node, classes))
    return n_cuts


@inline
def _sort_by_slot(size: int, n_slots: int, of_point: Array, classes: Classes) -> None:
    slot_end = classes.slot_end
    for i in range(0, n_slots, LANES):
        store(slot_end, i, splat(np.uint32(0)))
    for j in range(size):
        slot_end[of_point[j]] += 1
    start = 0
    for slot in range(n_slots):
        count = slot_end[slot]
        slot_end[slot] = start
        start += count
    for j in range(size):
        position = slot_end[of_point[j]]
        classes.order[position] = j
        slot_end[of_point[j]] = position + 1


@subroutine
def score_class_cuts(
    points: Points,
    class_of: Array,
    size: int,
    low: int,
    high: int,
    node: Node,
    criterion: int,
    slots: Slots,
    cuts: Cuts,
    classes: Classes,
) -> int:
    """Fill in the keys and gains of the cuts. Returns their number."""
    keys, table = points.keys, classes.xlogx
    _sort_by_slot(size, assign_slots(keys, size, low, high, slots), slots.of_point, classes)
    for number in range(0, node.n_classes, LANES):
        store(classes.left, number, splat(0.0))

    # Moving a point from right to left changes one term of each side's concentration.
    on_lefts, on_rights = classes.on_left, classes.on_right
    on_left, on_right = 0.0, _concentration(node.n_classes, criterion, classes)
    left_weight, tally, n_cuts, previous = 0.0, 0.0, -1, NO_KEY
    for i in range(size):
        j = classes.order[i]
        number, weight = class_of[j], points.weight[j]
        left = classes.left[number]
        right = classes.total[number] - left
        classes.left[number] = left + weight
        left_weight += weight
        tally += points.tally[j]
        if criterion == ENTROPY:
            on_left += _xlogx(left + weight, table) - _xlogx(left, table)
            on_right += _xlogx(right - weight, table) - _xlogx(right, table)
        else:
            on_left += weight * (left + left + weight)
            on_right -= weight * (right + right - weight)
        n_cuts += keys[j] != previous
        previous, cut = keys[j], np.uint64(n_cuts)
        cuts.keys[cut], cuts.weight[cut], cuts.tally[cut] = previous, left_weight, tally
        on_lefts[cut], on_rights[cut] = on_left, on_right
    store(cuts.tally, n_cuts, splat(0.0))

    if criterion == ENTROPY:
        for i in range(n_cuts):
            sides = _xlogx(cuts.weight[i], table) + _xlogx(node.weight - cuts.weight[i], table)
            cuts.gain[i] = node.impurity - (sides - on_lefts[i] - on_rights[i])
    for i in range(0, n_cuts, LANES):
        if criterion == ENTROPY:
            gains = load(cuts.gain, i)
        else:
            gains = gini_gain(load(cuts.weight, i), load(on_lefts, i), load(on_rights, i), node)
        store(cuts.gain, i, if_allowed(gains, load(cuts.weight, i), load(cuts.tally, i), node))
    return n_cuts
