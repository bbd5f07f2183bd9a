"""Figures of the chapter on random forests."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ensembles.experiments.random_forests.forest_curves import ForestCurves
from ensembles.experiments.random_forests.forest_features import ForestFeatures
from ensembles.experiments.random_forests.forest_margins import ForestMargins
from ensembles.experiments.random_forests.forest_payoff import ForestPayoff
from ensembles.experiments.random_forests.forest_sizes import ForestSizes
from ensembles.experiments.random_forests.forest_variants import (
    EXTRA,
    FOREST,
    SUBSPACES,
    ForestVariants,
)
from ensembles.publishing import style
from figures.axes import log_axis

CANDIDATES = "Candidates, $m$"
CORRELATION = r"Correlation, $\rho$"


def first_splits(result: ForestFeatures) -> Figure:
    """Which feature the trees split on first, for three values of m."""
    figure, axes = style.panels(3, height=2.3, narrow_height=1.6, sharey=True)
    for ax, (m, shares) in zip(axes, result.root_shares.items(), strict=True):
        features = np.arange(1, len(shares) + 1)
        ax.bar(
            features,
            shares,
            0.75,
            color=[style.SIGNAL if j <= 5 else style.NOISE for j in features],
        )
        name = " (bagging)" if m == len(shares) else ""
        ax.set(title=f"$m$ = {m}{name}", xticks=features, xlabel="Feature")
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for name, at, colour in [("signal", 3, style.SIGNAL), ("noise", 8, style.MUTED)]:
        style.label(axes[-1], name, (at, 0.13), colour, (0, 3))
    figure.supylabel("Trees that split on it first", color=style.MUTED)
    return figure


def error_against_m(result: ForestFeatures) -> Figure:
    """Trees get better and more alike as m grows; the forest's error levels off."""
    figure, (tree, alike, forest) = style.panels(3, height=2.8, narrow_height=2.1)
    m, curves = result.m, result.curves
    tree.plot(m, curves["member_error"], "o-", color=style.TREE)
    tree.set(title="One tree's error")
    alike.plot(m, curves["correlation"], "o-", color=style.CORRELATION)
    alike.set(title=CORRELATION)
    _stacked_error(forest, m, curves)
    style.label(forest, "squared bias", (5.5, curves["squared_bias"][-1] / 2), offset=(0, 0))
    style.label(forest, "variance", (8, curves["error"][7]), style.VARIANCE, (0, 6))
    forest.set(title="The forest's error")
    for ax in (tree, alike, forest):
        ax.set(xlabel=CANDIDATES, xticks=[1, 4, 7, 10], ylim=(0, 1.05 * ax.get_ylim()[1]))
        ax.locator_params(axis="y", nbins=5, steps=[1, 2, 4, 5, 10])
    return figure


def two_problems(result: ForestPayoff) -> Figure:
    """A problem on which few candidates win, and one on which they lose."""
    figure, axes = style.panels(2, height=2.8)
    cases = {"Many overlapping features": result.shared, "Two features among noise": result.sparse}
    for ax, (title, case) in zip(axes, cases.items(), strict=True):
        _stacked_error(ax, result.m, case.curves)
        bias, error = case.curves["squared_bias"], case.curves["error"]
        style.label(ax, "squared bias", (1, min(bias[0], error.max() / 4) / 3), offset=(8, 0))
        style.label(ax, "variance", (result.m[-1], (bias[-1] + error[-1]) / 2), offset=(-2, 0))
        log_axis(ax, [1, 2, 5, 10, 30], CANDIDATES)
        ax.set(title=title, ylabel="The forest's error", ylim=(0, None))
    return figure


def margin_histograms(result: ForestMargins) -> Figure:
    """Two forests of like strength, whose margins spread differently."""
    figure, axes = style.panels(2, height=2.5, narrow_height=2.0, sharey=True)
    # Edges between the possible vote counts, with a tied vote on the wrong side.
    edges = np.linspace(-1, 1, 31) + 0.5 / int(result.n_trees)
    for ax, (m, margins) in zip(axes, result.shown_margins.items(), strict=True):
        shares = np.histogram(margins, edges)[0] / len(margins)
        colours = [style.RIVAL if edge < -0.01 else style.FOREST for edge in edges[:-1]]
        ax.bar(edges[:-1], shares, 0.9 * np.diff(edges), align="edge", color=colours)
        strength = result.shown_strength[m]
        ax.axvline(strength.value, color=style.INK, linewidth=1, linestyle="--")
        style.label(
            ax,
            f"$s$ = {strength}",
            (strength.value, 1),
            offset=(-4, -1),
            xycoords=ax.get_xaxis_transform(),
        )
        style.label(ax, f"wrong: {result.shown_error[m]}", (0, shares[14]), style.RIVAL, (-4, 6))
        name = " (bagging)" if m == int(result.n_features) else ""
        ax.set(
            title=f"$m$ = {m}{name}", xlabel="Margin", xlim=(-1, 1.02), xticks=[-1, -0.5, 0, 0.5, 1]
        )
        ax.margins(y=0.15)
        ax.locator_params(axis="y", steps=[1, 2, 5, 10], nbins=5)
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.supylabel("Test rows", color=style.MUTED)
    return figure


