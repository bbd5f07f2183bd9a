"""What a figure plots is read back, whatever its size."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from ensembles.publishing import style
from tools.checking.plotted import plotted


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, y, colour: ax.plot(y, color=colour),
        lambda ax, y, colour: ax.bar(["a", "b"], y, color=colour),
        lambda ax, y, colour: ax.scatter([0, 1], y, color=colour),
        lambda ax, y, colour: ax.scatter([0, 1], [0, 1], s=y, color=colour),
        lambda ax, y, colour: ax.errorbar([0, 1], [0, 1], yerr=y, color=colour),
        lambda ax, y, colour: ax.fill_between([0, 1], y, color=colour),
        lambda ax, y, colour: ax.stairs(y, color=colour),
        lambda ax, y, colour: ax.pcolormesh([y], cmap=style.ramp(colour)),
        lambda ax, y, colour: style.label(ax, "here", y, colour),
    ],
)
def test_swapped_series_are_seen(draw):
    def read(first, second, size):
        figure = Figure(figsize=size)
        ax = figure.subplots()
        draw(ax, first, style.TREE)
        draw(ax, second, style.FOREST)
        return {key: np.asarray(value).tolist() for key, value in plotted(figure).items()}

    assert read([1, 2], [3, 5], (4, 3)) == read([1, 2], [3, 5], (7, 2))
    assert read([1, 2], [3, 5], (4, 3)) != read([3, 5], [1, 2], (4, 3))
