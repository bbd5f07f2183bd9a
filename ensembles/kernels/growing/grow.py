"""Grow trees depth first. Bagged trees, forests, subspaces and extra trees all come from here."""

from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.candidates import draw_position
from ensembles.kernels.growing.nodes import (
    partition,
    place_thresholds,
    read_node,
    write_levels,
    write_shares,
    write_threshold,
)
from ensembles.kernels.growing.ordering import order_features, write_scored
from ensembles.kernels.growing.search import find_split
from ensembles.kernels.growing.workspace import GINI, Rules, Table, Workspace
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.layout import DEFAULT_RIGHT, Packed
from ensembles.kernels.support.leaves import shares_at, write_leaf
from ensembles.kernels.support.references import by_reference
from ensembles.kernels.support.streams import draw
from ensembles.kernels.support.vectors import choose

_POOL_HEADERS = 5  # the most that a categorical split adds to the pool, beyond one for each level


@inline
def _set(pending: Any, node: int, start: int, stop: int, depth: int, key: np.uint64) -> None:
    pending.node, pending.start, pending.stop = node, start, stop
    pending.depth, pending.key = depth, key


@inline
def _start_tree(table: Table, counts: Array, allowed: Array, work: Workspace) -> tuple[int, int]:
    """List the tree's distinct rows and its features. Returns how many there are of each."""
    n_rows = n_features = 0
    for row in range(len(counts)):
        work.rows[np.uint64(n_rows)] = row
        work.row_weight[row] = counts[row] * table.weights[row]
        n_rows += counts[row] > 0
    for feature in range(len(allowed)):
        work.features[np.uint64(n_features)] = feature
        n_features += allowed[feature] > 0
    return n_rows, n_features


@inline
def _split_pair(
    table: Table,
    feature: int,
    start: int,
    work: Workspace,
    out: Packed,
    first: int,
    index: int,
    left: int,
) -> bool:
    """Split two rows on the first feature drawn, as the search would. False if it is not that easy.

    A third of the splits of a fully grown regression tree are of this kind.
    """
    one, other = work.rows[np.uint64(start)], work.rows[np.uint64(start + 1)]
    one_rank, other_rank = table.ranks[feature, one], table.ranks[feature, other]
    low, high = choose(one_rank < other_rank, one, other), choose(one_rank < other_rank, other, one)
    low_weight, high_weight = work.row_weight[low], work.row_weight[high]
    weight, step = low_weight + high_weight, table.response[high] - table.response[low]
    gain = step * step * low_weight * high_weight / weight
    missing = max(one_rank, other_rank) == table.missing_rank[feature]
    if one_rank == other_rank or missing or table.n_levels[feature] or not gain > 0:
        return False
    split, summary = out.splits[np.uint64(first + index)], out.summaries[np.uint64(first + index)]
    split.left, split.feature = left, feature | DEFAULT_RIGHT * (low_weight < high_weight)
    summary.weight, summary.value = weight, gain
    work.neighbours[np.uint64(index), 0], work.neighbours[np.uint64(index), 1] = low, high
    write_leaf(out, first, left, low_weight, table.response[low])
    write_leaf(out, first, left + 1, high_weight, table.response[high])
    return True


