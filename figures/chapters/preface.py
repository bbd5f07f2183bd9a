"""The picture that opens the book."""

from matplotlib.figure import Figure

from ensembles.experiments.preface.fresh_data import FreshData
from ensembles.publishing import style


def tree_against_bag(result: FreshData) -> Figure:
    """The fits of one tree and of a bag to each of several training sets."""
    figure, axes = style.panels(2, height=2.9, narrow_height=2.1, sharey=True)
    cases = [
        ("One tree", result.trees, style.TREE),
        (f"The average of {result.n_trees} trees", result.bags, style.BAG),
    ]
    for ax, (title, fits, colour) in zip(axes, cases, strict=True):
        ax.plot(result.grid, fits.T, color=colour, linewidth=0.8, alpha=0.42)
        ax.plot(result.grid, result.truth, color=style.TRUTH, linewidth=1.5)
        ax.set_title(title, color=colour, fontsize=12)
        ax.set_axis_off()
        ax.margins(x=0.01, y=0.01)
    pointed_at = len(result.grid) * 4 // 10
    at = (result.grid[pointed_at], result.truth[pointed_at])
    line = {"arrowstyle": "-", "color": style.TRUTH, "linewidth": 0.7}
    style.label(axes[1], "the truth", at, style.TRUTH, (16, -30), arrowprops=line)
    return figure
