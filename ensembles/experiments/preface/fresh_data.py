"""How much do a tree and a bag of trees change from one training set to the next?"""

from dataclasses import dataclass

import numpy as np

from ensembles import BaggingRegressor, DecisionTreeRegressor
from ensembles.experiments._shared.scores import positive
from ensembles.experiments._shared.sine import N_ROWS, N_TREES, PROBLEM
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "index.qmd"
SETTING = "the sine with a jump, with 100 rows"

N_SETS = 12
GRID = PROBLEM.grid(500)


@dataclass(frozen=True)
class FreshData(Result):
    n_sets: Number
    n_trees: Number
    bags_stay_closer: Claim
    grid: np.ndarray
    truth: np.ndarray
    trees: np.ndarray
    bags: np.ndarray


def fit_both(rng: np.random.Generator) -> list[np.ndarray]:
    X, y = PROBLEM.sample(N_ROWS, rng)
    models = DecisionTreeRegressor(), BaggingRegressor(n_estimators=N_TREES, random_state=rng)
    return [model.fit(X, y).predict(GRID) for model in models]


def run(seed: int = 0) -> FreshData:
    trees, bags = np.swapaxes(replicate(fit_both, N_SETS, seed, n_jobs=1), 0, 1)
    truth = PROBLEM.truth(GRID)
    return FreshData(
        n_sets=Number(N_SETS),
        n_trees=Number(N_TREES),
        bags_stay_closer=Claim(
            "the averages stay closer to the truth",
            positive(np.mean((trees - truth) ** 2 - (bags - truth) ** 2, axis=1)),
        ),
        grid=GRID[:, 0],
        truth=truth,
        trees=trees,
        bags=bags,
    )
