"""The values at which a feature's effect is read."""

from dataclasses import dataclass, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from ensembles.arrays import Array
from ensembles.explanations.machinery.labels import Labels, read_column
from ensembles.explanations.machinery.substitution import AnyModel, Loan
from ensembles.inputs import parameters
from ensembles.inputs.columns import from_array
from ensembles.views import tables

_RUG_MARKS = 200


@dataclass(frozen=True, eq=False)
class Axis:
    """One feature's grid, as a result keeps it."""

    name: str
    labels: Labels
    codes: Array  # NaN for a gap
    rug: Array  # the codes at evenly spaced quantiles of the rows

    @property
    def values(self) -> Array:
        return self.labels.values(self.codes)

    @property
    def text(self) -> list[str]:
        return self.labels.text(self.codes)


class Feature:
    """One column of the rows, from which grids are chosen."""

    def __init__(self, rows: AnyModel, position: int, name: str) -> None:
        self.X, self.position, self.name = rows.X, position, name
        self.labels, self.codes = read_column(rows.model, rows.X, position)
        # NaNs count as one value, which comes last.
        self.distinct, self.firsts, self.inverse = np.unique(
            self.codes, return_index=True, return_inverse=True
        )
        self.totals = np.bincount(self.inverse, rows.weights)
        self.finite = np.flatnonzero(np.isfinite(self.distinct))
        if not len(self.finite):
            raise ValueError(f"Feature {name!r} has no values in X: every one is missing.")

    def grid(self, grid: Any, to_ends: bool = False) -> tuple[Axis, Loan]:
        """A grid of the given values, or of at most the given number of those that occur.

        Those are the commonest levels, or quantiles, and then a gap if there is any. With
        ``to_ends`` the quantiles run from the least value to the greatest, with no gap.
        """
        if np.ndim(grid):
            return self._given(list(grid))
        size = parameters.integer("grid", grid, 2)
        chosen = self.finite
        if len(chosen) > size and not self.labels.has_order:
            chosen = np.sort(chosen[np.argsort(-self.totals[chosen], kind="stable")[:size]])
        elif len(chosen) > size:
            chosen = self._spread(size, to_ends)
        if np.isnan(self.distinct[-1]) and not (to_ends and self.labels.has_order):
            chosen = np.append(chosen, len(self.distinct) - 1)
        return self._among_rows(chosen)

    def nearest(self, axis: Axis) -> Array:
        """For each row, the point of the grid that stands for it, or -1."""
        order = np.argsort(axis.codes, kind="stable")
        codes = axis.codes[order]
        found = np.searchsorted(codes, self.distinct).clip(max=len(codes) - 1)
        gaps = np.isnan(self.distinct)
        same = (codes[found] == self.distinct) | (gaps & np.isnan(codes[found]))
        known = codes[~np.isnan(codes)]
        if not self.labels.has_levels and len(known):
            found[~gaps] = np.searchsorted(known[:-1] / 2 + known[1:] / 2, self.distinct[~gaps])
            same |= ~gaps
        return np.where(same, order[found], -1)[self.inverse]

    def _quantiles(self, shares: Array) -> Array:
        running = self.totals[self.finite].cumsum()
        return self.finite[np.searchsorted(running, shares * running[-1])]

    def _spread(self, size: int, to_ends: bool) -> Array:
        shares = (np.arange(size) + 0.5) / size
        if to_ends:
            # Even shares would make one long step of each tail, and move its rows far.
            even = np.arange(size) / (size - 1)
            shares = even * even * (3 - 2 * even)
        chosen = np.unique(self._quantiles(shares))
        # Where one value fills many quantiles, as zero often does, the others get their places.
        rest, spare = np.setdiff1d(self.finite, chosen), size - len(chosen)
        return np.union1d(chosen, rest[(2 * np.arange(spare) + 1) * len(rest) // (2 * spare or 1)])

    def _axis(self, codes: Array) -> Axis:
        marks = self._quantiles((np.arange(_RUG_MARKS) + 0.5) / _RUG_MARKS)
        return Axis(self.name, self.labels, codes, self.distinct[marks])

    def _among_rows(self, chosen: Array) -> tuple[Axis, Loan]:
        return self._axis(self.distinct[chosen]), Loan([self.position], self.X, self.firsts[chosen])

    def _given(self, values: list[Any]) -> tuple[Axis, Loan]:
        if not values or any(isinstance(value, list | np.ndarray) for value in values):
            raise ValueError(f"The grid of {self.name!r} must be a flat list of values, not empty.")
        column = from_array(np.fromiter(values, object), repr(self.name), self.labels.has_levels)
        if self.labels.has_levels:
            places = {level: k for k, level in enumerate(self.labels.values(self.distinct))}
            if unknown := [level for level in column.values if level not in places]:
                raise ValueError(f"The grid has {unknown[0]!r}, which no row has as {self.name!r}.")
            return self._among_rows(np.array([places[level] for level in column.values]))
        codes = np.empty(len(values))
        try:
            codes[:] = self.labels.encoding.apply(column, repr(self.name))
        except ValueError as error:
            raise ValueError(
                f"Feature {self.name!r} holds {self.labels.encoding.kind}, and so must its grid; "
                f"got {values[:3]}."
            ) from error
        if np.isinf(codes).any():
            raise ValueError(f"The grid of {self.name!r} has an infinite value.")
        lender = tables.take_rows(self.X, np.zeros(len(codes), np.intp))
        lender = _with_column(lender, self.position, self.labels.values(codes))
        return self._axis(codes), Loan([self.position], lender, np.arange(len(codes)))


def reordered(axis: Axis, loan: Loan, order: Array) -> tuple[Axis, Loan]:
    """The same grid in another order."""
    return replace(axis, codes=axis.codes[order]), loan._replace(donors=loan.donors[order])


def _with_column(X: Any, position: int, values: Array) -> Any:
    """``X`` with other values in a column. Integers become floats; times keep their type."""
    if sparse.issparse(X):
        return type(X)(_with_column(X.toarray(), position, values))
    if isinstance(X, np.ndarray):
        X = X.astype(object if X.dtype.kind in "OUS" else np.result_type(X, values))
        X[:, position] = values
        return X
    frame = nw.from_native(X, eager_only=True)
    old = list(frame.iter_columns())[position]
    given = values.tolist() if values.dtype == object else values
    new = nw.new_series(old.name, given, backend=frame.implementation)
    if old.dtype.is_temporal():
        new = new.cast(old.dtype)
    elif values.dtype.kind == "f":
        new = new.fill_nan(None)
    if not nw.dependencies.is_pandas_dataframe(X):
        return frame.with_columns(new).to_native()
    X = X.copy()
    X.isetitem(position, new.to_native().set_axis(X.index))
    return X
