"""Score eight candidate features at once, one to a lane, to find those worth scoring in full.

A small node or a single random cut gives one feature too little work to fill a vector, and most
of the time would go on starting and finishing with each feature.
"""

from typing import Any

import numpy as np

from ensembles.kernels.growing.candidates import candidate_stream
from ensembles.kernels.growing.classes import add_to_class, clear_lefts, gains_of_lefts
from ensembles.kernels.growing.keys import random_cut
from ensembles.kernels.growing.squares import gain
from ensembles.kernels.growing.workspace import (
    ENTROPY,
    ROWS_PER_CANDIDATE,
    TIE,
    Node,
    Rules,
    Table,
    Workspace,
)
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.vectors import (
    LANES,
    as_bits,
    as_floats,
    gather_across,
    lane,
    largest,
    load,
    maximum,
    minimum,
    splat,
    store,
    where,
)


@inline
def n_abreast(rules: Rules, node: Node, n_wanted: int) -> int:
    """How many of the ``n_wanted`` candidates to draw for one shortlist; 1 if none would pay."""
    count = min(n_wanted, LANES)
    # Whether a side is heavy enough can turn on the order in which its weights are added.
    if count < 2 or rules.select_by_test or rules.criterion == ENTROPY or node.min_leaf_weight:
        return 1
    # In the smallest nodes one of the first candidates is usually perfect, which ends the search.
    if node.size <= (4 if rules.n_classes and not node.n_classes else 2):
        return 1
    if rules.random_cuts:
        return count if count > 2 else 1
    return count if node.size <= ROWS_PER_CANDIDATE * (count - 1) else 1


@inline
def _gains_at(cut: Any, node: Node, work: Workspace) -> Any:
    """For each lane, the gain of sending left the rows whose value is at most ``cut``."""
    values, points = work.lanes.values, work.points
    weight = moment = tally = splat(0.0)
    if node.n_classes:
        clear_lefts(node, work.classes)
        for j in range(node.size):
            right = load(values, LANES * j) > cut
            add_to_class(j, where(right, 0.0, splat(points.weight[j])), work.classes)
            tally += where(right, 0.0, splat(1.0))
        return gains_of_lefts(tally, node, work.classes)
    for j in range(node.size):
        right = load(values, LANES * j) > cut
        weight += where(right, 0.0, splat(points.weight[j]))
        moment += where(right, 0.0, splat(points.moment[j]))
        tally += where(right, 0.0, splat(1.0))
    return gain(weight, moment, tally, node)


@subroutine
def _searched_gains(table: Table, node: Node, work: Workspace) -> Any:
    values, missing = work.lanes.values, load(work.lanes.missing, 0)
    best, highest = splat(-1.0), splat(0.0)
    for j in range(node.size):
        rank = as_floats(gather_across(table.ranks, work.lanes.starts, work.node_rows[j]))
        store(values, LANES * j, rank)
        highest = maximum(highest, rank)
    # Missing values are tried after all others and then, if there are any, before.
    for order in range(1 + (as_bits(highest == missing) != 0)):
        for j in range(node.size * order):
            rank = load(values, LANES * j)
            store(values, LANES * j, where(rank == missing, 0.0, rank))
        for j in range(node.size):
            best = maximum(best, _gains_at(load(values, LANES * j), node, work))
    return best


@subroutine
def _random_gains(
    table: Table, node: Node, key: np.uint64, first: int, count: int, work: Workspace
) -> Any:
    lanes = work.lanes
    lows, highs, gaps = splat(np.inf), splat(-np.inf), splat(0.0)
    for j in range(node.size):
        value = gather_across(table.columns, lanes.starts, work.node_rows[j])
        store(lanes.values, LANES * j, value)
        lows, highs = minimum(lows, value), maximum(highs, value)
        gaps = where(value != value, 1.0, gaps)
    for k in range(count):
        stream = candidate_stream(key, first + k)
        lanes.cuts[k], lanes.missing[k] = random_cut(lane(lows, k), lane(highs, k), stream)
    cuts = load(lanes.cuts, 0)
    if largest(gaps):
        missing_right = load(lanes.missing, 0)
        for j in range(node.size):
            value = load(lanes.values, LANES * j)
            side = where(value != value, missing_right, where(value > cuts, splat(1.0), 0.0))
            store(lanes.values, LANES * j, side)
        cuts = splat(0.0)
    return _gains_at(cuts, node, work)


@inline
def hopes(
    table: Table, rules: Rules, node: Node, key: np.uint64, first: int, count: int, work: Workspace
) -> Any:
    """For each candidate drawn from ``first`` on, a gain that decides whether it could win.

    It is infinite for a categorical feature, which is not scored here.
    """
    lanes = work.lanes
    store(lanes.kinds, 0, splat(-1.0))
    for k in range(count):
        feature = work.features[np.uint64(first + k)]
        lanes.starts[k], lanes.missing[k] = (
            feature * table.columns.shape[1],
            table.missing_rank[feature],
        )
        lanes.kinds[k] = table.n_levels[feature]
    kinds = load(lanes.kinds, 0)
    if not as_bits(kinds == 0):
        return splat(np.inf)
    if rules.random_cuts:
        gains = _random_gains(table, node, key, first, count, work)
    else:
        gains = _searched_gains(table, node, work)
    best = largest(where(kinds == 0, gains, -1.0))
    if best < 0:  # they are still tried, to learn whether they vary
        return where(kinds > 0, np.inf, splat(0.0))
    # Each candidate must beat an earlier one by a tie, so no run of ties reaches further down.
    gains = where(gains < best - 2 * LANES * TIE * node.impurity, -1.0, gains)
    return where(kinds > 0, np.inf, gains)
