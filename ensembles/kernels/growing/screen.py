"""Rule out most cuts of a large node from a histogram, without changing which cut wins.

Inside one bucket of keys the order of the points is unknown, but the path of the left sums
(weight, moment) stays in a polygon: it cannot climb by more than the bucket's positive moments,
nor faster than the node's largest deviation allows. The gain is convex in those sums, so it is
at most its value at a corner. Buckets whose corners cannot win are merged into single points.
"""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.squares import accumulate, gain, sums_at, weight_product
from ensembles.kernels.growing.workspace import MAX_BUCKETS, TIE, Cuts, Node, Points
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.vectors import (
    LANES,
    as_bits,
    gather,
    lane_numbers,
    largest,
    load,
    load4,
    load32,
    lowest_one,
    maximum,
    pack4,
    splat,
    store,
    total,
    where,
)

FEWEST_SCREENED = 64
_POINTS_PER_BUCKET = 6
_ONE = np.uint64(1)


@inline
def n_buckets_for(size: int) -> int:
    """The most buckets that a histogram of ``size`` points is given."""
    return min(size // _POINTS_PER_BUCKET, MAX_BUCKETS)


@inline
def _beats(weight: Any, moment: Any, bar: float, node: Node) -> Any:
    return moment * moment * node.weight > bar * weight_product(weight, node)


@inline
def _mark_open(n_buckets: int, to_beat: float, node: Node, cuts: Cuts) -> bool:
    """Set ``cuts.is_open[b]`` to 1 if bucket b may hold the winning cut. Says whether any may."""
    best = splat(to_beat)
    for i in range(0, n_buckets + 1, LANES):
        gains = gain(load(cuts.weight, i), load(cuts.moment, i), load(cuts.tally, i), node)
        best = maximum(best, gains)
    bar = largest(best) - 2 * TIE * node.impurity
    per_rise, per_fall = 1 / node.highest, -1 / node.lowest
    any_open = zero = splat(np.uint32(0))
    for i in range(0, n_buckets, LANES):
        start, end = load(cuts.weight, i), load(cuts.weight, i + 1)
        before, after = load(cuts.moment, i), load(cuts.moment, i + 1)
        rise = load(cuts.rise, i + 1) - load(cuts.rise, i)
        fall = rise - (after - before)
        rising, falling = rise * per_rise, fall * per_fall
        top, bottom = before + rise, before - fall
        hopeful = (
            _beats(start + rising, top, bar, node)
            | _beats(end - falling, top, bar, node)
            | _beats(start + falling, bottom, bar, node)
            | _beats(end - rising, bottom, bar, node)
            | _beats(start, before, bar, node)
            | _beats(end, after, bar, node)
        )
        hopeful = hopeful & (load(cuts.tally, i + 1) > load(cuts.tally, i))
        is_open = where(hopeful, zero + 1, zero)
        store(cuts.is_open, i, is_open)
        any_open = any_open | is_open
    return largest(any_open) > 0


@subroutine
def screen(
    points: Points,
    low: int,
    high: int,
    to_beat: float,
    node: Node,
    cuts: Cuts,
    kept: Array,
    merged: Points,
) -> int:
    """Write to ``merged`` fewer points with the same best cut. Returns 0 if none beats the bar."""
    keys, cells = points.keys, cuts.cells
    shift = 0
    while (high - low) >> shift >= n_buckets_for(node.size):
        shift += 1
    n_buckets = ((high - low) >> shift) + 1
    # Cell 0 stays empty, so that the running sums at b are those before bucket b.
    for j in range(node.size):
        cell = 4 * ((keys[j] - low) >> shift) + 4
        sums = pack4(points.weight[j], points.moment[j], 1.0, max(points.moment[j], 0.0))
        store(cells, cell, load4(cells, cell) + sums)
    accumulate(n_buckets + LANES, cuts)
    if not _mark_open(n_buckets, to_beat, node, cuts):
        return 0
    return _merge_closed(points, node.size, low, high, shift, cuts, kept, merged)


@inline
def _list_bits(bits: np.uint64, first: int, kept: Array, count: int) -> int:
    while bits:
        kept[np.uint64(count)] = first + lowest_one(bits)
        bits &= bits - _ONE
        count += 1
    return count


@inline
def keep_open(keys: Array, size: int, low: int, shift: int, is_open: Array, kept: Array) -> int:
    """List in ``kept`` the points whose buckets are open. Returns their number."""
    count = 0
    for first in range(0, size, 64):
        chosen = np.uint64(0)
        for j in range(min(first + 64, size) - 1, first - 1, -1):
            chosen += chosen + is_open[np.uint64((keys[np.uint64(j)] - low) >> shift)]
        count = _list_bits(chosen, first, kept, count)
    return count


@inline
def _copy_kept(points: Points, kept: Array, count: int, merged: Points) -> None:
    store(kept, count, splat(np.uint32(0)))
    for i in range(0, count, LANES):
        store(merged.keys, i, gather(points.keys, kept, i))
        store(merged.weight, i, gather(points.weight, kept, i))
        store(merged.moment, i, gather(points.moment, kept, i))
        store(merged.tally, i, splat(1.0))


@subroutine
def merge_common(
    points: Points, common: int, high: int, node: Node, kept: Array, merged: Points
) -> int:
    """Write to ``merged`` one point for all that have the key ``common``, and the other points."""
    count = 0
    for first in range(0, node.size, 32):
        real = (_ONE << np.uint64(min(node.size - first, 32))) - _ONE
        others = as_bits(load32(points.keys, first) != common) & real
        count = _list_bits(others, first, kept, count)
    _copy_kept(points, kept, count, merged)
    weight = moment = splat(0.0)
    for i in range(0, count, LANES):
        is_kept = lane_numbers() < count - i
        weight += where(is_kept, load(merged.weight, i), 0.0)
        moment += where(is_kept, load(merged.moment, i), 0.0)
    # A node's moments add up to zero.
    rest, rest_moment = node.weight - total(weight), -total(moment)
    if 4 * rest < node.weight:  # the subtraction may have lost its digits
        weight, moment, _ = sums_at(points, node.size, common)
        rest, rest_moment = total(weight), total(moment)
    merged.keys[count], merged.tally[count] = common, node.size - count
    merged.weight[count], merged.moment[count] = rest, rest_moment
    count += count < node.size
    store(merged.keys, count, splat(np.uint32(high)))
    return count


@subroutine
def _merge_closed(
    points: Points,
    size: int,
    low: int,
    high: int,
    shift: int,
    cuts: Cuts,
    kept: Array,
    merged: Points,
) -> int:
    """Copy the points of open buckets, and add one point for each run of closed ones."""
    is_open = cuts.is_open
    count = keep_open(points.keys, size, low, shift, is_open, kept)
    _copy_kept(points, kept, count, merged)
    n_buckets = ((high - low) >> shift) + 1
    run = 0
    for bucket in range(n_buckets + 1):
        if bucket == n_buckets or is_open[bucket]:
            if cuts.tally[bucket] > cuts.tally[run]:
                merged.keys[count] = min(low + (bucket << shift) - 1, high)
                merged.weight[count] = cuts.weight[bucket] - cuts.weight[run]
                merged.moment[count] = cuts.moment[bucket] - cuts.moment[run]
                merged.tally[count] = cuts.tally[bucket] - cuts.tally[run]
                count += 1
            run = bucket + 1
    store(merged.keys, count, splat(np.uint32(high)))
    return count
