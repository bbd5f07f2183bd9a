"""Figures of the chapter on awkward tables."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ensembles.experiments.awkward_tables.many_levels import ManyLevels
from ensembles.experiments.awkward_tables.rare_class import RareClass
from ensembles.experiments.awkward_tables.whole_clusters import WholeClusters
from ensembles.publishing import style
from figures.axes import log_axis

_REMEDIES = {
    "plain": ("plain", style.FOREST),
    "weights": ("class weights", style.CATEGORIES[1]),
    "draws": ("balanced draws", style.CATEGORIES[3]),
}
# In the order of the experiment's methods.
_METHODS = [
    ("one-hot", style.DATA, "--"),
    ("ordinal", style.DATA, "-"),
    ("target", style.CATEGORIES[1], "--"),
    ("cross-fitted", style.CATEGORIES[1], "-"),
    ("subsets", style.CATEGORIES[3], "-"),
    ("cautious order", style.FOREST, "-"),
]


def remedies(result: RareClass) -> Figure:
    """Who is reached, and what the probabilities are worth, with and without rebalancing."""
    figure, (reach, worth) = style.panels(2, height=3.2)
    for ax, top in ((reach, 1), (worth, 0.2)):
        ax.plot([0, top], [0, top], "--", color=style.TRUTH, linewidth=0.9)
        ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
        ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    for key, (name, colour) in _REMEDIES.items():
        reach.plot(*result.curves[key], color=colour, linewidth=1.3)
        reach.plot(*result.at_one_half[key], "o", color=colour, markersize=7, clip_on=False)
        worth.plot(*result.reliability[key], "o-", color=colour, label=name)
    style.label(reach, "calling at random", (0.5, 0.5), style.INK, (4, -4))
    style.label(worth, "calibrated", (0.2, 0.2), style.INK, (4, 0))
    reach.set(title="The same ranking", xlabel="Customers called", ylabel="Buyers reached")
    worth.set(title="Different probabilities", xlabel="Predicted chance", ylabel="Share who buy")
    worth.set(yticks=[0, 0.1, 0.2], ylim=(-0.01, 0.3))
    worth.legend(loc="upper right", labelspacing=0.2)
    return figure


def errors_by_levels(result: ManyLevels) -> Figure:
    """Test error against the number of levels, for six ways of handling them."""
    figure, axes = style.panels(2, height=3.3, narrow_height=3.0, sharey=True)
    for ax, (effect, errors) in zip(axes, result.errors.items(), strict=True):
        for (name, colour, line), own in zip(_METHODS, errors, strict=True):
            ax.plot(result.levels, own, line, color=colour, label=name)
        log_axis(ax, result.levels.tolist(), "Levels, $k$")
        ax.set(title=f"{effect.capitalize()} levels")
    axes[0].legend(loc="upper left", labelspacing=0.3)
    for ax in axes if style.is_narrow() else axes[:1]:
        ax.set(ylabel="Test error")
    return figure


def false_alarms(result: WholeClusters) -> Figure:
    """The share of useless features declared important, by what the members draw."""
    figure, (visits, blocks) = style.panels(2, height=2.8, sharey=True)
    by_rows, by_subjects = result.by_visits[..., 1]
    visits.plot(result.visits, by_rows, "o-", color=style.OUT_OF_BAG)
    visits.plot(result.visits, by_subjects, "o-", color=style.FOREST)
    style.label(
        visits,
        "drawing rows",
        (result.visits[-1], by_rows[-1]),
        style.OUT_OF_BAG,
        (0, -8),
        ha="right",
    )
    style.label(
        visits,
        "drawing subjects",
        (result.visits[-1], by_subjects[-1]),
        style.FOREST,
        (0, 8),
        ha="right",
    )
    blocks.plot(result.blocks, result.by_block[:, 1], "o-", color=style.FOREST)
    blocks.plot(result.blocks[0], result.by_block[0, 1], "o", color=style.OUT_OF_BAG)
    log_axis(visits, result.visits.tolist(), "Visits of each subject")
    log_axis(blocks, result.blocks.tolist(), "Days in a block")
    visits.set(title="Subjects")
    blocks.set(title="Time")
    visits.yaxis.set_major_formatter(PercentFormatter(1, 0))
    for ax in (visits, blocks) if style.is_narrow() else (visits,):
        ax.set(ylabel="Useless features flagged")
    return figure
