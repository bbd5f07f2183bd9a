"""A report's figures. Names and levels are drawn as they are, and never read as mathematics."""

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ensembles.publishing import style
from ensembles.report.calibration import Calibration
from ensembles.report.effects import Shape
from ensembles.report.reliance import Reliance


def calibration(bins: Calibration) -> Figure:
    figure, (ax,) = style.panels(1, height=3.2)
    low, high = (bins.observed - bins.margins).clip(0), (bins.observed + bins.margins).clip(max=1)
    ends = min(low.min(), bins.predicted.min()), max(high.max(), bins.predicted.max())
    ax.plot(ends, ends, color=style.TRUTH, linestyle="--", linewidth=0.9)
    ax.vlines(bins.predicted, low, high, color=style.FOREST, linewidth=1)
    ax.plot(bins.predicted, bins.observed, "o", color=style.FOREST)
    ax.set(xlabel="Predicted chance", ylabel="How often it happened")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(ticker.PercentFormatter(1))
    return figure


def reliance(found: Reliance) -> Figure:
    groups = list(found.leading.values())
    height = 0.75 + 0.28 * len(groups)
    figure, (ax,) = style.panels(1, height=height, narrow_height=height)
    places, scores = -np.arange(len(groups)), [group.score.value for group in groups]
    colours = [style.PERMUTATION if group.is_clear else style.NOISE for group in groups]
    ax.barh(places, scores, 0.65, color=colours, linewidth=0)
    margins = [group.margin for group in groups]
    ax.errorbar(
        scores,
        places,
        xerr=margins,
        fmt="none",
        color=style.INK,
        linewidth=0.9,
        path_effects=style.RIM,
    )
    names = [
        _short(first, 18 if style.is_narrow() else 32) + f" + {len(rest)}" * bool(rest)
        for first, *rest in (group.columns for group in groups)
    ]
    _name_rows(ax, places, names)
    ax.set(xlabel="Loss when shuffled", xlim=(0, None))
    return figure


def effects(shapes: dict[str, Shape]) -> Figure:
    figure, axes = style.panels(len(shapes), height=2.3, columns=min(2, len(shapes)))
    everything = np.concatenate([[0], *(shape.curve for shape in shapes.values())])
    limits = np.array([everything.min(), everything.max()]) + np.array([-1, 1]) * (
        0.06 * np.ptp(everything) or 1
    )
    classes = {shape.of_class for shape in shapes.values()}
    for ax, shape in zip(axes, shapes.values(), strict=True):
        title = _short(shape.column, 30)
        if len(classes) > 1:
            title = f"{_short(shape.column, 16)}: {_short(str(shape.of_class), 14)}"
        ax.set_title(title, parse_math=False)
        unit = "Difference from average" if shape.of_class is None else "Difference, points"
        if shape.direction is None:
            places = -np.arange(len(shape.curve))
            ax.barh(places, shape.curve, 0.6, color=style.FOREST, linewidth=0)
            ax.axvline(0, color=style.DATA, linewidth=0.7)
            _name_rows(ax, places, [_short(level, 16) for level in shape.points])
            ax.set(xlabel=unit, xlim=limits)
            ax.locator_params(axis="x", nbins=4)
        else:
            _draw_curve(ax, shape)
            ax.set(ylabel=unit, ylim=limits)
    return figure


def _draw_curve(ax: Axes, shape: Shape) -> None:
    ax.axhline(0, color=style.DATA, linewidth=0.7)
    is_few = len(shape.points) <= 6
    ax.plot(shape.points, shape.curve, "o-" if is_few else "-", color=style.FOREST)
    if shape.points.dtype.kind == "M":
        ax.xaxis.set_major_locator(locator := dates.AutoDateLocator(minticks=2, maxticks=6))
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    else:
        ax.locator_params(axis="x", nbins=5, integer=bool((shape.points % 1 == 0).all()))


def _name_rows(ax: Axes, places: np.ndarray, names: list[str]) -> None:
    ax.set_yticks(places, names, parse_math=False)
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)


def _short(words: str, most: int) -> str:
    words = " ".join("".join(c if c.isprintable() else " " for c in words).split())
    return words if len(words) <= most else words[: most - 1] + "…"
