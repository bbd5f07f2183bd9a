"""Shapley values, and the ways to read them."""

from dataclasses import dataclass
from html import escape
from numbers import Integral
from typing import Any

import numpy as np
lazy import pandas as pd

from ensembles.arrays import Array
from ensembles.explanations.machinery import shapley_plots
from ensembles.explanations.machinery.labels import Labels
from ensembles.importance.machinery.uncertainty import replicate_error
from ensembles.importance.result import Importance
from ensembles.inputs import parameters

_FEATURES_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShapleyValues:
    """Each feature's share of each prediction.

    ``result["age"]`` holds the values of the feature or group of that name.

    Attributes
    ----------
    values : ndarray of shape (n_rows, n_features) or (n_rows, n_features, n_classes)
        In the units of the response, or of probability.
    base_value : float or ndarray of shape (n_classes,)
        The prediction when no feature is known.
    predictions : ndarray of shape (n_rows,) or (n_rows, n_classes)
        The model's; the base value plus the sum of a row's values.
    feature_names : list of str
        The columns' names in the order of the fit (x0, x1, ... if they have none), or the groups'.
    classes : ndarray or None
    method : {"path-dependent", "interventional"}
    index : sequence
        The rows' labels in a pandas frame; otherwise their positions.
    """

    values: Array
    base_value: Any
    predictions: Array
    feature_names: list[str]
    classes: Array | None
    method: str
    index: Any
    cells: list[tuple[Labels, Array] | None]  # each feature's own values; None for a group

    def __getitem__(self, name: str) -> Array:
        if name not in self.feature_names:
            raise KeyError(f"{name!r} is not among the explained features: {self.feature_names}.")
        return self.values[:, self.feature_names.index(name)]

    def importance(self, of_class: Any = None) -> Importance:
        """Rank the features by mean absolute value: how far each moves predictions, right or wrong.

        Parameters
        ----------
        of_class : label, optional
            Use one class's probability. By default it is half the sum over all classes, which is
            the probability that changes hands.
        """
        if self.classes is None or of_class is not None:
            sizes = np.abs(self._of(self._column(of_class))[0])
        else:
            sizes = sum(np.abs(self.values[..., k]) for k in range(len(self.classes))) / 2  # type: ignore[assignment]
        return Importance(
            feature_names=self.feature_names,
            importances_mean=sizes.mean(axis=0),
            standard_error=replicate_error(sizes),
            error_covers="the explained rows",
            importances=sizes.T,
            replicates="rows",
            measure="mean absolute Shapley value",
            loss="no loss",
            averaging=self.method,
        )

    def to_frame(self) -> Any:
        """A pandas frame of rows × features; for a classifier, ``frame[label]`` is one class's."""
        if self.classes is None:
            return pd.DataFrame(self.values, self.index, self.feature_names, copy=True)
        columns = pd.MultiIndex.from_product(
            [self.classes, self.feature_names], names=["class", "feature"]
        )
        flat = self.values.transpose(0, 2, 1).reshape(len(self.values), -1)
        return pd.DataFrame(flat, self.index, columns, copy=True)

    def plot(self, ax: Any = None, top: int | None = 10, of_class: Any = None) -> Any:
        """A `waterfall` if one row was explained, and a `swarm` if several were."""
        if len(self.values) == 1:
            return self.waterfall(0, ax, top, of_class)
        return self.swarm(ax, top, of_class)

    def waterfall(
        self, row: int = 0, ax: Any = None, top: int | None = 10, of_class: Any = None
    ) -> Any:
        """Draw the steps from the base value to one prediction, and return the matplotlib Axes.

        Parameters
        ----------
        row : int, default=0
            The row's position.
        ax : Axes, optional
            Where to draw; a new figure by default.
        top : int or None, default=10
            How many features to name. The others share one bar.
        of_class : label, optional
            By default the second of two classes, or the likeliest of more.
        """
        n_rows = len(self.values)
        if not isinstance(row, Integral) or not -n_rows <= row < n_rows:
            raise ValueError(f"row must be a position from 0 to {n_rows - 1}; got {row!r}.")
        column = self._column(of_class, [row])
        values, base, predictions = self._of(column)
        shown, rest = _largest(np.abs(values[row]), top)
        names, steps = [self._describe(j, row) for j in shown], list(values[row, shown])
        if len(rest):
            names, steps = [*names, f"{len(rest)} others"], [*steps, values[row, rest].sum()]
        ax = shapley_plots.waterfall(ax, names, np.array(steps), base, predictions[row])
        ax.set_title(f"Row {self.index[row]}", loc="left", parse_math=False)
        quantity = self._quantity(column)
        ax.set_xlabel(
            f"{quantity[0].upper()}{quantity[1:]} ({self.method} Shapley values)", parse_math=False
        )
        return ax

    def swarm(self, ax: Any = None, top: int | None = 10, of_class: Any = None) -> Any:
        """Draw a dot for each row and feature, and return the matplotlib Axes.

        Colour runs from a feature's lowest value to its highest, which are written beside it. Of
        unordered levels, the two that lower and raise the prediction most are coloured and named.
        The parameters are those of `waterfall`.
        """
        column = self._column(of_class)
        values = self._of(column)[0]
        shown = _largest(np.abs(values).mean(axis=0), top)[0]
        lines = [(self.feature_names[j], values[:, j], self.cells[j]) for j in shown]
        ax = shapley_plots.swarm(ax, lines)
        ax.set_xlabel(
            f"Change in the {self._quantity(column)}\n({self.method} Shapley values)",
            parse_math=False,
        )
        return ax

    def __repr__(self) -> str:
        heading, table, footing = self._summary()
        widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
        lines = (
            "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:], strict=True)])
            for first, *rest in table
        )
        return "\n".join([*heading, *lines, *footing])

    def _repr_html_(self) -> str:
        heading, (header, *body), footing = self._summary()
        rows = [_html_row("th", header), *(_html_row("td", cells) for cells in body)]
        above, below = ("<br>".join(map(escape, lines)) for lines in (heading, footing))
        # The classes keep a notebook from reading dollar signs as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{above}</p>'
            f"<table>{''.join(rows)}</table><p>{below}</p></div>"
        )

    def _summary(self) -> tuple[list[str], list[list[str]], list[str]]:
        """The lines above a table, its cells, and the lines below."""
        column = self._column(None)
        values, base, predictions = self._of(column)
        sizes = np.abs(values).mean(axis=0)
        shown, rest = _largest(sizes, _FEATURES_SHOWN)
        show = shapley_plots.formatter(np.abs(values).max())
        heading = [f"{self.method} Shapley values of the {self._quantity(column)}"]
        if len(values) == 1:
            heading += [f"base value {show(base)}, prediction {show(predictions[0])}"]
            table = [["", "share"]]
            table += [[self._describe(j, 0), show(values[0, j], "+")] for j in shown]
        else:
            heading += [f"base value {show(base)}, {len(values):,} rows"]
            table = [["", "mean absolute", "lowest", "highest"]]
            for j in shown:
                ends = show(values[:, j].min(), "+"), show(values[:, j].max(), "+")
                table.append([self.feature_names[j], show(sizes[j]), *ends])
        return heading, table, [f"... and {len(rest)} more: see to_frame()"] * bool(len(rest))

    def _column(self, of_class: Any, rows: Any = slice(None)) -> int | None:
        """The position of a class, or None for a regressor."""
        if self.classes is None:
            if of_class is not None:
                raise ValueError("of_class needs a classifier, but these values are a regressor's.")
            return None
        labels = self.classes.tolist()
        if of_class is None:
            return 1 if len(labels) == 2 else int(self.predictions[rows].sum(axis=0).argmax())
        if of_class not in labels:
            raise ValueError(f"of_class must be one of {labels}; got {of_class!r}.")
        return labels.index(of_class)

    def _of(self, column: int | None) -> tuple[Array, float, Array]:
        if column is None:
            return self.values, self.base_value, self.predictions
        return self.values[..., column], self.base_value[column], self.predictions[:, column]

    def _quantity(self, column: int | None) -> str:
        return "prediction" if self.classes is None else f"probability of {self.classes[column]}"

    def _describe(self, feature: int, row: int) -> str:
        name, cells = self.feature_names[feature], self.cells[feature]
        return name if cells is None else f"{name} = {cells[0].text(cells[1][[row]])[0]}"


def _largest(sizes: Array, top: int | None) -> tuple[Array, Array]:
    """The positions of the ``top`` largest, and of the rest unless that would be only one."""
    order = np.argsort(-sizes, kind="stable")
    if top is None or parameters.integer("top", top, 1) >= len(order) - 1:
        return order, order[:0]
    return order[:top], order[top:]


def _html_row(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
