"""The explorable scoreboard."""

import numpy as np

from ensembles.experiments.which_measure.scoreboard import Scoreboard
from ensembles.publishing import style
from figures.chapters.which_measure import CONTESTS, MEASURES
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


def two_markings(result: Scoreboard) -> Explorable:
    """One contest at one size, marked by a reader's expectation and by each measure's target."""
    names = [title for title, _ in CONTESTS.values()]
    contest = Slider("contest", "Contest", range(len(names)), names.index("Bystander"), names=names)
    sizes = [int(size) for size in result.sizes]
    n = Slider("n", "Rows, n", sizes, sizes[-1], ",")
    across = Axis("Data sets in the right order", (-1.3, 1.06), [0, 0.5, 1], ".0%")
    down = Axis("", (0.4 - len(MEASURES), 0.6))
    boards = {"As a reader expects": result.as_expected, "By its own target": result.on_target}
    panels, readouts = [], []
    for title, board in boards.items():
        tracks = -np.arange(len(MEASURES))[:, None].repeat(2, axis=1)
        marks: list[Mark] = [Lines([0, 1], tracks, style.GRID, 3)]
        for row, (key, (name, colour)) in enumerate(MEASURES.items()):
            shares = By(("contest", "n"), board[..., result.measures.index(key)])
            marks += [Label(0, -row, style.INK, name, (-9, 0)), Points(shares, -row, colour)]
        panels.append(Panel(title, across, down, marks))
        readouts.append(Readout(f"{title}, mean", By(("contest", "n"), board.mean(axis=-1)), ".0%"))
    prompt = "Go through the contests. Where do more rows help, and where only a fairer marking?"
    return Explorable(prompt, [contest, n], panels, readouts, height=380)
