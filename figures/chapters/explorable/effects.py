"""The explorable figure of the chapter on effects and interactions."""

import numpy as np

from ensembles.experiments.effects.invented_rows import InventedRows
from ensembles.publishing import style
from figures.chapters.effects import ACCUMULATED, PARTIAL
from figures.explorable.parts import (
    Axis,
    By,
    Explorable,
    Label,
    Lines,
    Mark,
    Panel,
    Points,
    Readout,
    Slider,
)


def correlated_curves(result: InventedRows) -> Explorable:
    """The rows that partial dependence invents, and what becomes of both kinds of curve."""
    r = Slider("r", "Correlation, r", result.correlations, float(result.r))
    n = Slider("n", "Training rows, n", [int(size) for size in result.sizes], 0, ",")
    first, second = (r.each(result.dots[:, j].clip(-3.4, 3.4)) for j in range(2))
    set_to, ticks = float(result.set_to), [-2, 0, 2]
    rows: list[Mark] = [
        Points(first, second, style.DATA, 2.5, 0.8),
        Points(np.full(result.dots.shape[2], set_to), second, PARTIAL, 2.5, 0.6),
        Label(-3.2, 2.8, style.MUTED, "real", (4, 0)),
        Label(set_to, -2.8, PARTIAL, "invented", (6, 0)),
    ]
    curves: list[Mark] = [
        Lines(result.grid, result.grid, style.TRUTH, 1.4, dashed=True),
        Label(-2, 2.1, style.TRUTH, "truth", (4, 0)),
    ]
    readouts = []
    methods = {"partial dependence": PARTIAL, "accumulated effect": ACCUMULATED}
    for k, (name, colour) in enumerate(methods.items()):
        curves += [
            Lines(result.grid, By(("n", "r"), result.curves[:, :, k]), colour),
            Label(-2, 1.65 - 0.45 * k, colour, name, (4, 0)),
        ]
        slope = By(("n", "r"), result.curve_slopes[:, :, k])
        readouts.append(Readout(f"Slope, {name}", slope, ".2f", colour))
    wide, effect = (-3.5, 3.5), Axis("Centred effect", (-2.5, 2.5), ticks)
    return Explorable(
        "Take the correlation down to zero, then up as far as it goes. Do more rows help?",
        [r, n],
        [
            Panel("The rows", Axis("x₁", wide, ticks), Axis("x₂", wide, ticks), rows),
            Panel("The curves", Axis("x₁", (-2.1, 2.1), ticks), effect, curves),
        ],
        readouts,
    )
