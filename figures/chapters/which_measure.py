"""The figures of the chapter on which importance measure to trust."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ensembles.experiments.which_measure.scoreboard import Scoreboard
from ensembles.ledger import Number
from ensembles.publishing import style

MEASURES = {
    "impurity": ("Impurity", style.IMPURITY),
    "unbiased": ("With unbiased splits", style.IMPURITY),
    "impurity_test": ("Test of impurity", style.IMPURITY),
    "corrected": ("Corrected impurity", style.CORRECTED_IMPURITY),
    "partial": ("Partial permutation", style.CORRECTED_IMPURITY),
    "held_out": ("Shuffled, held out", style.PERMUTATION),
    "out_of_bag": ("Shuffled, out of bag", style.OOB_PERMUTATION),
    "default": ("The library's default", style.OOB_PERMUTATION),
    "permutation_test": ("Test of permutation", style.OOB_PERMUTATION),
    "grouped": ("Shuffled in groups", style.OOB_PERMUTATION),
    "conditional": ("Conditional shuffle", style.CONDITIONAL),
    "drop_column": ("Drop-column", style.DROP_COLUMN),
    "sobol": ("Sobol", style.DROP_COLUMN),
    "shapley_size": ("Shapley, mean size", style.TREE),
    "shapley_loss": ("Shapley, of the loss", style.TREE),
}
RULES = {
    "impurity_test": ("Test of impurity", style.IMPURITY),
    "permutation_test": ("Test of permutation", style.OOB_PERMUTATION),
    "over_shuffles": ("Held out, over shuffles", style.PERMUTATION),
    "held_out": ("Held out, over rows", style.PERMUTATION),
    "over_trees": ("Out of bag, over trees", style.OOB_PERMUTATION),
    "out_of_bag": ("Out of bag, over rows", style.OOB_PERMUTATION),
    "default": ("The default, over rows", style.OOB_PERMUTATION),
    "conditional": ("Conditional, over rows", style.CONDITIONAL),
    "drop_column": ("Drop-column, over rows", style.DROP_COLUMN),
}
CONTESTS = {
    "levels": ("No signal", "two levels above\ntwenty levels"),
    "weak": ("Weak signal", "the real feature\nabove all noise"),
    "interaction": ("Interaction", "both of the pair\nabove all noise"),
    "leak": ("Leak", "the cause above\nthe leak"),
    "bystander": ("Bystander", "small slope above\nthe bystander"),
    "copy": ("Copy", "weaker feature\nabove the copy"),
    "original": ("Original", "the original above\nweaker feature"),
    "group": ("Large group", "a member above\nthe lone reading"),
}
SUSPECTS = {
    "noise": ("Noise", "false alarms"),
    "bystander": ("Bystander", "false alarms"),
    "copy": ("Copy", "false alarms"),
    "leak": ("Leak", "flags"),
    "weak": ("Weak signal", "power"),
    "small": ("Small slope", "power"),
    "interaction": ("Interaction", "power"),
    "member": ("Group member", "flags"),
}


def _shares(ax: Axes, cells: dict[str, Number], looks: dict[str, Any], ideal: float | None) -> None:
    """One bar for each measure or rule, on a track from none of the data sets to all."""
    heights = -np.arange(len(looks))
    shares = np.array([cells[name].value for name in looks])
    errors = np.array([cells[name].standard_error for name in looks])
    ax.barh(heights, 1, 0.68, color=style.GRID, alpha=0.55, linewidth=0)
    ax.barh(heights, shares, 0.68, color=[colour for _, colour in looks.values()], linewidth=0)
    ends = np.clip([shares - errors, shares + errors], 0, 1)
    ax.hlines(heights, *ends, color=style.INK, linewidth=0.9, path_effects=style.RIM)
    if ideal is not None:
        ax.axvline(ideal, color=style.INK, linewidth=0.7, linestyle=(0, (2, 2)))
    for row, name in enumerate(looks):
        ax.text(1.05, -row, str(cells[name]), ha="left", va="center_baseline", size="small")
    ax.set(xlim=(0, 1.55 if style.is_narrow() else 1.4), ylim=(0.4 - len(looks), 0.6), xticks=[])
    ax.set_yticks(heights, [label for label, _ in looks.values()])
    ax.tick_params(length=0, labelcolor=style.INK)
    ax.spines[:].set_visible(False)


def _board(
    board: dict[str, dict[str, Number]],
    titles: dict[str, tuple[str, str]],
    looks: dict[str, Any],
    ideals: dict[str, float],
) -> Figure:
    height = 0.75 + 0.205 * len(looks)
    figure, axes = style.panels(
        len(titles),
        height=height,
        narrow_height=height,
        columns=len(titles) // 2,
        narrow_columns=2,
        sharey=True,
    )
    for ax, (name, (title, subtitle)) in zip(axes, titles.items(), strict=True):
        _shares(ax, board[name], looks, ideals.get(name))
        ax.set_title(title, pad=16 + 10 * subtitle.count("\n"))
        style.label(
            ax,
            subtitle,
            (0, 1),
            style.MUTED,
            (0, 3),
            xycoords="axes fraction",
            ha="left",
            size="small",
        )
    return figure


def rankings(result: Scoreboard) -> Figure:
    return _board(result.right, CONTESTS, MEASURES, dict.fromkeys(CONTESTS, 1.0) | {"levels": 0.5})


def verdicts(result: Scoreboard) -> Figure:
    by_kind = {"false alarms": result.level.value, "power": 1}
    ideals = {name: by_kind[kind] for name, (_, kind) in SUSPECTS.items() if kind in by_kind}
    order = ("noise", "weak", "bystander", "small", "copy", "interaction", "leak", "member")
    titles = {name: SUSPECTS[name] for name in (order if style.is_narrow() else SUSPECTS)}
    return _board(result.alarms, titles, RULES, ideals)


def block_profiles(result: Scoreboard) -> Figure:
    figure, axes = style.panels(3, height=2.6, narrow_height=2.0, sharey=True)
    titles = {
        "out_of_bag": "Plain shuffle",
        "conditional": "Conditional",
        "drop_column": "Drop-column",
    }
    slopes = [str(slope).replace("-", "−") for slope in result.block_slopes[:9]]
    for ax, (name, scores) in zip(axes, result.block_profiles.items(), strict=True):
        ax.axvspan(-0.5, 3.5, color=style.GRID, alpha=0.55, linewidth=0)
        ax.bar(range(9), scores[:9], 0.72, color=MEASURES[name][1], linewidth=0)
        ax.axhline(0, color=style.DATA, linewidth=0.7)
        ax.set(
            title=titles[name], xlabel="True slope of the feature", xlim=(-0.6, 8.6), ylim=(-5, 64)
        )
        ax.set_xticks(range(9), slopes)
        style.label(ax, "correlated", (1.5, 58), style.MUTED, (0, 0))
        style.label(ax, "bystander", (3, 42), offset=(-3, 1), ha="left")
        ax.vlines(3, max(scores[3], 0) + 2, 41, color=style.INK, linewidth=0.7)
    for ax in axes if style.is_narrow() else axes[:1]:
        ax.set_ylabel("Rise in squared error")
    return figure
