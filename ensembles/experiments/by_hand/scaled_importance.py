"""Is out-of-bag permutation importance, divided by its standard error, a z-score?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtr

import ensembles as en
from ensembles.datasets import Friedman1, LinearNormal, RegressionProblem
from ensembles.experiments._shared.scores import positive
from ensembles.importance import average_increases, scale_increases
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/08-importance-by-hand.qmd"
SETTING = "200 rows of Friedman 1"

PROBLEM = Friedman1()
N_ROWS, N_SETS, N_SHOWN, N_REAL = 200, 30, 6, 5
SIZES = (25, 50, 100, 200, 400, 800, 1600)
SCALINGS = ("raw", "standard_error")
CUT_OFF = 2
WIDER = {
    "on a linear problem": {"problem": LinearNormal([1] * N_REAL + [0] * 5)},
    "with 800 rows": {"n_rows": 800},
}


@dataclass(frozen=True)
class ScaledImportance(Result):
    n_rows: Number
    n_sets: Number
    n_shown: Number
    few: Number
    many: Number
    cut_off: Number
    sizes: np.ndarray
    curves: dict[str, np.ndarray]
    alarms_by_size: np.ndarray
    alarms_with_few: Number
    alarms_with_many: Number
    nominal: Number
    more_alarms: Claim


def curves(problem: RegressionProblem, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Scalings × sizes × features, from the first trees of one large forest."""
    X, y = problem.sample(n_rows, rng)
    forest = en.RandomForestRegressor(SIZES[-1], random_state=rng, n_jobs=1).fit(X, y)
    by_tree = en.oob_permutation_importance(
        forest, X, y, loss="squared_error", averaging="per_tree", random_state=rng, n_jobs=1
    ).importances.T
    return np.array(
        [
            [average_increases(scale_increases(by_tree[:size], scaling)) for size in SIZES]
            for scaling in SCALINGS
        ]
    )


def run(
    seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS
) -> ScaledImportance:
    sets = np.array(replicate(partial(curves, problem, n_rows), N_SETS, seed))[..., N_REAL:]
    alarms = (np.abs(sets[:, -1]) > CUT_OFF).mean(axis=2)
    return ScaledImportance(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        n_shown=Number(N_SHOWN),
        few=Number(SIZES[0]),
        many=Number(SIZES[-1]),
        cut_off=Number(CUT_OFF),
        sizes=np.array(SIZES),
        curves=dict(zip(SCALINGS, np.concatenate(sets[:N_SHOWN], axis=-1), strict=True)),
        alarms_by_size=alarms.mean(axis=0),
        alarms_with_few=Number.mean(alarms[:, 0], ".0%"),
        alarms_with_many=Number.mean(alarms[:, -1], ".0%"),
        nominal=Number(2 * ndtr(-CUT_OFF), ".0%"),
        more_alarms=Claim.general(
            "adding trees makes noise look significant",
            positive(alarms[:, -1] - alarms[:, 0]),
        ),
    )
