"""Find the residents that share most leaves with a query, without looking at them all.

Residents are sorted by their leaves and cut into runs, over which lies a binary tree: node ``i``
has the children ``2i`` and ``2i + 1``. A node knows which leaves its residents reach, and so the
most that any of them could score. A score holds the leaves shared above, and below them a number
that is larger for earlier rows.
"""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline

RUN, ROW_BITS, LAST_ROW = 16, 32, 2**32 - 1


class Index(NamedTuple):
    """The residents, arranged for the search."""

    leaves: Array  # residents × trees, sorted
    rows: Array  # where each of them stood before
    reached: Array  # nodes × trees: a bit for each leaf, modulo 32
    earliest: Array  # for each node, its first row


@inline
def _bound(index: Index, node: int, query: Array) -> int:
    reached, count = index.reached[node], np.uint32(0)
    for tree in range(len(query)):
        count += (reached[tree] >> (query[tree] & np.uint32(31))) & np.uint32(1)
    return np.int64(count) << ROW_BITS | LAST_ROW - index.earliest[node]


@inline
def _offer(index: Index, resident: int, query: Array, best: Array) -> None:
    leaves, count = index.leaves[resident], 0
    for tree in range(len(query)):
        count += leaves[tree] == query[tree]
    score, place = count << ROW_BITS | LAST_ROW - index.rows[resident], len(best) - 1
    if score > best[place]:
        while place and best[place - 1] < score:
            best[place] = best[place - 1]
            place -= 1
        best[place] = score


@kernel
def find_nearest(index: Index, queries: Array, stack: Array, scores: Array) -> None:
    """Fill each row of ``scores``, which starts at LAST_ROW, with a query's best, descending."""
    first_run = len(index.earliest) // 2
    for i in range(len(queries)):
        query, best, height = queries[i], scores[i], 1
        stack[0, 0], stack[0, 1] = 1, _bound(index, 1, query)
        while height:
            height -= 1
            node, bound = stack[height, 0], stack[height, 1]
            if bound <= best[-1]:
                continue
            if node >= first_run:
                start = (node - first_run) * RUN
                for resident in range(start, min(start + RUN, len(index.rows))):
                    _offer(index, resident, query, best)
                continue
            left, right = _bound(index, 2 * node, query), _bound(index, 2 * node + 1, query)
            stack[height, 0], stack[height, 1] = 2 * node + (right < left), min(left, right)
            stack[height + 1, 0] = 2 * node + (right >= left)
            stack[height + 1, 1] = max(left, right)
            height += 2
