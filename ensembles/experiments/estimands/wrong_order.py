"""With correlated features, does unlimited data put permutation scores in the right order?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.datasets import RegressionProblem
from ensembles.experiments._shared.formula import Formula
from ensembles.experiments._shared.limits import as_variances
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/10-importance-limits.qmd"
SETTING = "the switch problem of Bénard, Da Veiga and Scornet, with 250 to 8,000 rows"

SIZES, N_SETS = (250, 500, 1000, 2000, 4000, 8000), 10
STRONG, CLOSE, LOOSE, NOISE_SHARE = 1.5, 0.9, 0.6, 0.1
# The mean squares of the two products, and the mean of each.
SQUARES = np.array([STRONG**2 * (1 + 2 * CLOSE**2), 1 + 2 * LOOSE**2])
MEANS = np.array([STRONG * CLOSE, LOOSE])
VARIANCE = (SQUARES.mean() - MEANS.mean() ** 2) / (1 - NOISE_SHARE)


class Switch(RegressionProblem):
    """The sign of x₃ chooses between the products of two correlated pairs."""

    noise = float(np.sqrt(NOISE_SHARE * VARIANCE))

    def inputs(self, n: int, rng: np.random.Generator) -> np.ndarray:
        X = rng.standard_normal((n, 5))
        for j, r in ((1, CLOSE), (4, LOOSE)):
            X[:, j] = r * X[:, j - 1] + np.sqrt(1 - r * r) * X[:, j]
        return X

    def truth(self, X: np.ndarray) -> np.ndarray:
        return np.where(X[:, 2] > 0, STRONG * X[:, 0] * X[:, 1], X[:, 3] * X[:, 4])


@dataclass(frozen=True)
class WrongOrder(Result):
    n_sets: Number
    largest: Number
    constants: dict[str, Number]
    total: dict[str, Number]
    shuffled: dict[str, Number]
    order_is_wrong: Claim
    forest_overrates: Claim
    others_find_the_switch: Claim
    others_near_totals: Claim
    sizes: np.ndarray
    totals: np.ndarray
    scores: np.ndarray  # sizes × measures × features


def total_indices() -> np.ndarray:
    first, last = STRONG**2 * (1 - CLOSE**2) / 2, (1 - LOOSE**2) / 2
    switch = (SQUARES.sum() - 2 * MEANS.prod()) / 4
    return np.array([first, first, switch, last, last]) / VARIANCE


def run(seed: int = 0) -> WrongOrder:
    problem, totals, named = Switch(), total_indices(), {"x1": 0, "x3": 2, "x4": 3}
    perfect = en.permutation_importance(
        Formula(problem.truth),
        *problem.sample(200_000, seed),
        loss="squared_error",
        random_state=seed,
    )
    halved, errors = np.array([perfect.importances_mean, perfect.standard_error]) / (2 * VARIANCE)
    found = np.stack(
        [replicate(partial(as_variances, problem, n, 5), N_SETS, seed) for n in SIZES], 1
    )
    shuffled, others = found[:, -1, 0] / VARIANCE, found[:, -1, 1:] / VARIANCE
    return WrongOrder(
        n_sets=Number(N_SETS),
        largest=Number(SIZES[-1]),
        constants={
            "strong": Number(STRONG),
            "close": Number(CLOSE),
            "loose": Number(LOOSE),
            "noise": Number(NOISE_SHARE, ".0%"),
        },
        total={name: Number(totals[j], ".2f") for name, j in named.items()},
        shuffled={name: Number(halved[j], ".2f", errors[j]) for name, j in named.items()},
        order_is_wrong=Claim.proved(
            "the feature with the least of its own comes first",
            halved.argmax() < 2 and totals.argmin() < 2,
        ),
        forest_overrates=Claim(
            "shuffling puts the close pair well above the loose one",
            positive(shuffled[:, :2].mean(axis=1) - 1.5 * shuffled[:, 3:].mean(axis=1)),
        ),
        others_find_the_switch=Claim(
            "both leave the switch far ahead of the rest",
            positive(others[..., 2] - 2 * np.delete(others, 2, axis=2).max(axis=2)),
        ),
        others_near_totals=Claim(
            "they come close to the total indices",
            np.allclose(others.mean(axis=0), totals, atol=0.05),
        ),
        sizes=np.array(SIZES),
        totals=totals,
        scores=found.mean(axis=0) / VARIANCE,
    )
