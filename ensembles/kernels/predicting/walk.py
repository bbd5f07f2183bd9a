"""Send rows down fitted trees."""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.predicting import sweep
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import (
    CATEGORICAL,
    DEFAULT_RIGHT,
    FEATURE_BITS,
    MASK_LEVELS,
    SCORED,
    Packed,
    tree_at,
)
from ensembles.kernels.support.leaves import add_leaf, is_leaf, value_is_prediction
from ensembles.kernels.support.vectors import choose, prefetch

_BATCH = sweep.MOST_ROWS
_STEPS_BETWEEN_CHECKS = 4
_NODES_IN_CACHE, _CELLS_IN_A_LINE = 1 << 12, 8
# From this many features on, rows are costlier to fetch again than trees are.
_WIDE = 32
_CELLS_IN_CACHE, _CELLS_AT_ONCE = 1 << 16, 1 << 21
# What a step must allow for. As NumPy's integers, all three share one compiled function.
PLAIN, MISSING, CATEGORIES = np.arange(3, dtype=np.uint8)
# A walker is one row in one tree. The first two parts of the scratch buffer list those that are
# still moving, two numbers to a word: the node and the walker's place in the batch; its tree's
# first node and where in X the row starts. The next three go by place, and the last by tree.
_POSITIONS, _ORIGINS, _ROWS, _POOLS, _LEAVES, _FIRST_PLACES = range(6)
_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)


def scratch() -> tuple[Array, Array]:
    """The buffers to walk in, and to sweep in."""
    return np.empty((6, _BATCH + 8), np.uint64), np.empty(_WIDE * sweep.COLUMN_LENGTH)


@kernel
def step_for(has_categories: bool, X: Array) -> np.uint8:
    """The simplest kind of step that takes the rows of ``X`` down some trees."""
    if has_categories:
        return CATEGORIES
    values, missing = X.reshape(-1), False
    for cell in range(len(values)):
        missing |= values[cell] != values[cell]
    return MISSING if missing else PLAIN


@inline
def _is_listed(pool: Array, position: int, level: float) -> Any:
    found, remaining = position + 1, int(pool[position])
    if remaining < 0:
        word, bit = divmod(np.uint64(level), np.uint64(MASK_LEVELS))
        return (
            word < -remaining and np.int64(pool[np.uint64(found) + word]) >> np.int64(bit) & 1 == 1
        )
    while remaining > 1:
        half = remaining >> 1
        found += half * (pool[np.uint64(found + half)] <= level)
        remaining -= half
    return pool[np.uint64(found)] == level


@inline
def _is_pooled(split: Any) -> Any:
    """Categorical, with a negative threshold: one test of two sign bits, to make one branch."""
    return np.float64(split.threshold).view(np.int64) & np.int64(split.feature) << 33 < 0


@inline
def goes_right(split: Any, pool: Array, start: int, kind: np.uint8, value: float) -> np.uint64:
    """1 if a row with this value of the split's feature goes right. The pool is from ``start``."""
    if kind == PLAIN:
        return np.uint64(value > split.threshold)
    default_right = split.feature >= DEFAULT_RIGHT
    by_value = (value > split.threshold) | ((value != value) & default_right)
    if kind == MISSING:
        return np.uint64(by_value)
    categorical = split.feature & CATEGORICAL != 0
    if _is_pooled(split):
        position = start + int(-1 - split.threshold)
        if pool[np.uint64(position)] == SCORED:
            scores = np.uint64(start + int(pool[np.uint64(position + 2)]))
            level = np.uint64(choose(value < pool[scores], value, pool[scores]))
            return np.uint64(pool[scores + np.uint64(1) + level] > pool[np.uint64(position + 1)])
        return np.uint64(default_right != _is_listed(pool, position, value))
    # Both kinds of answer are worked out, which is quicker than guessing the kind of split.
    listed = (
        np.int64(split.threshold) >> np.int64(choose(value < MASK_LEVELS, value, MASK_LEVELS)) & 1
    )
    return np.uint64(choose(categorical, default_right != listed, by_value))


