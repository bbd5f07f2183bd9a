"""What trees would predict for their out-of-bag rows if they could not see a feature.

Below a split on the hidden feature, a row goes both ways. Its cell holds the drawn rows that answer
every other question on those paths as it does, and it is predicted by their mean. Questions are
taken level by level, and stop at one that would leave fewer rows than the tree's smallest leaf.

Rows that have answered alike so far share a stretch of two lists, the drawn and the left out, and
one queue of the nodes still to ask. The queue only grows, so a waiting stretch keeps just its ends.
"""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.analysing.parting import part
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.leaves import add_leaf, is_leaf


class Sample(NamedTuple):
    """The training rows, and what some trees made of them."""

    columns: Array  # features × rows
    responses: Array  # rows × width; for classes, ones and zeros
    drawn: Array  # trees × rows: the weight in the tree
    left_out: Array  # trees × rows
    leaves: Array  # trees × rows


class Work(NamedTuple):
    """The buffers of one thread."""

    drawn: Array
    left_out: Array
    drawn_copy: Array  # so that no projection changes the order of another's sums
    left_out_copy: Array
    own: Array  # rows × width: the tree's ordinary prediction
    leaf_sizes: Array
    queue: Array
    nodes: Array  # waiting right children, with their stretches
    cells: Array  # the same within a projection, and the ends of their queue
    hidden_until: Array  # by slot: the end of the left-out rows under its last projection


def allocate(trees: Packed, sample: Sample, n_slots: int) -> Work:
    """Room for any of these trees."""
    (n_rows, width), n_nodes = sample.responses.shape, int(np.diff(trees.first_node).max())
    return Work(
        np.empty(n_rows, np.uint32),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows, np.uint32),
        np.empty((n_rows, width)),
        np.empty(n_nodes, np.int64),
        np.empty(n_nodes + 2, np.int64),
        np.empty((n_nodes, 5), np.int64),
        np.empty((n_nodes, 7), np.int64),
        np.empty(n_slots, np.int64),
    )


@inline
def _settle(
    sample: Sample, weights: Array, work: Work, cell: tuple[int, int, int, int], changes: Array
) -> None:
    """Predict a stretch of left-out rows by the mean of a stretch of drawn ones."""
    first, last, start, stop = cell
    for column in range(work.own.shape[1]):
        total, weight = 0.0, 0.0
        for place in range(np.uint64(first), np.uint64(last)):
            row = work.drawn_copy[place]
            total += weights[row] * sample.responses[row, column]
            weight += weights[row]
        mean = total / weight
        for place in range(np.uint64(start), np.uint64(stop)):
            row = work.left_out_copy[place]
            changes[row, column] += mean - work.own[row, column]


@subroutine
def _project(
    splits: Array,
    pool: Array,
    kind: np.uint8,
    sample: Sample,
    weights: Array,
    slots: Array,
    top: int,
    cell: tuple[int, int, int, int],
    least: int,
    work: Work,
    changes: Array,
) -> None:
    """Hide the feature that ``top`` splits on, in the whole subtree."""
    first, last, start, stop = cell
    for place in range(np.uint64(first), np.uint64(last)):
        work.drawn_copy[place] = work.drawn[place]
    for place in range(np.uint64(start), np.uint64(stop)):
        work.left_out_copy[place] = work.left_out[place]
    slot, queue = slots[splits[top].feature & FEATURE_BITS], work.queue
    queue[0], head, tail, n_waiting = top, 0, 1, 0
    while True:
        while head < tail and last - first > least and stop > start:
            node = queue[np.uint64(head)]
            split, head = splits[np.uint64(node)], head + 1
            if is_leaf(split, node):
                continue
            feature, left = np.uint64(split.feature & FEATURE_BITS), np.int64(split.left)
            if slots[feature] == slot:
                queue[np.uint64(tail)], queue[np.uint64(tail + 1)] = left, left + 1
                tail += 2
                continue
            values = sample.columns[feature]
            cut = part(split, pool, kind, values, work.drawn_copy, first, last)
            middle = part(split, pool, kind, values, work.left_out_copy, start, stop)
            if middle > start and cut - first < least:
                _settle(sample, weights, work, (first, last, start, middle), changes)
                start = middle
            if middle < stop and last - cut < least:
                _settle(sample, weights, work, (first, last, middle, stop), changes)
                stop = middle
            if middle == start:
                first, left = cut, left + 1
            else:
                right = work.cells[np.uint64(n_waiting)]
                right[0], right[1], right[2], right[3] = cut, last, middle, stop
                right[4], right[5], right[6] = head, tail, left + 1
                n_waiting += middle < stop
                last, stop = cut, middle
            queue[np.uint64(tail)] = left
            tail += 1
        if stop > start:
            _settle(sample, weights, work, (first, last, start, stop), changes)
        if not n_waiting:
            return
        n_waiting -= 1
        right = work.cells[np.uint64(n_waiting)]
        first, last, start, stop = right[0], right[1], right[2], right[3]
        head, tail = right[4], right[5] + 1
        queue[np.uint64(right[5])] = right[6]


