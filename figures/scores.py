"""Draw importance scores, one row for each feature."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ensembles.ledger import Number
from ensembles.publishing import style

UP, DOWN = style.RIVAL, style.FOREST


def name_rows(ax: Axes, names: Sequence[str]) -> None:
    """Name the rows from the top down, and mark a score of zero."""
    ax.set(yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.4, -0.6))
    ax.tick_params(axis="y", length=0, labelcolor=style.INK, labelsize=style.FONT_SIZE)
    ax.spines["left"].set_visible(False)
    ax.axvline(0, color=style.MUTED, linewidth=0.7)


def score_bars(
    ax: Axes,
    names: Sequence[str],
    scores: Sequence[Number],
    colours: str | Sequence[str],
    whiskers: np.ndarray | None = None,
) -> None:
    """Draw a bar for each score, with its digits at the end."""
    values, rows = np.array([score.value for score in scores]), np.arange(len(names))
    ax.barh(rows, values, 0.62, color=colours)
    ends = values
    if whiskers is not None:
        ends = values + whiskers
        ax.hlines(rows, values - whiskers, ends, style.INK, linewidth=1.1, path_effects=style.RIM)
    for row, (score, end) in enumerate(zip(scores, ends, strict=True)):
        style.label(ax, str(score), (max(end, 0), row), style.MUTED, (4, 0), fontsize=8.5)
    ax.set_xlim(min(values.min(), 0) - 0.04 * ends.max(), 1.3 * ends.max())
    name_rows(ax, names)


def waterfall(
    ax: Axes, names: Sequence[str], ends: np.ndarray, texts: Sequence[str], start: str
) -> None:
    """Draw the steps that lead through `ends`, from a base value called `start` to a prediction."""
    rows, steps = np.arange(len(names)), np.diff(ends)
    colours = [UP if step > 0 else DOWN for step in steps]
    ax.barh(rows, steps, 0.62, left=ends[:-1], color=colours)
    ax.vlines(ends[1:-1], rows[:-1], rows[1:], style.MUTED, linewidth=0.6)
    for row, text in enumerate(texts):
        at = (ends[row : row + 2].max(), row)
        style.label(ax, text.replace("-", "−"), at, style.MUTED, fontsize=8.5)
    for end, name, place in ((ends[0], start, -0.9), (ends[-1], "predicted", len(rows) - 0.1)):
        ax.axvline(end, color=style.DATA, linewidth=0.7, linestyle=":", zorder=0)
        style.label(ax, name, (end, place), style.INK, (4, 0))
    reach = np.ptp(ends)
    ax.set(xlim=(ends.min() - 0.05 * reach, ends.max() + 0.35 * reach))
    ax.set(yticks=rows, yticklabels=names, ylim=(len(rows) + 0.4, -1.4))
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.spines["left"].set_visible(False)


def score_strips(
    ax: Axes, names: Sequence[str], scores: np.ndarray, colours: Sequence[str]
) -> None:
    """Draw `scores` (data sets × features) as dots, with a stroke at each feature's mean."""
    offsets = np.linspace(-0.24, 0.24, len(scores))
    for row, (column, colour) in enumerate(zip(scores.T, colours, strict=True)):
        ax.plot(column, row + offsets, "o", color=colour, alpha=0.6, markersize=3.5, mew=0)
        ax.plot([column.mean()] * 2, [row - 0.36, row + 0.36], color=style.INK, linewidth=1.3)
    name_rows(ax, names)
