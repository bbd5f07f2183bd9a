"""How a prediction moves as a row's values replace a donor's, one player after another."""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.predicting.steps import CATEGORIES, MISSING, PLAIN, goes_right
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.layout import FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.leaves import add_leaf, is_leaf
from ensembles.kernels.support.vectors import choose

_PAIRS = 128


def allocate(n_steps: int, width: int) -> tuple[Array, Array, Array]:
    """Room for the walkers under way, for those that have arrived, and for one leaf's values."""
    size = _PAIRS * n_steps
    return np.empty((2, size, 4), np.uint32), np.empty((size, 4), np.uint32), np.empty(width)


@inline
def _walk(
    splits: Array,
    pool: Array,
    kind: np.uint8,
    mixtures: tuple,
    pairs: range,
    lists: Array,
    done: Array,
) -> int:
    """Take pairs to their leaves, together and with no branch that depends on the data.

    A walker is a pair, a node, and the range of steps for which the pair's mixture is there. Where
    row and donor part, so does the range. Returns the number that arrived.
    """
    X, rows, donors, turns, player_of = mixtures
    now, then, count, n_done = lists[0], lists[1], np.uint64(len(pairs)), np.uint64(0)
    for i in range(len(pairs)):
        now[i, 0], now[i, 1], now[i, 2], now[i, 3] = pairs.start + i, 0, 0, turns.shape[1] + 1
    while count:
        moving = np.uint64(0)
        for k in range(count):
            pair, node, low, high = now[k, 0], now[k, 1], now[k, 2], now[k, 3]
            split = splits[node]
            done[n_done, 0], done[n_done, 1], done[n_done, 2], done[n_done, 3] = (
                pair,
                node,
                low,
                high,
            )
            arrived = is_leaf(split, node)
            n_done += np.uint64(arrived)
            feature = np.uint64(split.feature & FEATURE_BITS)
            own = goes_right(split, pool, 0, kind, X[rows[pair], feature])
            lent = goes_right(split, pool, 0, kind, X[donors[pair], feature])
            turn = choose(own == lent, low, min(max(turns[pair, player_of[feature]], low), high))
            for side, start, stop in ((lent, low, turn), (own, turn, high)):
                then[moving, 0], then[moving, 1] = pair, split.left + side
                then[moving, 2], then[moving, 3] = start, stop
                moving += np.uint64((start < stop) & (not arrived))
        now, then, count = then, now, moving
    return np.int64(n_done)  # type: ignore[return-value]


@kernel
def add_steps(
    trees: Packed,
    kind: np.uint8,
    vote: bool,
    mixtures: tuple[Array, Array, Array, Array, Array],
    scale: float,
    work: tuple[Array, Array, Array],
    steps: Array,
) -> None:
    """Add to ``steps[pair, k]`` how far the k-th step moves the trees' sum, times ``scale``.

    ``mixtures`` is the table, each pair's row and donor, the step (from 1) at which each of its
    players turns to the row's value, and each feature's player. Step 0 goes from nothing to the
    donor's prediction, and one last step back to nothing.
    """
    lists, done, leaf = work
    for tree in range(len(trees.first_node) - 1):
        splits, summaries, pool = tree_at(trees, tree)
        for first in range(0, len(steps), _PAIRS):
            pairs = range(first, min(first + _PAIRS, len(steps)))
            # Written out so that each walk is compiled without the others' instructions.
            if kind == PLAIN:
                count = _walk(splits, pool, PLAIN, mixtures, pairs, lists, done)
            elif kind == MISSING:
                count = _walk(splits, pool, MISSING, mixtures, pairs, lists, done)
            else:
                count = _walk(splits, pool, CATEGORIES, mixtures, pairs, lists, done)
            for k in range(count):
                for column in range(len(leaf)):
                    leaf[column] = 0.0
                add_leaf(summaries[done[k, 1]].value, pool, vote, leaf)
                for column in range(len(leaf)):
                    steps[done[k, 0], done[k, 2], column] += scale * leaf[column]
                    steps[done[k, 0], done[k, 3], column] -= scale * leaf[column]
