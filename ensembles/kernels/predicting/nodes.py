"""What the inner nodes of fitted trees hold, which is stored only for the leaves."""

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.layout import FEATURE_BITS, Packed, tree_at
from ensembles.kernels.support.leaves import add_leaf, is_leaf
from ensembles.kernels.support.vectors import choose


@kernel
def add_decreases(trees: Packed, totals: Array) -> None:
    """Add each split's fall in impurity times weight to ``totals[tree, feature]``."""
    for tree in range(len(totals)):
        splits, summaries, _ = tree_at(trees, tree)
        for node in range(trees.first_node[tree + 1] - trees.first_node[tree]):
            fall = choose(is_leaf(splits[node], node), 0.0, summaries[node].value)
            totals[tree, splits[node].feature & FEATURE_BITS] += fall


@kernel
def describe_nodes(trees: Packed, vote: bool, means: Array, depths: Array) -> None:
    """Fill in each node's weighted mean of the leaves below it, and its depth. Both start at 0."""
    for tree in range(len(trees.first_node) - 1):
        splits, summaries, pool = tree_at(trees, tree)
        first, stop = trees.first_node[tree], trees.first_node[tree + 1]
        mean, depth = means[first:stop], depths[first:stop]
        for node in range(stop - first):
            left = splits[node].left
            if not is_leaf(splits[node], node):
                depth[left] = depth[left + 1] = depth[node] + 1
        for node in range(stop - first - 1, -1, -1):
            left = splits[node].left
            if is_leaf(splits[node], node):
                add_leaf(summaries[node].value, pool, vote, mean[node])
                continue
            for child in (left + 0, left + 1):
                share = summaries[child].weight / summaries[node].weight
                for column in range(mean.shape[1]):
                    mean[node, column] += share * mean[child, column]
