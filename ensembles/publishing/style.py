"""The look of every figure: the palette and its meanings, panels and direct labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.resources import files
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.rcsetup import cycler
from matplotlib.text import Annotation
from scipy.optimize import isotonic_regression

# Each hue on a light page and on a dark one. Figures are drawn with the first.
HUES = {
    "paper": ("#fdfcf9", "#15181d"),
    "grid": ("#e4e2dc", "#30353d"),
    "muted": ("#5c6169", "#a9afb8"),
    "ink": ("#1f2328", "#e7e5e0"),
    "grey": ("#89909a", "#767d8d"),
    "orange": ("#d0690c", "#f5a04a"),
    "blue": ("#1763ad", "#6cb2f5"),
    "green": ("#007f66", "#4ecdab"),
    "purple": ("#9a3a8c", "#ca81c3"),
    "gold": ("#b18a00", "#ead05e"),
    "sky": ("#2c98ce", "#9adcf7"),
    "wine": ("#972a42", "#f27683"),
    "indigo": ("#463594", "#908af1"),
}
_LIGHT = {name: light for name, (light, _) in HUES.items()}

# The page itself
PAPER = _LIGHT["paper"]
GRID = _LIGHT["grid"]
MUTED = _LIGHT["muted"]
INK = _LIGHT["ink"]

# Models. Colours of one group are told apart with any colour vision; groups share hues.
TRUTH = INK
DATA = _LIGHT["grey"]
TREE = _LIGHT["orange"]
FOREST = BAG = _LIGHT["blue"]
RIVAL = _LIGHT["wine"]

# The parts of an error
ERROR = INK
BIAS = _LIGHT["purple"]
VARIANCE = _LIGHT["green"]
CORRELATION = _LIGHT["gold"]
NOISE = _LIGHT["grey"]

# The rows that a score is measured on
TRAIN = IN_BAG = _LIGHT["grey"]
OUT_OF_BAG = _LIGHT["wine"]
TEST = _LIGHT["sky"]
CROSS_VALIDATION = _LIGHT["gold"]

# Features, beside NOISE
SIGNAL = _LIGHT["indigo"]
COPY = _LIGHT["sky"]

# Importance measures. Permutation takes the colour of the rows it is measured on.
IMPURITY = _LIGHT["gold"]
CORRECTED_IMPURITY = _LIGHT["purple"]
PERMUTATION = TEST
OOB_PERMUTATION = OUT_OF_BAG
CONDITIONAL = _LIGHT["green"]
DROP_COLUMN = _LIGHT["indigo"]

# Classes, clusters and variants that mean nothing outside one figure
CATEGORIES = tuple(_LIGHT[hue] for hue in ("indigo", "gold", "sky", "wine", "green"))

# A rim that keeps a whisker visible on a bar of any colour
RIM = [withStroke(linewidth=2.6, foreground=PAPER)]

# In inches. The site shows an inch as 100 px, so type is the same size in both layouts.
WIDE, NARROW = 7.0, 3.45
PIXELS_PER_INCH = 100
FONT_SIZE = 9.5

_SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": DATA,
    "axes.facecolor": "none",
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": cycler(color=CATEGORIES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlepad": 8,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.05,
    "figure.facecolor": "none",
    "figure.labelsize": FONT_SIZE,
    "figure.titlesize": 10,
    "font.family": ["Fira Sans", "DejaVu Sans"],
    "font.size": FONT_SIZE,
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "hatch.color": INK,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 4.5,
    "mathtext.bf": "Fira Sans:bold",
    "mathtext.cal": "Fira Sans:italic",
    "mathtext.fallback": "stixsans",
    "mathtext.fontset": "custom",
    "mathtext.it": "Fira Sans:italic",
    "mathtext.rm": "Fira Sans",
    "mathtext.sf": "Fira Sans",
    "patch.edgecolor": INK,
    "svg.hashsalt": "ensembles",
    "text.color": INK,
    **{f"{axis}tick.color": DATA for axis in "xy"},
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
    **{f"{axis}tick.labelsize": 8.5 for axis in "xy"},
    **{f"{axis}tick.major.size": 3 for axis in "xy"},
}

# The semibold face stands in for bold.
font_manager.fontManager.ttflist += [
    font_manager.FontEntry(
        fname=str(files("fontpkg_fira_sans") / f"files/FiraSans-{face}.ttf"),
        name="Fira Sans",
        style=slant,
        weight=weight,
        size="scalable",
    )
    for face, slant, weight in [
        ("Regular", "normal", 400),
        ("Italic", "italic", 400),
        ("SemiBold", "normal", 700),
    ]
]

_narrow = ContextVar("narrow", default=False)


@contextmanager
def drawing(*, narrow: bool = False) -> Iterator[None]:
    """Draw in the book's style, for the text column or for a phone."""
    token = _narrow.set(narrow)
    try:
        with mpl.style.context(["default", _SETTINGS]):
            yield
    finally:
        _narrow.reset(token)


