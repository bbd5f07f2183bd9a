"""The losses by which predictions are judged.

A loss takes the truth (a response, or a position among the classes) and predictions with one
column for a regressor and one for each class for a classifier, and returns a value for each row.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.inputs import targets

_UNSEEN = -1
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

    def __call__(self, predictions: Array, rows: Any = slice(None)) -> Array:
        """The loss of each of ``rows``; or their mean, if that is all a user's function gives."""
        if not self.is_users:
            return self.function(self.truth[rows], predictions)
        labels = self.labels[rows]
        predictions = predictions[:, 0] if self.classes is None else predictions
        losses = np.asarray(self.function(labels, predictions), float)
        if losses.ndim == 0 and self.weights is not None:
            weights = self.weights[rows]
            losses = np.asarray(self.function(labels, predictions, sample_weight=weights), float)
        if losses.shape not in ((), labels.shape):
            raise ValueError(
                f"The loss must return one number, or one for each of the {len(labels)} rows, "
                f"but it returned shape {losses.shape}."
            )
        if not np.isfinite(losses).all():
            raise ValueError(f"The loss {self.name} returned NaN or infinity.")
        return losses

    def mean(self, losses: Array) -> float:
        """The weighted mean of what a call on every row returned."""
        return float(np.average(losses, weights=self.weights) if losses.ndim else losses)

    def on(self, rows: Array) -> "Loss":
        """The same loss on some of the rows."""
        weights = None if self.weights is None else self.weights[rows]
        own = self.truth[rows], self.labels[rows], weights
        return Loss(self.name, self.function, self.is_users, self.classes, *own)


def read_loss(loss: Any, classes: Array | None, y: Any, n_rows: int, sample_weight: Any) -> Loss:
    """Check a ``loss=`` argument, ``y`` and the weights; a regressor has no ``classes``."""
    named, task = (_REGRESSION, "regressor") if classes is None else (_CLASSIFICATION, "classifier")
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
    if callable(name):
        return Loss(
            getattr(name, "__name__", "custom"), name, True, classes, truth, labels, weights
        )
    return Loss(name, named[name], False, classes, truth, labels, weights)
