"""Collect increases in loss, batch by batch, and turn them into a result."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.importance.aggregation import average_increases, scale_increases
from ensembles.importance.machinery.groups import Groups
from ensembles.importance.machinery.uncertainty import replicate_error
from ensembles.importance.result import Importance
from ensembles.losses import Loss
from ensembles.views import View


def predictions_for(loss: Loss, model: View, X: Any) -> Array:
    """A model's predictions in the form that ``loss`` takes."""
    as_vote = loss.name == "misclassification"
    if loss.classes is None or model.classes is None:
        return model.predict(X)
    if not (as_vote or loss.is_users or model.has_probabilities):
        raise ValueError(
            f"The loss {loss.name!r} needs probabilities, but {model.name} has no "
            "predict_proba. Use loss='misclassification'."
        )
    shares = model.predict(X, as_vote)
    if len(model.classes) == len(loss.classes):
        return shares
    # A fold may lack a class, so columns are matched by label.
    return shares @ (model.classes[:, None] == loss.classes)


class Comparison:
    """A model's losses with every feature intact, against which other predictions are scored."""

    def __init__(self, loss: Loss, baseline: Array) -> None:
        self.loss, self.losses = loss, loss(baseline)
        self.baseline = loss.mean(self.losses)
        self.by_row = self.losses.ndim == 1
        weights = np.ones(len(baseline)) if loss.weights is None else loss.weights
        self.shares = weights / weights.sum()

    def parts(self, predictions: Iterable[Array]) -> Array:
        """Each row's part of the increase in mean loss: one row for each of ``predictions``."""
        return np.array([(self.loss(each) - self.losses) * self.shares for each in predictions])


def summarise(
    groups: Groups,
    increases: Array,
    error: Array | None,
    *,
    replicates: str,
    scaling: str,
    original: Array | float,
    pooling: Array | None = None,
    **description: str,
) -> Importance:
    """The result for ``increases`` (replicates × groups); ``error`` is the one over rows."""
    scaled = scale_increases(increases, scaling, original)
    if error is None or scaling != "raw":
        error, covers = replicate_error(scaled), f"the {replicates}"
    else:
        covers = "the evaluation rows" + (" and the shuffles" if replicates != "refits" else "")
    return Importance(
        feature_names=groups.names,
        importances_mean=average_increases(scaled, pooling),
        standard_error=error,
        error_covers=covers,
        importances=scaled.T,
        replicates=replicates,
        scaling=scaling,
        baseline=float(np.mean(original)),
        **description,  # type: ignore[arg-type]
    )
