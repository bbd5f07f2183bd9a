"""Figures of the chapter on a single tree."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ensembles.experiments.one_tree.best_split import BestSplit
from ensembles.experiments.one_tree.first_tree import FirstTree
from ensembles.experiments.one_tree.tree_depth import TreeDepth
from ensembles.experiments.one_tree.tree_instability import TreeInstability
from ensembles.publishing import style
from figures.trees import diagram, draw_tree, leaf_boxes

CLASS_COLOURS = style.CATEGORIES[:2]
CLASS_MARKERS = "o", "^"


def tree_and_boxes(result: FirstTree) -> Figure:
    """One tree, as questions and as the boxes that they make."""
    figure, (questions, boxes) = style.panels(2, height=3.2, narrow_height=2.9)
    tree = result.tree
    counts = np.rint(tree.value * tree.weighted_n_node_samples[:, None]).astype(int)
    texts, colours = [], []
    for feature, cut, (circles, triangles) in zip(
        tree.feature, tree.threshold, counts, strict=True
    ):
        if feature < 0:
            texts.append(f"{circles} ●\n{triangles} ▲")
            colours.append(CLASS_COLOURS[int(triangles > circles)])
        else:
            texts.append(f"$x_{feature + 1}$ ≤ {cut:.2f}?".replace("-", "−"))
            colours.append(style.MUTED)
    draw_tree(questions, diagram(tree, texts, colours))
    questions.set(title="The questions")
    _partition(boxes, tree, result.X, result.y)
    boxes.set(title="The boxes")
    return figure


def _partition(ax: Axes, tree: Any, X: np.ndarray, y: np.ndarray) -> None:
    bounds = np.column_stack([X.min(axis=0) - 0.3, X.max(axis=0) + 0.3])
    for leaf, box in leaf_boxes(tree, bounds):
        corner, (width, height) = tuple(box[:, 0]), box[:, 1] - box[:, 0]
        colour = CLASS_COLOURS[tree.value[leaf].argmax()]
        ax.add_patch(Rectangle(corner, width, height, facecolor=colour, alpha=0.16, linewidth=0))
        ax.add_patch(Rectangle(corner, width, height, fill=False, color=style.MUTED, linewidth=0.6))
    for label, (colour, marker) in enumerate(zip(CLASS_COLOURS, CLASS_MARKERS, strict=True)):
        ax.plot(*X[y == label].T, marker, color=colour, markersize=4.5, markeredgewidth=0)
    ax.set(xlim=bounds[0], ylim=bounds[1], xlabel="$x_1$", ylabel="$x_2$")


def split_search(result: BestSplit) -> Figure:
    """The best first cut, above the score of every possible one."""
    figure, (data, scores) = style.panels(2, height=2.0, narrow_height=2.0, columns=1, sharex=True)
    data.plot(result.x, result.y, "o", color=style.DATA, markersize=3.5, markeredgewidth=0)
    data.plot(result.grid, result.truth, "--", color=style.TRUTH, linewidth=1)
    data.plot(result.grid, result.stump, color=style.TREE)
    data.set(title="The best single cut", ylabel="$y$")
    best = result.cut.value, result.decrease.value
    scores.plot(result.cuts, result.decreases, ".-", color=style.INK, linewidth=0.8, markersize=3)
    scores.plot(*best, "o", color=style.TREE, markersize=7)
    style.label(scores, f"{result.decrease} at {result.cut}", best, style.TREE, (0, 6), ha="right")
    scores.set(title="The score of every cut", xlabel="$x$", ylabel="Decrease in impurity")
    scores.set(xlim=(0, 1), ylim=(0, 1.25 * best[1]))
    return figure


def impurities(result: FirstTree) -> Figure:
    """Three measures of how mixed two classes are."""
    figure, (ax,) = style.panels(height=2.6)
    colours = style.CATEGORIES[0], style.IMPURITY, style.MUTED
    places = [((0.75, 0.82), (5, 2)), ((0.5, 0.5), (0, 4)), ((0.5, 0.3), (0, -4))]
    for (name, curve), colour, (at, offset) in zip(
        result.impurities.items(), colours, places, strict=True
    ):
        ax.plot(result.shares, curve, color=colour)
        style.label(ax, name, at, colour, offset)
    ax.set(xlabel="Share of one class in the node", ylabel="Impurity")
    ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], xlim=(0, 1), ylim=(0, 1.05))
    return figure


def one_row_deleted(result: TreeInstability) -> Figure:
    """The boxes of a tree before and after its most influential row is deleted."""
    figure, axes = style.panels(2, height=3.2, sharey=True)
    trees = {"All the rows": result.before, "Without the ringed row": result.after}
    for ax, (title, tree) in zip(axes, trees.items(), strict=True):
        kept = (np.arange(len(result.y)) != result.deleted) | (tree is result.before)
        _partition(ax, tree, result.X[kept], result.y[kept])
        ring = result.X[result.deleted].T
        ax.plot(*ring, "o", color=style.INK, markersize=11, fillstyle="none", markeredgewidth=1.4)
        ax.set(title=title)
    return figure


def many_fits(result: TreeDepth) -> Figure:
    """Trees from fresh training sets, and their mean, at two depths."""
    figure, axes = style.panels(2, height=2.9, sharey=True)
    cases = {f"Depth {result.shallow_depth}": result.shallow, "Fully grown": result.full}
    for ax, (title, case) in zip(axes, cases.items(), strict=True):
        ax.plot(result.grid, case.fits.T, color=style.TREE, linewidth=0.7, alpha=0.4)
        ax.plot(result.grid, case.mean_fit, color=style.BIAS, linewidth=2)
        ax.plot(result.grid, result.truth, "--", color=style.TRUTH, linewidth=1.1)
        ax.set(title=title, xlabel="$x$", xlim=(0, 1), xticks=[0, 0.5, 1])
        style.label(ax, "mean tree", (0, 2.9), style.BIAS)
        style.label(ax, "truth", (0, 2.5), style.TRUTH)
    axes[0].set(ylabel="$y$")
    return figure


def error_by_depth(result: TreeDepth) -> Figure:
    """Training and test error against depth, and the parts of the test error."""
    figure, (errors, parts) = style.panels(2, height=2.9, sharey=True)
    places = np.append(result.depths, result.depths[-1] + 2)
    noise = np.full(len(places), result.noise_variance.value)
    errors.plot(places, result.test_errors, "o-", color=style.TEST, label="test")
    errors.plot(places, result.training_errors, "o-", color=style.TRAIN, label="training")
    errors.set(title="Two errors", ylabel="Mean squared error", ylim=(-0.04, None))
    parts.plot(places, noise, "--", color=style.NOISE, linewidth=1.1, label="noise")
    parts.plot(places, result.squared_biases, "o-", color=style.BIAS, label="bias²")
    parts.plot(places, result.variances, "o-", color=style.VARIANCE, label="variance")
    parts.set(title="The test error's parts")
    for ax in errors, parts:
        ticks = places[places % 2 == 0]
        ax.set_xticks(ticks, [*map(str, ticks[:-1]), "full"])
        ax.set(xlabel="Depth")
        style.label_lines(ax)
    return figure
