"""The answers to the exercises on Shapley values."""

from dataclasses import dataclass
from functools import partial

import ensembles as en
from ensembles.experiments._shared import credit
from ensembles.experiments._shared.coalitions import over_all_orders
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/15-shapley.qmd"
SETTING = "the table credit_data"

R, N_BACKGROUND = 0.9, 100


@dataclass(frozen=True)
class ShapleyExercises(Result):
    either: tuple[Number, ...]
    variance_shares: tuple[Number, ...]
    gap_share: Number
    gap_vanishes: Claim


def locked_door(known: tuple[int, ...]) -> float:
    """One, once the first feature and either of the others are known."""
    return float(0 in known and len(known) > 1)


def explained_variance(r: float, known: tuple[int, ...]) -> float:
    """Of 2 x₁, by the best prediction from the known features."""
    return 4.0 if 0 in known else 4 * r * r * len(known)


def run(seed: int = 0) -> ShapleyExercises:
    X, X_test, y, _ = credit.applicants(seed)
    forest = credit.fit(X, y, seed)
    applicant = X_test[forest.predict_proba(X_test)[:, 1] > 0.5][:1]
    backgrounds = {"all": X, "alike": X[X["Income"].isna()]}
    shares = {
        name: en.shapley_values(forest, applicant, rows[:N_BACKGROUND])["Income"][0, 1]
        for name, rows in backgrounds.items()
    }
    return ShapleyExercises(
        either=tuple(Number(value, ".3f") for value in over_all_orders(locked_door, 3)[:2]),
        variance_shares=tuple(
            Number(value, ".2f") for value in over_all_orders(partial(explained_variance, R), 2)
        ),
        gap_share=Number.draw(shares["all"], ".2f"),
        gap_vanishes=Claim.draw("exactly zero", shares["alike"] == 0),
    )