@inline
def _descend(splits: Array, pool: Array, X: Array, kind: np.uint8, count: int, work: Array) -> None:
    """Move all walkers together, so that memory accesses overlap and no branch depends on data."""
    positions, origins = work[_POSITIONS], work[_ORIGINS]
    position_halves, origin_halves = positions.view(np.uint32), origins.view(np.uint32)
    large = len(splits) > _NODES_IN_CACHE
    while count:
        for _ in range(_STEPS_BETWEEN_CHECKS):
            for k in range(count):
                low, high = np.uint64(2 * k), np.uint64(2 * k + 1)
                split = splits[position_halves[low]]
                value = X[np.uint64(origin_halves[high]) + np.uint64(split.feature & FEATURE_BITS)]
                pooled = np.int64(work[_POOLS, position_halves[high]])
                right = goes_right(split, pool, pooled, kind, value)
                position_halves[low] = node = origin_halves[low] + split.left + right
                if large:
                    prefetch(splits, node)
        moving = np.uint64(0)
        for k in range(count):
            position, origin = positions[k], origins[k]
            positions[moving], origins[moving] = position, origin
            work[_LEAVES, position >> _HALF] = leaf = (position - origin) & _LOW_HALF
            moving += np.uint64(not is_leaf(splits[position & _LOW_HALF], leaf))
        count = np.int64(moving)  # type: ignore[assignment]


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
    if len(splits) > _NODES_IN_CACHE and X.shape[1] < _WIDE:
        for cell in range(rows.start * X.shape[1], rows.stop * X.shape[1], _CELLS_IN_A_LINE):
            prefetch(X, cell)
    # Written out so that each walk is compiled without the others' instructions.
    if kind == PLAIN:
        _descend(splits, trees.pool, values, PLAIN, size, work)
    elif kind == MISSING:
        _descend(splits, trees.pool, values, MISSING, size, work)
    else:
        _descend(splits, trees.pool, values, CATEGORIES, size, work)


@inline
def _is_sweepable(trees: Packed, X: Array, n_rows: int) -> bool:
    """Whether the trees are small, and they and the rows are enough to repay copying columns."""
    n_trees = len(trees.first_node) - 1
    if n_rows < sweep.ROWS_AT_ONCE or X.shape[1] > min(_WIDE - 1, 2 * n_trees):
        return False
    for tree in range(n_trees):
        if trees.first_node[tree + 1] - trees.first_node[tree] > sweep.MOST_NODES:
            return False
    return True


@inline
def _sweep(trees: Packed, span: range, rows: range, columns: Array, work: Array) -> None:
    """What ``_walk`` does, for the block of rows whose columns were copied."""
    listed, nodes = work[_ORIGINS].view(np.uint8), work[_POSITIONS].view(np.uint8)
    for tree in span:
        splits = trees.splits[trees.first_node[tree] : trees.first_node[tree + 1]]
        sweep.sweep(splits, columns, len(rows), listed, nodes)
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
            for place in _places(work, span, tree):
                value = summaries[work[_LEAVES, place]].value
                add_leaf(value, pool, vote, sums[work[_ROWS, place]])


@kernel
def reach_leaves(
    trees: Packed,
    has_categories: bool,
    X: Array,
    in_bag: Array,
    start: int,
    stop: int,
    work: Array,
    columns: Array,
    leaves: Array,
    vote: bool,
    sums: Array,
) -> None:
    """Set ``leaves[tree, row]`` or, if that is empty, add the trees' predictions to ``sums[row]``.

    Takes the rows from ``start`` to ``stop``: only out of bag, unless ``in_bag`` is empty.
    """
    total, sweepable = len(trees.first_node) - 1, _is_sweepable(trees, X, stop - start)
    # Either a block of rows stays in the cache while the trees pass, or each tree does.
    cells = _CELLS_IN_CACHE if X.shape[1] >= _WIDE else _CELLS_AT_ONCE
    block_size = _BATCH if sweepable else max(1, cells // X.shape[1])
    for block_start in range(start, stop, block_size):
        block = range(block_start, min(block_start + block_size, stop))
        kind = step_for(has_categories, X[block.start : block.stop])
        swept = sweepable and kind == PLAIN
        if swept:
            sweep.copy_columns(X, block, columns)
        n_trees, n_rows = _batch_shape(trees, len(block))
        for first_tree in range(0, total, n_trees):
            span = range(first_tree, min(first_tree + n_trees, total))
            for first in range(block.start, block.stop, n_rows):
                rows = range(first, min(first + n_rows, block.stop))
                _list_walkers(span, rows, in_bag, work)
                if swept:
                    _sweep(trees, span, rows, columns, work)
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
