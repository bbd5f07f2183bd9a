"""The waterfall and the swarm. Names and levels are the user's text, and are never parsed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import rankdata
lazy import matplotlib.pyplot as plt
lazy from matplotlib.colors import LinearSegmentedColormap

from ensembles.arrays import Array
from ensembles.explanations.machinery.labels import Labels

_LOW, _MIDDLE, _HIGH, _NEUTRAL = "#1f6fb4", "#c9b8c4", "#c8501e", "#9a9a9a"
_MOST_DOTS, _BINS, _LONGEST_NAME, _LONGEST_LEVEL = 2000, 80, 44, 20
Cells = tuple[Labels, Array] | None


def formatter(scale: float) -> Callable[..., str]:
    """Write numbers to the decimal place that gives ``scale`` three digits. "+" asks for a sign."""
    digits = 2 - int(np.floor(np.log10(scale))) if 0 < scale < np.inf else 2
    form = f"z,.{max(digits, 0)}f" if -10 < digits < 8 else ".3g"
    return lambda value, sign="": format(value, sign + form).replace("-", "−")


def waterfall(ax: Any, names: list[str], steps: Array, base: float, prediction: float) -> Any:
    """Bars that lead, from the top down, from the base value to the prediction."""
    ax = _axes(ax, len(steps) + 2)
    ends, heights = base + np.cumsum([0, *steps]), -np.arange(len(steps) + 2)
    colours = np.where(steps > 0, _HIGH, _LOW)
    bars = ax.barh(heights[1:-1], steps, 0.62, ends[:-1], color=colours)
    ax.vlines(ends, heights[1:], heights[:-1], _NEUTRAL, linewidth=0.8, zorder=0)
    ax.plot([base, prediction], heights[[0, -1]], "o", color=_NEUTRAL)
    show = formatter(np.abs(steps).max() or abs(base))
    texts = [show(base), *(show(step, "+") for step in steps), show(prediction)]
    places = [base, *np.maximum(ends[:-1], ends[1:]), prediction]
    for text, x, y in zip(texts, places, heights, strict=True):
        ax.annotate(text, (x, y), (6, 0), textcoords="offset points", va="center")
    for bar in bars:
        bar.sticky_edges.x.clear()
    if span := np.ptp(ends):
        ax.set_xlim(ends.min() - 0.05 * span, ends.max() + 0.2 * span)
    _name_lines(ax, ["Base value", *names, "Prediction"])
    for label in ax.get_yticklabels()[:: len(steps) + 1]:
        label.set_fontweight("bold")
    return ax


def swarm(ax: Any, lines: list[tuple[str, Array, Cells]]) -> Any:
    """For each name a line of dots, piled up where values crowd."""
    ax = _axes(ax, len(lines))
    ramp = LinearSegmentedColormap.from_list("value", [_LOW, _MIDDLE, _HIGH])
    colours = ramp.with_extremes(bad=_NEUTRAL)
    n_rows = len(lines[0][1])
    # A fixed shuffle, so that a sorted table neither biases the sample nor hides one colour.
    drawn = np.random.default_rng(0).permutation(n_rows)[:_MOST_DOTS]
    width = (max(np.ptp(values) for _, values, _ in lines) or 1.0) / _BINS
    for line, (_, values, cells) in enumerate(lines):
        shades, ends = _shades(values, cells)
        rows = np.append(drawn, np.setdiff1d([values.argmin(), values.argmax()], drawn))
        heights = piles(values[rows], width) - line
        front = np.argsort(~np.isnan(shades[rows]), kind="stable")
        dots = values[rows][front], heights[front]
        ax.scatter(*dots, 9 if n_rows > 200 else 18, colours(shades[rows][front]), linewidths=0)
        for text, colour, rise in zip(ends, (_LOW, _HIGH), (-5, 5), strict=False):
            ax.annotate(
                _shorten(text, _LONGEST_LEVEL),
                (1, -line),
                (6, rise),
                xycoords=ax.get_yaxis_transform(),
                textcoords="offset points",
                va="center",
                color=colour,
                fontsize="small",
                parse_math=False,
            )
    ax.axvline(0, color=_NEUTRAL, linewidth=0.8, zorder=0)
    ax.annotate(
        "Value", (1, 1), (6, 2), xycoords="axes fraction", textcoords="offset points", size="small"
    )
    if n_rows > _MOST_DOTS:
        ax.set_title(f"{_MOST_DOTS:,} of {n_rows:,} rows, and the extremes", loc="left")
    _name_lines(ax, [name for name, _, _ in lines])
    return ax


def _shades(values: Array, cells: Cells) -> tuple[Array, list[str]]:
    """Each row's colour from 0 to 1, or NaN for none, and what the two ends stand for."""
    shades = np.full(len(values), np.nan)
    if cells is None:
        return shades, []
    labels, codes = cells
    present = ~np.isnan(codes)
    levels, which, counts = np.unique(codes[present], return_inverse=True, return_counts=True)
    if len(levels) < 2:
        return shades, []
    if labels.has_order:
        ranks = rankdata(codes[present])
        shades[present] = (ranks - ranks.min()) / np.ptp(ranks)
        return shades, labels.text(levels[[0, -1]])
    ends = levels[np.argsort(np.bincount(which, values[present]) / counts)[[0, -1]]]
    shades[codes == ends[0]], shades[codes == ends[1]] = 0.0, 1.0
    return shades, labels.text(ends)


def piles(values: Array, width: float) -> Array:
    """Heights that set the dots of one bin alternately above and below their line."""
    bins = np.round(values / width)
    order = np.argsort(bins, kind="stable")
    place = np.empty(len(values))
    place[order] = np.arange(len(values)) - np.searchsorted(bins[order], bins[order])
    heights = np.ceil(place / 2) * (-1) ** place
    return heights * min(0.08, 0.4 / max(np.abs(heights).max(), 1))


def _axes(ax: Any, n_lines: int) -> Any:
    if ax is None:
        ax = plt.subplots(figsize=(7.2, 1.2 + 0.36 * n_lines), layout="constrained")[1]
    return ax


def _name_lines(ax: Any, names: list[str]) -> None:
    names = [_shorten(name, _LONGEST_NAME) for name in names]
    ax.set_yticks(-np.arange(len(names)), names, parse_math=False)
    ax.set_ylim(0.4 - len(names), 0.6)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=6)
    ax.spines[["top", "right", "left"]].set_visible(False)


def _shorten(text: str, most: int) -> str:
    """One line, with its middle cut out if it is long."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
