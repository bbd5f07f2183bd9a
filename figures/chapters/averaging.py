"""Figures of the chapter on averaging."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from ensembles.experiments.averaging.ambiguity import Ambiguity, Case
from ensembles.experiments.averaging.bootstrap_counts import BootstrapCounts
from ensembles.experiments.averaging.correlated_average import CorrelatedAverage
from ensembles.publishing import style
from figures.axes import log_axis


def running_averages(result: CorrelatedAverage) -> Figure:
    """Averages of independent members meet at the truth; those of correlated members do not."""
    figure, axes = style.panels(2, height=2.7, sharey=True)
    for ax, (rho, paths) in zip(axes, result.paths.items(), strict=True):
        ax.plot(result.sizes, paths.T, color=style.FOREST, linewidth=0.9, alpha=0.6)
        ax.axhline(0, color=style.TRUTH, linewidth=1, linestyle="--")
        kind = "Correlated" if rho else "Independent"
        ax.set(title=rf"{kind} members, $\rho$ = {rho:g}")
        log_axis(ax, [1, 10, 100], "Members averaged, $B$")
    figure.supylabel("Error of the average", color=style.MUTED)
    return figure


def variance_floor(result: CorrelatedAverage) -> Figure:
    """The variance of an average against its size, for several correlations."""
    figure, (ax,) = style.panels(height=3.2)
    for rho, variance in result.formula.items():
        ax.plot(result.sizes, variance, color=style.VARIANCE, label=rf"$\rho$ = {rho:g}")
        ax.plot(result.simulated_sizes, result.simulated[rho], "o", color=style.VARIANCE)
        if rho:
            ax.axhline(rho, color=style.CORRELATION, linewidth=1.1, linestyle="--", zorder=1)
    highest = max(result.formula)
    style.label(ax, r"floor, $\rho\sigma^2$", (30, highest), style.CORRELATION, (0, -4))
    ax.set(ylabel=r"Variance of the average / $\sigma^2$", ylim=(-0.03, 1.05))
    log_axis(ax, list(result.simulated_sizes), "Members averaged, $B$")
    ax.margins(x=0.015)
    style.label_lines(ax)
    return figure


def ambiguity_bars(result: Ambiguity) -> Figure:
    """Members and target on a line, and the two equal bars of the ambiguity identity."""
    figure = style.canvas(3.3, 6.0)
    layout: list = (
        [["line 0"], ["bars 0"], ["line 1"], ["bars 1"]]
        if style.is_narrow()
        else [["line 0", "line 1"], ["bars 0", "bars 1"]]
    )
    axes = figure.subplot_mosaic(layout, height_ratios=[1, 1.5] * (len(layout) // 2))
    cases = {"Errors on both sides": result.straddling, "A shared error": result.one_sided}
    for index, (title, case) in enumerate(cases.items()):
        line, bars = axes[f"line {index}"], axes[f"bars {index}"]
        _members_on_a_line(line, case, result.target.value)
        line.set(title=title, xlim=(0, result.one_sided.members.max() + 1))
        _equal_bars(bars, case)
        bars.set(xlim=(0, 1.02 * result.one_sided.member_error.value))
    return figure


def _members_on_a_line(ax: Axes, case: Case, target: float) -> None:
    ax.plot(case.members, np.zeros(len(case.members)), "o", color=style.TREE, markersize=7)
    style.label(ax, "members", (case.members[-1], 0), style.TREE, (0, 7))
    for name, at, colour, side in [
        ("target", target, style.TRUTH, -1),
        ("average", case.average.value, style.FOREST, 1),
    ]:
        ax.plot([at, at], [-0.4, 1.3], color=colour)
        style.label(ax, name, (at, 1.15), colour, (4 * side, 0))
    ax.set(ylim=(-0.4, 1.5), yticks=[], xticks=[0, 5, 10, 15], xlabel="Prediction")
    ax.spines["left"].set_visible(False)


def _equal_bars(ax: Axes, case: Case) -> None:
    error, ambiguity = case.ensemble_error.value, case.ambiguity.value
    ax.barh(1.2, case.member_error.value, 0.5, color=style.TREE)
    ax.barh(0.55, error, 0.5, color=style.FOREST)
    ax.barh(0.55, ambiguity, 0.5, left=error, color=style.VARIANCE)
    style.label(ax, f"members' mean error {case.member_error}", (0, 1.45), style.TREE, (3, 2))
    own = style.label(ax, f"average's error {case.ensemble_error}", (0, 0.3), style.FOREST, (3, -3))
    style.label(
        ax,
        f"+ ambiguity {case.ambiguity}",
        (1, 0),
        style.VARIANCE,
        (3, 0),
        va="bottom",
        xycoords=own,
    )
    ax.set(ylim=(-0.25, 2), yticks=[], xlabel="Squared error")


def count_grid(result: BootstrapCounts) -> Figure:
    """How often each row was drawn into each sample, with totals in the margins."""
    figure, (ax,) = style.panels(height=3.9, narrow_height=2.9)
    counts = result.counts
    n_samples, n_rows = counts.shape
    for (sample, row), count in np.ndenumerate(counts):
        colour, opacity = (style.IN_BAG, min(0.16 * count, 0.7)) if count else (style.OUT_OF_BAG, 1)
        corner = (row + 0.55, sample + 0.55)
        ax.add_patch(Rectangle(corner, 0.9, 0.9, facecolor=colour, alpha=opacity, linewidth=0))
        ink = style.INK if count else style.PAPER
        style.label(ax, str(count), (row + 1, sample + 1), ink, (0, 0))
    right, below = n_rows + 1.2, n_samples + 1.1
    for sample, distinct in enumerate((counts > 0).sum(axis=1), start=1):
        style.label(ax, str(distinct), (right, sample), style.INK, (0, 0), weight="bold")
    for row, missed in enumerate((counts == 0).sum(axis=0), start=1):
        style.label(ax, str(missed), (row, below), style.OUT_OF_BAG, (0, 0), weight="bold")
    style.label(ax, "Distinct rows", (right, (n_samples + 1) / 2), style.INK, (11, 0), rotation=270)
    middle = ((n_rows + 1) / 2, below)
    style.label(ax, "Samples that leave the row out", middle, style.OUT_OF_BAG, (0, -10))
    ax.set(xlim=(0.5, right + 0.5), ylim=(below + 0.5, 0.5), aspect="equal")
    ax.set(xticks=range(1, n_rows + 1), yticks=range(1, n_samples + 1))
    ax.set(xlabel="Row of the training set", ylabel="Bootstrap sample")
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return figure


def left_out_limit(result: BootstrapCounts) -> Figure:
    """The chance of being left out approaches 1/e, and the counts approach Poisson's."""
    figure, (approach, shares) = style.panels(2, height=2.7)
    limit = result.left_out_limit
    approach.plot(result.sizes, result.left_out_by_size, color=style.OUT_OF_BAG)
    approach.axhline(limit.value, color=style.TRUTH, linewidth=1, linestyle="--")
    style.label(approach, f"1/$e$ = {limit}", (2, limit.value), offset=(1, 3))
    for n, chance in result.left_out.items():
        approach.plot(n, chance.value, "o", color=style.OUT_OF_BAG)
        style.label(
            approach, f"{chance} at\n$n$ = {n}", (n, chance.value), style.OUT_OF_BAG, (3, -5)
        )
    approach.set(title="Chance that a row is left out", ylim=(0.24, 0.39))
    approach.set(yticks=[0.25, 0.3, 0.35])
    log_axis(approach, [2, 10, 100, 1000], "Rows, $n$")

    colours = [style.IN_BAG if times else style.OUT_OF_BAG for times in result.times_drawn]
    shares.bar(result.times_drawn, result.observed_shares, 0.7, color=colours)
    shares.plot(result.times_drawn, result.poisson_shares, "o", color=style.TRUTH)
    style.label(shares, "Poisson", (2, result.poisson_shares[2]), offset=(4, 4))
    shares.set(title=f"Share of rows, $n$ = {result.large}", xlabel="Times drawn")
    shares.set(xticks=result.times_drawn, yticks=[0, 0.1, 0.2, 0.3, 0.4])
    shares.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure
