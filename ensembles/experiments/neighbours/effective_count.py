"""Does the effective number of neighbours tell how much noise a forest averages away?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ensembles import RandomForestRegressor, forest_weights
from ensembles.datasets import Friedman1, RegressionProblem, SineRidge
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "500 rows of a sine along one of two features"

PROBLEM = SineRidge()
N_ROWS, N_TREES, N_QUERIES = 500, 100, 100
LEAVES, SHOWN = (1, 2, 5, 10, 20, 40), 5
N_INPUT_SETS, N_REDRAWS = 12, 4
WIDER = {
    "on Friedman 1": {"problem": Friedman1()},
    "with 2,000 rows": {"n_rows": 2000},
}


@dataclass(frozen=True)
class EffectiveCount(Result):
    leaf: Number
    promised: Number
    delivered: Number
    smallest: Number
    exceeds_leaf: Claim
    overstates: Claim
    leaves: np.ndarray
    promised_by_leaf: np.ndarray
    delivered_by_leaf: np.ndarray


def variances(problem: RegressionProblem, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """For each leaf size: the sum of squared weights, and variance over noise variance."""
    X, queries = problem.inputs(n_rows, rng), problem.inputs(N_QUERIES, rng)
    responses = problem.truth(X) + problem.noise * rng.standard_normal((N_REDRAWS, n_rows))
    # One seed for every redraw holds the bootstrap samples still, so that only the noise varies.
    forest = RandomForestRegressor(
        N_TREES, max_features=None, random_state=int(rng.integers(2**32)), n_jobs=1
    )
    found = []
    for leaf in LEAVES:
        forest.set_params(min_samples_leaf=leaf)
        predictions = [forest.fit(X, y).predict(queries) for y in responses]
        squares = forest_weights(forest, X, queries).power(2).sum() / N_QUERIES
        found.append([squares, np.var(predictions, axis=0, ddof=1).mean() / problem.noise**2])
    return np.transpose(found)


def run(
    seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS
) -> EffectiveCount:
    (promised, delivered), errors = jackknife(
        lambda v: 1 / v.mean(axis=0),
        replicate(partial(variances, problem, n_rows), N_INPUT_SETS, seed),
    )
    shown = LEAVES.index(SHOWN)
    return EffectiveCount(
        leaf=Number(SHOWN),
        promised=Number(promised[shown], ".0f", errors[0, shown]),
        delivered=Number(delivered[shown], ".0f", errors[1, shown]),
        smallest=Number(promised[0], ".0f", errors[0, 0]),
        exceeds_leaf=Claim.general(
            "the forest has more neighbours than the least leaf size",
            bool((promised > LEAVES).all()),
        ),
        overstates=Claim.general(
            "the formula promises more than the forest delivers", bool((promised > delivered).all())
        ),
        leaves=np.array(LEAVES),
        promised_by_leaf=promised,
        delivered_by_leaf=delivered,
    )