def is_narrow() -> bool:
    """Whether the figure is being drawn for a phone."""
    return _narrow.get()


def canvas(height: float = 3.0, narrow_height: float | None = None) -> Figure:
    """Start an empty figure as wide as the text, for a layout that `panels` does not cover."""
    size = (NARROW, narrow_height or height) if is_narrow() else (WIDE, height)
    return Figure(figsize=size, layout="constrained")


def panels(
    n: int = 1,
    *,
    height: float = 2.9,
    narrow_height: float | None = None,
    columns: int | None = None,
    narrow_columns: int = 1,
    widths: list[float] | None = None,
    sharex: bool = False,
    sharey: bool = False,
) -> tuple[Figure, list[Axes]]:
    """Start a figure of `n` panels: side by side in the text column, stacked on a phone.

    Parameters
    ----------
    n : int, default=1
        The number of panels.
    height, narrow_height : float
        The height of one row of panels in inches. On a phone it defaults to 85% of `height`.
    columns, narrow_columns : int
        Panels in a row: by default all of them, and one on a phone.
    widths : list of float, optional
        The columns' relative widths, ignored on a phone.
    sharex, sharey : bool, default=False
        Whether the panels share that axis.

    Returns
    -------
    figure : Figure
    axes : list of Axes
        In reading order.
    """
    across = min(n, narrow_columns if is_narrow() else columns or n)
    rows = -(-n // across)
    figure = canvas(rows * height, rows * (narrow_height or 0.85 * height))
    grid = figure.subplots(
        rows,
        across,
        squeeze=False,
        sharex=sharex,
        sharey=sharey,
        width_ratios=None if is_narrow() else widths,
    )
    for unused in grid.flat[n:]:
        unused.remove()
    return figure, list(grid.flat[:n])


def label(
    ax: Axes,
    text: str,
    at: tuple[float, float],
    colour: str = INK,
    offset: tuple[float, float] = (5, 0),
    **options: Any,
) -> Annotation:
    """Name what is drawn `at` a data point, `offset` points away and aligned away from it."""
    options.setdefault("ha", ("right", "center", "left")[int(np.sign(offset[0])) + 1])
    options.setdefault("va", ("top", "center", "bottom")[int(np.sign(offset[1])) + 1])
    options.setdefault("annotation_clip", False)
    return ax.annotate(text, at, xytext=offset, textcoords="offset points", color=colour, **options)


def label_lines(ax: Axes) -> None:
    """Write each line's `label=` beside its right end, in place of a legend.

    Labels that would overlap are moved apart. Call it last, once the limits are set.
    """
    lines = [line for line in ax.lines if not str(line.get_label()).startswith("_")]
    ax.autoscale_view()
    # The layout is not final yet; titles and ticks take about this much of a panel's cell.
    points = 0.9 * ax.get_position().height * ax.figure.bbox.height * 72 / ax.figure.dpi
    ends = [line.get_transform().transform(np.asarray(line.get_xydata())[-1]) for line in lines]
    across, up = ax.transAxes.inverted().transform(ends).T
    order = np.argsort(up, kind="stable")
    sizes = np.array([str(lines[i].get_label()).count("\n") + 1 for i in order]) * 1.25 * FONT_SIZE
    stacked = np.cumsum(sizes) - sizes / 2
    shifts = isotonic_regression(up[order] * points - stacked).x + stacked - up[order] * points
    for i, shift in zip(order, shifts, strict=True):
        text, colour = str(lines[i].get_label()), lines[i].get_color()
        at = (min(across[i], 1), up[i])
        label(ax, text, at, str(colour), (5, shift), va="center", xycoords="axes fraction")


def ramp(colour: str, negative: str | None = None) -> ListedColormap:
    """Make a colour map from the bare page up to `colour`, and down to `negative` if given."""
    # Few enough steps that matplotlib draws a colour bar as vectors.
    steps = [to_rgba(colour, alpha) for alpha in np.linspace(0, 1, 24)]
    if negative:
        steps = [to_rgba(negative, alpha) for alpha in np.linspace(1, 0, 24)[:-1]] + steps
    return ListedColormap(steps)
