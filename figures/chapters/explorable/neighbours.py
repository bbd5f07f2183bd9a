"""The explorable figure of the chapter on forests as nearest neighbours."""

import numpy as np

from ensembles.experiments.neighbours.moving_query import MovingQuery
from ensembles.publishing import style
from figures.explorable.parts import Axis, By, Explorable, Lines, Panel, Points, Readout, Slider

RADIUS_OF_ALL_WEIGHT = 30
# A dot for less weight than this would be under two pixels across.
LEAST_WEIGHT = 0.001


def moving_weights(result: MovingQuery) -> Explorable:
    """The forest's weights around a query that the reader moves."""
    across = Slider("x1", "Query, x₁", result.places, 0.2, ".2f")
    up = Slider("x2", "Query, x₂", result.places, 0.5, ".2f")
    both = ("x1", "x2")

    def weighted(values: np.ndarray) -> By:
        shown = result.weights >= LEAST_WEIGHT
        values = np.broadcast_to(values, shown.shape)
        places = range(len(result.places))
        return By(both, [[values[i, j, shown[i, j]] for j in places] for i in places])

    x1, x2 = result.X.T.round(3)
    radii = (RADIUS_OF_ALL_WEIGHT * np.sqrt(result.weights)).round(1)
    turn = np.linspace(0, 2 * np.pi, 73)
    contours = [
        Lines(0.5 + r * np.cos(turn), 0.5 + r * np.sin(turn), style.DATA, 1, opacity=0.5)
        for r in result.contour_radii
    ]
    square = Panel(
        "The forest's weights",
        Axis("x₁", (0, 1), [0, 0.5, 1], steers="x1"),
        Axis("x₂", (0, 1), [0, 0.5, 1], steers="x2"),
        [
            *contours,
            Points(x1, x2, style.DATA, 1.3, 0.6),
            Points(weighted(x1), weighted(x2), style.FOREST, weighted(radii), 0.75),
            Points(across.each(), up.each(), style.INK, 6, hollow=True),
        ],
        square=True,
    )
    return Explorable(
        "Move the ring around the hill's slope, then up to its flat top.",
        [across, up],
        [square],
        [
            Readout("Reach along x₁", By(both, result.reach[..., 0]), ".2f", style.FOREST),
            Readout("Reach along x₂", By(both, result.reach[..., 1]), ".2f", style.FOREST),
            Readout("Effective neighbours", By(both, result.neighbours), ".0f", style.MUTED),
        ],
        height=400,
    )
