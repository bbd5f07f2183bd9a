"""What a model predicts for the rows of a table when some of their values are replaced."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.inputs import alignment, parameters
from ensembles.inputs.targets import read_weights
from ensembles.kernels.analysing import crossing
from ensembles.views import MemberView, Predictor, View, tables, view

Advance = Callable[[float], Any]  # told of each share of a call that is done

_ROWS_PREDICTED, _CELLS_PREDICTED = 1 << 15, 1 << 21
_ROWS_CROSSED, _CELLS_CROSSED = 1 << 15, 1 << 22
_CURVE_CELLS_IN_CACHE = 1 << 16
_STEPS_PER_ROW = 100  # for one tree
_STEPS_PER_TASK, _TASKS_AT_ONCE = 4_000_000, 64


class Loan(NamedTuple):
    """At point ``p``, the ``columns`` take the values of the row ``donors[p]`` of ``lender``."""

    columns: list[int]
    lender: Any
    donors: Array


def _ignore(share: float) -> None:
    pass


def _blocks(size: int, most: int) -> list[slice]:
    return threads.spans(size, 0, 1, max(1, most))


class AnyModel:
    """Predicts from altered copies of the table. A prediction has a column for each class."""

    def __init__(self, model: View, X: Any, weights: Array, n_jobs: int | None) -> None:
        self.model, self.X, self.weights, self.n_jobs = model, X, weights, n_jobs
        self.n_rows, self.n_features = X.shape
        self.width = 1 if model.classes is None else len(model.classes)

    def on(self, rows: Array, weights: Array) -> AnyModel:
        """The same for only some of the rows, with new weights."""
        return type(self)(self.model, tables.take_rows(self.X, rows), weights, self.n_jobs)

    def mean(self, values: Array) -> Array:
        """The weighted mean over the rows, which are the first of two axes."""
        return (values * self.weights[:, None]).sum(axis=0) / self.weights.sum()

    def predict(
        self, loans: Sequence[Loan], rows: Array, points: Array, advance: Advance = _ignore
    ) -> Array:
        """The prediction for each of ``rows`` at the corresponding one of ``points``."""
        predictions = np.empty((len(rows), self.width))
        for block in _blocks(len(rows), self._rows_at_once):
            predictions[block] = self._predict(loans, rows[block], points[block])
            advance((block.stop - block.start) / len(rows))
        return predictions

    def individual(self, loans: Sequence[Loan], advance: Advance = _ignore) -> Array:
        """Every row at every point: rows × points × columns."""
        curves = np.empty((self.n_rows, len(loans[0].donors), self.width))
        for points, predictions in self._by_points(loans, advance):
            curves[:, points] = predictions
        return curves

    def average(self, loans: Sequence[Loan], advance: Advance = _ignore) -> Array:
        """The mean over the rows at every point: points × columns."""
        means = [
            self.mean(each.reshape(self.n_rows, -1)) for _, each in self._by_points(loans, advance)
        ]
        return np.concatenate(means).reshape(-1, self.width)

    def at_own_values(self, columns: list[int]) -> Array:
        """The partial dependence on some columns, at each row's values of them."""
        return self.average([Loan(columns, self.X, np.arange(self.n_rows))])

    def with_and_without(self, columns: list[int]) -> tuple[Array, Array]:
        """`at_own_values` for these columns, and for all the others."""
        curves = self.individual([Loan(columns, self.X, np.arange(self.n_rows))])
        first, second = (
            self.mean(each.reshape(self.n_rows, -1)).reshape(self.n_rows, -1)
            for each in (curves, curves.swapaxes(0, 1))
        )
        return first, second

    @property
    def _rows_at_once(self) -> int:
        return min(_ROWS_PREDICTED, _CELLS_PREDICTED // self.n_features)

    def _predict(self, loans: Sequence[Loan], rows: Array, points: Array) -> Array:
        X = tables.take_rows(self.X, rows)
        for columns, lender, donors in loans:
            X = tables.mix(X, columns, lender, donors[points])
        return self.model.predict(X)

    def _by_points(self, loans: Sequence[Loan], advance: Advance) -> Iterator[tuple[slice, Array]]:
        n_points = len(loans[0].donors)
        for block in _blocks(n_points, self._rows_at_once // self.n_rows):
            size = block.stop - block.start
            rows, points = np.divmod(np.arange(self.n_rows * size), size)
            predictions = self.predict(loans, rows, points + block.start)
            advance(size / n_points)
            yield block, predictions.reshape(self.n_rows, size, self.width)


class Forest(AnyModel):
    """Takes all the rows down each tree once, for all the points."""

    def __init__(self, model: MemberView, X: Any, weights: Array, n_jobs: int | None) -> None:
        super().__init__(model, X, weights, n_jobs)
        self.trees, self.vote, self.encode = model.trees, model.vote, model.encode
        self.encoded = model.encode(X)
        self.kind = self.trees.step_for(self.encoded)
        self.uneven = frozen(weights if (weights != 1).any() else weights[:0])

    def individual(self, loans: Sequence[Loan], advance: Advance = _ignore) -> Array:
        points, slots, kind = self._points(loans)
        curves = np.empty((self.n_rows, points.shape[1], self.width))

        def fill(block: slice) -> None:
            crossed = crossing.Crossing(frozen(self.encoded[block].T), self.uneven, points, slots)
            sums = self._sums(crossed, kind, slice(0, len(self.trees)), by_row=True)
            curves[block] = self.trees.widen(sums / len(self.trees))
            advance(len(sums) / self.n_rows)

        work = 10.0 * (_STEPS_PER_ROW + points.shape[1]) * len(self.trees) * self.n_rows
        most = max(1, _CURVE_CELLS_IN_CACHE // points.shape[1])
        threads.run_spans(fill, self.n_rows, work, self.n_jobs, most)
        return curves

    def average(self, loans: Sequence[Loan], advance: Advance = _ignore) -> Array:
        points, slots, kind = self._points(loans)
        sums = np.zeros((points.shape[1], self.trees.width))
        for block in _blocks(self.n_rows, min(_ROWS_CROSSED, _CELLS_CROSSED // self.n_features)):
            rows = frozen(self.encoded[block].T)
            sums += self._total(
                crossing.Crossing(rows, self.uneven[block], points, slots), kind, advance
            )
        return self._as_mean(sums)

    def at_own_values(self, columns: list[int] | Array) -> Array:
        slots = np.full(self.n_features, -1)
        slots[columns] = columns
        crossed = crossing.Crossing(self._by_feature, self.uneven, self._by_feature, frozen(slots))
        return self._as_mean(self._total(crossed, self.kind, _ignore))

    def with_and_without(self, columns: list[int]) -> tuple[Array, Array]:
        others = np.delete(np.arange(self.n_features), columns)
        return self.at_own_values(columns), self.at_own_values(others)

    @cached_property
    def _by_feature(self) -> Array:
        return frozen(self.encoded.T)

    def _lent(self, loan: Loan, points: Array | slice) -> Array:
        lender = self.encoded if loan.lender is self.X else self.encode(loan.lender)
        return lender[loan.donors[points][:, None], loan.columns]

    def _predict(self, loans: Sequence[Loan], rows: Array, points: Array) -> Array:
        X = self.encoded[rows]
        for loan in loans:
            X[:, loan.columns] = self._lent(loan, points)
        return self.trees.average(frozen(X), self.vote, self.n_jobs)

    def _points(self, loans: Sequence[Loan]) -> tuple[Array, Array, np.uint8]:
        points = frozen(np.hstack([self._lent(loan, slice(None)) for loan in loans]).T)
        slots = np.full(self.n_features, -1)
        slots[[column for loan in loans for column in loan.columns]] = np.arange(len(points))
        return points, frozen(slots), max(self.kind, self.trees.step_for(points))

    def _sums(self, crossed: crossing.Crossing, kind: np.uint8, span: slice, by_row: bool) -> Array:
        packed, width = self.trees.packed, self.trees.width
        sums = np.zeros((crossed.rows.shape[1] if by_row else 1, crossed.points.shape[1], width))
        work = crossing.allocate(packed, crossed, width)
        crossing.add_predictions(
            packed, span.start, span.stop, kind, self.vote, crossed, work, by_row, sums
        )
        return sums

    def _total(self, crossed: crossing.Crossing, kind: np.uint8, advance: Advance) -> Array:
        """The sum over trees and rows, cut into the same tasks whatever the number of threads."""
        n_trees, n_rows, n_points = len(self.trees), crossed.rows.shape[1], crossed.points.shape[1]
        steps = _STEPS_PER_ROW * (n_rows + n_points)
        tasks = _blocks(n_trees, _STEPS_PER_TASK // steps)
        n_threads = threads.count_threads(self.n_jobs, steps * n_trees)
        total = np.zeros((n_points, self.trees.width))
        for wave in _blocks(len(tasks), _TASKS_AT_ONCE):
            for sums in threads.run(
                lambda span: self._sums(crossed, kind, span, by_row=False), tasks[wave], n_threads
            ):
                total += sums[0]
            advance((wave.stop - wave.start) / len(tasks) * n_rows / self.n_rows)
        return total

    def _as_mean(self, sums: Array) -> Array:
        return self.trees.widen(sums / (len(self.trees) * self.weights.sum()))


def read_rows(
    model: Predictor, X: Any, sample_weight: Any, n_jobs: int | None
) -> tuple[AnyModel, list[str]]:
    """The model on the rows of ``X`` that have any weight, and the features' names."""
    fitted, n_jobs = view(model), parameters.jobs(n_jobs)
    alignment.require_same_order(X=X, sample_weight=sample_weight)
    X, names = tables.read_table(X, fitted.feature_names)
    weights = read_weights(sample_weight, X.shape[0])
    # Scaling by a power of two is exact, and keeps sums of extreme weights in range.
    weights = np.ldexp(weights, 1 - np.frexp(weights.max())[1])
    if not weights.all():
        X, weights = tables.take_rows(X, np.flatnonzero(weights)), weights[weights > 0]
    if fitted.has_trees:
        return Forest(fitted.of_members(), X, weights, n_jobs), names
    if isinstance(fitted, MemberView):
        fitted.encode(X)  # names the cause if the columns are not those of the fit
    return AnyModel(fitted, X, weights, n_jobs), names
