"""Shapley values when a split on an unknown player averages its two sides by training weight.

Let each player be known with probability t. A Shapley value is the integral over t of the slope of
the expected prediction in that player's own probability (Owen 1972). That is a polynomial, so
Gauss–Legendre quadrature is exact (Wettenstein et al. 2026). One pass down and up gives all slopes:

- A side of a split with a ``share`` of the weight is taken with chance ``share + pull * surprise``.
  A row's ``surprise`` is 1 - share if it goes that way and -share if not; it is 0 if the row left
  the path at an earlier split on the same player. ``pull`` is the chance that the player is known,
  given that the path got this far.
- ``reach``, the product of these chances, goes down. ``expected``, the prediction from a node on,
  comes up.
- The split adds ``surprise * reach * (one side's expected - the other's)`` to its player's slope,
  times a factor that does not depend on the row.

Every row visits every node, so rows are the lanes of the vectors.
"""

from typing import Any, NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.analysing.shapley.paths import Paths, aligned, route, transpose
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import Packed, tree_at
from ensembles.kernels.support.vectors import LANES, load, load16, store

ROWS = 64
_WIDE = 16
_ENTER, _BETWEEN, _LEAVE = range(3)


class Work(NamedTuple):
    """Scratch buffers. Most have a row for each depth."""

    columns: Array
    right: Array
    passes: Array  # whether a row passes every split so far on the player of the split above
    surprise: Array
    pull: Array
    factor: Array
    reach: Array
    expected: Array  # two rows for each depth, one for each side
    nodes: Array
    stages: Array
    totals: Array


def allocate(n_features: int, n_players: int, depth: int, rules: Array) -> Work:
    """Room for trees of this depth."""
    n_levels, n_points = depth + 2, rules.shape[2]
    return Work(
        np.empty((n_features, ROWS)),
        np.empty(ROWS),
        aligned(n_levels, ROWS, 1.0),
        aligned(n_levels, ROWS),
        np.empty((n_levels, n_points)),
        np.empty((n_levels, n_points)),
        aligned(n_levels, n_points * ROWS, 1.0),
        aligned(2 * n_levels, n_points * ROWS),
        np.empty(n_levels, np.int64),
        np.empty(n_levels, np.int64),
        aligned(n_players, ROWS),
    )


@inline
def _prepare(work: Work, level: int, place: Any, rule: Array, n_points: int) -> None:
    """What a split needs that is the same for every row."""
    for point in range(0, n_points, LANES):
        t = load(rule[0], point)
        inverse = 1.0 / (t + place.passing * (1.0 - t))
        store(work.pull[level], point, t * inverse)
        store(work.factor[level], point, load(rule[1], point) * place.passing * inverse * inverse)


@inline
def _compare(work: Work, level: int, earlier: int, side: int, share: float, n_rows: int) -> None:
    """Which rows take this side, and their surprise."""
    for row in range(0, n_rows, _WIDE):
        before = load16(work.passes[earlier], row)
        passes = before * load16(work.right, row)
        if side == 0:
            passes = before - passes
        store(work.passes[level + 1], row, passes)
        store(work.surprise[level], row, passes - share * before)


@inline
def _go_down(work: Work, level: int, share: float, n_rows: int, n_points: int) -> None:
    reach, below, pull, at = work.reach[level], work.reach[level + 1], work.pull[level], 0
    for row in range(0, n_rows, _WIDE):
        surprise = load16(work.surprise[level], row)
        for point in range(n_points):
            store(below, at, load16(reach, at) * (share + pull[point] * surprise))
            at += _WIDE


@inline
def _change_sides(work: Work, level: int, earlier: int, n_rows: int, n_points: int) -> None:
    passes, reach, below = work.passes[level + 1], work.reach[level], work.reach[level + 1]
    for row in range(0, n_rows, _WIDE):
        store(passes, row, load16(work.passes[earlier], row) - load16(passes, row))
    for at in range(0, n_rows * n_points, _WIDE):
        store(below, at, load16(reach, at) - load16(below, at))


