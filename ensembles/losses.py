"""The losses by which predictions are judged.

A loss takes the truth (a response, or a position among the classes) and predictions with one
column for a regressor and one for each class for a classifier, and returns a value for each row.
A joint loss is one minus a score of `agreement`, and its values hold only for those rows together.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ensembles import agreement, row_errors
from ensembles.arrays import Array
from ensembles.inputs import targets

_UNSEEN = -1
_HUGE = 1e100
_LEAST_PROBABILITY = np.finfo(float).eps


def _true_share(truth: Array, shares: Array) -> Array:
    return shares[np.arange(len(truth)), truth] * (truth != _UNSEEN)


def _brier(truth: Array, shares: Array) -> Array:
    misses = shares - (truth[:, None] == np.arange(shares.shape[1]))
    total = np.einsum("ij,ij->i", misses, misses) + (truth == _UNSEEN)
    # scikit-learn's convention: with two classes, the squared error of one probability.
    return total / 2 if shares.shape[1] == 2 else total


def _log_loss(truth: Array, shares: Array) -> Array:
    return -np.log(np.maximum(_true_share(truth, shares), _LEAST_PROBABILITY))


_Function = Callable[[Array, Array], Array]
_REGRESSION: dict[str, _Function] = {
    "squared_error": lambda truth, predicted: (predicted[:, 0] - truth) ** 2,
    "absolute_error": lambda truth, predicted: np.abs(predicted[:, 0] - truth),
}
_CLASSIFICATION: dict[str, _Function] = {
    "misclassification": lambda truth, shares: (shares.argmax(axis=1) != truth).astype(float),
    "brier": _brier,
    "log_loss": _log_loss,
}
RANKINGS = {"roc_auc": agreement.roc_auc, "average_precision": agreement.average_precision}
_CORRELATION = {"correlation": agreement.correlation}


@dataclass(frozen=True)
class Loss:
    """A loss, and the truth of the rows that it is measured on."""

    name: str
    function: Callable[..., Any]
    is_users: bool
    classes: Array | None
    truth: Array
    labels: Array  # the truth as a user's function expects it
    weights: Array | None
    clusters: Array | None = None
    is_joint: bool = False
    ranked_class: int | None = None  # the one class that a joint loss sets against the rest

    def __call__(self, predictions: Array, rows: Any = slice(None)) -> Array:
        """The loss of each of ``rows``; or their mean, if that is all a user's function gives."""
        if self.is_joint:
            return self._joint(predictions, rows)
        if not self.is_users:
            return self.function(self.truth[rows], predictions)
        losses = self._ask_user(predictions, rows)
        if not np.isfinite(losses).all():
            raise ValueError(f"The loss {self.name} returned NaN or infinity.")
        return losses

    def mean(self, losses: Array) -> float:
        """The weighted mean of what a call on every row returned."""
        return float(np.average(losses, weights=self.weights) if losses.ndim else losses)

    def on(self, rows: Array) -> Loss:
        """The same loss on some of the rows."""
        return replace(
            self,
            truth=self.truth[rows],
            labels=self.labels[rows],
            weights=None if self.weights is None else self.weights[rows],
            clusters=None if self.clusters is None else self.clusters[rows],
        )

    def is_defined(self, rows: Any = slice(None)) -> bool:
        """Whether it has a value on these rows. A joint loss needs truths that differ."""
        truth = self._present(rows)
        if not (self.is_joint and len(truth)):
            return bool(len(truth))
        return bool(truth.min() < truth.max() if self.classes is None else self._ranked(truth))

    def degrees_of_freedom(self) -> float:
        """Those of its standard error, which few clusters or a rare class to rank make small."""
        weights = np.ones(len(self.truth)) if self.weights is None else self.weights
        of_clusters = row_errors.degrees_of_freedom(weights, self.clusters)
        if not self.is_joint or self.classes is None:
            return of_clusters
        truth = self._present()
        kinds = truth if self.ranked_class is None else truth == self.ranked_class
        counts = np.unique(kinds, return_counts=True)[1].astype(float)
        # Welch's formula, for a sum of one mean from each class.
        of_classes = np.sum(1 / counts) ** 2 / np.sum(counts**-2 / np.maximum(counts - 1, 1))
        return min(of_clusters, float(of_classes))

    def by_class(self) -> dict[Any, Loss]:
        """For each class present: its ranking against the rest, or the loss of its own rows."""
        if self.classes is None:
            raise ValueError("by_class=True needs a classifier.")
        labels, losses = self.classes.tolist(), {}
        for k in np.setdiff1d(self._present(), _UNSEEN).tolist():
            own = (self.truth == k) * (1.0 if self.weights is None else self.weights)
            losses[labels[k]] = (
                replace(self, ranked_class=k) if self.is_joint else replace(self, weights=own)
            )
        return losses

    def require_lower_is_better(self) -> None:
        """Raise if a user's function rates good predictions above bad ones, as a score does."""
        good = self.truth[:, None] if self.classes is None else _certain(self.truth, self.classes)
        good = 0.9 * good + 0.1 * good.mean(axis=0)
        order, bad = np.argsort(self.truth, kind="stable"), np.empty_like(good)
        bad[order] = good[order[::-1]]
        with np.errstate(all="ignore"):
            of_good, of_bad = (self.mean(self._ask_user(each)) for each in (good, bad))
        if of_good > of_bad and not np.isclose(of_good, of_bad, atol=0):
            raise ValueError(
                f"{self.name} is a score, not a loss: it gives {of_good:.3g} to good predictions "
                f"and {of_bad:.3g} to bad ones. Pass a function that returns its negative."
            )

    def _present(self, rows: Any = slice(None)) -> Array:
        truth = self.truth[rows]
        return truth if self.weights is None else truth[self.weights[rows] > 0]

    def _ranked(self, truth: Array) -> list[int]:
        """The classes to set against the rest. Of two, the second stands for both."""
        assert self.classes is not None
        counts = np.bincount(truth - _UNSEEN, minlength=len(self.classes) + 1)[1:]
        ranked = np.flatnonzero((counts > 0) & (counts < len(truth))).tolist()
        if self.ranked_class is not None:
            return [k for k in ranked if k == self.ranked_class]
        return ranked[-1:] if len(self.classes) == 2 else ranked

    def _joint(self, predictions: Array, rows: Any) -> Array:
        if not self.is_defined(rows):
            raise ValueError(
                f"The loss {self.name!r} compares rows, but y is the same in all that are scored. "
                f"Use loss={'squared_error' if self.classes is None else 'brier'!r}."
            )
        truth = self.truth[rows]
        weights = np.ones(len(truth)) if self.weights is None else self.weights[rows]
        if self.classes is None:
            return 1 - self.function(truth, predictions[:, 0], weights)
        ranked = self._ranked(self._present(rows))
        scores = (self.function(truth == k, predictions[:, k], weights) for k in ranked)
        return 1 - sum(scores, np.zeros(len(truth))) / len(ranked)

    def _ask_user(self, predictions: Array, rows: Any = slice(None)) -> Array:
        """The function gets copies, which it may change."""
        labels = self.labels[rows]
        predictions = predictions[:, 0] if self.classes is None else predictions
        losses = np.array(self.function(labels.copy(), predictions.copy()), float)
        if losses.ndim == 0 and self.weights is not None:
            weighting = {"sample_weight": self.weights[rows].copy()}
            losses = np.array(self.function(labels.copy(), predictions.copy(), **weighting), float)
        if losses.shape not in ((), labels.shape):
            raise ValueError(
                f"The loss must return one number, or one for each of the {len(labels)} rows, "
                f"but it returned shape {losses.shape}."
            )
        return losses


