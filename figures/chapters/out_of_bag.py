"""Figures of the chapter on out-of-bag error."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ensembles.experiments.out_of_bag.oob_cross_validation import OUT_OF_BAG, OobCrossValidation
from ensembles.experiments.out_of_bag.oob_dependent_rows import OobDependentRows
from ensembles.experiments.out_of_bag.oob_gap import OobGap
from ensembles.experiments.out_of_bag.oob_listing import OobListing
from ensembles.experiments.out_of_bag.oob_selection import OobSelection
from ensembles.publishing import style
from figures.axes import log_axis


def one_row(result: OobListing) -> Figure:
    """What each tree predicts for one training row, by whether it drew the row."""
    figure, (ax,) = style.panels(height=2.5)
    trees, left_out = np.arange(1, int(result.n_shown) + 1), result.shown_left_out
    response, predictions = result.response.value, result.shown_predictions
    ax.vlines(trees[left_out], response, predictions[left_out], style.OUT_OF_BAG, linewidth=0.7)
    ax.plot(trees[left_out], predictions[left_out], "o", color=style.OUT_OF_BAG, markersize=6)
    side = 3 if style.is_narrow() else 5
    ax.plot(trees[~left_out], predictions[~left_out], "s", color=style.IN_BAG, markersize=side)
    ends = [0, len(trees) + 1]
    ax.plot(
        ends, [response] * 2, color=style.TRUTH, linewidth=1, zorder=1, label="the row's\nresponse"
    )
    mean = result.oob_mean.value
    ax.plot(
        ends, [mean] * 2, "--", color=style.OUT_OF_BAG, linewidth=1, label="out-of-bag\nprediction"
    )
    highest = np.flatnonzero(left_out)[predictions[left_out].argmax()]
    style.label(
        ax,
        "trees that left it out",
        (trees[highest], predictions[highest]),
        style.OUT_OF_BAG,
        (4, 4),
    )
    style.label(ax, "trees that drew it", (0.6 * len(trees), response), style.MUTED, (0, -7))
    ax.set(xlabel="Tree", ylabel="Prediction for the row", xlim=ends)
    ax.margins(y=0.15)
    style.label_lines(ax)
    return figure


def three_errors(result: OobListing) -> Figure:
    """Training, out-of-bag and test error of one bag as it grows."""
    figure, (ax,) = style.panels(height=2.9)
    sizes = np.arange(1, len(result.oob_curve) + 1)
    for name, curve, final, colour in [
        ("out of bag", result.oob_curve, result.listing.oob_error, style.OUT_OF_BAG),
        ("test", result.test_curve, result.listing.test_error, style.TEST),
        ("training", result.training_curve, result.training_error, style.TRAIN),
    ]:
        ax.plot(sizes, curve, color=colour, label=f"{name} {final}")
    log_axis(ax, [1, 3, 10, 30, 100], "Trees, $B$")
    ax.set(ylabel="Mean squared error", xlim=(1, sizes[-1]), ylim=(0, None))
    style.label_lines(ax)
    return figure


def gap_over_data_sets(result: OobGap) -> Figure:
    """The mean gap closes as trees are added; one data set's gap need not."""
    figure, (curves, finals) = style.panels(2, widths=[1.25, 1], narrow_height=2.8)
    sizes = result.sizes
    curves.plot(sizes, result.gaps[:30].T, color=style.DATA, linewidth=0.5, alpha=0.55)
    curves.axhline(0, color=style.MUTED, linewidth=0.7)
    curves.plot(
        sizes, result.gaps.mean(axis=0), color=style.OUT_OF_BAG, linewidth=2.4, label="mean"
    )
    curves.plot(
        sizes, result.predicted_gap, "--", color=style.TRUTH, linewidth=1.2, label="formula"
    )
    log_axis(curves, [10, 20, 50, 100, 200], "Trees, $B$")
    curves.set(title="Out-of-bag minus test error", xlim=sizes[[0, -1]])
    style.label_lines(curves)

    finals.plot(
        result.test_errors,
        result.oob_errors,
        "o",
        color=style.OUT_OF_BAG,
        alpha=0.6,
        markeredgewidth=0,
    )
    finals.set(title=f"With {result.n_trees} trees", xlabel="Test error", ylabel="Out-of-bag error")
    _diagonal(finals)
    return figure


