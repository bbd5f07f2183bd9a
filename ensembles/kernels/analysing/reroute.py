"""Where rows go when a group of features takes its values from other rows, the donors.

One walk down a row's own path serves every group and several repeats. A detour starts at the first
node at which a donor's value of one of the group's features goes the other way, and only detours
are walked again. Repeats share a detour until their donors part, at a further such feature.
"""

from typing import Any, NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.predicting.steps import CATEGORIES, PLAIN, goes_right
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.leaves import add_leaf, is_leaf, value_is_prediction
from ensembles.kernels.support.vectors import lowest_one

# A detour's tag holds its group, its row's position in the batch, and a bit for each repeat.
MOST_REPEATS, _POSITION_BITS = 8, 7
_GROUP_SHIFT = MOST_REPEATS + _POSITION_BITS
MOST_GROUPS = (1 << (32 - _GROUP_SHIFT)) - 1
_REPEATS = np.uint64((1 << MOST_REPEATS) - 1)
_MOST_DETOURS = 1 << 19
_STEPS_BETWEEN_CHECKS = 3


class Detours(NamedTuple):
    """Where the rows of one batch end up. A detour is one word: its tag above its node."""

    leaves: Array  # of the rows as they are
    starts: Array  # where in X each row starts,
    donor_starts: Array  # and each of its donors
    taken: Array  # for each row and group, the repeats that have left; all, for features in none
    walking: Array
    forking: Array
    ended: Array


