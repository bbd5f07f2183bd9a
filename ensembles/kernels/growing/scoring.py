"""Score the cuts of a node's keys in the cheapest exact way, and pick the best."""

import numpy as np

from ensembles.kernels.growing.class_screen import mark_open, screen_classes, shift_for, tabulate
from ensembles.kernels.growing.classes import pair_class_cuts, score_class_cuts
from ensembles.kernels.growing.screen import FEWEST_SCREENED, merge_common, n_buckets_for, screen
from ensembles.kernels.growing.squares import can_pair, score_cuts
from ensembles.kernels.growing.workspace import GINI, NO_KEY, Cuts, Node, Points, Workspace
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.vectors import (
    LANES,
    largest,
    load,
    maximum,
    minimum,
    smallest,
    splat,
    where,
)


@inline
def score_keys(
    points: Points,
    low: int,
    high: int,
    common: int,
    to_beat: float,
    criterion: int,
    node: Node,
    work: Workspace,
) -> int:
    """Fill ``work.cuts`` and return their number. Cuts short of ``to_beat`` may be left out.

    ``common`` is a key that most points may have.
    """
    size, cuts, paired = node.size, work.cuts, can_pair(node.size, low, high)
    if node.n_classes:
        classes, class_of = work.classes, work.classes.of_point
        shift = shift_for(low, high, node) if criterion == GINI else -1
        if shift >= 0:
            n_cuts = tabulate(points, low, high, shift, node, cuts, classes)
            if shift == 0:
                return n_cuts
            if not mark_open(n_cuts, max(to_beat, highest_gain(cuts, n_cuts)), node, cuts, classes):
                return 0
            n_merged = screen_classes(
                points, low, high, shift, node, cuts, classes, work.kept, work.merged
            )
            if n_merged:
                points, class_of, size = work.merged, classes.of_merged, n_merged
        elif criterion == GINI and paired:
            return pair_class_cuts(points, low, high, node, cuts, classes)
        return score_class_cuts(
            points, class_of, size, low, high, node, criterion, work.slots, cuts, classes
        )
    if low <= common <= high and not paired:
        size, points = merge_common(points, common, high, node, work.kept, work.merged), work.merged
    elif size >= FEWEST_SCREENED and high - low >= n_buckets_for(size):
        size = screen(points, low, high, to_beat, node, cuts, work.kept, work.merged)
        if size == 0:
            return 0
        points = work.merged
    return score_cuts(points, size, low, high, node, work.slots, cuts)


@inline
def highest_gain(cuts: Cuts, n_cuts: int) -> float:
    """The gain of the best cut; -1 if none is allowed."""
    highest = splat(-1.0)
    for i in range(0, n_cuts, LANES):
        highest = maximum(highest, load(cuts.gain, i))
    return largest(highest)


@inline
def lowest_cut(cuts: Cuts, n_cuts: int, least_gain: float) -> int:
    """The key of the lowest cut that gains at least this much."""
    lowest = splat(NO_KEY)
    for i in range(0, n_cuts, LANES):
        good = load(cuts.gain, i) >= least_gain
        lowest = minimum(lowest, where(good, load(cuts.keys, i), NO_KEY))
    return np.int64(smallest(lowest))  # type: ignore[return-value]