def beside_cross_validation(result: OobCrossValidation) -> Figure:
    """Out-of-bag residuals against leave-one-out ones, and each estimate's miss."""
    figure, (rows, misses) = style.panels(2, widths=[1, 1.25], narrow_height=2.8)
    rows.plot(
        result.loo_residuals,
        result.oob_residuals,
        "o",
        color=style.OUT_OF_BAG,
        alpha=0.6,
        markeredgewidth=0,
    )
    rows.set(title="One data set", xlabel="Leave-one-out residual", ylabel="Out-of-bag residual")
    _diagonal(rows)

    misses.axhline(0, color=style.MUTED, linewidth=0.7)
    offsets = np.linspace(-0.22, 0.22, result.misses.shape[1])
    for place, (name, miss) in enumerate(zip(result.methods, result.misses, strict=True)):
        colour = style.OUT_OF_BAG if name == OUT_OF_BAG else style.CROSS_VALIDATION
        misses.plot(
            place + offsets, miss, "o", color=colour, alpha=0.6, markersize=3, markeredgewidth=0
        )
        misses.hlines(miss.mean(), place - 0.33, place + 0.33, style.INK, zorder=3)
    misses.set_xticks(range(len(result.methods)), list(result.methods))
    misses.set(title=f"{result.n_sets} data sets", ylabel="Estimate minus true error")
    misses.locator_params(axis="y", nbins=5, steps=[1, 5, 10])
    return figure


def selection_bias(result: OobSelection) -> Figure:
    """Choosing settings or features flatters the out-of-bag error."""
    figure, (tuning, screening) = style.panels(2, height=2.7)
    tries = np.arange(1, len(result.oob_by_tries) + 1)
    tuning.plot(tries, result.true_by_tries, "o-", color=style.TEST, markersize=3, label="true")
    tuning.plot(
        tries, result.oob_by_tries, "o-", color=style.OUT_OF_BAG, markersize=3, label="out of\nbag"
    )
    tuning.set(title="Choosing a setting", xlabel="Settings tried", ylabel="Error of the winner")
    tuning.set(xticks=[1, 4, 8, 12, 16])
    tuning.locator_params(axis="y", nbins=5, steps=[1, 2, 10])
    tuning.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    style.label_lines(tuning)

    edges = np.arange(0.145, 0.62, 0.02)
    for errors, name, colour in zip(
        result.screened.T, ("out of bag", "true"), (style.OUT_OF_BAG, style.TEST), strict=True
    ):
        heights = np.histogram(errors, edges)[0]
        screening.stairs(heights, edges, fill=True, color=colour, alpha=0.85)
        style.label(screening, name, (errors.mean(), int(heights.max())), colour, (0, 3))
    screening.set(title="Choosing among noise features", xlabel="Error", ylabel="Data sets")
    screening.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    screening.margins(y=0.12)
    return figure


def grouped_rows(result: OobDependentRows) -> Figure:
    """Three errors as each patient supplies more rows."""
    figure, (ax,) = style.panels(height=2.7)
    for field, name, colour in [
        ("held_out", "folds of\nwhole patients", style.CROSS_VALIDATION),
        ("true", "new patients", style.TEST),
        ("out_of_bag", "out of bag", style.OUT_OF_BAG),
    ]:
        errors = [getattr(row, field).value for row in result.by_visits.values()]
        ax.plot(list(result.by_visits), errors, "o-", color=colour, label=name)
    ax.set(xlabel="Visits of each patient", ylabel="Mean squared error", ylim=(0, 16))
    ax.set(xticks=list(result.by_visits), yticks=[0, 5, 10, 15])
    style.label_lines(ax)
    return figure


def ordered_rows(result: OobDependentRows) -> Figure:
    """Out of bag a series is interpolated; a forecast has no later days to lean on."""
    figure, (ax,) = style.panels(height=2.7)
    days, today = np.arange(1, len(result.series) + 1), int(result.n_days)
    ax.axvspan(today + 0.5, days[-1] + 1, color=style.TEST, alpha=0.12, linewidth=0)
    ax.plot(days, result.series, "o", color=style.DATA, markersize=3, markeredgewidth=0)
    ax.plot(days[:today], result.oob_predictions, color=style.OUT_OF_BAG, linewidth=1.1)
    ax.plot(days[today:], result.forecast, color=style.FOREST, linewidth=2.2)
    top = ax.get_xaxis_transform()
    style.label(ax, "out-of-bag predictions", (0, 1), style.OUT_OF_BAG, (4, 2), xycoords=top)
    style.label(ax, "forecast", (days[-1], 1), style.FOREST, (-1, 2), xycoords=top)
    ax.set(xlabel="Day", ylabel="Response", xlim=(0, days[-1] + 1))
    return figure


def _diagonal(ax: Axes) -> None:
    ends = [*ax.get_xlim(), *ax.get_ylim()]
    limits = (min(ends), max(ends))
    ax.plot(limits, limits, color=style.MUTED, linewidth=0.7, zorder=1)
    ax.set(xlim=limits, ylim=limits)
    ax.locator_params(nbins=5)
