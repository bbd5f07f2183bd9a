"""Figures of the chapter on Shapley values."""

import numpy as np
from matplotlib.figure import Figure

from ensembles.experiments.shapley.one_applicant import OneApplicant
from ensembles.experiments.shapley.pencil_shares import PencilShares
from ensembles.experiments.shapley.shapley_rankings import ShapleyRankings
from ensembles.explanations.machinery.shapley_plots import piles
from ensembles.publishing import style
from figures.scores import DOWN, UP, name_rows, waterfall


def two_orders(result: PencilShares) -> Figure:
    """The two ways from knowing nothing of the row to knowing all of it."""
    figure, (ax,) = style.panels(height=2.9, narrow_height=2.9)
    worth = {name: float(value) for name, value in result.worth["first"].items()}
    colours = style.CATEGORIES[0], style.CATEGORIES[1]
    for first, (name, steps) in enumerate(result.steps.items()):
        heights = [worth["neither"], worth[name], worth["both"]]
        side = (5, 5) if first else (-5, -5)
        for k, j in enumerate((first, 1 - first)):
            ax.plot([k, k + 1], heights[k : k + 2], color=colours[j], linewidth=2.4)
            middle = (k + 0.5, sum(heights[k : k + 2]) / 2)
            style.label(ax, f"$x_{j + 1}$: {steps[j]}", middle, colours[j], side)
        ax.plot(range(3), heights, "o", color=style.INK)
    ax.set(xlim=(-0.25, 2.25), ylim=(0, 6), ylabel="Expected prediction")
    ax.set_xticks(range(3), ["Nothing known", "One feature", "Both"])
    return figure


def steps_to_a_risk(result: OneApplicant) -> Figure:
    """From the background's mean risk to one applicant's."""
    figure, (ax,) = style.panels(height=3.1, narrow_height=3.1)
    texts = [f"{step:+z.2f}" for step in result.steps[1:]]
    waterfall(ax, result.names, result.steps.cumsum(), texts, "base value")
    ax.set(xlabel="Probability of a bad rating")
    return figure


def swarm(result: OneApplicant) -> Figure:
    """Each applicant's share for five features, coloured by the feature's value."""
    figure, (ax,) = style.panels(height=3.3, narrow_height=3.3)
    for row, (shares, ranks) in enumerate(result.swarm.values()):
        heights = row + piles(shares, 0.008)
        for own, colour, marker in (
            ((ranks >= 0) & (ranks <= 0.5), DOWN, "o"),
            (ranks > 0.5, UP, "o"),
            (ranks < 0, style.INK, "x"),
        ):
            ax.plot(
                shares[own], heights[own], marker, color=colour, ms=3, mew=0.7 * (marker == "x")
            )
    name_rows(ax, list(result.swarm))
    key = {"low, or no": DOWN, "high, or yes": UP, "× missing": style.INK}
    for k, (text, colour) in enumerate(key.items()):
        style.label(ax, text, (1, 0.2 - 0.07 * k), colour, (-1, 0), xycoords="axes fraction")
    ax.set(xlabel="Share of the probability of a bad rating")
    return figure


def old_suspects(result: ShapleyRankings) -> Figure:
    """Both global measures on the three problems that fooled the others."""
    figure, axes = style.panels(6, height=2.1, narrow_height=2.0, columns=3, narrow_columns=2)
    signal, copy, noise = style.SIGNAL, style.COPY, style.NOISE
    problems = {
        "noise": dict.fromkeys(["2 levels", "4", "10", "20", "continuous"], noise),
        "copy": {"original": signal, "copy": copy, "weaker": signal, "noise": noise},
        "bystander": {
            "correlated": signal,
            "bystander": copy,
            "independent": signal,
            "small slope": signal,
            "noise": noise,
        },
    }
    titles = {"noise": "No signal", "copy": "Near-copy", "bystander": "Bystander"}
    grid = (
        np.reshape(np.array(axes), (3, 2)).T
        if style.is_narrow()
        else np.reshape(np.array(axes), (2, 3))
    )
    for measure, name in enumerate(("Mean size", "Share of the loss")):
        for ax, (problem, features) in zip(grid[measure], problems.items(), strict=True):
            few, many = result.scores[problem][:, measure]
            rows = np.arange(len(features))
            ax.barh(rows, many, 0.62, color=list(features.values()))
            ax.plot(few, rows, "|", color=style.INK, ms=9, mew=1.3)
            name_rows(ax, list(features))
            ax.set(xlabel=name)
            ax.locator_params(axis="x", nbins=3)
            if not measure:
                ax.set_title(titles[problem])
            elif style.is_narrow():
                ax.tick_params(labelleft=False)
    grid[1, 0].set_xlim(-0.02, 0.02)
    return figure
