"""Is out-of-bag permutation importance, divided by its standard error, a z-score?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

import ensembles as en
from ensembles.datasets import Friedman1
from ensembles.importance import average_increases, scale_increases
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/07-measuring-importance.qmd"

N_ROWS, N_SETS, N_SHOWN, N_REAL = 200, 30, 6, 5
SIZES = (25, 50, 100, 200, 400, 800, 1600)
SCALINGS = ("raw", "standard_error")
CUT_OFF = 2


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


def curves(rng: np.random.Generator) -> np.ndarray:
    """Scalings × sizes × features, from the first trees of one large forest."""
    X, y = Friedman1().sample(N_ROWS, rng)
    forest = en.RandomForestRegressor(SIZES[-1], random_state=rng, n_jobs=1).fit(X, y)
    by_tree = en.oob_permutation_importance(forest, X, y, random_state=rng, n_jobs=1).importances.T
    return np.array(
        [
            [average_increases(scale_increases(by_tree[:size], scaling)) for size in SIZES]
            for scaling in SCALINGS
        ]
    )


def run(seed: int = 0) -> ScaledImportance:
    sets = np.array(replicate(curves, N_SETS, seed))[..., N_REAL:]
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
        more_alarms=Claim(
            "adding trees makes noise look significant",
            alarms[:, -1].mean() > 2 * alarms[:, 0].mean(),
        ),
    )
