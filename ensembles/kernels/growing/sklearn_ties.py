"""A small regression grower that makes the same arbitrary choices as scikit-learn.

Which of several equally good splits wins depends on the order of the feature draws and even on
the order of the additions, so both are part of the specification here. Nothing is tuned for speed.
"""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import subroutine
from ensembles.kernels.support.layout import Packed
from ensembles.kernels.support.leaves import write_leaf
from ensembles.kernels.support.sorting import sort_by

_EPSILON = float(np.finfo(float).eps)
_SAME = np.float32(1e-7)


@subroutine
def _advance(state: int) -> int:
    state ^= (state << 13) & 0xFFFFFFFF
    state ^= state >> 17
    return state ^ (state << 5) & 0xFFFFFFFF


@subroutine
def _sums(rows: Array, y: Array, w: Array) -> tuple[float, float, float]:
    weight = linear = square = 0.0
    for row in rows:
        weight += w[row]
        linear += w[row] * y[row]
        square += w[row] * y[row] * y[row]
    return weight, linear, square


@subroutine
def _move_cut(
    rows: Array, y: Array, w: Array, old: int, new: int, left: tuple, node: tuple
) -> tuple[float, float]:
    """The left weight and sum at the cut ``new``, reached from whichever end is nearer."""
    if new - old <= len(rows) - new:
        weight, linear = left
        for row in rows[old:new]:
            weight, linear = weight + w[row], linear + w[row] * y[row]
    else:
        weight, linear, _ = node
        for i in range(len(rows) - 1, new - 1, -1):
            weight, linear = weight - w[rows[i]], linear - w[rows[i]] * y[rows[i]]
    return weight, linear


@subroutine
def _best_cut(
    rows: Array, x: Array, y: Array, w: Array, node: tuple, min_leaf: int
) -> tuple[float, float]:
    """The score and threshold of the first best cut of rows sorted by ``x``."""
    best, threshold, left, old = -np.inf, 0.0, (0.0, 0.0), 0
    for cut in range(min_leaf, len(rows) - min_leaf + 1):
        below, above = x[rows[cut - 1]], x[rows[cut]]
        if above > below + _SAME:
            left, old = _move_cut(rows, y, w, old, cut, left, node), cut
            right = node[1] - left[1]
            score = left[1] * left[1] / left[0] + right * right / (node[0] - left[0])
            if score > best:
                best, threshold = score, np.float64(below) / 2 + np.float64(above) / 2
    return best, threshold


@subroutine
def _partition(rows: Array, x: Array, threshold: float) -> int:
    cursor, unplaced = 0, len(rows)
    while cursor < unplaced:
        if x[rows[cursor]] <= threshold:
            cursor += 1
        else:
            unplaced -= 1
            rows[cursor], rows[unplaced] = rows[unplaced], rows[cursor]
    return cursor


@kernel
def grow_reference(
    columns: Array,
    y: Array,
    w: Array,
    sample: Array,
    state: int,
    max_features: int,
    min_leaf: int,
    features: Array,
    constants: Array,
    pending: Array,
    out: Packed,
) -> None:
    """Grow one tree on the rows ``sample`` of float32 ``columns``; ``features`` is 0, 1, ...

    Until a node is visited, its summary's value holds the impurity that its parent found for it.
    """
    root = _sums(sample, y, w)
    out.summaries[0].value = root[2] / root[0] - (root[1] / root[0]) ** 2
    pending[0, 0], pending[0, 1], pending[0, 2], pending[0, 3] = 0, 0, len(sample), 0
    n_nodes = n_pending = 1
    while n_pending:
        n_pending -= 1
        index, start, stop, known = pending[n_pending]
        rows, impurity = sample[start:stop], out.summaries[index].value
        node = _sums(rows, y, w)
        best, feature, threshold = -np.inf, -1, 0.0
        n_draws = known_drawn = found = 0
        high = len(features) if len(rows) >= 2 * min_leaf and impurity > _EPSILON else 0
        while high > known + found and (n_draws < max_features or n_draws <= known_drawn + found):
            n_draws += 1
            state = _advance(state)
            j = known_drawn + state % 2**31 % (high - found - known_drawn)
            if j < known:
                target = known_drawn
                known_drawn += 1
            else:
                j += found
                x = columns[features[j]]
                sort_by(rows, len(rows), x)
                if x[rows[-1]] <= x[rows[0]] + _SAME:
                    target = known + found
                    found += 1
                else:
                    target = high = high - 1
                    score, cut = _best_cut(rows, x, y, w, node, min_leaf)
                    if score > best:
                        best, feature, threshold = score, features[j], cut
            features[j], features[target] = features[target], features[j]
        for i in range(known + found):
            features[i] = constants[i] = constants[i] if i < known else features[i]
        if feature < 0:
            write_leaf(out, 0, index, node[0], node[1] / node[0])
            continue

        cut = _partition(rows, columns[feature], threshold)
        left, left_square = (
            _move_cut(rows, y, w, 0, cut, (0.0, 0.0), node),
            _sums(rows[:cut], y, w)[2],
        )
        sides = (node[0] - left[0], node[1] - left[1], node[2] - left_square), (*left, left_square)
        decrease = node[0] * impurity
        for position, (weight, linear, square) in enumerate(sides):
            child = n_nodes + 1 - position
            out.summaries[child].value = square / weight - (linear / weight) ** 2
            decrease -= weight * out.summaries[child].value
            pending[n_pending, 0], pending[n_pending, 3] = child, known + found
            pending[n_pending, 1] = start if position else start + cut
            pending[n_pending, 2] = start + cut if position else stop
            n_pending += 1
        split, summary = out.splits[index], out.summaries[index]
        split.threshold, split.left, split.feature = threshold, n_nodes, feature
        summary.weight, summary.value = node[0], decrease
        n_nodes += 2
    out.first_node[1] = n_nodes
