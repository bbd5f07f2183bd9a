"""The rows on which an ensemble's members are scored: test rows, or each member's left-out rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ensembles.arrays import Array
from ensembles.estimators.learners import indexable
from ensembles.inputs import alignment, targets
from ensembles.losses import Loss, read_loss
from ensembles.views import MemberView, Predictor, view
from ensembles.views.tables import take_rows

_CELLS_AT_ONCE = 1 << 18
_CELLS_FOR_LEARNERS = 1 << 21  # they cost too much a call to be asked a few rows at a time
_FEWEST_ROWS = 64


@dataclass(frozen=True)
class ScoredRows:
    """Checked rows, their truth and loss, and which members may predict them."""

    ensemble: MemberView
    X: Any  # in the form that the members take
    loss: Loss
    weights: Array
    in_bag: Array | None  # members × rows; None for test rows

    @classmethod
    def for_test(
        cls, ensemble: Predictor, X: Any, y: Any, sample_weight: Any, loss: Any = None
    ) -> Self:
        """Rows that every member predicts."""
        alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
        model, X, encoded, loss = _read(ensemble, X, y, loss)
        return cls(model, X, loss, targets.read_weights(sample_weight, len(encoded)), None)

    @classmethod
    def out_of_bag(cls, ensemble: Predictor, X: Any, y: Any, loss: Any = None) -> Self:
        """The training rows, weighted as in the fit."""
        alignment.require_same_order(X=X, y=y)
        model, X, encoded, loss = _read(ensemble, X, y, loss)
        draws = model.draws
        draws.require_left_out()
        model.require_training_rows(encoded, loss.truth.astype(float))
        return cls(
            model, X, loss, targets.read_weights(draws.sample_weights, len(encoded)), draws.seen
        )

    def blocks(self, vote: bool) -> Iterator[tuple[slice, Array, Array]]:
        """Yield runs of rows, their predictions, and which of these count.

        The predictions are members × rows × columns, and zero where they do not count.
        """
        members, n_rows = self.ensemble.members, len(self.weights)
        cells = _CELLS_AT_ONCE if self.ensemble.has_trees else _CELLS_FOR_LEARNERS
        step = max(_FEWEST_ROWS, cells // (len(members) * self.ensemble.width))
        table = self.X if self.ensemble.has_trees else indexable(self.X, self.ensemble.schema)
        positions = np.arange(n_rows)
        for start in range(0, n_rows, step):
            rows = slice(start, start + step)
            X = table[rows] if isinstance(table, np.ndarray) else take_rows(table, positions[rows])
            if self.ensemble.has_trees and self.in_bag is not None:
                trees, skipped = self.ensemble.trees, self.in_bag[:, rows]
                predictions = trees.each(X, vote, self.ensemble.n_jobs, skipped)
            else:
                predictions = members.each(X, vote, self.ensemble.n_jobs)
            if self.in_bag is None:
                yield rows, predictions, np.ones(predictions.shape[:2], bool)
            else:
                counted = self.in_bag[:, rows] == 0
                predictions *= counted[..., None]
                yield rows, predictions, counted


def _read(ensemble: Predictor, X: Any, y: Any, loss: Any) -> tuple[MemberView, Any, Array, Loss]:
    model = view(ensemble).of_members()
    model.warn_if_unnamed(X)
    encoded = model.encode(X)
    judge = read_loss(loss, model.classes, y, len(encoded), None)
    return model, model.fit.for_members(X, encoded), encoded, judge
