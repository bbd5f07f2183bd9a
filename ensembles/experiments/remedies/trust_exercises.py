"""What are the answers to the exercises on choosing a measure?"""

import math
from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.datasets import trials
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/11-remedies.qmd"
SETTING = "120 rows of the exercises' problems"

N_REPLICATIONS = 60
N_ROWS = 120
N_TREES = 40


@dataclass(frozen=True)
class TrustExercises(Result):
    conditional: Number
    drop_column: Number
    smallest_p: Number
    smallest_bonferroni: Number
    permutations_needed: Number
    n_replications: Number
    bowl_plain: Number
    bowl_conditional: Number
    bowl_is_missed: Claim
    step_free: Number
    step_bound: Number
    step_is_scored: Claim


def bowl(rng: np.random.Generator) -> list[float]:
    """The plain and the conditional score of a useless feature that is the square of the cause."""
    x = rng.standard_normal(N_ROWS)
    X = np.column_stack([x, x**2 + 0.1 * rng.standard_normal(N_ROWS)])
    y = np.abs(x) + 0.2 * rng.standard_normal(N_ROWS)
    forest = en.RandomForestRegressor(N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    return [
        en.oob_permutation_importance(
            forest,
            X,
            y,
            loss="squared_error",
            averaging="per_tree",
            conditional=how,
            random_state=0,
        )["x1"]
        for how in (False, True)
    ]


def cost_of_dropping_noise(rng: np.random.Generator) -> list[float]:
    """The rise in test error without one noise feature, with m left free and with m held."""
    (X, y), (X_test, y_test) = trials.near_copy(N_ROWS, rng), trials.near_copy(1000, rng)
    errors = []
    for d, m in [(6, 1 / 3), (5, 1 / 3), (5, 2)]:
        forest = en.RandomForestRegressor(N_TREES, max_features=m, random_state=rng, n_jobs=1)
        errors.append(np.mean((forest.fit(X[:, :d], y).predict(X_test[:, :d]) - y_test) ** 2))
    return [error - errors[0] for error in errors[1:]]


def run(seed: int = 0) -> TrustExercises:
    plain, conditional = np.transpose(replicate(bowl, N_REPLICATIONS, (seed, 0)))
    free, bound = np.transpose(replicate(cost_of_dropping_noise, N_REPLICATIONS, (seed, 1)))
    slope, correlation, n_features, n_permutations, level = 3, 0.8, 50, 99, 0.05
    return TrustExercises(
        conditional=Number(2 * slope**2 * (1 - correlation**2), ".2f"),
        drop_column=Number(slope**2 * (1 - correlation**2), ".2f"),
        smallest_p=Number(1 / (n_permutations + 1)),
        smallest_bonferroni=Number(n_features / (n_permutations + 1)),
        permutations_needed=Number(math.ceil(n_features / level) - 1),
        n_replications=Number(N_REPLICATIONS),
        bowl_plain=Number.mean(plain, ".2f"),
        bowl_conditional=Number.mean(conditional, ".2f"),
        bowl_is_missed=Claim(
            "conditioning removes little of the credit", conditional.mean() > 0.7 * plain.mean()
        ),
        step_free=Number.mean(free, ".2f"),
        step_bound=Number.mean(bound, ".2f"),
        step_is_scored=Claim(
            "the useless feature seems to matter only when $m$ is left free",
            free.mean() > 0.05 and bound.mean() < 0.02,
        ),
    )
