"""Figures of the chapter on forests as nearest neighbours."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from matplotlib.ticker import NullLocator, StrMethodFormatter
from numpy.typing import ArrayLike

from ensembles.experiments.neighbours.effective_count import EffectiveCount
from ensembles.experiments.neighbours.extrapolation import Extrapolation
from ensembles.experiments.neighbours.idle_features import IdleFeatures
from ensembles.experiments.neighbours.proximity_clusters import ProximityClusters
from ensembles.experiments.neighbours.proximity_imputation import ProximityImputation
from ensembles.experiments.neighbours.proximity_outliers import ProximityOutliers
from ensembles.experiments.neighbours.thin_strip import ThinStrip
from ensembles.experiments.neighbours.weights_by_hand import WeightsByHand
from ensembles.publishing import style

_AREA_OF_ALL_WEIGHT = 700


def shared_weight(result: WeightsByHand) -> Figure:
    """Each tree's draws and the query's leaf, above the weights and proximities they make."""
    figure, (ax,) = style.panels(height=3.1, narrow_height=3.1)
    n_trees, x = len(result.counts), result.x
    centred: dict = {"ha": "center", "va": "center", "size": 8 if style.is_narrow() else None}
    for tree, (counts, inside) in enumerate(zip(result.counts, result.in_leaf, strict=True)):
        corner = (x[inside].min() - 0.42, tree - 0.38)
        ax.add_patch(
            Rectangle(corner, inside.sum() - 0.16, 0.76, color=style.TREE, alpha=0.2, lw=0)
        )
        for at, count, shares in zip(x, counts, inside, strict=True):
            text = f"{count}/{counts[inside].sum()}" if shares and count else str(count)
            ax.text(at, tree, text, color=style.INK if shares else style.MUTED, **centred)
    rows = [
        (result.weights, style.FOREST, "bold"),
        (result.proximities, style.MUTED, "normal"),
    ]
    for row, (values, colour, weight) in enumerate(rows, n_trees):
        for at, value in zip(x, values, strict=True):
            text = f"{value:.{2 if style.is_narrow() else 3}f}" if value else "0"
            ax.text(at, row, text, color=colour, weight=weight, **centred)
    ax.axhline(n_trees - 0.5, color=style.DATA, linewidth=0.7)
    ax.xaxis.tick_top()
    ax.set_xticks(x, [f"{at:g}\n{y:g}" for at, y in zip(x, result.y, strict=True)])
    names = [f"Tree {tree + 1}" for tree in range(n_trees)]
    ax.set_yticks(range(n_trees + 2), [*names, "Weight", "Proximity"])
    style.label(ax, "$x_i$\n$y_i$", (0.5, -0.6), style.MUTED, (-4, 3.5), size=8.5)
    ax.set(xlim=(0.5, x[-1] + 0.5), ylim=(n_trees + 1.5, -0.6))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.axhline(-0.55, color=style.DATA, linewidth=0.7)
    return figure


def strip_and_disc(result: ThinStrip) -> Figure:
    """The forest's weights at one point, beside equal weights on the nearest rows."""
    figure, axes = style.panels(2, height=3.6, narrow_height=3.4, sharey=True)
    query, (x1, x2) = np.full(2, result.query_coordinate.value), result.X.T
    cases = [
        ("The forest's weights", result.weights, style.FOREST),
        (f"The {result.n_nearest} nearest neighbours", result.nearest, style.RIVAL),
    ]
    for ax, (title, weights, colour) in zip(axes, cases, strict=True):
        ax.vlines(result.contours, 0, 1, color=style.GRID, linewidth=1, zorder=0)
        ax.scatter(
            x1[weights == 0], x2[weights == 0], s=2.5, color=style.DATA, alpha=0.6, linewidths=0
        )
        areas = _AREA_OF_ALL_WEIGHT * weights[weights > 0]
        ax.scatter(x1[weights > 0], x2[weights > 0], s=areas, color=colour, alpha=0.8, linewidths=0)
        ax.plot(*query, "+", color=style.INK, markersize=10, markeredgewidth=1.5)
        ax.set(title=title, xlim=(0, 1), ylim=(0, 1), aspect=1, xlabel="$x_1$, which matters")
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        if style.is_narrow() or ax is axes[0]:
            ax.set(ylabel="$x_2$, which does not")
    radius = np.linalg.norm(result.X[result.nearest > 0] - query, axis=1).max()
    axes[1].add_patch(Circle((query[0], query[1]), radius, fill=False, color=style.RIVAL, lw=0.8))
    return figure


def cost_of_idle_features(result: IdleFeatures) -> Figure:
    """The error of a forest and of nearest neighbours as irrelevant features are added."""
    figure, (ax,) = style.panels(height=2.7)
    ax.plot(result.idle, result.nearest, "o-", color=style.RIVAL, label="nearest\nneighbours")
    ax.plot(result.idle, result.forest, "o-", color=style.FOREST, label="forest")
    ax.set(xlabel="Irrelevant features", ylabel="Squared error against $f$", yscale="log")
    ax.set_xticks(result.idle)
    ax.set_ylim(bottom=0.003)
    _plain_ticks(ax.yaxis, [0.003, 0.01, 0.03, 0.1, 0.3])
    style.label_lines(ax)
    return figure


