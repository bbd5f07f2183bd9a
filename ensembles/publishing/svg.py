"""Turn a figure function into reproducible SVG, for a light page and a dark one."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from ensembles.publishing import style

_POINTS_PER_INCH = 72
_COLOUR = re.compile(r"(?<=: )#[0-9a-f]{6}\b(?=[^<>]*>)")
# Matplotlib writes no fill for black, which is SVG's default: the root element makes that ink.
_ON_LIGHT = {"#000000": style.INK, "#ffffff": style.PAPER}
_ON_DARK = dict(style.HUES.values())
_COMMENT = re.compile(r" *<!--.*?-->\n?", re.DOTALL)
_MISSING_GLYPH = "Glyph .* missing|Matplotlib currently does not support"
# Measured in a wide face, so that whichever the browser takes will fit.
_BROWSERS_TYPE = {"svg.fonttype": "none", "font.family": ["DejaVu Sans", "sans-serif"]}
_COORDINATES = re.compile(r'\b(?:d|x|y)="[^"]*"')


@dataclass(frozen=True)
class Drawing:
    """One layout of a figure, with its size in CSS pixels."""

    light: str
    width: int
    height: int

    @property
    def dark(self) -> str:
        """The same drawing with each colour swapped for its partner on a dark page."""
        return _COLOUR.sub(lambda colour: _ON_DARK[colour[0]], self.light)


def draw[R](function: Callable[[R], Figure], result: R, *, narrow: bool) -> Drawing:
    """Draw `function(result)` in one layout, refusing what could not be recoloured."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", _MISSING_GLYPH)
        try:
            figure, svg = _saved(function, result, narrow, {})
        except UserWarning:
            # A label is in a script that our font lacks, so the reader's browser must set the type.
            warnings.filterwarnings("ignore", _MISSING_GLYPH)
            figure, svg = _saved(function, result, narrow, _BROWSERS_TYPE)

    svg = _COMMENT.sub("", svg)
    svg = svg[svg.index("<svg ") :].replace("<svg ", f'<svg style="fill: {style.INK}" ', 1)
    svg = _COLOUR.sub(lambda colour: _ON_LIGHT.get(colour[0], colour[0]), svg)
    name = f"{function.__module__}.{function.__name__}"
    if "<image" in svg:
        raise ValueError(f"{name} draws a bitmap: use pcolormesh or contourf with style.ramp.")
    if strangers := sorted(set(_COLOUR.findall(svg)) - _ON_DARK.keys()):
        raise ValueError(
            f"{name} uses {', '.join(strangers[:5])}, which the style does not have. "
            "For a lighter shade use alpha, and for a colour map style.ramp."
        )
    width, height = (round(inches * style.PIXELS_PER_INCH) for inches in figure.get_size_inches())
    return Drawing(_COORDINATES.sub(_shortened, svg), width, height)


def _saved[R](
    function: Callable[[R], Figure], result: R, narrow: bool, settings: Any
) -> tuple[Figure, str]:
    text = io.StringIO()
    with style.drawing(narrow=narrow), mpl.rc_context(settings):
        figure = function(result)
        _lay_out(figure)
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    return figure, text.getvalue()


def _lay_out(figure: Figure) -> None:
    """Fix the layout now, or saving would draw everything once more just to settle it."""
    FigureCanvasSVG(figure)
    figure.set_dpi(_POINTS_PER_INCH)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def _shortened(attribute: re.Match[str]) -> str:
    """Keep hundredths of a point: finer digits are invisible and double the file."""
    return re.sub(r"(\.\d\d)\d+", r"\1", attribute[0]).replace(" \n", " ")
