"""The answers to the exercises on the uncertainty of a prediction."""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/16-how-sure.qmd"

N_CALIBRATION, COVERAGE, N_TRIALS = 20, 0.9, 20_000


@dataclass(frozen=True)
class SurenessExercises(Result):
    rank: Number
    exact_coverage: Number
    rank_argument_holds: Claim
    mean_error: Number
    bagged_error: Number
    bagged_mean_agrees: Claim


def run(seed: int = 0) -> SurenessExercises:
    rank = int(np.ceil(COVERAGE * (N_CALIBRATION + 1)))
    misses = np.random.default_rng(seed).exponential(size=(N_TRIALS, N_CALIBRATION + 1))
    covered = np.mean(misses[:, 0] <= np.sort(misses[:, 1:])[:, rank - 1])
    X, y = np.zeros((25, 1)), np.arange(25.0)
    bag = en.BaggingRegressor(n_estimators=3000, random_state=seed).fit(X, y)
    exact, found = y.std() / np.sqrt(len(y)), en.prediction_standard_errors(bag, X, X[:1])[0]
    return SurenessExercises(
        rank=Number(rank),
        exact_coverage=Number(rank / (N_CALIBRATION + 1), ".1%"),
        rank_argument_holds=Claim.proved(
            "a simulation agrees", abs(covered - rank / (N_CALIBRATION + 1)) < 0.008
        ),
        mean_error=Number(exact, ".2f"),
        bagged_error=Number.draw(found, ".2f"),
        bagged_mean_agrees=Claim.proved(
            "the usual standard error of a mean", abs(found / exact - 1) < 0.07
        ),
    )
