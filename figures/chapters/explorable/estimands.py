"""The explorable figure of the chapter on what importance estimates."""

from ensembles.experiments.estimands.wrong_order import WrongOrder
from ensembles.publishing import style
from figures.chapters.estimands import MEASURES
from figures.explorable.parts import (
    Axis,
    Bars,
    Explorable,
    Label,
    Mark,
    Panel,
    Points,
    Readout,
    Slider,
)


def growing_sample(result: WrongOrder) -> Explorable:
    """Three measures of the switch problem beside the total indices, at any sample size."""
    n = Slider("n", "Training rows, n", result.sizes, result.sizes[-1], ",")
    features = [1, 2, 3, 4, 5]
    across, up = Axis("Feature", (0.4, 5.6), features), Axis("", (-0.04, 0.55), [0, 0.25, 0.5])
    panels, readouts = [], []
    for k, (name, colour) in enumerate(MEASURES.items()):
        marks: list[Mark] = [
            Bars(features, n.each(result.scores[:, k]), colour),
            Points(features, result.totals, style.TRUTH, hollow=True),
        ]
        if not k:
            marks.append(Label(3, result.totals[2], style.TRUTH, "total index", (0, 9)))
        panels.append(Panel(name.capitalize(), across, up, marks))
        readouts.append(Readout(f"x₁, {name}", n.each(result.scores[:, k, 0]), ".2f", colour))
    return Explorable(
        "Slide back to the fewest rows. Which bars grow into their rings?", [n], panels, readouts
    )
