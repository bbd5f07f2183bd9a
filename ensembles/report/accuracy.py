"""The forest's error on rows that it had not seen, beside the baselines'."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from ensembles.agreement import correlation, roc_auc
from ensembles.arrays import Array
from ensembles.ledger import Claim, Number
from ensembles.report import linear
from ensembles.report.trial import Trial
from ensembles.report.wording import digits_for, estimate, verdict


@dataclass(frozen=True)
class Accuracy:
    """`scores` are by model, then by measure. `found` is whether the forest beat chance."""

    found: bool
    scores: dict[str, dict[str, Number]]
    against_constant: Claim
    against_linear: Claim
    linear_finds_more: bool
    n_trees: Number
    leaf: Number
    most_linear_rows: Number | None


def measure_accuracy(trial: Trial) -> Accuracy:
    """Score each model, and compare their squared errors row by row."""
    losses = {
        name: ((predicted - trial.truth) ** 2).sum(axis=1)
        for name, predicted in trial.predicted.items()
    }

    # In folds each row both teaches and tests, which can double the variance.
    reuse = 2**0.5 if len(trial.study.folds) > 1 else 1.0

    def beats(winner: str, loser: str) -> bool:
        gain, _, margin = trial.mean(losses[loser] - losses[winner])
        return bool(gain > reuse * margin + 1e-9 * losses["constant"].mean())

    is_closer = beats("forest", "constant")
    # Twice the usual margin, since this is a second chance.
    agreement, _, margin = trial.mean(agreement_by_row(trial.truth, trial.predicted["forest"]))
    is_ordered = bool(agreement - 2 * reuse * margin > (0.5 if trial.study.classes else 0))
    found, score = is_closer or is_ordered, _for_classes if trial.study.classes else _for_numbers
    is_sampled = len(trial.study.folds[0].train) > linear.MOST_ROWS
    return Accuracy(
        found=found,
        scores={
            name: score(trial, name) | {"explained": _explained(trial, own, losses["constant"])}
            for name, own in losses.items()
        },
        against_constant=verdict(
            (is_closer, "is clearly better than always guessing the average"),
            (
                is_ordered,
                "sorts the rows better than chance, but is not clearly closer than the average",
            ),
            (True, "was not clearly better than always guessing the average"),
        ),
        against_linear=verdict(
            (beats("forest", "linear"), "The forest is clearly better than a linear model"),
            (beats("linear", "forest"), "A linear model is clearly better than the forest"),
            (True, "The test cannot tell the forest from a linear model"),
        ),
        linear_finds_more=not found and beats("linear", "constant"),
        n_trees=Number(trial.forest.n_estimators),
        leaf=Number.draw(trial.forest.min_samples_leaf),
        most_linear_rows=Number(linear.MOST_ROWS) if is_sampled else None,
    )


def agreement_by_row(truth: Array, predicted: Array) -> Array:
    """Values whose mean is the rank correlation, or the mean AUC of each class against the rest."""
    weights = np.ones(len(truth))
    if truth.shape[1] == 1:
        return correlation(rankdata(truth), rankdata(predicted), weights)
    present = [k for k, share in enumerate(truth.mean(axis=0)) if 0 < share < 1]
    return np.mean([roc_auc(truth[:, k] > 0, predicted[:, k], weights) for k in present], axis=0)


def _explained(trial: Trial, losses: Array, constants: Array) -> Number:
    """The share of the constant's squared error that is gone, with the error of that ratio."""
    ratio = losses.mean() / constants.mean()
    return estimate(trial.mean(1 - ratio - (losses - ratio * constants) / constants.mean()), ".0%")


def _for_numbers(trial: Trial, name: str) -> dict[str, Number]:
    misses = np.abs(trial.predicted[name] - trial.truth)[:, 0]
    square, error, _ = trial.mean(misses**2)
    form = digits_for(
        max(np.abs(trial.predicted["forest"] - trial.truth).mean(), 1e-3 * trial.truth.std())
    )
    return {
        "miss": estimate(trial.mean(misses), form),
        "rmse": Number.draw(square**0.5, form, error / (2 * square**0.5 or 1)),
    }


def _for_classes(trial: Trial, name: str) -> dict[str, Number]:
    predicted = trial.predicted[name]
    is_right = predicted.argmax(axis=1) == trial.truth.argmax(axis=1)
    # The constant differs a little between folds, which is no ranking.
    ranked = np.zeros_like(predicted) if name == "constant" else predicted
    return {
        "right": estimate(trial.mean(is_right), ".1%"),
        "auc": estimate(trial.mean(agreement_by_row(trial.truth, ranked)), ".3f"),
    }
