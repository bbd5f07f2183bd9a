"""Shapley values when unknown players take their values from background rows.

Take a leaf, a row that fails its path on the players A, and a background row that fails it on the
players B. A mixture of the two reaches the leaf just if all of B is known and none of A. With
c = |A|! |B|! / (|A| + |B|)!, each of B gains c / |B| of the leaf's value and each of A loses
c / |A| of it.

A and B are sets of bits, one for each slot of the path. Rows go down together, each with the set of
background rows whose B does not meet its A, and drop out when none is left. Rows with the same A
share one calculation at a leaf.
"""

from typing import Any, NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.analysing.shapley.paths import Paths, aligned, route, transpose
from ensembles.kernels.predicting.steps import CATEGORIES, MISSING, goes_right
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import CATEGORICAL, FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.vectors import LANES, count_ones, load, lowest_one, splat, store

BACKGROUND_ROWS = 128
ROWS = 2048
_CELLS_AT_ONCE = 1 << 20
_SLOTS_REMEMBERED = 11
# The words of an entry: its row, two for the background rows that it still has, and then its A.
_ROW, _LOW, _HIGH, _FAILS = range(4)
_ZERO, _ONE, _BYTE = np.uint64(0), np.uint64(1), np.uint64(255)


class Work(NamedTuple):
    """Scratch buffers, and two constant tables."""

    gains: Array  # c / |B|, by |A| and |B|
    bits: Array  # the eight bits of each byte, as numbers
    columns: Array
    background: Array
    entries: Array  # the lists of all the nodes on the path, end to end
    ends: Array  # of each depth's list
    right: Array  # for each depth, the background rows that go right
    fails: Array  # for each depth, word and background row: B
    known: Array  # for each A, the values of the slots at this leaf
    stamps: Array  # the visit for which each of those was found; the last is the present visit
    by_slot: Array
    nodes: Array
    stages: Array
    totals: Array


