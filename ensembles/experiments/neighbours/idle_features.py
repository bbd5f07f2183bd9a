"""What do irrelevant features cost a forest, and what do they cost nearest neighbours?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from ensembles import RandomForestRegressor
from ensembles.datasets import SineRidge
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "500 rows of a sine along one feature"

N_ROWS, N_TEST, N_TREES, LEAF, MOST_NEAREST = 500, 200, 50, 5, 100
IDLE = (0, 1, 2, 4, 9, 19)
N_REPLICATIONS = 20


@dataclass(frozen=True)
class IdleFeatures(Result):
    n_replications: Number
    n_trees: Number
    most_idle: Number
    forest_error: Number
    nearest_error: Number
    third_error: Number
    nearest_wins_alone: Claim
    forest_hardly_minds: Claim
    small_m_minds: Claim
    idle: np.ndarray
    forest: np.ndarray
    nearest: np.ndarray


def errors(n_idle: int, rng: np.random.Generator) -> np.ndarray:
    """Squared distance from the truth: two forests, then the k nearest rows for every k."""
    problem = SineRidge(n_features=1 + n_idle)
    (X, y), new = problem.sample(N_ROWS, rng), problem.inputs(N_TEST, rng)
    forests = [
        RandomForestRegressor(
            N_TREES, max_features=m, min_samples_leaf=LEAF, random_state=rng, n_jobs=1
        )
        .fit(X, y)
        .predict(new)
        for m in (None, 1 / 3)
    ]
    by_distance = y[np.argsort(cdist(new, X), axis=1)[:, :MOST_NEAREST]]
    nearest = by_distance.cumsum(axis=1) / np.arange(1, MOST_NEAREST + 1)
    return np.mean((np.vstack([forests, nearest.T]) - problem.truth(new)) ** 2, axis=1)


def run(seed: int = 0) -> IdleFeatures:
    runs = np.array([replicate(partial(errors, k), N_REPLICATIONS, (seed, k)) for k in IDLE])
    forest, third = runs[..., 0], runs[..., 1]
    nearest = np.array([run[:, 2 + run[:, 2:].mean(axis=0).argmin()] for run in runs])
    return IdleFeatures(
        n_replications=Number(N_REPLICATIONS),
        n_trees=Number(N_TREES),
        most_idle=Number(IDLE[-1]),
        forest_error=Number.mean(forest[-1], ".3f"),
        nearest_error=Number.mean(nearest[-1], ".2f"),
        third_error=Number.mean(third[-1], ".3f"),
        nearest_wins_alone=Claim(
            "with no irrelevant feature, nearest neighbours win",
            positive(forest[0] - nearest[0]),
        ),
        forest_hardly_minds=Claim(
            "the forest's error hardly moves", forest.mean(axis=1).max() < 1.4 * forest[0].mean()
        ),
        small_m_minds=Claim(
            "the error lies between the two",
            positive(third[-1] - forest[-1]) and positive(nearest[-1] - third[-1]),
        ),
        idle=np.array(IDLE),
        forest=forest.mean(axis=1),
        nearest=nearest.mean(axis=1),
    )