def bound_against_m(result: ForestMargins) -> Figure:
    """Strength, correlation, bound and error, out of bag and on test rows."""
    figure, (strength, alike, bound) = style.panels(3, height=2.7, narrow_height=2.0)
    for ax, name in [
        (strength, "strength"),
        (alike, "correlation"),
        (bound, "bound"),
        (bound, "error"),
    ]:
        ax.plot(result.m, result.test[name], color=style.TEST)
        ax.plot(result.m, result.oob[name], "o", color=style.OUT_OF_BAG)
    for name in ("bound", "error"):
        style.label(bound, name, (result.m[2], result.oob[name][2]), offset=(0, 8))
    style.label(
        strength, "out of bag", (result.m[2], result.oob["strength"][2]), style.OUT_OF_BAG, (0, -8)
    )
    style.label(
        strength, "test rows", (result.m[2], result.test["strength"][2]), style.TEST, (0, 6)
    )
    titles = ("Strength, $s$", r"Correlation, $\bar\rho$", "Bound and error")
    for ax, title in zip((strength, alike, bound), titles, strict=True):
        log_axis(ax, list(result.m), CANDIDATES)
        ax.set(title=title, ylim=(0, 1.15 * ax.get_ylim()[1]))
        ax.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    return figure


def growing_curves(result: ForestCurves) -> Figure:
    """Error as trees are added: one data set, and the mean for three values of m."""
    figure, (one, mean) = style.panels(2, height=2.9, sharey=True)
    sizes = np.arange(1, len(result.first_oob) + 1)
    one.plot(sizes, result.first_oob, color=style.OUT_OF_BAG, linewidth=1.2, label="out of\nbag")
    one.plot(sizes, result.first_test, color=style.TEST, linewidth=1.2, label="test")
    one.set(title=f"One data set, $m$ = {result.default}", ylabel="Misclassification rate")
    colours = (style.CATEGORIES[1], style.CATEGORIES[0], style.CATEGORIES[4])
    for (m, errors), colour in zip(result.mean_oob.items(), colours, strict=True):
        mean.plot(sizes, errors, color=colour, label=f"$m$ = {m}")
    mean.set(title=f"Out of bag, mean of {result.n_sets}")
    for ax in (one, mean):
        log_axis(ax, [1, 10, 100, 300], "Trees, $B$")
        ax.set(xlim=(1, sizes[-1]), ylim=(0, 0.45))
    for ax in (one, mean):
        style.label_lines(ax)
    return figure


def leaf_size(result: ForestSizes) -> Figure:
    """Error against the least size of a leaf, with weak and with strong noise."""
    figure, (ax,) = style.panels(height=2.6)
    ax.hlines(1, result.leaves[0], result.leaves[-1], style.MUTED, linewidth=0.7)
    for (noise, errors), colour in zip(result.by_leaf.items(), style.CATEGORIES, strict=False):
        ax.plot(result.leaves, errors, "o-", color=colour, label=f"noise SD {noise}")
    log_axis(ax, list(result.leaves), "Fewest rows in a leaf")
    ax.set(ylabel="Error, relative to full trees")
    style.label_lines(ax)
    return figure


def sample_size(result: ForestSizes) -> Figure:
    """Correlation and error against the size of each tree's sample."""
    figure, (alike, error) = style.panels(2, height=2.8)
    for ax, curves in [(alike, result.correlations), (error, result.errors)]:
        ax.axhline(curves["with"][-1], color=style.FOREST, linewidth=0.8, linestyle="--")
        for name, colour in [("with", style.FOREST), ("without", style.RIVAL)]:
            ax.plot(result.shares, curves[name], "o-", color=colour)
        style.label(ax, "without replacement", (1, curves["without"][-1]), style.RIVAL, (-8, 0))
        style.label(
            ax, "with replacement", (1, curves["with"][3]), style.FOREST, (0.1, -5), ha="right"
        )
        ax.set(xlabel="Draws, as a share of $n$", xlim=(0, 1.04), ylim=(0, None))
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    alike.set(title=CORRELATION)
    error.set(title="The forest's error")
    return figure


def three_methods(result: ForestVariants) -> Figure:
    """Error and correlation of forests, random subspaces and extra trees."""
    figure, (error, alike) = style.panels(2, height=2.9)
    colours = {SUBSPACES: style.RIVAL, FOREST: style.FOREST, EXTRA: style.CATEGORIES[1]}
    for name, colour in colours.items():
        error.plot(result.m, result.errors[name], "o-", color=colour, label=name)
        alike.plot(result.m, result.correlations[name], "o-", color=colour)
    error.legend(labelcolor="linecolor", handlelength=1.2, borderaxespad=0)
    error.set(title="The ensemble's error", ylim=(0, None), yticks=[0, 5, 10, 15, 20])
    alike.set(title=CORRELATION, yscale="log")
    ticks = [0.02, 0.05, 0.1, 0.2, 0.5, 1]
    alike.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    alike.minorticks_off()
    for ax in (error, alike):
        ax.set(xlabel="Features drawn, $m$", xticks=result.m)
    return figure


def _stacked_error(ax: Axes, m: np.ndarray, curves: dict[str, np.ndarray]) -> None:
    bias, error = curves["squared_bias"], curves["error"]
    ax.fill_between(m, 0, bias, color=style.BIAS, alpha=0.3, linewidth=0)
    ax.fill_between(m, bias, error, color=style.VARIANCE, alpha=0.4, linewidth=0)
    ax.plot(m, error, "o-", color=style.FOREST)
