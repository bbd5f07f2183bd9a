"""What ``oob_score=`` asks for, and the attributes that it adds to a fit."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
lazy from sklearn.metrics import accuracy_score, r2_score

from ensembles.arrays import Array
from ensembles.estimators.training import TrainingSet
from ensembles.inputs import parameters, targets
from ensembles.losses import RANKINGS, read_loss


def is_wanted(oob_score: Any, for_classifier: bool) -> bool:
    """Check an ``oob_score=`` argument."""
    if isinstance(oob_score, str) and for_classifier:
        return bool(parameters.option("oob_score", oob_score, RANKINGS))
    return callable(oob_score) or parameters.flag("oob_score", oob_score)


def attributes(
    oob_score: Any, average: Array, data: TrainingSet, weights: Array | None
) -> dict[str, Any]:
    """The out-of-bag predictions, which are NaN for a row that has none, and their score."""
    scored = ~np.isnan(average[:, 0]) & (data.sample_weights > 0)
    weights = None if weights is None else weights[scored]
    score = _score(oob_score, data.response[scored], average[scored], data.classes, weights)
    if data.classes is None:
        return {"oob_prediction_": average[:, 0], "oob_score_": score}
    return {"oob_decision_function_": average, "oob_score_": score}


def _score(
    asked: Any, response: Array, average: Array, classes: Array | None, weights: Array | None
) -> float:
    weighting = {} if weights is None else {"sample_weight": weights}
    if classes is None:
        return (asked if callable(asked) else r2_score)(response, average[:, 0], **weighting)
    codes = response.astype(np.intp)
    if isinstance(asked, str):
        loss = read_loss(asked, np.arange(len(classes)), codes, len(codes), weights)
        # A fold may hold one class, which should not stop its fit.
        return 1 - loss.mean(loss(average)) if loss.is_defined() else np.nan
    classes = targets.for_metrics(classes)
    labels = classes[codes]
    columns = 1 if len(classes) == 2 else slice(None)

    def on_probabilities(shares: Array) -> float:
        return asked(labels.copy(), shares[:, columns].copy(), **weighting)

    if callable(asked) and _reads_probabilities(on_probabilities, codes, len(classes)):
        return on_probabilities(average)
    score = asked if callable(asked) else accuracy_score
    return score(labels, classes[average.argmax(axis=1)], **weighting)


def _reads_probabilities(score: Callable[[Array], float], codes: Array, n_classes: int) -> bool:
    """Whether a user's function would be misled by predicted labels, as AUC and log loss are.

    Such a function tells good probabilities from bad, and either goes by their order alone or
    refuses or clips other numbers. One that takes any, as a mean absolute error does, gets labels.
    """

    def value(guesses: Array, confidence: float) -> float:
        certain = guesses[:, None] == np.arange(n_classes)
        try:
            with warnings.catch_warnings(action="ignore"):
                return float(score(confidence * certain + (1 - confidence) / n_classes))
        except ArithmeticError, LookupError, TypeError, ValueError:
            return np.nan

    good, bad = value(codes, 0.8), value((codes + 1) % n_classes, 0.8)
    if not np.isfinite([good, bad]).all() or good == bad:
        return False
    beyond = value(codes, 3.0)
    return good == value(codes, 0.4) or not np.isfinite(beyond) or beyond == value(codes, 5.0)
