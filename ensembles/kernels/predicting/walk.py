"""Send rows down fitted trees."""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.predicting import sweep
from ensembles.kernels.predicting.steps import (
    CATEGORIES,
    MISSING,
    PLAIN,
    is_pooled,
    right_by_pool,
    right_by_record,
    simplest_step,
)
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.leaves import add_leaf, is_leaf, value_is_prediction
from ensembles.kernels.support.vectors import choose, lowest_one, registers

_BATCH = 512
_ABREAST, _STEPS_BETWEEN_CHECKS = 12, 4
# From this many features on, rows are costlier to fetch again than trees are.
_WIDE = 32
_CELLS_IN_CACHE, _CELLS_AT_ONCE, _NODES_NEAR_AT_HAND = 1 << 15, 1 << 21, 1 << 18
# A walker is one row in one tree. The first two parts of the scratch buffer list those that are
# still moving, two numbers to a word: the node and the walker's place in the batch; its tree's
# first node and where in X the row starts. The next three go by place, and the last by tree.
_POSITIONS, _ORIGINS, _ROWS, _POOLS, _LEAVES, _FIRST_PLACES = range(6)
_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)


def scratch() -> tuple[Array, Array]:
    """The buffers to walk in, and to sweep in."""
    return np.empty((6, _BATCH + 2 * _ABREAST), np.uint64), np.empty(sweep.ROOM)


@inline
def _value_at(split: Any, X: Array, origin: np.uint64) -> float:
    return X[(origin >> _HALF) + np.uint64(split.feature & FEATURE_BITS)]


@inline
def _step(
    splits: Array, pool: Array, X: Array, kind: np.uint8, nodes: Any, first: int, work: Array
) -> None:
    """Move on one file of walkers: those listed from ``first``, who stand at ``nodes``."""
    waiting = np.uint64(0)
    for k in range(_ABREAST):
        split, origin = splits[nodes[k]], work[_ORIGINS, np.uint64(first + k)]
        right = right_by_record(split, kind, _value_at(split, X, origin))
        waits = (kind == CATEGORIES) & is_pooled(split)
        nodes[k] = choose(waits, nodes[k], (origin & _LOW_HALF) + np.uint64(split.left) + right)
        waiting |= np.uint64(waits) << np.uint64(k)
    while waiting:
        k = lowest_one(waiting)
        split, origin = splits[nodes[k]], work[_ORIGINS, np.uint64(first + k)]
        start = np.int64(work[_POOLS, work[_POSITIONS, np.uint64(first + k)] >> _HALF])
        right = right_by_pool(split, pool, start, _value_at(split, X, origin))
        nodes[k] = (origin & _LOW_HALF) + np.uint64(split.left) + right
        waiting &= waiting - np.uint64(1)


@inline
def _descend(
    splits: Array, pool: Array, X: Array, kind: np.uint8, count: int, n_steps: int, work: Array
) -> None:
    """Move walkers abreast, so that their waits overlap and no branch depends on data."""
    positions, origins, nodes = work[_POSITIONS], work[_ORIGINS], registers(_ABREAST)
    while count:
        # The last file is made up with walkers that stand at a leaf, and have a spare place.
        for k in range(count, count + _ABREAST):
            positions[np.uint64(k)] = _BATCH << 32 | len(splits) - 1
            origins[np.uint64(k)] = len(splits) - 1 - splits[len(splits) - 1].left
        moving = np.uint64(0)
        for first in range(0, count, _ABREAST):
            for k in range(_ABREAST):
                nodes[k] = positions[np.uint64(first + k)] & _LOW_HALF
            for _ in range(n_steps):
                _step(splits, pool, X, kind, nodes, first, work)
            for k in range(_ABREAST):
                place = positions[np.uint64(first + k)] >> _HALF
                origin = origins[np.uint64(first + k)]
                positions[moving], origins[moving] = place << _HALF | nodes[k], origin
                work[_LEAVES, place] = leaf = nodes[k] - (origin & _LOW_HALF)
                moving += np.uint64(not is_leaf(splits[nodes[k]], leaf))
        count, n_steps = np.int64(moving), _STEPS_BETWEEN_CHECKS  # type: ignore[assignment]


@inline
def _list_walkers(span: range, rows: range, in_bag: Array, work: Array) -> None:
    """Give each row a place for each tree: only out of bag, unless ``in_bag`` is empty."""
    count = work[_FIRST_PLACES, 0] = np.uint64(0)
    for tree in span:
        if len(in_bag):
            for row in rows:
                work[_ROWS, count] = row
                count += np.uint64(in_bag[tree, np.uint64(row)] == 0)
        else:
            first = count
            count += np.uint64(len(rows))
            for place in range(first, count):
                work[_ROWS, place] = np.uint64(rows.start) + place - first
        work[_FIRST_PLACES, tree - span.start + 1] = count


@inline
def _places(work: Array, span: range, tree: int) -> range:
    return range(work[_FIRST_PLACES, tree - span.start], work[_FIRST_PLACES, tree - span.start + 1])