@inline
def _join_leaves(
    work: Work,
    level: int,
    share: float,
    first: float,
    second: float,
    size: tuple[int, int],
    out: Array,
    total: Array,
) -> None:
    """`_join` for two settled sides."""
    reach, pull, factor, at = work.reach[level], work.pull[level], work.factor[level], 0
    mean = second + share * (first - second)
    for row in range(0, size[0], _WIDE):
        change = load16(work.surprise[level], row) * (first - second)
        slope = change * 0.0
        for point in range(size[1]):
            slope += factor[point] * load16(reach, at)
            store(out, at, mean + pull[point] * change)
            at += _WIDE
        store(total, row, load16(total, row) + change * slope)


@inline
def _join(
    work: Work,
    level: int,
    share: float,
    settled: float,
    size: tuple[int, int],
    out: Array,
    total: Array,
) -> None:
    """Credit a split's player, and pass up what is expected. The second side may be ``settled``."""
    reach, pull, factor, at = work.reach[level], work.pull[level], work.factor[level], 0
    first, second = work.expected[2 * level + 2], work.expected[2 * level + 3]
    for row in range(0, size[0], _WIDE):
        surprise = load16(work.surprise[level], row)
        slope = surprise * 0.0
        if settled == settled:
            for point in range(size[1]):
                gap = load16(first, at) - settled
                slope += factor[point] * load16(reach, at) * gap
                store(out, at, settled + (share + pull[point] * surprise) * gap)
                at += _WIDE
        else:
            for point in range(size[1]):
                other = load16(second, at)
                gap = load16(first, at) - other
                slope += factor[point] * load16(reach, at) * gap
                store(out, at, other + (share + pull[point] * surprise) * gap)
                at += _WIDE
        store(total, row, load16(total, row) + surprise * slope)


@subroutine
def _add_tree(
    trees: Packed, tree: int, paths: Paths, column: int, rules: Array, n_rows: int, work: Work
) -> None:
    splits, summaries, pool = tree_at(trees, tree)
    root = trees.first_node[tree]
    places, settled = paths.places[root:], paths.settled[column, root:]
    n_points = (paths.most_slots[tree] + 1) // 2
    size, level = (n_rows, n_points), -1 if settled[0] == settled[0] else 0
    work.nodes[0], work.stages[0] = 0, _ENTER
    while level >= 0:
        node, stage = work.nodes[level], work.stages[level]
        place, left = places[node], np.int64(splits[node].left)
        # If only one side is settled, it comes second.
        side = np.int64(settled[left] == settled[left])
        first, second = left + side, left + 1 - side
        share = summaries[first].weight / summaries[node].weight
        out = work.expected[2 * level + (level > 0 and work.stages[level - 1] == _LEAVE)]
        if stage == _ENTER:
            route(splits[node], pool, work.columns, n_rows, work.right)
            _prepare(work, level, place, rules[n_points], n_points)
            _compare(work, level, place.earlier, side, share, n_rows)
            if settled[first] == settled[first]:
                total = work.totals[place.player]
                _join_leaves(work, level, share, settled[first], settled[second], size, out, total)
                level -= 1
                continue
            _go_down(work, level, share, n_rows, n_points)
            work.stages[level], work.nodes[level + 1] = _BETWEEN, first
        elif stage == _BETWEEN and settled[second] != settled[second]:
            _change_sides(work, level, place.earlier, n_rows, n_points)
            work.stages[level], work.nodes[level + 1] = _LEAVE, second
        else:
            _join(work, level, share, settled[second], size, out, work.totals[place.player])
            level -= 1
            continue
        level += 1
        work.stages[level] = _ENTER


@kernel
def add_values(trees: Packed, paths: Paths, rules: Array, X: Array, work: Work, out: Array) -> None:
    """Add every tree's Shapley values to ``out[row, player, column]``.

    ``rules[n]`` holds the n points and the n weights of a quadrature over (0, 1), padded to whole
    vectors.
    """
    for start in range(0, len(X), ROWS):
        stop = min(start + ROWS, len(X))
        n_rows = -((start - stop) // _WIDE) * _WIDE
        transpose(X, start, stop, n_rows, work.columns)
        for column in range(len(paths.settled)):
            work.totals[:] = 0.0
            for tree in range(len(paths.most_slots)):
                _add_tree(trees, tree, paths, column, rules, n_rows, work)
            for row in range(start, stop):
                for player in range(out.shape[1]):
                    out[row, player, column] += work.totals[player, row - start]