@kernel
def grow_trees(
    table: Table,
    rules: Rules,
    keys: Array,
    counts: Array,
    allowed: Array,
    work: Workspace,
    out: Packed,
    cancelled: Array,
) -> int:
    """Grow a tree for each key, on the rows ``counts[tree]`` and features ``allowed[tree]``.

    Returns the number finished, which falls short if the pool is full or ``cancelled[0]`` is set.
    """
    table, work, out = by_reference(table), by_reference(work), by_reference(out)
    pairs_split_directly = rules.n_classes == 0 and rules.min_split == 2 and not rules.random_cuts
    for tree in range(len(keys)):
        n_rows, n_features = _start_tree(table, counts[tree], allowed[tree], work)
        order_features(table, rules.n_classes, n_rows, n_features, keys[tree], work)
        min_leaf_weight = 0.0
        if rules.min_leaf_share:
            for row in work.rows[:n_rows]:
                min_leaf_weight += work.row_weight[row]
            min_leaf_weight *= rules.min_leaf_share
        first, pool = out.first_node[tree], out.pool[out.first_pooled[tree] :]
        n_nodes, n_pooled, n_pending = 1, 0, 1
        _set(work.stack[0], n_pooled, n_pooled, n_rows, n_pooled, keys[tree])
        while n_pending:
            if cancelled[0]:
                return tree
            n_pending -= 1
            pending = work.stack[np.uint64(n_pending)]
            index, start, stop = pending.node, pending.start, pending.stop
            depth, key, size = pending.depth, pending.key, stop - start
            if (
                size == 2
                and pairs_split_directly
                and depth < rules.max_depth
                and not min_leaf_weight
            ):
                feature = work.features[np.uint64(draw_position(key, 0, n_features))]
                if _split_pair(table, feature, start, work, out, first, index, n_nodes):
                    n_nodes += 2
                    continue
            node = read_node(table, rules, start, size, min_leaf_weight, work)

            is_leaf = size < rules.min_split or depth >= rules.max_depth or not node.impurity > 0
            if not is_leaf:
                split = find_split(table, rules, node, key, n_features, work)
                is_leaf = split.feature < 0
            if is_leaf:
                value = node.mean
                if rules.n_classes > 2 and node.impurity > 0:
                    if n_pooled + rules.n_classes > len(pool):
                        return tree
                    write_shares(node, rules.n_classes, work.classes, pool, n_pooled)
                    value = shares_at(n_pooled)
                    n_pooled += rules.n_classes
                write_leaf(out, first, index, node.weight, value)
                continue

            n_left, left_weight = partition(split, start, size, work)
            heavy_right = 2 * left_weight < node.weight
            record, rows = out.splits[np.uint64(first + index)], work.node_rows
            n_levels = table.n_levels[split.feature]
            if n_levels:
                if n_pooled + n_levels + _POOL_HEADERS > len(pool):
                    return tree
                column = table.columns[split.feature]
                first_score, orders = table.first_score[split.feature], work.orders
                if first_score >= 0:
                    score = orders.score[first_score : first_score + n_levels + 1]
                    n_pooled = write_scored(
                        column,
                        score,
                        split,
                        rules.random_cuts,
                        rows[:size],
                        orders.written,
                        pool,
                        n_pooled,
                        record,
                    )
                else:
                    n_pooled = write_levels(
                        column, split, rows, size, heavy_right, work.levels, pool, n_pooled, record
                    )
            else:
                write_threshold(
                    table,
                    rules,
                    split,
                    rows,
                    size,
                    heavy_right,
                    record,
                    work.neighbours[np.uint64(index)],
                )
            record.left = n_nodes
            summary = out.summaries[np.uint64(first + index)]
            as_indicator = rules.criterion == GINI and node.n_classes == 0
            summary.weight, summary.value = node.weight, split.gain * (1 + as_indicator)

            for side in (1, 0):
                begin, end = (start + n_left, stop) if side else (start, start + n_left)
                if end - begin == 1:
                    row = work.rows[np.uint64(begin)]
                    write_leaf(
                        out, first, n_nodes + side, work.row_weight[row], table.response[row]
                    )
                else:
                    child = work.stack[np.uint64(n_pending)]
                    _set(child, n_nodes + side, begin, end, depth + 1, draw(key, side))
                    n_pending += 1
            n_nodes += 2
        if not rules.random_cuts:
            place_thresholds(table.columns, out.splits[first : first + n_nodes], work.neighbours)
        out.first_node[tree + 1] = first + n_nodes
        out.first_pooled[tree + 1] = out.first_pooled[tree] + n_pooled
    return len(keys)