@subroutine
def _walk(trees: Packed, span: range, X: Array, kind: np.uint8, rows: range, work: Array) -> None:
    """Take the listed walkers to their leaves."""
    start, first_node = np.uint64(rows.start), trees.first_node[span.start]
    for tree in span:
        root, pooled = np.uint64(trees.first_node[tree] - first_node), trees.first_pooled[tree]
        for place in _places(work, span, tree):
            offset = (work[_ROWS, place] - start) * np.uint64(X.shape[1])
            work[_POSITIONS, place] = place << _HALF | root
            work[_ORIGINS, place], work[_POOLS, place] = offset << _HALF | root, pooled
    splits = trees.splits[first_node : trees.first_node[span.stop]]
    values, size = X[rows.start :].reshape(-1), np.int64(work[_FIRST_PLACES, len(span)])
    # The first check comes just past where a balanced tree would end, since few rows stop sooner.
    n_steps = 1
    while len(span) << n_steps <= len(splits):
        n_steps += 1
    # Written out so that each walk is compiled without the others' instructions.
    if kind == PLAIN:
        _descend(splits, trees.pool, values, PLAIN, size, n_steps, work)
    elif kind == MISSING:
        _descend(splits, trees.pool, values, MISSING, size, n_steps, work)
    else:
        _descend(splits, trees.pool, values, CATEGORIES, size, n_steps, work)


@inline
def _is_sweepable(trees: Packed, X: Array, n_rows: int) -> bool:
    """Whether the trees are small, and they and the rows are enough to repay copying columns."""
    n_trees = len(trees.first_node) - 1
    if n_rows < sweep.FEWEST_ROWS or X.shape[1] > min(sweep.MOST_FEATURES, 2 * n_trees):
        return False
    for tree in range(n_trees):
        if trees.first_node[tree + 1] - trees.first_node[tree] > sweep.MOST_NODES:
            return False
    return True


@inline
def _sweep(
    trees: Packed, span: range, rows: range, copied: sweep.Block, by_rank: bool, work: Array
) -> None:
    """What ``_walk`` does, for the block of rows that was copied."""
    listed, nodes = work[_ORIGINS].view(np.uint8), work[_POSITIONS].view(np.uint8)
    for tree in span:
        splits = trees.splits[trees.first_node[tree] : trees.first_node[tree + 1]]
        sweep.sweep(splits, copied, len(rows), by_rank, listed, nodes)
        for place in _places(work, span, tree):
            work[_LEAVES, place] = nodes[work[_ROWS, place] - np.uint64(rows.start)]


@inline
def _batch_shape(trees: Packed, n_rows: int) -> tuple[int, int]:
    """The trees and rows of a batch. Few rows share it among trees, if half a word spans those."""
    shared = n_rows < _BATCH and trees.first_node[-1] < 2**32
    return _BATCH // n_rows if shared else 1, min(n_rows, _BATCH)


@subroutine
def _record(
    trees: Packed, span: range, work: Array, leaves: Array, vote: bool, sums: Array
) -> None:
    for tree in span:
        _, summaries, pool = tree_at(trees, tree)
        if len(leaves):
            for place in _places(work, span, tree):
                leaves[tree, work[_ROWS, place]] = work[_LEAVES, place]
        elif value_is_prediction(sums.shape[1], vote):
            for place in _places(work, span, tree):
                sums[work[_ROWS, place], 0] += summaries[work[_LEAVES, place]].value
        else:
            # Fetched apart, since where a value is added depends on it.
            values = work[_POOLS].view(np.float64)
            for place in _places(work, span, tree):
                values[place] = summaries[work[_LEAVES, place]].value
            for place in _places(work, span, tree):
                add_leaf(values[place], pool, vote, sums[work[_ROWS, place]])


@kernel
def reach_leaves(
    trees: Packed,
    has_categories: bool,
    X: Array,
    in_bag: Array,
    start: int,
    stop: int,
    work: Array,
    room: Array,
    leaves: Array,
    vote: bool,
    sums: Array,
) -> None:
    """Set ``leaves[tree, row]`` or, if that is empty, add the trees' predictions to ``sums[row]``.

    Takes the rows from ``start`` to ``stop``: only out of bag, unless ``in_bag`` is empty.
    """
    total, sweepable = len(trees.first_node) - 1, _is_sweepable(trees, X, stop - start)
    # Either a block of rows stays in the cache while the trees pass, or each tree does.
    cells = _CELLS_AT_ONCE
    if X.shape[1] >= _WIDE:
        cells = _CELLS_IN_CACHE * (1 + (trees.first_node[total] > _NODES_NEAR_AT_HAND))
    copied = sweep.block_in(room)
    by_rank = trees.first_node[total] > sweep.NODES_TO_REPAY_RANKS * X.shape[1]
    block_size = sweep.MOST_ROWS if sweepable else max(1, cells // X.shape[1])
    for block_start in range(start, stop, block_size):
        block = range(block_start, min(block_start + block_size, stop))
        kind = simplest_step(has_categories, X[block.start : block.stop])
        swept = sweepable and kind == PLAIN
        if swept:
            sweep.fill(X, block_start, len(block), by_rank, copied)
        n_trees, n_rows = _batch_shape(trees, len(block))
        for first_tree in range(0, total, n_trees):
            span = range(first_tree, min(first_tree + n_trees, total))
            for first in range(block.start, block.stop, n_rows):
                rows = range(first, min(first + n_rows, block.stop))
                _list_walkers(span, rows, in_bag, work)
                if swept:
                    _sweep(trees, span, rows, copied, by_rank, work)
                else:
                    _walk(trees, span, X, kind, rows, work)
                _record(trees, span, work, leaves, vote, sums)


@kernel
def read_leaves(trees: Packed, leaves: Array, vote: bool, predictions: Array) -> None:
    """Add to ``predictions[tree, i]`` what the leaf ``leaves[tree, i]`` predicts."""
    for tree in range(len(leaves)):
        _, summaries, pool = tree_at(trees, tree)
        for i in range(leaves.shape[1]):
            add_leaf(summaries[leaves[tree, i]].value, pool, vote, predictions[tree, i])
