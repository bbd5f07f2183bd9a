"""The result that partial dependence and accumulated effects return."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
lazy import pandas as pd

from ensembles.arrays import Array
from ensembles.explanations.machinery.grids import Axis
lazy from ensembles.explanations.machinery.effect_plots import draw

_ROWS_SHOWN = 24


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Effect:
    """How a model's prediction changes along one feature, or over a pair.

    Attributes
    ----------
    average : ndarray of shape (n_points,)
        The curve. A pair has an axis for each feature. A classifier's is on the scale of
        probabilities, with one more axis, the last, for its `classes`.
    individual : ndarray of shape (n_rows, n_points) or None
        Each row's own curve, if it was asked for; a classifier's has the same further axis.
    shares : ndarray of shape (n_points,)
        The share of the rows that lie nearest to each point. Where it is small, the curve rests
        on few rows. Levels left off the grid count for no point.
    classes : ndarray or None
        The labels of a classifier.
    method : str
        "partial dependence" or "accumulated effect".
    """

    average: Array
    individual: Array | None = None
    shares: Array
    classes: Array | None
    method: str
    axes: tuple[Axis, ...]

    @property
    def feature_names(self) -> list[str]:
        """The name of the feature, or the two of a pair."""
        return [axis.name for axis in self.axes]

    @property
    def grid(self) -> Any:
        """The feature's values at the points, as in the table; a tuple of two for a pair."""
        grids = tuple(axis.values for axis in self.axes)
        return grids if len(grids) > 1 else grids[0]

    def to_frame(self) -> Any:
        """A pandas frame indexed by the points: the curve, or one for each class, and `shares`."""
        levels = [pd.Index(axis.values, name=axis.name) for axis in self.axes]
        index = pd.MultiIndex.from_product(levels) if len(levels) > 1 else levels[0]
        return pd.DataFrame(self._table, index, self._headings)

    def plot(
        self, ax: Any = None, *, of_class: Any = None, n_curves: int = 60, centred: bool = False
    ) -> Any:
        """Draw a curve with its rug, a dot for each level or a map, and return the Axes.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw; a new figure by default.
        of_class : label, optional
            The class to show. By default it is the second of two. Of more, each gets a curve,
            but a map and individual curves show the one that changes most.
        n_curves : int, default=60
            How many individual curves to draw, if there are any, from evenly spaced rows.
        centred : bool, default=False
            Start every curve at zero, so that their shapes are easier to compare.
        """
        return draw(self, ax, of_class, n_curves, centred)

    def __repr__(self) -> str:
        table = self._table
        shown = np.unique(np.linspace(0, len(table) - 1, _ROWS_SHOWN).round().astype(int))
        points = list(product(*(axis.text for axis in self.axes)))
        # Enough digits to tell the points apart, however far the curve is from zero.
        spread, size = np.ptp(table[:, :-1], axis=0).max(), np.abs(table[:, :-1]).max()
        digits = int(np.clip(3 - np.floor(np.log10(max(spread, 1e-9 * size) or 1.0)), 0, 99))
        form = f".{digits}f" if digits < 12 and size < 1e15 else ".6g"
        rows = [[*self.feature_names, *map(str, self._headings)]] + [
            [*points[k], *(format(value, form) for value in table[k, :-1]), f"{table[k, -1]:.1%}"]
            for k in shown
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths, strict=True)) for row in rows]
        if len(shown) < len(table):
            lines.append(f"{len(shown)} of {len(table)} points: see to_frame()")
        if (absent := 1 - self.shares.sum()) > 1e-9:
            lines.append(f"{absent:.1%} of the rows have a level or a gap that is not on the grid")
        return "\n".join([f"{self.method}: {' and '.join(self.feature_names)}", *lines])

    @property
    def _table(self) -> Array:
        return np.column_stack([self.average.reshape(self.shares.size, -1), self.shares.ravel()])

    @property
    def _headings(self) -> list[Any]:
        return [*(["average"] if self.classes is None else self.classes.tolist()), "share_of_rows"]
