"""Figures of the chapter on what importance estimates."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from ensembles.experiments.estimands.projected_trees import ProjectedTrees
from ensembles.experiments.estimands.total_indices import TotalIndices
from ensembles.publishing import style
from figures.axes import log_axis
from figures.scores import name_rows

MEASURES = {
    "shuffling, halved": style.PERMUTATION,
    "drop-column": style.DROP_COLUMN,
    "Sobol": style.CONDITIONAL,
}


def alone_and_total(result: TotalIndices) -> Figure:
    """Each feature's own variance in Friedman 1, and the interaction on top of it."""
    figure, (ax,) = style.panels(height=2.4, narrow_height=2.5)
    alone, total = (np.array([float(each) for each in own]) for own in (result.alone, result.total))
    rows = np.arange(len(total))
    ax.barh(rows, alone, 0.62, color=style.SIGNAL)
    ax.barh(rows, total - alone, 0.62, left=alone, color=style.COPY)
    for row, number in enumerate(result.total):
        style.label(ax, str(number), (float(number), row), style.MUTED, (4, 0), fontsize=8.5)
    style.label(ax, "alone", (alone[0] / 2, -0.35), style.SIGNAL, (0, 2))
    style.label(ax, "in the pair", ((alone[0] + total[0]) / 2, -0.35), style.COPY, (0, 2))
    name_rows(ax, [f"$x_{j + 1}$" for j in rows])
    ax.set(xlabel="Variance", xlim=(0, 9.5), ylim=(4.6, -1))
    return figure


def slow_approach(result: TotalIndices) -> Figure:
    """Each measure as a share of its target, for a strong feature and a weak one."""
    figure, axes = style.panels(2, height=2.8, narrow_height=2.4, sharey=True)
    for ax, (j, title) in zip(
        axes, {3: "The line, $x_4$", 2: "The bowl, $x_3$"}.items(), strict=True
    ):
        ax.axhline(1, color=style.TRUTH, linestyle="--", linewidth=0.9)
        for shares, colour in zip(
            result.shares_of_target[..., j].T, MEASURES.values(), strict=True
        ):
            ax.plot(result.sizes, shares, "o-", color=colour)
        log_axis(ax, result.sizes.tolist(), "Training rows")
        ax.set(title=title, ylim=(0, 1.08))
        ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    for k, (name, colour) in enumerate(MEASURES.items()):
        style.label(axes[0], name, (result.sizes[-1], 0.34 - 0.11 * k), colour, (-1, 0))
    axes[0].set_ylabel("Score ÷ total effect")
    return figure


def projection(result: ProjectedTrees) -> Figure:
    """A row's leaf, and its cell once the second feature is hidden."""
    figure, axes = style.panels(2, height=3.3, narrow_height=3.2, sharey=True)
    X, query, boxes = result.X, result.query, result.boxes
    leaf = boxes[((boxes[..., 0] < query) & (query <= boxes[..., 1])).all(axis=1)][0]
    cells = {"Both features seen": leaf, "$x_2$ hidden": np.array([result.cell, [0, 1]])}
    for ax, (title, cell) in zip(axes, cells.items(), strict=True):
        for box in boxes:
            ax.add_patch(
                Rectangle(box[:, 0], *np.ptp(box, axis=1), fill=False, ec=style.TREE, lw=0.9)
            )
        ax.add_patch(
            Rectangle(cell[:, 0], *np.ptp(cell, axis=1), fc=style.FOREST, alpha=0.15, lw=0)
        )
        inside = ((cell[:, 0] < X) & (cell[:, 1] >= X)).all(axis=1)
        ax.scatter(X[~inside, 0], X[~inside, 1], s=8, color=style.DATA, linewidths=0)
        ax.scatter(X[inside, 0], X[inside, 1], s=14, color=style.FOREST, linewidths=0)
        ax.set(title=title, xlabel="$x_1$", xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
    axes[0].plot(*query, "x", color=style.INK, ms=8, mew=2)
    axes[1].axvline(query[0], color=style.INK, linestyle="--", linewidth=1.2)
    axes[0].set_ylabel("$x_2$")
    return figure
