"""What the Shapley kernels know of each node before they see a row."""

from typing import Any, NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.predicting.steps import CATEGORIES, MISSING, goes_right
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import subroutine
from ensembles.kernels.support.layout import CATEGORICAL, FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.leaves import is_leaf
from ensembles.kernels.support.vectors import LANES

# The players on a path get slots in the order in which it meets them, and `n_slots` counts those
# above a node. Of the splits above that ask about the node's own player, `passing` is the share of
# the weight that they let through, and `earlier` the depth just below the last; 0 if there is none.
PLACE = np.dtype(
    [
        ("passing", "f8"),
        *[(name, "i4") for name in ("parent", "player", "slot", "n_slots", "earlier")],
    ],
    align=True,
)


class Paths(NamedTuple):
    """The nodes of some trees, in the order of their records."""

    places: Array
    # Columns × nodes: what all leaves below agree on, or NaN. One class's value is settled long
    # before the leaves, so each class has a much smaller tree of its own.
    settled: Array
    most_slots: Array  # for each tree


def aligned(n_rows: int, n_columns: int, value: float = 0.0) -> Array:
    """A table of ``value`` that starts at a cache line, so that no vector straddles two."""
    room = np.full(n_rows * n_columns + LANES, value)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start + n_rows * n_columns].reshape(n_rows, n_columns)


@kernel
def trace(trees: Packed, means: Array, depths: Array, player_of: Array, out: Paths) -> None:
    """Fill in ``out``, which starts as zeros."""
    for tree in range(len(trees.first_node) - 1):
        splits, summaries, _ = tree_at(trees, tree)
        first, stop = trees.first_node[tree], trees.first_node[tree + 1]
        places = out.places[first:stop]
        for node in range(stop - first):
            if is_leaf(splits[node], node):
                continue
            place, below = places[node], node
            place.player = player_of[splits[node].feature & FEATURE_BITS]
            place.passing, place.slot = 1.0, place.n_slots
            while below and places[places[below].parent].player != place.player:
                below = places[below].parent
            if below:
                above = places[below].parent
                share = summaries[below].weight / summaries[above].weight
                place.passing, place.slot = places[above].passing * share, places[above].slot
                place.earlier = depths[first + below]
            n_slots = place.n_slots + (below == 0)
            out.most_slots[tree] = max(out.most_slots[tree], n_slots)
            for child in (splits[node].left + 0, splits[node].left + 1):
                places[child].parent, places[child].n_slots = node, n_slots
        for column in range(means.shape[1]):
            settled = out.settled[column, first:stop]
            for node in range(stop - first - 1, -1, -1):
                left = splits[node].left
                if is_leaf(splits[node], node):
                    settled[node] = means[first + node, column]
                else:
                    settled[node] = settled[left] if settled[left] == settled[left + 1] else np.nan


@subroutine
def transpose(X: Array, start: int, stop: int, n_rows: int, columns: Array) -> None:
    """Copy rows into ``columns[:, :n_rows]``, repeating the last if there are too few."""
    for i in range(n_rows):
        row = X[min(start + i, stop - 1)]
        for feature in range(len(row)):
            columns[feature, i] = row[feature]


@subroutine
def route(split: Any, pool: Array, columns: Array, n_rows: int, right: Array) -> None:
    """Set ``right[i]`` to 1 if row ``i`` goes right at this split, and to 0 if not."""
    values = columns[split.feature & FEATURE_BITS]
    if split.feature & CATEGORICAL:
        for i in range(n_rows):
            right[i] = goes_right(split, pool, 0, CATEGORIES, values[i]) != 0
    else:
        for i in range(n_rows):
            right[i] = goes_right(split, pool, 0, MISSING, values[i]) != 0
