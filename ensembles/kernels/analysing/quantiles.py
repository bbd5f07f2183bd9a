"""Quantiles under the forest's weights, one query at a time and without a matrix of them.

Training rows go by the ranks of their responses. A query adds up its weights for each rank and for
each block of ranks, so that finding a quantile scans the blocks and then one of them.
"""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.vectors import prefetch


class Residents(NamedTuple):
    """Node ``k`` holds the drawn rows from ``starts[k]`` to ``starts[k + 1]``."""

    starts: Array
    ranks: Array
    says: Array
    totals: Array  # of the says in each node


@kernel
def list_residents(
    first_node: Array, leaves: Array, says: Array, rank: Array, out: Residents
) -> None:
    """Sort the rows that have a say (trees × rows) into their leaves. ``out`` starts as zeros."""
    starts, n_listed = out.starts, 0
    for tree in range(len(leaves)):
        ends = starts[first_node[tree] : first_node[tree + 1]]
        totals = out.totals[first_node[tree] :]
        for row in range(leaves.shape[1]):
            ends[leaves[tree, row]] += says[tree, row] > 0
            totals[leaves[tree, row]] += says[tree, row]
        for node in range(len(ends)):
            n_listed += ends[node]
            ends[node] = n_listed
        for row in range(leaves.shape[1]):
            # A row without a say is written to the spare last place, which spares a branch.
            is_drawn, leaf = says[tree, row] > 0, leaves[tree, row]
            ends[leaf] -= is_drawn
            place = np.uint64(ends[leaf] if is_drawn else len(out.ranks) - 1)
            out.ranks[place], out.says[place] = rank[row], says[tree, row]
    starts[-1] = n_listed


@inline
def _reaching(weights: Array, start: int, stop: int, wanted: float) -> tuple[int, float]:
    """The first place with weight at which the sum reaches ``wanted``, and what is then left."""
    found, left = start, wanted
    for place in range(start, stop):
        if weights[np.uint64(place)] > 0:
            found, left = place, wanted
            wanted -= weights[np.uint64(place)]
            if wanted <= 0:
                break
    return found, left


@kernel
def find_ranks(
    residents: Residents,
    first_node: Array,
    leaves: Array,
    is_asked: Array,
    levels: Array,
    shift: int,
    start: int,
    stop: int,
    by_rank: Array,
    by_block: Array,
    touched: Array,
    found: Array,
) -> None:
    """Set ``found[level, query]``, from the trees that are asked: all, if ``is_asked`` is empty.

    A block has ``2**shift`` ranks. ``by_rank`` and ``by_block`` are zero before and after.
    """
    starts, ranks, says, totals = residents
    for query in range(start, stop):
        n_trees = n_touched = 0
        for tree in range(len(leaves)):
            first = starts[np.uint64(first_node[tree] + leaves[tree, query])]
            prefetch(ranks, first)
            prefetch(says, first)
        for tree in range(len(leaves)):
            if len(is_asked) == 0 or is_asked[tree, query]:
                node = np.uint64(first_node[tree] + leaves[tree, query])
                unit = 1 / totals[node]
                for k in range(np.uint64(starts[node]), np.uint64(starts[node + np.uint64(1)])):
                    touched[np.uint64(n_touched)] = rank = ranks[k]
                    by_rank[rank] += unit * says[k]
                    by_block[rank >> np.uint32(shift)] += unit * says[k]
                    n_touched += 1
                n_trees += 1
        for level in range(len(levels) if n_trees else 0):
            block, left = _reaching(by_block, 0, len(by_block), levels[level] * n_trees)
            found[level, query] = _reaching(by_rank, block << shift, block + 1 << shift, left)[0]
        for block in range(len(by_block)):
            by_block[block] = 0.0
        for k in range(n_touched):
            by_rank[touched[k]] = 0.0
