"""Read back what a matplotlib figure plots: its data by panel and colour, and its words."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from ensembles.publishing import style

_HUES = {light: name for name, (light, _) in style.HUES.items()}


def plotted(figure: Figure) -> dict[str, np.ndarray | str]:
    """Name each series like ``panel1.lines.blue.y``. Layout, fonts and line widths play no part."""
    found: dict[str, np.ndarray | str] = {}
    for number, ax in enumerate(figure.findobj(Axes), start=1):
        parts: dict[str, list[np.ndarray]] = defaultdict(list)
        for name, values in _series(ax):
            parts[name].append(np.ma.filled(np.ma.asarray(values, dtype=float), np.nan).ravel())
        found |= {f"panel{number}.{name}": np.concatenate(parts[name]) for name in sorted(parts)}
        found |= {f"panel{number}.{name}": words for name, words in _words(ax) if words}
    outside = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    return found | ({"words": _joined(outside)} if outside else {})


def _series(ax: Axes) -> Iterator[tuple[str, Any]]:
    for line in ax.lines:
        yield from _points(f"lines.{_hue(line.get_color())}", line.get_xydata())
    for patch in ax.patches:
        if not isinstance(patch, FancyArrowPatch):  # An arrow's outline depends on the layout.
            colour = patch.get_facecolor() if patch.get_fill() else patch.get_edgecolor()
            corners = patch.get_patch_transform().transform(patch.get_path().vertices)
            yield from _points(f"shapes.{_hue(colour)}", corners)
    for collection in ax.collections:
        yield from _collected(collection)
    for text in ax.texts:
        if getattr(text, "xycoords", "data") == "data":
            at = getattr(text, "xy", text.get_position())
            yield from _points("labels", [ax.convert_xunits(at[0]), ax.convert_yunits(at[1])])


def _collected(collection: Collection) -> Iterator[tuple[str, Any]]:
    colours = np.reshape(collection.get_facecolor(), (-1, 4))
    colours = colours if len(colours) else np.reshape(collection.get_edgecolor(), (-1, 4))
    if (shading := collection.get_array()) is not None:
        hue = "shaded"
        yield "shading", shading
    elif len(np.unique(colours, axis=0)) == 1:
        hue = _hue(tuple(colours[0]))
    else:
        hue = "mixed"
        yield "colours", colours
    if isinstance(collection, PathCollection):
        yield from _points(f"points.{hue}", collection.get_offsets())
        if len(sizes := collection.get_sizes()) > 1:
            yield f"points.{hue}.area", sizes
    elif isinstance(collection, QuadMesh):
        yield from _points("mesh", collection.get_coordinates())
    else:
        for path in collection.get_paths():
            yield from _points(f"shapes.{hue}", path.vertices)


def _points(name: str, points: Any) -> Iterator[tuple[str, Any]]:
    yield from zip((f"{name}.x", f"{name}.y"), np.reshape(points, (-1, 2)).T, strict=True)


def _words(ax: Axes) -> Iterator[tuple[str, str]]:
    yield "title", ax.get_title("left") + ax.get_title()
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        chosen = isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator)
        ticks = _joined(axis.get_majorticklabels()) if chosen else ""
        yield f"{name}_axis", f"{axis.get_label_text()} ({axis.get_scale()}) {ticks}".strip()
    legend = ax.get_legend()
    yield "labels", _joined([*ax.texts, *(legend.get_texts() if legend else [])])


def _joined(texts: list[Text]) -> str:
    return " | ".join(text.get_text() for text in texts if text.get_text())


def _hue(colour: Any) -> str:
    return _HUES.get(to_hex(colour), to_hex(colour))
