"""The explorable figure of the chapter on Shapley values."""

import numpy as np

from ensembles.experiments.shapley.absent_features import AbsentFeatures
from ensembles.publishing import style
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

KINDS = {
    "interventional": style.PERMUTATION,
    "path-dependent": style.TREE,
    "conditional": style.CONDITIONAL,
}


def three_kinds(result: AbsentFeatures) -> Explorable:
    """Both features' shares of one prediction, under each meaning of an unknown feature."""
    r = Slider("r", "Correlation, r", result.correlations, float(result.r))
    m = Slider("m", "Candidates, m", [1, 2], 1)
    across = Axis("Correlation, r", (0, 1), [0, 0.5, 1], steers="r")
    up = Axis("Share of the prediction", (-0.15, 2.2), [0, 1, 2])
    panels = []
    for j, title in enumerate(("x₁, the cause", "x₂, with no effect")):
        marks: list[Mark] = []
        for k, (name, colour) in enumerate(KINDS.items()):
            shares = result.shares[:, :, k, j]
            marks += [
                Lines(result.correlations, m.each(shares), colour, 2),
                Points(r.each(), By(("m", "r"), shares), colour),
            ]
            if j:
                marks.append(Label(0, 1.5 + 0.25 * k, colour, name, (6, 0)))
        panels.append(Panel(title, across, up, marks))
    readouts = [
        Readout(
            f"x₂, {name}", By(("m", "r"), np.round(result.shares[:, :, k, 1], 2) + 0), ".2f", colour
        )
        for k, (name, colour) in enumerate(KINDS.items())
    ]
    return Explorable(
        "Move the correlation. Then offer both features at every split, and see which curves move.",
        [r, m],
        panels,
        readouts,
    )
