"""Send rows down a small tree by showing every split to every row.

That is many more comparisons than a walk makes, but they run 64 rows at a time. Where there are
many splits, they compare the rows' ranks instead, which take a byte each, and run 256 at a time.
"""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import FEATURE_BITS
from ensembles.kernels.support.leaves import is_leaf
from ensembles.kernels.support.vectors import (
    as_bits,
    count_ones,
    load16,
    load64,
    load256,
    store,
    where,
)

FEWEST_ROWS, MOST_ROWS, MOST_NODES, MOST_FEATURES = 64, 255, 256, 31
NODES_TO_REPAY_RANKS = 1000  # for each feature
_LENGTH, _RUN = 256, 16
_CELLS = MOST_FEATURES * _LENGTH
ROOM = 3 * _CELLS


class Block(NamedTuple):
    """The columns of some rows, end to end."""

    values: Array
    ascending: Array  # made up with infinities
    run_ends: Array  # every sixteenth of those
    ranks: Array  # of each value: how many are smaller


@inline
def block_in(room: Array) -> Block:
    """Divide `ROOM` floats, from the start of a cache line."""
    room = room[-np.int64(room.ctypes.data) % 64 // 8 :]
    ranks = room[2 * _CELLS + _CELLS // _RUN :].view(np.uint8)
    return Block(room, room[_CELLS:], room[2 * _CELLS :], ranks)


@subroutine
def fill(X: Array, first_row: int, n_rows: int, with_ranks: bool, out: Block) -> None:
    """Copy these rows, in which no value is missing."""
    for feature in range(X.shape[1]):
        start = feature * _LENGTH
        values, ascending, ranks = out.values[start:], out.ascending[start:], out.ranks[start:]
        for i in range(n_rows):
            values[i] = X[np.uint64(first_row + i), feature]
        if not with_ranks:
            continue
        for i in range(n_rows, _LENGTH):
            values[i] = np.inf
        for i in range(_LENGTH):
            ascending[i] = -np.inf if i < n_rows else np.inf
        for i in range(n_rows):
            smaller = 0
            for first in range(0, n_rows, 64):
                smaller += count_ones(as_bits(load64(values, first) < values[i]))
            ranks[i], ascending[np.uint64(smaller)] = smaller, values[i]
        # Equal values share a rank, which leaves the places after it to be filled.
        for i in range(1, n_rows):
            ascending[i] = max(ascending[i], ascending[i - 1])
        for run in range(_LENGTH // _RUN):
            out.run_ends[feature * _RUN + run] = ascending[_RUN * run + _RUN - 1]


@inline
def _n_up_to(threshold: float, feature: int, rows: Block) -> int:
    """How many of the rows have a value of at most ``threshold``; no fewer, if it is infinite."""
    n_runs = count_ones(as_bits(load16(rows.run_ends, feature * _RUN) <= threshold))
    before = _RUN * min(n_runs, _LENGTH // _RUN - 1)
    within = load16(rows.ascending, feature * _LENGTH + before) <= threshold
    return min(before + count_ones(as_bits(within)), MOST_ROWS)


@inline
def _by_ranks(splits: Array, rows: Block, listed: Array, nodes: Array) -> None:
    bounds = nodes  # which is not written until they are used up
    for k in range(len(listed)):
        split = splits[listed[k]]
        bounds[k] = _n_up_to(split.threshold, split.feature & FEATURE_BITS, rows)
    at = root = load256(nodes, 0) & 0
    for k in range(len(listed)):
        split = splits[listed[k]]
        right = load256(rows.ranks, (split.feature & FEATURE_BITS) * _LENGTH) >= bounds[k]
        at = where(at == listed[k], where(right, root + 1, root) + split.left, at)
    store(nodes, 0, at)


@inline
def _by_values(splits: Array, rows: Block, n_rows: int, listed: Array, nodes: Array) -> None:
    store(nodes, 0, load256(nodes, 0) & 0)
    for k in range(len(listed)):
        split = splits[listed[k]]
        column = (split.feature & FEATURE_BITS) * _LENGTH
        parent, threshold, left = listed[k], split.threshold, split.left
        for first in range(0, n_rows, 64):
            at, right = load64(nodes, first), load64(rows.values, column + first) > threshold
            store(nodes, first, where(at == parent, where(right, left + 1, (at & 0) + left), at))


@subroutine
def sweep(
    splits: Array, rows: Block, n_rows: int, by_rank: bool, listed: Array, nodes: Array
) -> None:
    """Set ``nodes`` to the rows' leaves. All splits are numeric."""
    n_splits = np.uint64(0)
    for node in range(len(splits)):
        listed[n_splits] = node
        n_splits += np.uint64(not is_leaf(splits[node], node))
    if by_rank:
        _by_ranks(splits, rows, listed[:n_splits], nodes)
    else:
        _by_values(splits, rows, n_rows, listed[:n_splits], nodes)
