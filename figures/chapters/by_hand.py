"""Figures of the chapter on importance by hand."""

from matplotlib.figure import Figure

from ensembles.experiments.by_hand.pencil_forest import PencilForest, Tree
from figures import style
from figures.scores import score_bars
from figures.trees import Node, diagram, draw_tree

_NAMES = ["$x_1$", "$x_2$"]
_COLOURS = [style.SIGNAL, style.NOISE]


def _diagram(tree: Tree) -> Node:
    nodes, texts, colours = tree.structure, [], []
    for node, feature in enumerate(nodes.feature):
        draws = f"{nodes.weighted_n_node_samples[node]:g}"
        if feature < 0:
            texts.append(f"$y$ = {nodes.value[node, 0]:g}\n$n$ = {draws}")
            colours.append(style.TREE)
        else:
            question = f"{_NAMES[feature]} ≤ {nodes.threshold[node]:g}?"
            texts.append(f"{question}\n$n$ = {draws}, SSE {tree.errors[node]:g}")
            colours.append(_COLOURS[feature])
    return diagram(nodes, texts, colours)


def two_trees(result: PencilForest) -> Figure:
    """Both trees, with each node's size and sum of squared errors."""
    figure, axes = style.panels(2, height=3.3, narrow_height=3.1)
    levels = 1 + max(int(tree.structure.depth.max()) for tree in result.trees)
    for number, (ax, tree) in enumerate(zip(axes, result.trees, strict=True), start=1):
        draw_tree(ax, _diagram(tree), levels=None if style.is_narrow() else levels)
        ax.set_title(f"Tree {number}")
    return figure


def two_rankings(result: PencilForest) -> Figure:
    """The tiny forest's scores under both measures."""
    figure, (impurity, shuffled) = style.panels(2, height=1.6, narrow_height=1.65)
    score_bars(impurity, _NAMES, list(result.impurity.values()), _COLOURS)
    score_bars(shuffled, _NAMES, list(result.permutation.values()), _COLOURS)
    impurity.set(title="Impurity", xlabel="Variance removed in bag")
    shuffled.set(title="Out-of-bag permutation", xlabel="Rise in squared error")
    return figure
