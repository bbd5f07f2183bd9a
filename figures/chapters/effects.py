"""Figures of the chapter on effects and interactions."""

import numpy as np
from matplotlib.figure import Figure

from ensembles.experiments.effects.demand_curve import DemandCurve
from ensembles.experiments.effects.demand_pairs import DemandPairs
from ensembles.experiments.effects.dose_and_recovery import DoseAndRecovery
from ensembles.experiments.effects.forest_shapes import ForestShapes
from ensembles.experiments.effects.noisy_pairs import NoisyPairs
from ensembles.publishing import style
from figures.scores import name_rows

PARTIAL, ACCUMULATED = style.FOREST, style.RIVAL
_DAYS = {"day off": style.CATEGORIES[1], "working day": style.CATEGORIES[0]}


def one_row_then_all(result: DemandCurve) -> Figure:
    """One hour's forecast against its temperature, and the mean of all such curves."""
    figure, (one, every) = style.panels(2, height=3.1, narrow_height=2.7, sharey=True)
    real = float(result.example_temperature), float(result.example_prediction)
    one.plot(result.grid, result.example, color=style.MUTED)
    one.plot(real[0], np.interp(real[0], result.grid, result.example), "o", color=style.INK, ms=6)
    style.label(one, "as it was", real, offset=(5, -6))
    every.plot(result.grid, result.curves.T, color=style.DATA, linewidth=0.6, alpha=0.45)
    every.plot(result.grid, result.control, ":", color=style.INK, label="shuffled")
    every.plot(result.grid, result.average, color=PARTIAL, linewidth=2.8, label="mean")
    edge = every.get_xaxis_transform()
    every.vlines(result.rug, 0, 0.035, style.MUTED, linewidth=0.5, transform=edge)
    one.set(title="One afternoon", xlabel="Temperature, °C", ylabel="Forecast, GW")
    every.set(title="Every hour of the year", xlabel="Temperature, °C", ylim=(2.6, 9))
    style.label_lines(every)
    return figure


def against_the_truth(result: ForestShapes) -> Figure:
    """Curves from several training sets of two sizes, for a line, a bowl and a noise feature."""
    figure, axes = style.panels(3, height=2.9, narrow_height=2.3, sharey=True)
    titles = {"line": ("A line", 4), "bowl": ("A bowl", 3), "noise": ("No effect", 10)}
    colours = style.TREE, PARTIAL
    for ax, (name, (title, feature)) in zip(axes, titles.items(), strict=True):
        for curves, colour in zip(result.curves[name], colours, strict=True):
            ax.plot(result.grid, curves.T, color=colour, linewidth=0.9, alpha=0.75)
        ax.plot(result.grid, result.truth[name], "--", color=style.TRUTH, linewidth=1.2)
        for side in ((-0.2, 0), (1, 1.2)):
            ax.axvspan(*side, color=style.GRID, alpha=0.6, linewidth=0)
        ax.set(title=title, xlabel=f"$x_{{{feature}}}$", xlim=(-0.2, 1.2), ylim=(-6.5, 6.5))
        ax.set_xticks([0, 0.5, 1])
    axes[0].set_ylabel("Centred effect")
    for size, colour, height in zip(result.sizes, colours, (5.4, 4.1), strict=True):
        style.label(axes[0], f"{size} rows", (0, height), colour)
    return figure


def hours_by_day(result: DemandPairs) -> Figure:
    """Individual curves for the hour, and the pair's partial dependence beside a mere sum."""
    figure, (rows, pair) = style.panels(2, height=3.0, narrow_height=2.6, sharey=True)
    hours = np.arange(24)
    for works, (name, colour) in enumerate(_DAYS.items()):
        own = result.curves[result.on_workday == works]
        rows.plot(hours, own.T, color=colour, linewidth=0.7, alpha=0.6)
        pair.plot(hours, result.additive[:, works], ":", color=colour, linewidth=1.4)
        pair.plot(hours, result.joint[:, works], color=colour, linewidth=2.4)
        at = (13, result.joint[13, works])
        style.label(pair, name, at, colour, (0, 10 if works else -10))
    rows.set(title="Individual curves", ylabel="Forecast, GW")
    pair.set(title="The pair, and a mere sum (dotted)")
    for ax in rows, pair:
        ax.set(xlabel="Hour of the day", xticks=[0, 6, 12, 18, 23])
    return figure


def two_denominators(result: NoisyPairs) -> Figure:
    """Every pair of Friedman 1 under both scalings."""
    figure, axes = style.panels(2, height=2.3, narrow_height=2.1, sharey=True)
    is_real = np.arange(len(result.n_useless)) == 0
    kinds = {
        "$x_1$ and $x_2$": is_real,
        "other useful pairs": (result.n_useless == 0) & ~is_real,
        "useful and noise": result.n_useless == 1,
        "both noise": result.n_useless == 2,
    }
    titles = "Share of the pair's own effect", "Share of the predictions"
    for ax, scores, title in zip(axes, result.every_pair, titles, strict=True):
        for row, own in enumerate(kinds.values()):
            heights = row + np.linspace(-0.25, 0.25, own.sum() + 2)[1:-1]
            colour = style.NOISE if row else style.SIGNAL
            ax.plot(scores[own], heights, "o", color=colour, ms=4.5 if row else 7, mew=0)
        name_rows(ax, list(kinds))
        ax.set(title=title, xlabel="$H^2$")
        ax.locator_params(axis="x", nbins=4)
    return figure


def dose_curves(result: DoseAndRecovery) -> Figure:
    """The dose's curves with and without the severity among the features."""
    figure, axes = style.panels(2, height=2.7, narrow_height=2.4, sharey=True)
    titles = {"unrecorded": "Severity not recorded", "recorded": "Severity recorded"}
    for ax, (name, title) in zip(axes, titles.items(), strict=True):
        truth = float(result.benefit) * result.grid
        ax.plot(result.grid, truth, "--", color=style.TRUTH, linewidth=1.2, label="real effect")
        ax.plot(result.grid, result.curves[name][1], color=ACCUMULATED, label="accumulated")
        ax.plot(result.grid, result.curves[name][0], color=PARTIAL, label="partial")
        ax.set(title=title, xlabel="Dose", xticks=[-2, 0, 2], ylim=(-2.6, 2.6))
        style.label_lines(ax)
    axes[0].set_ylabel("Recovery")
    return figure
