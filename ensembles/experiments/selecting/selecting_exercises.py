"""The answers to the exercises on selecting features."""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.experiments._shared import knockoffs
from ensembles.experiments._shared.scores import above, share
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/13-selecting-features.qmd"
SETTING = "400 rows in which one feature is nearly the square of the other"

N_ROWS, N_SETS, LEVEL = 400, 30, 0.05


@dataclass(frozen=True)
class SelectingExercises(Result):
    rounds_needed: Number
    n_sets: Number
    square_flagged: Number
    wrong_model_fails: Claim


def flags_the_square(rng: np.random.Generator) -> bool:
    x, blur, noise = rng.standard_normal((3, N_ROWS))
    X, y = np.column_stack([x, x**2 + 0.1 * blur]), np.abs(x) + 0.2 * noise
    forest = en.RandomForestRegressor(30, random_state=rng, n_jobs=1)
    return bool(knockoffs.p_values(forest, X, y, rng)[1] <= LEVEL)


def run(seed: int = 0) -> SelectingExercises:
    flagged = share(np.array(replicate(flags_the_square, N_SETS, seed, n_jobs=1)))
    return SelectingExercises(
        rounds_needed=Number(round(1 / 0.01) - 1),
        n_sets=Number(N_SETS),
        square_flagged=flagged,
        wrong_model_fails=Claim("the test has lost its level", above(flagged, 0.5)),
    )
