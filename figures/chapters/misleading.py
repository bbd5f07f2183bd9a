"""Figures of the chapter on where importance misleads."""

import numpy as np
from matplotlib.figure import Figure

from ensembles.experiments.misleading.copied_feature import CopiedFeature
from ensembles.experiments.misleading.correlated_groups import CorrelatedGroups
from ensembles.experiments.misleading.correlated_noise import CorrelatedNoise
from ensembles.experiments.misleading.hidden_features import HiddenFeatures
from ensembles.experiments.misleading.many_values import ManyValues
from ensembles.publishing import style
from figures.axes import log_axis
from figures.scores import name_rows, score_bars, score_strips


def _by_values(result: ManyValues, scores: dict[str, np.ndarray], binary: str) -> Figure:
    figure, (impurity, shuffled) = style.panels(2, height=2.6, narrow_height=2.4, sharey=True)
    names = [f"{count} values" for count in result.levels] + ["continuous"]
    colours = [binary] + [style.NOISE] * len(result.levels)
    score_strips(impurity, names, scores["impurity"], colours)
    score_strips(shuffled, names, scores["out_of_bag"], colours)
    impurity.set(title="Impurity", xlabel="Share of the decrease")
    shuffled.set(title="Out-of-bag permutation", xlabel="Fall in accuracy")
    return figure


def values_without_signal(result: ManyValues) -> Figure:
    """Two measures of five useless features with ever more values."""
    return _by_values(result, result.null_scores, style.NOISE)


def values_with_signal(result: ManyValues) -> Figure:
    """The same, when the binary feature predicts the label."""
    return _by_values(result, result.signal_scores, style.SIGNAL)


def impossible_rows(result: CopiedFeature) -> Figure:
    """Where shuffling sends the rows, and what two forests predict there."""
    figure, (rows, *surfaces) = style.panels(3, height=2.65, narrow_height=2.9, sharey=True)
    rows.plot(*result.shuffled_pairs.T, "o", color=style.PERMUTATION, ms=3, mew=0, alpha=0.8)
    rows.plot(*result.real_pairs.T, "o", color=style.INK, ms=2.5, mew=0)
    style.label(rows, "real", (3, 3.25), offset=(-1, 0))
    style.label(rows, "shuffled", (3, -3.25), style.PERMUTATION, (-1, 0))
    rows.set(title="The rows", ylabel="Copy")
    grid, levels = result.grid, np.arange(-4, 5, 2)
    for ax, (m, surface) in zip(surfaces, result.surfaces.items(), strict=True):
        ax.plot(*result.real_pairs.T, "o", color=style.DATA, ms=2.5, mew=0)
        lines = ax.contour(
            grid, grid, surface, levels, colors=style.FOREST, linewidths=1.3, linestyles="solid"
        )
        places = [_clear_of_the_rows(np.vstack(level)) for level in lines.allsegs]
        for text in ax.clabel(lines, fontsize=8.5, manual=places):
            text.set_rotation(0)
        ax.set_title(f"Predictions, $m = {m}$")
    for ax in rows, *surfaces:
        ticks = [-2, 0, 2]
        ax.set(xlim=(-3, 3), ylim=(-3.6, 3.6), xticks=ticks, yticks=ticks, xlabel="$x_1$")
        if style.is_narrow():
            ax.set_ylabel("Copy")
    return figure


def _clear_of_the_rows(points: np.ndarray) -> tuple[float, float]:
    """The point of a contour that is furthest from the diagonal, and not at the panel's edge."""
    x, y = points.T
    return tuple(points[np.argmax(np.abs(x - y) - 10 * np.abs(points).max(axis=1).clip(2.5))])


def growing_group(result: CorrelatedGroups) -> Figure:
    """Scores of three signals as more and more features measure the first."""
    figure, axes = style.panels(3, height=2.8, narrow_height=2.2)
    titles = {
        "impurity": ("Impurity", "Share of one feature"),
        "permutation": ("Shuffled one by one", "Score of one feature"),
        "grouped": ("Shuffled as groups", "Score of the group"),
    }
    signals = {"growing": style.SIGNAL, "pair": style.COPY, "weak": style.MUTED}
    for ax, (measure, (title, unit)) in zip(axes, titles.items(), strict=True):
        for curve, (name, colour) in zip(result.scores[measure].T, signals.items(), strict=True):
            ax.plot(result.sizes, curve, "o-", color=colour, label=name, clip_on=False)
        log_axis(ax, result.sizes.tolist(), "Size of the growing group")
        ax.set(title=title, ylabel=unit, ylim=(0, 1.1 * result.scores[measure].max()))
        style.label_lines(ax)
    return figure


def alone_and_together(result: HiddenFeatures) -> Figure:
    """The tumour measurements, shuffled one at a time and kind by kind."""
    figure, (alone, together) = style.panels(2, height=2.4, narrow_height=2.2, sharey=True)
    for row, columns in enumerate(result.members.values()):
        heights = row + np.linspace(-0.3, 0.3, len(columns))
        alone.plot(result.alone[columns], heights, "o", color=style.PERMUTATION, ms=4, mew=0)
    name_rows(alone, list(result.members))
    score_bars(together, list(result.together), list(result.together.values()), style.PERMUTATION)
    alone.set(title="One feature at a time", xlabel="Fall in accuracy", xlim=together.get_xlim())
    together.set(title="All of a kind together", xlabel="Fall in accuracy")
    return figure


def phantom_signal(result: CorrelatedNoise) -> Figure:
    """Where trees fitted to noise are wildest, and the false alarms that follow."""
    figure, (plane, alarms) = style.panels(2, height=2.9, narrow_height=2.8)
    shades = plane.contourf(
        result.grid, result.grid, result.spread_map, 6, cmap=style.ramp(style.VARIANCE)
    )
    figure.colorbar(shades, ax=plane).outline.set_visible(False)
    plane.plot(*result.rows.T, "o", color=style.INK, ms=2, mew=0)
    ticks = [-2, 0, 2]
    plane.set(xlim=(-3, 3), ylim=(-3, 3), xticks=ticks, yticks=ticks)
    plane.set(title="A tree's squared prediction", xlabel="$x_1$", ylabel="$x_2$")
    looks = {"per_tree": ("per tree", style.TREE), "default": ("default", style.FOREST)}
    for key, (name, colour) in looks.items():
        curve = result.alarm_curves[key]
        alarms.plot(result.correlations, curve, "o-", color=colour, label=name, clip_on=False)
    alarms.set(title="False alarms", xlabel="Correlation of the features", xlim=(0, 1), ylim=(0, 1))
    alarms.set_yticks([0, 0.5, 1], ["0", "50%", "100%"])
    style.label_lines(alarms)
    return figure