def _certain(truth: Array, classes: Array) -> Array:
    """All probability on the true class, or on the first if the model does not know that one."""
    return (np.maximum(truth, 0)[:, None] == np.arange(len(classes))).astype(float)


def read_loss(
    loss: Any,
    classes: Array | None,
    y: Any,
    n_rows: int,
    sample_weight: Any,
    clusters: Array | None = None,
) -> Loss:
    """Check a ``loss=`` argument, ``y`` and the weights; a regressor has no ``classes``.

    None means squared error or misclassification.
    """
    by_row, task = (
        (_REGRESSION, "regressor") if classes is None else (_CLASSIFICATION, "classifier")
    )
    named: dict[str, Any] = by_row | (_CORRELATION if classes is None else RANKINGS)
    name = next(iter(named)) if loss is None else loss
    if not callable(name) and not (isinstance(name, str) and name in named):
        raise ValueError(
            f"The loss {loss!r} does not suit a {task}. Use {', '.join(map(repr, named))} or a "
            "function of the true and the predicted values."
        )
    if classes is None:
        labels = truth = targets.read_response(y, n_rows)
    else:
        found, codes = targets.read_labels(y, n_rows)
        positions = {label: position for position, label in enumerate(classes.tolist())}
        truth = np.array([positions.get(label, _UNSEEN) for label in found.tolist()])[codes]
        labels = found[codes]
        if (truth == _UNSEEN).all():
            raise ValueError(f"y holds none of the model's classes, which are {list(positions)}.")
    weights = None if sample_weight is None else targets.read_weights(sample_weight, n_rows)
    if weights is not None and weights.max() > _HUGE:
        weights = weights / weights.max()  # or their sum could overflow
    rows = classes, truth, labels, weights, clusters
    if not callable(name):
        return Loss(name, named[name], False, *rows, is_joint=name not in by_row)
    users = Loss(getattr(name, "__name__", "custom"), name, True, *rows)
    users.require_lower_is_better()
    return users


def default_for_importance(plain: Loss) -> Loss:
    """The joint loss on the same rows; ``plain`` itself if their truths are all the same.

    A shuffle or a refit changes how widely predictions spread. Any loss of single rows then moves,
    even if the predictions say nothing about the truth.
    """
    name, score = next(iter((_CORRELATION if plain.classes is None else RANKINGS).items()))
    joint = replace(plain, name=name, function=score, is_joint=True)
    return joint if joint.is_defined() else plain