def promised_and_delivered(result: EffectiveCount) -> Figure:
    """The effective number of neighbours, and the number that the variance corresponds to."""
    figure, (ax,) = style.panels(height=2.9)
    sizes = result.leaves
    ax.plot(sizes, result.promised_by_leaf, "o-", color=style.FOREST, label="from the\nweights")
    ax.plot(sizes, result.delivered_by_leaf, "o-", color=style.VARIANCE, label="from the\nvariance")
    ax.set(xlabel="Fewest rows in a leaf", ylabel="Neighbours", xscale="log", yscale="log")
    _plain_ticks(ax.xaxis, sizes)
    ax.set_ylim(bottom=3)
    _plain_ticks(ax.yaxis, [3, 10, 30, 100])
    style.label_lines(ax)
    return figure


def _plain_ticks(axis: Axis, ticks: ArrayLike) -> None:
    axis.set_ticks(ticks)
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_locator(NullLocator())


def _rows(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    ax.scatter(x, y, s=4, color=style.DATA, alpha=0.6, linewidths=0)


def cluster_maps(result: ProximityClusters) -> Figure:
    """The rows laid out by two kinds of distance, marked by their true groups."""
    figure, axes = style.panels(2, height=3.0)
    maps = {"By proximity": result.forest_map, "By standardised features": result.standardised_map}
    for ax, (title, points) in zip(axes, maps.items(), strict=True):
        for group, marker in enumerate("o^s"):
            own, colour = points[result.groups == group], style.CATEGORIES[group]
            ax.scatter(own[:, 0], own[:, 1], s=14, marker=marker, color=colour, alpha=0.85, lw=0)
        ax.set(title=title, xticks=[], yticks=[])
    return figure


def outlier_strips(result: ProximityOutliers) -> Figure:
    """Each row's outlier score within its recorded class, with the wrong labels marked."""
    figure, (ax,) = style.panels(height=2.6, narrow_height=2.8)
    # Multiples of the golden ratio spread the rows evenly, and need no random numbers.
    height = result.labels + 0.6 * (np.arange(len(result.labels)) * 0.618034 % 1 - 0.5)
    wrong = result.is_wrong
    for rows, name, colour, marker, size in [
        (~wrong, "correct label", style.DATA, "o", 10),
        (wrong, "wrong label", style.TREE, "D", 26),
    ]:
        ax.scatter(result.scores[rows], height[rows], size, colour, marker=marker, lw=0, label=name)
    figure.legend(loc="outside upper center", ncols=2)
    classes = np.unique(result.labels)
    ax.set_yticks(classes, [f"Class {k + 1:g}" for k in classes])
    ax.set(xlabel="Outlier score", ylim=(classes[-1] + 0.5, -0.6))
    return figure


def filled_values(result: ProximityImputation) -> Figure:
    """The values filled into one column, against those that were hidden."""
    figure, (ax,) = style.panels(height=3.0, narrow_height=2.9)
    ends = np.array([result.hidden.min(), result.hidden.max()])
    ax.plot(ends, ends, "--", color=style.TRUTH, linewidth=1, label="perfect")
    ax.plot(ends, result.column_mean[:2], color=style.RIVAL, label="column\nmean")
    ax.scatter(result.hidden, result.by_proximity, s=16, color=style.FOREST, alpha=0.8, lw=0)
    style.label(ax, "by proximity", (ends[1], result.by_proximity.max()), style.FOREST, (10, 0))
    ax.set(xlabel="Hidden value", ylabel="Value filled in")
    style.label_lines(ax)
    return figure


def beyond_the_data(result: Extrapolation) -> Figure:
    """A forest goes flat past its last row; a line beneath it carries the trend on."""
    figure, (ax,) = style.panels(height=3.1)
    ax.axvspan(result.seen.value, result.grid[-1], color=style.GRID, alpha=0.5, linewidth=0)
    _rows(ax, result.x, result.y)
    ax.fill_between(result.grid, *result.band, color=style.FOREST, alpha=0.2, linewidth=0)
    ax.plot(result.grid, result.truth, "--", color=style.TRUTH, linewidth=1, label="truth")
    ax.plot(result.grid, result.combined, color=style.RIVAL, lw=1.2, label="line +\nforest")
    ax.plot(result.grid, result.forest, color=style.FOREST, label="forest")
    style.label(ax, "no data", (result.seen.value, 1), style.MUTED, (6, 0))
    ax.set(xlabel="$x$", ylabel="Response", xlim=(0, result.grid[-1]), yticks=[0, 5, 10, 15])
    style.label_lines(ax)
    return figure
