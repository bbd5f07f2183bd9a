"""Figures of the chapter on bagging."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ensembles import theory
from ensembles.experiments.bagging.bagged_indicator import BaggedIndicator
from ensembles.experiments.bagging.bagged_neighbours import BaggedNeighbours
from ensembles.experiments.bagging.sine_jump import SineJump
from ensembles.experiments.bagging.six_trees import SixTrees
from ensembles.experiments.bagging.votes_or_probabilities import VotesOrProbabilities
from ensembles.experiments.bagging.voting_harm import VotingHarm
from ensembles.publishing import style
from figures.axes import log_axis


def trees_and_average(result: SixTrees) -> Figure:
    """A few bootstrap trees, and the average of many."""
    figure, (trees, bag) = style.panels(2, height=3.0, sharey=True)
    for ax in trees, bag:
        ax.plot(result.x, result.y, "o", color=style.DATA, markersize=2.5, markeredgewidth=0)
        ax.plot(result.grid, result.truth, "--", color=style.TRUTH, linewidth=1, zorder=3)
        ax.set(xlabel="$x$", xlim=(0, 1), xticks=[0, 0.5, 1])
    trees.plot(result.grid, result.trees.T, color=style.TREE, linewidth=0.8, alpha=0.55)
    trees.set(title=f"{result.n_shown} bootstrap trees", ylabel="$y$")
    bag.plot(result.grid, result.average, color=style.BAG, linewidth=1.5)
    bag.set(title=f"The average of {result.n_trees}")
    return figure


def error_bars(result: SineJump) -> Figure:
    """Squared bias and variance of one tree and of the bag, at two depths."""
    figure, axes = style.panels(2, height=2.9, narrow_height=2.7, sharey=True)
    cases = {"Fully grown": result.full, f"Depth {result.shallow_depth}": result.shallow}
    for ax, (title, case) in zip(axes, cases.items(), strict=True):
        bars = [
            (case.tree_squared_bias, case.tree_variance),
            (case.bag_squared_bias, case.bag_variance),
        ]
        for place, (bias, variance) in enumerate(bars):
            ax.bar(place, bias.value, 0.4, color=style.BIAS)
            ax.bar(place, variance.value, 0.4, bottom=bias.value, color=style.VARIANCE)
            side = place + 0.2
            top = (side, bias.value + variance.value)
            style.label(ax, f"variance\n{variance}", top, style.VARIANCE, (4, 0), va="top")
            style.label(ax, f"bias²\n{bias}", (side, 0), style.BIAS, (4, 2))
        ax.set_xticks([0, 1], ["One tree", f"Bag of {result.n_trees}"])
        ax.set(title=title, xlim=(-0.35, 1.7), yticks=[0, 0.05, 0.1])
    axes[0].set(ylabel="Squared error")
    return figure


def variance_by_size(result: SineJump) -> Figure:
    """The bag's variance against its size, between one tree's and the floor."""
    figure, (ax,) = style.panels(height=2.9)
    full, sizes = result.full, np.geomspace(1, result.n_trees.value)
    curve = theory.variance_of_average(full.member_variance.value, full.correlation.value, sizes)
    ax.plot(sizes, curve, color=style.BAG)
    for size, variance in result.by_size.items():
        ax.plot(size, variance.value, "o", color=style.BAG)
        style.label(ax, str(variance), (size, variance.value), style.BAG, (2, 4))
    for text, level, colour, side in [
        ("one tree on all the rows", full.tree_variance, style.TREE, 3),
        (r"floor, $\rho\sigma^2$", full.floor, style.CORRELATION, -4),
    ]:
        ax.axhline(level.value, color=colour, linewidth=1.1, linestyle="--", zorder=1)
        style.label(ax, f"{text}: {level}", (70, level.value), colour, (-1, side))
    log_axis(ax, list(result.by_size), "Trees in the bag, $B$")
    ax.set(ylabel="Variance", xlim=(0.9, 75), ylim=(0, 0.155), yticks=[0, 0.05, 0.1, 0.15])
    return figure


def indicator(result: BaggedIndicator) -> Figure:
    """A hard decision and its bagged version, and the variance of each."""
    figure, (rule, spread) = style.panels(2, height=2.9)
    low, high = result.distances[[0, -1]]
    rule.plot([low, 0, 0, high], [1, 1, 0, 0], color=style.TREE)
    rule.plot(result.distances, result.bagged, color=style.BAG)
    style.label(rule, "plain", (0, 0.92), style.TREE)
    style.label(rule, "bagged", (0.7, 0.25), style.BAG)
    rule.set(title="The decision", xlabel="Estimate − $c$, in standard errors", yticks=[0, 0.5, 1])
    curves = result.plain_variances, result.bagged_variances
    for curve, dots, colour, text in zip(
        curves, result.simulated_variances, (style.TREE, style.BAG), ("1/4", "1/12"), strict=True
    ):
        spread.plot(result.distances, curve, color=colour)
        spread.plot(result.simulated_distances, dots, "o", color=colour)
        style.label(spread, text, (0, curve.max()), colour, (0, 5))
    spread.set(title="Its variance", xlabel="Truth − $c$, in standard errors")
    spread.set(ylim=(-0.008, 0.285), yticks=[0, 0.1, 0.2])
    return figure


def neighbour_weights(result: BaggedNeighbours) -> Figure:
    """The weight of the nearest rows in one tree and in the bag."""
    figure, (tree, bag) = style.panels(2, height=2.3, narrow_height=1.9, sharey=True)
    ranks = np.arange(1, len(result.formula_weights) + 1)
    tree.bar(ranks, ranks == 1, 0.7, color=style.TREE)
    bag.bar(ranks, result.measured_weights, 0.7, color=style.BAG)
    bag.plot(ranks, result.formula_weights, "o", color=style.TRUTH)
    style.label(bag, "formula", (2, result.formula_weights[1]), offset=(4, 4))
    for ax, title in (tree, "One tree"), (bag, "The bag"):
        ax.set(title=title, xlabel="Training rows, nearest first", xticks=ranks, yticks=[0, 0.5, 1])
    tree.set(ylabel="Weight")
    return figure


def votes_and_probabilities(result: VotesOrProbabilities) -> Figure:
    """What each rule reports against the true probability, and how often it is wrong."""
    figure, (scores, errors) = style.panels(2, height=3.0)
    scores.plot([0, 1], [0, 1], "--", color=style.TRUTH, linewidth=1, zorder=3)
    rules = [
        ("votes", result.votes, style.RIVAL),
        ("probabilities", result.probabilities, style.BAG),
    ]
    for _, rule, colour in rules:
        scores.plot(result.truth, rule.mean_score, color=colour)
        errors.plot(result.sizes, rule.errors, "o-", color=colour)
    style.label(scores, "votes", (0.64, 0.85), style.RIVAL, (-6, 0))
    style.label(scores, "probabilities", (0.62, 0.6), style.BAG, (4, -2))
    scores.set(
        title="Mean score", xlabel="True probability", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1]
    )
    for (name, rule, colour), side in zip(rules, (1, -1), strict=True):
        at = result.sizes[2], rule.errors[2]
        style.label(errors, name, at, colour, (4 * side, 4 * side))
    least = result.least_error.value
    errors.axhline(least, color=style.TRUTH, linewidth=1, linestyle="--")
    style.label(errors, "best possible", (result.sizes[-1], least), offset=(-1, 3))
    errors.set(title="Misclassified", yticks=[0.27, 0.28, 0.29])
    errors.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    log_axis(errors, [1, 5, 15, 51], "Trees, $B$")
    return figure


def vote_amplifies(result: VotingHarm) -> Figure:
    """Each test row's chance of being misclassified, by a tree and by the vote."""
    figure, (ax,) = style.panels(height=3.4, narrow_height=3.1)
    ax.plot([0, 1], [0, 1], "--", color=style.TRUTH, linewidth=1)
    for rows, colour, name, at, side in [
        (~result.is_rare, style.DATA, "common class", (0.3, 0.04), 1),
        (result.is_rare, style.RIVAL, "rare class", (0.67, 0.9), -1),
    ]:
        member, vote = result.member.row_errors[rows], result.vote.row_errors[rows]
        ax.plot(member, vote, "o", color=colour, markersize=4, markeredgewidth=0, alpha=0.7)
        style.label(ax, name, at, colour, (side, 0))
    style.label(ax, "above the line,\nthe vote is worse", (0.02, 0.62), style.MUTED, (1, 0))
    ax.set(xlabel="Chance that one tree is wrong", ylabel="Chance that the vote is wrong")
    ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    return figure


def error_rises_again(result: VotingHarm) -> Figure:
    """The error of a vote that is best at a small size."""
    figure, (ax,) = style.panels(height=2.4)
    ax.plot(result.sizes, result.error_by_size, color=style.BAG)
    best, limit = (result.best_size.value, result.best_error.value), result.limit_error
    ax.plot(*best, "o", color=style.BAG)
    style.label(ax, f"{result.best_error} with {result.best_size}", best, style.BAG, (0, -6))
    ax.axhline(limit.value, color=style.TRUTH, linewidth=1, linestyle="--")
    style.label(ax, f"limit {limit}", (result.sizes[-1], limit.value), offset=(-1, 3))
    ax.set(ylabel="Misclassified", ylim=(0, 0.16), yticks=[0, 0.05, 0.1, 0.15])
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    log_axis(ax, [1, 10, 100], "Voters, $B$")
    return figure