@inline
def _list_rows(trees: Packed, tree: int, sample: Sample, work: Work) -> tuple[int, int, int]:
    """Fill both lists. Returns their lengths, and the fewest rows in a leaf."""
    _, summaries, pool = tree_at(trees, tree)
    for node in range(trees.first_node[tree + 1] - trees.first_node[tree]):
        work.leaf_sizes[node] = 0
    n_drawn, n_left_out = 0, 0
    for row in range(len(work.drawn)):
        leaf = sample.leaves[tree, row]
        if sample.drawn[tree, row] > 0:
            work.drawn[n_drawn] = row
            work.leaf_sizes[leaf] += 1
            n_drawn += 1
        elif sample.left_out[tree, row]:
            work.left_out[n_left_out] = row
            n_left_out += 1
            for column in range(work.own.shape[1]):
                work.own[row, column] = 0.0
            add_leaf(summaries[leaf].value, pool, False, work.own[row])
    least = n_drawn
    for place in range(n_drawn):
        least = min(least, work.leaf_sizes[sample.leaves[tree, work.drawn[place]]])
    return n_drawn, n_left_out, least


@kernel
def add_changes(
    trees: Packed, kind: np.uint8, sample: Sample, slots: Array, work: Work, changes: Array
) -> None:
    """Add to ``changes[slot, row]`` what hiding the features of a slot does to each prediction.

    ``slots`` has each feature's slot, or -1.
    """
    for tree in range(len(trees.first_node) - 1):
        splits, _, pool = tree_at(trees, tree)
        last, stop, least = _list_rows(trees, tree, sample, work)
        for slot in range(len(work.hidden_until)):
            work.hidden_until[slot] = 0
        node, first, start, n_waiting = 0, 0, 0, 0
        while True:
            split = splits[np.uint64(node)]
            if is_leaf(split, node) or start == stop:
                if not n_waiting:
                    break
                n_waiting -= 1
                right = work.nodes[np.uint64(n_waiting)]
                node, first, last, start, stop = right[0], right[1], right[2], right[3], right[4]
                continue
            feature = np.uint64(split.feature & FEATURE_BITS)
            slot = slots[feature]
            # Rows before `hidden_until` lie under an earlier split on this slot, and are done.
            if slot >= 0 and start >= work.hidden_until[slot]:
                work.hidden_until[slot] = stop
                _project(
                    splits,
                    pool,
                    kind,
                    sample,
                    sample.drawn[tree],
                    slots,
                    node,
                    (first, last, start, stop),
                    least,
                    work,
                    changes[slot],
                )
            values, right = sample.columns[feature], work.nodes[np.uint64(n_waiting)]
            cut = part(split, pool, kind, values, work.drawn, first, last)
            middle = part(split, pool, kind, values, work.left_out, start, stop)
            node = np.int64(split.left)  # type: ignore[assignment]
            right[0], right[1], right[2], right[3], right[4] = node + 1, cut, last, middle, stop
            last, stop, n_waiting = cut, middle, n_waiting + 1
