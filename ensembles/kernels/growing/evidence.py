"""Test a feature against the response, on a scale that does not favour many-valued features.

The rows are grouped by level, or by quartile of a numeric feature, and the groups are compared by
a one-way analysis of variance (Pillai's trace of the class indicators, for classes). Each distinct
row counts once: repeats and weights would pass for evidence.
"""

import math

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.slots import assign_slots
from ensembles.kernels.growing.workspace import Groups, Node, Points, Table, Workspace
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.vectors import LANES, load, store

_QUARTILES = 4


@subroutine
def _group_by_quartile(
    keys: Array, size: int, missing: int, slot_of: Array, n_slots: int, groups: Groups
) -> int:
    """Group the ranks, keeping ties together. Returns a bound on the group numbers."""
    n_groups = min(_QUARTILES, max(2, size // 4))
    counts = groups.of_slot
    for slot in range(n_slots):
        counts[slot] = 0
    for j in range(size):
        counts[slot_of[j]] += 1
    before = 0
    for slot in range(n_slots):
        count = counts[slot]
        counts[slot] = min(n_groups * (2 * before + count) // (2 * size), n_groups - 1)
        before += count
    for j in range(size):
        groups.of_point[j] = n_groups if keys[j] == missing else counts[slot_of[j]]
    return n_groups + 1


@inline
def _normal_score(share: float, between: int, within: int) -> float:
    """Paulson's normal approximation to the F statistic with these degrees of freedom."""
    share = min(max(share, 1e-9), 1 - 1e-9)
    root = math.exp(math.log(share / (1 - share) * within / between) / 3)
    a, b = 2 / (9 * between), 2 / (9 * within)
    return ((1 - b) * root - (1 - a)) / math.sqrt(a + b * root * root)


@subroutine
def _z_score(points: Points, groups: Groups, n_groups: int, node: Node, of_point: Array) -> float:
    """A z-score for the differences between the groups."""
    size, sums, counts = node.size, groups.total, groups.size
    trace, n_occupied = 0.0, 0
    for number in range(max(node.n_classes, 1)):
        for group in range(n_groups):
            sums[group] = counts[group] = 0.0
        linear = square = 0.0
        for j in range(size):
            if node.n_classes:
                value = 1.0 * (of_point[j] == number)
            else:
                value = points.moment[j] / points.weight[j]
            sums[groups.of_point[j]] += value
            counts[groups.of_point[j]] += 1
            linear, square = linear + value, square + value * value
        explained, n_occupied = -linear * linear / size, 0
        for group in range(n_groups):
            if counts[group]:
                explained += sums[group] * sums[group] / counts[group]
                n_occupied += 1
        trace += explained / (square if node.n_classes else square - linear * linear / size)
    if n_occupied == size or n_occupied == 1:
        return 0.0
    rank = np.int64(max(node.n_classes - 1, 1))
    return _normal_score(trace / rank, (n_occupied - 1) * rank, (size - n_occupied) * rank)


@inline
def evidence(
    table: Table, feature: int, keys: Array, low: int, high: int, node: Node, work: Workspace
) -> float:
    """A z-score for the relation of the response to a feature with these keys."""
    groups, slot_of = work.groups, work.slots.of_point
    n_groups = assign_slots(keys, node.size, low, high, work.slots)
    if table.n_levels[feature]:
        for i in range(0, node.size, LANES):
            store(groups.of_point, i, load(slot_of, i))
    else:
        missing = table.missing_rank[feature]
        n_groups = _group_by_quartile(keys, node.size, missing, slot_of, n_groups, groups)
    return _z_score(work.points, groups, n_groups, node, work.classes.of_point)
