"""Draw an explorable figure at its starting position, for print and for readers without scripts."""

from dataclasses import fields, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ensembles.publishing import style
from figures.explorable.parts import Bars, Explorable, Label, Lines, Mark, Points

POINTS_PER_PIXEL = 72 / style.PIXELS_PER_INCH


def still(explorable: Explorable) -> Figure:
    height = explorable.height / style.PIXELS_PER_INCH + 0.2
    figure, axes = style.panels(len(explorable.panels), height=height, narrow_height=height)
    for ax, panel in zip(axes, explorable.panels, strict=True):
        for mark in panel.marks:
            values = {f.name: explorable.at_start(getattr(mark, f.name)) for f in fields(mark)}
            _draw(ax, replace(mark, **values))
        ax.set(xscale="log" if panel.x.log else "linear", yscale="log" if panel.y.log else "linear")
        ax.set(title=panel.title, xlim=panel.x.limits, ylim=panel.y.limits)
        for side, axis in ((ax.xaxis, panel.x), (ax.yaxis, panel.y)):
            side.set_label_text(axis.label)
            side.set_ticks(list(axis.ticks), axis.tick_labels)
        ax.minorticks_off()
        ax.set_box_aspect(1 if panel.square else None)
    settings = [
        f"{slider.label} = {slider.steps[slider.start_index]}" for slider in explorable.sliders
    ]
    figure.supxlabel(("\n" if style.is_narrow() else "      ").join(settings))
    return figure


def _draw(ax: Axes, mark: Mark) -> None:
    match mark:
        case Lines():
            ax.plot(
                mark.x,
                np.atleast_2d(mark.y)[: mark.first].T,
                color=mark.colour,
                linewidth=mark.width * POINTS_PER_PIXEL,
                alpha=mark.opacity,
                linestyle="--" if mark.dashed else "-",
            )
        case Points():
            x, y, radius = (
                values[: mark.first]
                for values in np.broadcast_arrays(np.atleast_1d(mark.x), mark.y, mark.radius)
            )
            # Dots of one size share one outline in the file.
            radius = radius if np.ndim(mark.radius) else mark.radius
            ax.scatter(
                x,
                y,
                (2 * radius * POINTS_PER_PIXEL) ** 2,
                facecolor="none" if mark.hollow else mark.colour,
                edgecolor=mark.colour if mark.hollow else "none",
                alpha=mark.opacity,
                zorder=2,
            )
        case Bars():
            ax.bar(mark.x, mark.y, mark.width, color=mark.colour)
        case Label():
            right, up = (pixels * POINTS_PER_PIXEL for pixels in mark.offset)
            style.label(ax, mark.text, (mark.x, mark.y), mark.colour, (right, up))
