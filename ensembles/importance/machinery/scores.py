"""Collect increases in loss, batch by batch, and turn them into a result."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.importance.aggregation import average_increases, scale_increases
from ensembles.importance.machinery.groups import Groups
from ensembles.importance.machinery.uncertainty import replicate_error, without_double_count
from ensembles.importance.result import Importance
from ensembles.inputs import parameters
from ensembles.losses import Loss
from ensembles.row_errors import degrees_of_freedom, row_error
from ensembles.views import View


def predictions_for(loss: Loss, model: View, X: Any) -> Array:
    """A model's predictions in the form that ``loss`` takes."""
    as_vote = loss.name == "misclassification"
    if loss.classes is None or model.classes is None:
        return model.predict(X)
    if not (as_vote or loss.is_users or loss.is_joint or model.has_probabilities):
        raise ValueError(
            f"The loss {loss.name!r} needs probabilities, but {model.name} has no "
            "predict_proba. Use loss='roc_auc' or 'misclassification'."
        )
    shares = model.class_scores(X) if loss.is_joint else model.predict(X, as_vote)
    if len(model.classes) == len(loss.classes):
        return shares
    # A fold may lack a class, so columns are matched by label.
    return shares @ (model.classes[:, None] == loss.classes)


@dataclass(frozen=True)
class Outcome:
    """The increases in one loss, and what is known of their error."""

    increases: Array  # replicates × groups
    replicates: str
    original: Array | float
    error: Array | None  # over the rows, if the loss has a value for each
    degrees_of_freedom: float
    pooling: Array | None = None


class Comparison:
    """A model's losses with every feature intact, against which other predictions are scored.

    Each batch of groups gets an `add` for every repeat, and then one `close`.
    """

    def __init__(self, loss: Loss, baseline: Array, n_repeats: int, n_groups: int) -> None:
        self.loss, self.losses = loss, loss(baseline)
        weights = np.ones(len(baseline)) if loss.weights is None else loss.weights
        self.shares = weights / weights.sum()
        self.increases, self.error = np.empty((n_repeats, n_groups)), np.empty(n_groups)
        self._credits: Any = 0.0
        self._has_donors = False

    def add(
        self,
        repeat: int,
        positions: list[int],
        predictions: Iterable[Array],
        donors: Array | None = None,
    ) -> None:
        """Score one array of predictions for each group, and credit the rows and their donors."""
        parts = np.array([(self.loss(each) - self.losses) * self.shares for each in predictions])
        self.increases[repeat, positions] = parts.sum(axis=1)
        self._credits += parts
        if donors is not None:
            self._has_donors = True
            self._credits += [np.bincount(donors, each, len(donors)) for each in parts]

    def close(
        self, positions: list[int], lent: Array | float = 0.0, units: Array | None = None
    ) -> None:
        """Turn the credits into errors. ``lent`` is each row's chance of being a given donor.

        ``units`` says which entries are the same row, if rows are scored more than once.
        """
        clusters = units if self.loss.clusters is None else self.loss.clusters
        error = row_error(self._credits / len(self.increases), self.shares + lent, clusters)
        if self._has_donors:
            error = without_double_count(error, self.increases[:, positions])
        self.error[positions], self._credits = error, 0.0

    def outcome(self, replicates: str, inflation: float = 1.0) -> Outcome:
        if self.loss.is_joint and self.loss.clusters is not None:
            # It fits a level and a spread to the predictions, which few clusters then fit too well.
            freedom = degrees_of_freedom(self.shares, self.loss.clusters)
            inflation *= np.sqrt(freedom / max(freedom - 2, 1))
        return Outcome(
            self.increases,
            replicates,
            self.loss.mean(self.losses),
            inflation * self.error if self.losses.ndim else None,
            self.loss.degrees_of_freedom(),
        )


def summarise(
    groups: Groups, outcomes: list[Outcome], labels: list[Any], scaling: str, **description: str
) -> Importance:
    """The result for the first outcome; any others are those of the classes called ``labels``."""
    whole, *classes = (_result(groups, each, scaling, description) for each in outcomes)
    return replace(whole, by_class=dict(zip(labels, classes, strict=True)) or None)


def _result(groups: Groups, outcome: Outcome, scaling: str, description: Any) -> Importance:
    scaled = scale_increases(outcome.increases, scaling, outcome.original)
    if outcome.error is None or scaling != "raw":
        error, covers, freedom = replicate_error(scaled), f"the {outcome.replicates}", np.inf
    else:
        error, freedom = outcome.error, outcome.degrees_of_freedom
        covers = "the evaluation rows" + " and the shuffles" * (outcome.replicates != "refits")
    return Importance(
        feature_names=groups.names,
        importances_mean=average_increases(scaled, outcome.pooling),
        standard_error=error,
        degrees_of_freedom=freedom,
        error_covers=covers,
        importances=scaled.T,
        replicates=outcome.replicates,
        scaling=scaling,
        baseline=float(np.mean(outcome.original)),
        **description,
    )


def with_classes(loss: Loss, by_class: Any) -> tuple[list[Loss], list[Any]]:
    """``loss`` followed, if asked, by each class's; and those classes' labels."""
    classes = loss.by_class() if parameters.flag("by_class", by_class) else {}
    return [loss, *classes.values()], list(classes)
