"""The explorable figure of the chapter on where importance misleads."""

from ensembles.experiments.misleading.copy_correlation import CopyCorrelation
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

_MEASURES = {
    "impurity": ("Impurity", Axis("Share", (-0.05, 1), [0, 0.5, 1])),
    "permutation": ("Permutation", Axis("Rise in error", (-0.45, 9), [0, 4, 8])),
    "drop_column": ("Drop-column", Axis("Rise in error", (-0.45, 9), [0, 4, 8])),
}


def copy_against_measures(result: CopyCorrelation) -> Explorable:
    """The scores of a feature and of its copy, under three measures, against their correlation."""
    r = Slider("r", "Correlation of the copy, r", result.correlations, 0.9)
    m = Slider("m", "Candidate features, m", result.candidates, 2)
    across = Axis("Correlation, r", (-0.03, 1.05), [0, 0.5, 1], steers="r")
    panels, readouts = [], []
    for measure, (title, up) in _MEASURES.items():
        marks: list[Mark] = []
        for which, (name, colour) in enumerate([("x₁", style.SIGNAL), ("copy", style.COPY)]):
            curves = result.scores[measure][:, which]
            score = By(("m", "r"), curves)
            marks += [
                Lines(result.correlations, m.each(curves), colour),
                Label(0, m.each(curves[:, 0].clip(0)), colour, name, (2, 6)),
                Points(r.each(), score, colour, 5.5),
            ]
            digits = ".2f" if measure == "impurity" else ".1f"
            readouts.append(Readout(f"{title}, {name}", score, digits, colour))
        panels.append(Panel(title, across, up, marks))
    return Explorable(
        "Bring the copy closer to x₁. Then give each split all four features to choose from.",
        [r, m],
        panels,
        readouts,
        height=230,
    )