def allocate(n_groups: int, n_repeats: int) -> Detours:
    """The buffers for one thread."""
    batch = max(1, min(1 << _POSITION_BITS, _MOST_DETOURS // (n_groups * n_repeats)))
    taken = np.zeros((batch, n_groups + 1), np.uint8)
    taken[:, -1] = _REPEATS
    starts = np.empty(batch, np.uint64), np.empty((batch, n_repeats), np.uint64)
    lists = np.empty((3, batch * n_groups * n_repeats + 1), np.uint64)
    return Detours(np.empty(batch, np.uint32), *starts, taken, *lists)


@inline
def _node(detour: np.uint64) -> np.uint64:
    return detour & np.uint64(0xFFFFFFFF)


@inline
def _repeats(detour: np.uint64) -> np.uint64:
    return (detour >> np.uint64(32)) & _REPEATS


@inline
def _position(detour: np.uint64) -> np.uint64:
    return (detour >> np.uint64(32 + MOST_REPEATS)) & np.uint64((1 << _POSITION_BITS) - 1)


@inline
def _group(detour: np.uint64) -> np.uint64:
    return detour >> np.uint64(32 + _GROUP_SHIFT)


@inline
def _detour(group: np.uint64, i: np.uint64, repeats: np.uint64, node: np.uint64) -> np.uint64:
    tag = (group << np.uint64(_GROUP_SHIFT)) | (i << np.uint64(MOST_REPEATS)) | repeats
    return (tag << np.uint64(32)) | node


@inline
def _donors_right(split: Any, pool: Array, X: Array, kind: np.uint8, starts: Array) -> np.uint64:
    """A bit for each repeat whose donor goes right."""
    feature, right = np.uint64(split.feature & FEATURE_BITS), np.uint64(0)
    for repeat in range(len(starts)):
        right |= goes_right(split, pool, 0, kind, X[starts[repeat] + feature]) << np.uint64(repeat)
    return right


@inline
def _start_detours(
    splits: Array, pool: Array, X: Array, kind: np.uint8, group_of: Array, count: int, work: Detours
) -> int:
    """Walk the rows as they are, noting where each detour sets off; return their number."""
    leaves, starts, donor_starts = work.leaves, work.starts, work.donor_starts
    taken, detours, walking = work.taken, work.walking, work.forking
    for i in range(count):
        leaves[i], walking[i] = 0, i
    n_detours, every = 0, np.uint64((1 << donor_starts.shape[1]) - 1)
    while count:
        n_walking = 0
        for k in range(count):
            i = walking[k]
            split = splits[leaves[i]]
            feature = np.uint64(split.feature & FEATURE_BITS)
            right = goes_right(split, pool, 0, kind, X[starts[i] + feature])
            group, node = np.uint64(group_of[feature]), split.left + right
            leaving = _donors_right(split, pool, X, kind, donor_starts[i]) ^ (right * every)
            leaving &= ~np.uint64(taken[i, group])
            other = split.left + np.uint64(1) - right
            detours[np.uint64(n_detours)] = _detour(group, i, leaving, other)
            n_detours += leaving != 0
            taken[i, group] |= leaving
            leaves[i], walking[np.uint64(n_walking)] = node, i
            n_walking += not is_leaf(splits[node], node)
        count = n_walking
    for k in range(n_detours):
        taken[_position(detours[k]), _group(detours[k])] = 0
    return n_detours


@inline
def _finish_detours(
    splits: Array, pool: Array, X: Array, kind: np.uint8, group_of: Array, count: int, work: Detours
) -> int:
    """Walk the detours to their leaves; return how many there then are."""
    starts, donor_starts = work.starts, work.donor_starts
    walking, forking, ended = work.walking, work.forking, work.ended
    n_ended = 0
    while count:
        for _ in range(_STEPS_BETWEEN_CHECKS):
            for k in range(count):
                detour = walking[k]
                split = splits[_node(detour)]
                feature = np.uint64(split.feature & FEATURE_BITS)
                right = goes_right(split, pool, 0, kind, X[starts[_position(detour)] + feature])
                # It waits at a feature of its own group. A mask, since a choice became a branch.
                waits = ((group_of[feature] ^ _group(detour)) - np.uint64(1)) >> np.uint64(63)
                walking[k] = detour + (
                    (split.left + right - _node(detour)) & (waits - np.uint64(1))
                )
        n_walking = n_forking = 0
        for k in range(count):
            detour = walking[k]
            split = splits[_node(detour)]
            at_leaf = is_leaf(split, _node(detour))
            waits = group_of[np.uint64(split.feature & FEATURE_BITS)] == _group(detour)
            walking[np.uint64(n_walking)] = forking[np.uint64(n_forking)] = detour
            ended[np.uint64(n_ended)] = detour
            n_ended += at_leaf
            n_forking += waits > at_leaf
            n_walking += not (waits | at_leaf)
        for k in range(n_forking):
            detour = forking[k]
            split, group, i = splits[_node(detour)], _group(detour), _position(detour)
            right = _donors_right(split, pool, X, kind, donor_starts[i]) & _repeats(detour)
            left = _repeats(detour) ^ right
            walking[np.uint64(n_walking)] = _detour(group, i, left, np.uint64(split.left))
            n_walking += left != 0
            walking[np.uint64(n_walking)] = _detour(group, i, right, split.left + np.uint64(1))
            n_walking += right != 0
        count = n_walking
    return n_ended


@subroutine
def _walk(
    splits: Array,
    pool: Array,
    X: Array,
    kind: np.uint8,
    group_of: Array,
    rows: Array,
    donors: Array,
    work: Detours,
) -> int:
    """Walk a batch of rows and their detours to the leaves; return the number of detours.

    ``X`` is flat, and ``donors`` has a column for each repeat.
    """
    for i in range(len(rows)):
        work.starts[i] = rows[i] * len(group_of)
        for repeat in range(donors.shape[1]):
            work.donor_starts[i, repeat] = donors[i, repeat] * len(group_of)
    # Written twice so that the plain walk is compiled without the other's branches.
    if kind == PLAIN:
        count = _start_detours(splits, pool, X, PLAIN, group_of, len(rows), work)
        return _finish_detours(splits, pool, X, PLAIN, group_of, count, work)
    count = _start_detours(splits, pool, X, CATEGORIES, group_of, len(rows), work)
    return _finish_detours(splits, pool, X, CATEGORIES, group_of, count, work)


@kernel
def add_changes(
    trees: Packed,
    X: Array,
    kind: np.uint8,
    vote: bool,
    group_of: Array,
    rows: Array,
    donors: Array,
    work: Detours,
    before: Array,
    changes: Array,
) -> None:
    """Add to ``changes[i, group, repeat]`` how each tree's prediction for ``rows[i]`` changes."""
    batch = len(work.leaves)
    for tree in range(len(trees.first_node) - 1):
        splits, summaries, pool = tree_at(trees, tree)
        for first in range(0, len(rows), batch):
            own, lent = rows[first : first + batch], donors[first : first + batch]
            n_detours = _walk(splits, pool, X, kind, group_of, own, lent, work)
            for i in range(len(own)):
                for column in range(before.shape[1]):
                    before[i, column] = 0
                add_leaf(summaries[work.leaves[i]].value, pool, vote, before[i])
            sums, narrow = changes[first:], value_is_prediction(before.shape[1], vote)
            for k in range(n_detours):
                detour = work.ended[k]
                value, i = summaries[_node(detour)].value, _position(detour)
                change, repeats = sums[i, _group(detour)], _repeats(detour)
                if narrow:
                    step = value - before[i, 0]
                    for repeat in range(len(change)):
                        change[repeat, 0] += step * ((np.int64(repeats) >> repeat) & 1)
                elif value != summaries[work.leaves[i]].value:
                    while repeats:
                        own_change = change[lowest_one(repeats)]
                        add_leaf(value, pool, vote, own_change)
                        for column in range(len(own_change)):
                            own_change[column] -= before[i, column]
                        repeats &= repeats - np.uint64(1)


@kernel
def list_changes(
    trees: Packed,
    X: Array,
    kind: np.uint8,
    vote: bool,
    group_of: Array,
    rows: Array,
    donors: Array,
    firsts: Array,
    work: Detours,
    before: Array,
    entries: Array,
    groups: Array,
    after: Array,
) -> int:
    """List the predictions that one repeat changes, and return how many there are.

    Tree ``t`` predicts the entries of ``rows`` from ``firsts[t]`` on; ``before`` starts as zeros.
    """
    batch, count = len(work.leaves), 0
    for tree in range(len(firsts) - 1):
        splits, summaries, pool = tree_at(trees, tree)
        for first in range(firsts[tree], firsts[tree + 1], batch):
            stop = min(first + batch, firsts[tree + 1])
            own, lent = rows[first:stop], donors[first:stop]
            n_detours = _walk(splits, pool, X, kind, group_of, own, lent, work)
            for i in range(len(own)):
                add_leaf(summaries[work.leaves[i]].value, pool, vote, before[first + i])
            narrow = value_is_prediction(after.shape[1], vote)
            for k in range(n_detours):
                detour, slot = work.ended[k], np.uint64(count)
                value, i = summaries[_node(detour)].value, _position(detour)
                entries[slot], groups[slot] = np.uint64(first) + i, _group(detour)
                if narrow:
                    after[slot, 0] = value
                else:
                    for column in range(after.shape[1]):
                        after[slot, column] = 0
                    add_leaf(value, pool, vote, after[slot])
                count += value != summaries[work.leaves[i]].value
    return count


@kernel
def tally(
    entries: Array,
    groups: Array,
    increases: Array,
    members: Array,
    rows: Array,
    donors: Array,
    by_member: Array,
    by_row: Array,
) -> None:
    """Credit each increase in loss to its member, and to both its row and its donor."""
    for k in range(len(entries)):
        entry, group, increase = entries[k], groups[k], increases[k]
        by_member[members[entry], group] += increase
        by_row[group, rows[entry]] += increase
        by_row[group, donors[entry]] += increase


@kernel
def add_steps(
    entries: Array, groups: Array, after: Array, before: Array, rows: Array, changes: Array
) -> None:
    """Add each listed change of a member's prediction to ``changes[group, row]``."""
    for k in range(len(entries)):
        entry, group = entries[k], groups[k]
        for column in range(after.shape[1]):
            changes[group, rows[entry], column] += after[k, column] - before[entry, column]
