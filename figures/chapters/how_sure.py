"""Figures of the chapter on how sure a prediction is."""

import calendar

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from ensembles.experiments.how_sure.calibrated_intervals import CalibratedIntervals
from ensembles.experiments.how_sure.drift import Drift
from ensembles.experiments.how_sure.jackknife import Jackknife
from ensembles.experiments.how_sure.quantile_intervals import QuantileIntervals
from ensembles.publishing import style
from figures.axes import log_axis


def two_doubts(result: Jackknife) -> Figure:
    """How far the forest could have been elsewhere, and how far a new response can be."""
    figure, (own, new) = style.panels(2, height=3.0, sharey=True)
    fitted, reach = result.waves[0], 1.96 * result.errors
    own.plot(result.grid, result.waves[1:].T, color=style.DATA, linewidth=0.6)
    new.scatter(result.x, result.y, s=5, color=style.DATA, linewidths=0)
    for ax, band in ((own, (fitted - reach, fitted + reach)), (new, result.interval)):
        ax.fill_between(result.grid, *band, color=style.FOREST, alpha=0.25, linewidth=0)
        ax.plot(result.grid, fitted, color=style.FOREST, linewidth=1.2)
        ax.set(xlabel="$x$", xlim=(0, 1))
    own.set(title="Another forest", ylabel="Response")
    new.set(title="Another response")
    return figure


def jackknife_by_size(result: Jackknife) -> Figure:
    """Three estimates of a prediction's variance, as the forest grows."""
    figure, (ax,) = style.panels(height=3.0, narrow_height=2.9)
    raw, corrected, library = result.ratios.T
    ax.axhline(1, color=style.TRUTH, linestyle="--", linewidth=1)
    ax.plot(result.sizes, raw, "o-", color=style.RIVAL, label="as it stands")
    ax.plot(result.sizes, library, "o-", color=style.FOREST, label="the library")
    ax.plot(result.sizes, corrected.clip(0.25), "o-", color=style.VARIANCE, label="corrected")
    log_axis(ax, [50, 200, 1000], "Trees, $B$")
    ax.set(yscale="log", ylabel="Estimate ÷ real variance", ylim=(0.22, 40))
    ax.set_yticks([0.3, 1, 3, 10, 30], ["0.3", "1", "3", "10", "30"])
    ax.yaxis.set_minor_locator(NullLocator())
    style.label_lines(ax)
    return figure


def interval_bands(result: QuantileIntervals) -> Figure:
    """Two kinds of prediction interval, against the true quantiles."""
    figure, axes = style.panels(2, height=3.0, sharey=True)
    cases = [
        ("Weighted quantiles", result.weighted_band, style.FOREST),
        ("One width for all", result.constant_band, style.OUT_OF_BAG),
    ]
    for ax, (title, band, colour) in zip(axes, cases, strict=True):
        ax.scatter(result.x, result.y, s=4, color=style.DATA, alpha=0.6, linewidths=0)
        ax.fill_between(result.grid, *band, color=colour, alpha=0.3, linewidth=0)
        ax.plot(result.grid, result.true_band.T, "--", color=style.TRUTH, linewidth=1)
        ax.set(title=title, xlabel="$x_1$", xlim=(0, 1))
    axes[0].set(ylabel="Response")
    return figure


def coverage_by_doubt(result: CalibratedIntervals) -> Figure:
    """Coverage from the rows of which the forest is surest to those of which it is least sure."""
    figure, axes = style.panels(4, height=2.6, narrow_height=2.3, narrow_columns=2, sharey=True)
    for ax, (name, (_, constant, scaled)) in zip(axes, result.by_quarter.items(), strict=True):
        ax.axhline(result.promised.value, color=style.TRUTH, linestyle="--", linewidth=0.9)
        ax.plot(constant, "o-", color=style.OUT_OF_BAG)
        ax.plot(scaled, "o-", color=style.FOREST)
        ax.set(title=name.capitalize(), xlim=(-0.5, 3.5), ylim=(0.6, 1.02))
        ax.set_xticks(range(4), ["sure", "", "", "unsure"])
        ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes[0].set_ylabel("Coverage")
    style.label(axes[0], "scaled", (-0.4, 0.69), style.FOREST)
    style.label(axes[0], "one width", (-0.4, 0.64), style.OUT_OF_BAG)
    return figure


def into_the_future(result: Drift) -> Figure:
    """Coverage of each month by a forest of the months before, and the end of the year."""
    figure, (months, end) = style.panels(2, height=2.9)
    months.axhline(result.promised.value, color=style.TRUTH, linestyle="--", linewidth=0.9)
    for name, colour in {"hours": style.OUT_OF_BAG, "weeks": style.FOREST}.items():
        months.plot(result.months, result.by_month[name], "o-", color=colour, label=name)
    ticks = result.months[::2]
    months.set(title="A month ahead", ylabel="Coverage", ylim=(0.3, 1.02))
    months.set_xticks(ticks, [calendar.month_abbr[month] for month in ticks])
    months.yaxis.set_major_formatter(PercentFormatter(1, 0))
    style.label_lines(months)
    end.fill_between(result.days, *result.band, color=style.FOREST, alpha=0.3, linewidth=0)
    end.plot(result.days, result.demand, color=style.INK, linewidth=0.8)
    end.set(title="The holidays", xlabel="Day of December", ylabel="Demand, GW")
    end.set_xticks(np.arange(15, 32, 5))
    return figure
