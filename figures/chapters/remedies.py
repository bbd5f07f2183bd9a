"""Figures of the chapter on remedies."""

import numpy as np
from matplotlib.figure import Figure

from ensembles.experiments.remedies.conditional_shuffle import ConditionalShuffle
from ensembles.experiments.remedies.importance_intervals import ImportanceIntervals
from ensembles.experiments.remedies.pure_noise import PureNoise
from ensembles.publishing import style


def noise_by_levels(result: PureNoise) -> Figure:
    figure, axes = style.panels(4, height=2.4, narrow_height=2.1, narrow_columns=2)
    names = [*map(str, result.levels), "∞"]
    looks = {
        "impurity": ("Impurity", 0.2, style.IMPURITY),
        "corrected": ("Corrected", 0.2, style.CORRECTED_IMPURITY),
        "partial": ("Partial", 0.2, style.CORRECTED_IMPURITY),
        "out_of_bag": ("Out of bag", 0.01, style.OOB_PERMUTATION),
    }
    for ax, (name, (title, top, colour)) in zip(axes, looks.items(), strict=True):
        ax.axhline(0, color=style.DATA, linewidth=0.8)
        reach = 2 * result.errors[name]
        ax.errorbar(range(5), result.means[name], reach, fmt="o", color=colour)
        ax.set(title=title, xlabel="Levels", xlim=(-0.5, 4.7))
        ax.set_xticks(range(5), names)
        ax.set_ylim(-0.6 * top, 1.15 * top)
        ax.set_yticks([0, top], ["0", f"{top:g}"])
    axes[0].plot(np.arange(5) + 0.36, result.means["unbiased"], "x", color=style.INK, markersize=4)
    style.label(axes[0], "× unbiased splits", (-0.4, -0.05), style.INK, (0, 0), ha="left")
    axes[0].set_ylabel("Mean score")
    return figure


def three_clouds(result: ConditionalShuffle) -> Figure:
    figure, axes = style.panels(3, height=2.5, narrow_height=2.2, sharex=True, sharey=True)
    looks = {
        "original": ("The data", style.DATA),
        "plain": ("Plain shuffle", style.PERMUTATION),
        "conditional": ("Conditional shuffle", style.CONDITIONAL),
    }
    for ax, (name, (title, colour)) in zip(axes, looks.items(), strict=True):
        shuffled, other = result.rows[name].T
        ax.scatter(other, shuffled, s=7, color=colour, alpha=0.6, linewidths=0)
        ax.set(title=title, xlabel="$x_2$", xlim=(-3.4, 3.4), ylim=(-3.4, 3.4))
    for ax in axes if style.is_narrow() else axes[:1]:
        ax.set_ylabel("$x_1$")
    return figure


def two_intervals(result: ImportanceIntervals) -> Figure:
    figure, axes = style.panels(2, height=2.6, sharey=True)
    order = np.argsort(result.misses)
    misses, across = result.misses[order], np.arange(len(order))
    for ax, (name, reaches) in zip(axes, result.reaches.items(), strict=True):
        covers = np.abs(misses) <= reaches[order]
        ax.axhline(0, color=style.TRUTH, linewidth=0.9)
        for which, colour in ((covers, style.PERMUTATION), (~covers, style.RIVAL)):
            ends = misses[which] - reaches[order][which], misses[which] + reaches[order][which]
            ax.vlines(across[which], *ends, color=colour, linewidth=1.4)
            ax.scatter(across[which], misses[which], s=9, color=colour)
        ax.set(title=f"Over {name}", xlabel="Forests, in order of the estimate’s error", xticks=[])
    for ax in axes if style.is_narrow() else axes[:1]:
        ax.set_ylabel("Estimate less true score")
    return figure
