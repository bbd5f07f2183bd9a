"""Put the levels of a many-valued categorical feature in one order for a whole tree.

Ordered afresh in each node, k levels fit about k rows' worth of noise at every split. Ordered once
by their means, they still fit it once. So each level gets a score drawn from what the tree's rows
say of its effect, under a random-effects model: near its mean where levels differ by much more
than chance, and random where they do not. The feature is then cut like a number.
"""

import math
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.search import Split
from ensembles.kernels.growing.workspace import Orders, Table, Workspace
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import CATEGORICAL, DEFAULT_RIGHT, MASK_LEVELS, SCORED
from ensembles.kernels.support.sorting import sort_by
from ensembles.kernels.support.streams import below, draw, uniform

# Neither variance falls below this share of the total, so that no two levels tie.
_LEAST_SHARE = 1e-9


@inline
def _bell(key: np.uint64, index: int) -> float:
    """Nearly normal, and unlike a logarithm the same to the bit on every machine."""
    return (
        2 * (uniform(key, 3 * index) + uniform(key, 3 * index + 1) + uniform(key, 3 * index + 2))
        - 3
    )


@inline
def _target(response: float, chosen: float, n_classes: int) -> float:
    return 1.0 * (response != chosen) if n_classes > 2 else response - chosen


@inline
def _group_levels(codes: Array, rows: Array, group_of: Array) -> None:
    """Give each level a group of its own, or the last one, which new levels are in.

    Rows that are alone in their levels are as common as new levels will be among new rows. So they
    stand in for those, and teach the tree to do without the feature. An ID column is then constant.
    """
    new = len(group_of) - 1
    for level in range(new + 1):
        group_of[level] = 0
    for row in rows:
        group_of[np.uint32(codes[row])] += 1
    for level in range(new + 1):
        group_of[level] = level if group_of[level] > 1 else new


@subroutine
def _order_levels(
    codes: Array,
    response: Array,
    n_classes: int,
    rows: Array,
    row_weight: Array,
    key: np.uint64,
    score: Array,
    rank: Array,
    orders: Orders,
) -> None:
    """Score and rank the levels of one feature. Of several classes, one drawn row's is followed."""
    weight, square, mean, n_groups = orders.weight, orders.square, orders.mean, len(score)
    group_of = orders.group_of[:n_groups]
    _group_levels(codes, rows, group_of)
    for group in range(n_groups):
        weight[group] = square[group] = mean[group] = 0.0
    chosen = response[rows[np.uint64(below(key, -1, len(rows)))]]
    total = overall = squares = 0.0
    for row in rows:
        group, own = group_of[np.uint32(codes[row])], row_weight[row]
        moment = own * _target(response[row], chosen, n_classes)
        weight[group] += own
        square[group] += own * own
        mean[group] += moment
        total, overall, squares = total + own, overall + moment, squares + own * own
    overall /= total

    # A one-way analysis of variance, with each sum of squares set equal to its expectation.
    between = within = lost = concentration = 0.0
    for group in range(n_groups):
        if weight[group]:
            mean[group] = mean[group] / weight[group] - overall
            between += weight[group] * mean[group] ** 2
            lost += square[group] / weight[group]
            concentration += weight[group] ** 2
    for row in rows:
        deviation = _target(response[row], chosen, n_classes) - overall
        within += row_weight[row] * (deviation - mean[group_of[np.uint32(codes[row])]]) ** 2
    least = _LEAST_SHARE * (between + within) / total
    noise, spread = 1.0, _LEAST_SHARE
    if least > 0 and max(lost, concentration / total) < (1 - _LEAST_SHARE) * total:
        noise = max(within / (total - lost), least)
        excess = between - noise * (lost - squares / total)
        spread = max(excess / (total - concentration / total), least)

    n_sorted = 0
    for group in range(n_groups):
        score[group] = 0.0
        if weight[group]:
            error = noise * (square[group] / weight[group]) / weight[group]
            trust = spread / (spread + error)
            luck = _bell(key, n_sorted)
            score[group] = trust * mean[group] + math.sqrt(trust * error) * luck
            orders.sorted[n_sorted] = group
            n_sorted += 1
    sort_by(orders.sorted, n_sorted, score)
    rank[n_groups - 1] = rank[orders.sorted[0]] = 0
    for i in range(1, n_sorted):
        group, before = orders.sorted[i], orders.sorted[i - 1]
        rank[group] = rank[before] + (score[group] != score[before])
    for level in range(n_groups):
        score[level], rank[level] = score[group_of[level]], rank[group_of[level]]


@inline
def order_features(
    table: Table, n_classes: int, n_rows: int, n_features: int, key: np.uint64, work: Workspace
) -> None:
    """Order every many-valued feature that the tree with this key may use."""
    orders = work.orders
    for i in range(n_features):
        feature = work.features[i]
        first = table.first_score[feature]
        if first >= 0:
            stop, orders.written[feature] = first + table.n_levels[feature] + 1, -1
            _order_levels(
                table.columns[feature],
                table.response,
                n_classes,
                work.rows[:n_rows],
                work.row_weight,
                draw(draw(key, -1), feature),
                orders.score[first:stop],
                orders.rank[first:stop],
                orders,
            )


@subroutine
def write_scored(
    codes: Array,
    score: Array,
    split: Split,
    is_random: bool,
    rows: Array,
    written: Array,
    pool: Array,
    used: int,
    out: Any,
) -> int:
    """Record a cut of the levels' scores, a new level's last. Returns the pool's new size."""
    n_levels, threshold = len(score) - 1, split.threshold
    if not is_random:
        low, high = -np.inf, np.inf
        for j in range(len(rows)):
            own, right = score[np.uint32(codes[rows[j]])], split.keys[j] > split.cut
            low, high = max(low, -np.inf if right else own), min(high, own if right else np.inf)
        threshold = low / 2 + high / 2
        threshold = threshold if low <= threshold < high else low
    default_right = score[n_levels] > threshold
    out.feature = split.feature | CATEGORICAL | DEFAULT_RIGHT * default_right
    if n_levels <= MASK_LEVELS:
        mask = 0
        for level in range(n_levels):
            mask |= ((score[level] > threshold) != default_right) << level
        out.threshold = mask
        return used
    if written[split.feature] < 0:
        written[split.feature], pool[used] = used, n_levels
        for level in range(n_levels + 1):
            pool[used + 1 + level] = score[level]
        used += n_levels + 2
    out.threshold = -1 - used
    pool[used], pool[used + 1], pool[used + 2] = SCORED, threshold, written[split.feature]
    return used + 3
