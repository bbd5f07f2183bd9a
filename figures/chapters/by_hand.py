"""Figures of the chapter on importance by hand."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ensembles.experiments.by_hand.pencil_forest import PencilForest, Tree
from ensembles.experiments.by_hand.scaled_importance import ScaledImportance
from ensembles.publishing import style
from figures.axes import log_axis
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


def scalings_by_size(result: ScaledImportance) -> Figure:
    """The scores of the noise features as one forest grows, and how often they look real."""
    figure, (raw, scaled, alarms) = style.panels(3, height=2.6)
    for ax, name in (raw, "raw"), (scaled, "standard_error"):
        ax.axhline(0, color=style.MUTED, linewidth=0.7)
        ax.plot(result.sizes, result.curves[name], color=style.OOB_PERMUTATION, lw=0.9, alpha=0.6)

    cut = result.cut_off.value
    scaled.axhspan(-cut, cut, color=style.NOISE, alpha=0.3, linewidth=0)
    alarms.plot(result.sizes, result.alarms_by_size, "o-", color=style.OOB_PERMUTATION)
    alarms.axhline(result.nominal.value, color=style.TRUTH, linestyle="--", linewidth=0.9)
    style.label(
        alarms, "a real $z$-score", (result.sizes[-1], result.nominal.value), offset=(-1, 3)
    )
    alarms.set(title="Outside the band", ylabel="Share of scores", ylim=(0, None))
    alarms.yaxis.set_major_formatter(PercentFormatter(1, 0))
    for ax in raw, scaled, alarms:
        log_axis(ax, result.sizes[::3].tolist(), "Trees, $B$")
    raw.set(title="Raw", ylabel="Rise in squared error")
    scaled.set(title="Scaled", ylabel="Standard errors")
    return figure