def allocate(n_rows: int, n_features: int, n_players: int, depth: int, n_slots: int) -> Work:
    """Room for trees of this depth, with this many players on a path."""
    n_levels, n_words, lanes = depth + 2, n_slots // 64 + 1, (n_slots // 16 + 1) * 16
    n_rows = min(n_rows, ROWS, max(64, _CELLS_AT_ONCE // max(n_features, n_levels * n_words)))
    a, b = np.ogrid[: n_slots + 1, 1 : n_slots + 1]
    gains = np.pad(np.cumprod(b / (a + b), axis=1) / b, [(0, 0), (1, 0)])
    bits = aligned(256, LANES)
    bits[:] = np.arange(256)[:, None] >> np.arange(LANES) & 1
    return Work(
        gains,
        bits,
        np.empty((n_features, n_rows)),
        np.empty((n_features, BACKGROUND_ROWS)),
        np.empty(n_levels * n_rows * (_FAILS + n_words), np.uint64),
        np.zeros(n_levels + 1, np.int64),
        np.zeros((n_levels, BACKGROUND_ROWS), np.uint64),
        np.zeros((n_levels, n_words, BACKGROUND_ROWS), np.uint64),
        aligned(2**_SLOTS_REMEMBERED, 16),
        np.zeros(2**_SLOTS_REMEMBERED + 1, np.int64),
        aligned(n_rows, lanes),
        np.empty(n_levels, np.int64),
        np.empty(n_levels, np.int64),
        np.empty((n_players, n_rows)),
    )


@subroutine
def _move_background(work: Work, level: int, slot: int, side: np.uint64) -> tuple[Any, Any]:
    """Find each B one level down. Returns the background rows that still pass on this slot."""
    above, below, right = work.fails[level], work.fails[level + 1], work.right[level]
    for word in range(len(above)):
        for z in range(BACKGROUND_ROWS):
            below[word, z] = above[word, z]
    fails, bit, low, high = below[slot >> 6], np.uint64(slot & 63), _ZERO, _ZERO
    for z in range(BACKGROUND_ROWS):
        fails[z] |= (right[z] ^ side) << bit
    for z in range(64):
        low |= (fails[z] >> bit & _ONE) << np.uint64(z)
        high |= (fails[z + 64] >> bit & _ONE) << np.uint64(z)
    return ~low, ~high


@inline
def _move_rows(
    work: Work, level: int, split: Any, pool: Array, kind: Any, step: Any, n_words: int
) -> None:
    """List, one level down, the rows that some mixture takes there."""
    slot, side, low, high = step
    values, entries = work.columns[split.feature & FEATURE_BITS], work.entries
    own, bit, stride = (slot >> 6) * (n_words > 1), np.uint64(slot & 63), _FAILS + n_words
    end = work.ends[level + 1]
    for at in range(work.ends[level], end, stride):
        row, fails = entries[np.uint64(at)], entries[np.uint64(at + _FAILS + own)]
        fails |= (goes_right(split, pool, 0, kind, values[row]) ^ side) << bit
        spared = (fails >> bit & _ONE) - _ONE
        kept_low = entries[np.uint64(at + _LOW)] & (low | spared)
        kept_high = entries[np.uint64(at + _HIGH)] & (high | spared)
        if n_words > 1:
            for word in range(_FAILS, stride):
                entries[end + word] = entries[at + word]
        entries[np.uint64(end)], entries[np.uint64(end + _FAILS + own)] = row, fails
        entries[np.uint64(end + _LOW)], entries[np.uint64(end + _HIGH)] = kept_low, kept_high
        end += stride * (kept_low | kept_high != 0)
    work.ends[level + 2] = end


@inline
def _count(words: Array, start: int, step: int, n_words: int) -> int:
    count = 0
    for word in range(n_words):
        count += count_ones(words[np.uint64(start + word * step)])
    return count


@inline
def _shares(work: Work, level: int, at: int, slot: int, n_words: int) -> tuple[Any, Any]:
    """An entry's shares of a leaf's value, for the sixteen slots from ``slot`` on."""
    entries, fails, bits = work.entries, work.fails[level].reshape(-1), work.bits
    word, shift, eight = slot >> 6, np.uint64(slot & 63), np.uint64(8)
    a = np.uint64(_count(entries, at + _FAILS, 1, n_words))
    lower, upper, loss = splat(0.0), splat(0.0), 0.0
    for half in range(2):
        left = entries[np.uint64(at + _LOW + half)]
        while left:
            z = 64 * half + lowest_one(left)
            left &= left - _ONE
            b = np.uint64(_count(fails, z, BACKGROUND_ROWS, n_words))
            failed = fails[np.uint64(word * BACKGROUND_ROWS + z)] >> shift
            lower += work.gains[a, b] * load(bits[failed & _BYTE], 0)
            upper += work.gains[a, b] * load(bits[failed >> eight & _BYTE], 0)
            loss += work.gains[b, a]
    failed = entries[np.uint64(at + _FAILS + word)] >> shift
    lower = lower - loss * load(bits[failed & _BYTE], 0)
    return lower, upper - loss * load(bits[failed >> eight & _BYTE], 0)


@inline
def _add_each(work: Work, level: int, value: float, n_slots: int, n_words: int) -> None:
    for at in range(work.ends[level], work.ends[level + 1], _FAILS + n_words):
        sums = work.by_slot[work.entries[np.uint64(at)]]
        for slot in range(0, n_slots, 2 * LANES):
            lower, upper = _shares(work, level, at, slot, n_words)
            store(sums, slot, load(sums, slot) + value * lower)
            store(sums, slot + LANES, load(sums, slot + LANES) + value * upper)


@subroutine
def _add_leaf(work: Work, level: int, value: float, n_slots: int) -> None:
    n_words, entries, stamps = work.fails.shape[1], work.entries, work.stamps
    if n_words > 1:
        return _add_each(work, level, value, n_slots, n_words)
    if n_slots > _SLOTS_REMEMBERED:
        return _add_each(work, level, value, n_slots, 1)
    visit = stamps[-1] = stamps[-1] + 1
    for at in range(work.ends[level], work.ends[level + 1], _FAILS + 1):
        fails = entries[np.uint64(at + _FAILS)]
        sums, known = work.by_slot[entries[np.uint64(at)]], work.known[fails]
        if stamps[fails] != visit:
            stamps[fails] = visit
            lower, upper = _shares(work, level, at, 0, 1)
            store(known, 0, value * lower)
            store(known, LANES, value * upper)
        store(sums, 0, load(sums, 0) + load(known, 0))
        if n_slots > LANES:
            store(sums, LANES, load(sums, LANES) + load(known, LANES))


@subroutine
def _go_down(work: Work, level: int, split: Any, pool: Array, slot: int, side: np.uint64) -> None:
    low, high = _move_background(work, level, slot, side)
    step, n_words = (slot, side, low, high), work.fails.shape[1]
    # Written out so that the usual case is compiled without the others' instructions.
    if n_words > 1 or split.feature & CATEGORICAL:
        _move_rows(work, level, split, pool, CATEGORIES, step, n_words)
    else:
        _move_rows(work, level, split, pool, MISSING, step, 1)


@subroutine
def _free_slot(work: Work, level: int, slot: int, total: Array) -> None:
    """Hand what a slot has gathered to its player."""
    for at in range(work.ends[level], work.ends[level + 1], _FAILS + work.fails.shape[1]):
        row = work.entries[np.uint64(at)]
        total[row] += work.by_slot[row, np.uint64(slot)]
        work.by_slot[row, np.uint64(slot)] = 0.0


@subroutine
def _add_tree(trees: Packed, tree: int, paths: Paths, column: int, work: Work) -> None:
    splits, _, pool = tree_at(trees, tree)
    root = trees.first_node[tree]
    places, settled = paths.places[root:], paths.settled[column, root:]
    level = -1 if settled[0] == settled[0] else 0
    work.nodes[0], work.stages[0] = 0, 0
    while level >= 0:
        node, side = work.nodes[level], work.stages[level]
        split, place = splits[node], places[node]
        work.stages[level] += 1
        if side == 0:
            route(split, pool, work.background, BACKGROUND_ROWS, work.right[level])
        elif side == 2:
            if not place.earlier:
                _free_slot(work, level, place.slot, work.totals[place.player])
            level -= 1
            continue
        child = split.left + side
        if settled[child] == 0:
            continue
        _go_down(work, level, split, pool, place.slot, np.uint64(side))
        if settled[child] == settled[child]:
            _add_leaf(work, level + 1, settled[child], places[child].n_slots)
        elif work.ends[level + 2] > work.ends[level + 1]:
            level += 1
            work.nodes[level], work.stages[level] = child, 0


@kernel
def add_values(
    trees: Packed, paths: Paths, background: Array, X: Array, work: Work, out: Array
) -> None:
    """Add to ``out[row, player, column]`` the values for every tree and background row.

    Takes at most ``BACKGROUND_ROWS`` of those.
    """
    transpose(background, 0, len(background), BACKGROUND_ROWS, work.background)
    stride, most = _FAILS + work.fails.shape[1], work.columns.shape[1]
    for start in range(0, len(X), most):
        n_rows = min(most, len(X) - start)
        transpose(X, start, start + n_rows, n_rows, work.columns)
        work.ends[1] = n_rows * stride
        work.entries[: n_rows * stride] = 0
        for z in range(len(background)):
            work.entries[_LOW + (z >> 6)] |= _ONE << np.uint64(z & 63)
        for row in range(n_rows):
            entry = work.entries[row * stride :]
            entry[_ROW], entry[_LOW], entry[_HIGH] = row, work.entries[_LOW], work.entries[_HIGH]
        for column in range(len(paths.settled)):
            work.totals[:] = 0.0
            for tree in range(len(paths.most_slots)):
                _add_tree(trees, tree, paths, column, work)
            for row in range(n_rows):
                for player in range(out.shape[1]):
                    out[start + row, player, column] += work.totals[player, row]
