"""The explorable figure of the chapter on bagging."""

import numpy as np

from ensembles.experiments.bagging.adding_trees import AddingTrees
from ensembles.publishing import style
from figures.explorable.parts import Axis, Explorable, Label, Lines, Panel, Points, Readout, Slider


def adding_trees(result: AddingTrees) -> Explorable:
    """The average of the first B trees on one training set, and its error."""
    size = Slider("B", "Trees, B", result.sizes, 5, button="Add trees")
    error, one_tree = size.each(result.errors), result.tree_error.value
    fit = Panel(
        "The average so far",
        Axis("x", (0, 1), [0, 0.5, 1]),
        Axis("y", (result.y.min() - 0.2, result.y.max() + 0.2), [0, 1, 2]),
        [
            Points(result.x, result.y, style.DATA, 2, 0.6),
            Lines(result.grid, result.truth, style.TRUTH, 1.2, dashed=True),
            Lines(result.grid, size.each(result.newest), style.TREE, 1, 0.7),
            Lines(result.grid, size.each(result.averages), style.BAG, 2),
            Label(0, result.y.max(), style.BAG, "average", (6, 0)),
            Label(0, result.y.max() - 0.35, style.TREE, "newest tree", (6, 0)),
        ],
    )
    last = result.sizes[-1]
    curve = Panel(
        "Its squared error",
        Axis("Trees, B", (0.9, 1.1 * last), [1, 10, 100], log=True, steers="B"),
        Axis("Error", (0, 1.15 * max(result.errors.max(), one_tree)), [0, 0.05, 0.1], ".2f"),
        [
            Lines([1, last], np.full(2, one_tree), style.TREE, 1.4, dashed=True),
            Label(last, one_tree, style.TREE, "one tree on all the rows", (-2, 3)),
            Lines(result.sizes, result.errors, style.BAG),
            Points(size.each(), error, style.BAG, 6),
        ],
    )
    return Explorable(
        "Go back to one tree, and then add more. Look for the wiggles that never go away.",
        [size],
        [fit, curve],
        [Readout("Error of the average", error, ".3f", style.BAG)],
    )
