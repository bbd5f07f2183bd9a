"""What is left of the variance at each correlation and each size of ensemble?"""

from dataclasses import dataclass

import numpy as np

from ensembles import theory
from ensembles.ledger import Number, Result

CHAPTER = "chapters/02-averaging.qmd"

CORRELATIONS = np.linspace(0, 0.9, 19)
SIZES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 70, 100, 140, 200])
N_ENSEMBLES = 60


@dataclass(frozen=True)
class FloorGrid(Result):
    n_ensembles: Number
    correlations: np.ndarray
    sizes: np.ndarray
    variance: np.ndarray  # correlations × sizes
    errors: np.ndarray  # correlations × sizes × ensembles


def run(seed: int = 0) -> FloorGrid:
    rng = np.random.default_rng(seed)
    shared = rng.standard_normal(N_ENSEMBLES)
    own = rng.standard_normal((SIZES[-1], N_ENSEMBLES))
    mean_own = own.cumsum(axis=0)[SIZES - 1] / SIZES[:, None]
    return FloorGrid(
        n_ensembles=Number(N_ENSEMBLES),
        correlations=CORRELATIONS,
        sizes=SIZES,
        variance=theory.variance_of_average(1, CORRELATIONS[:, None], SIZES),
        errors=np.array([rho**0.5 * shared + (1 - rho) ** 0.5 * mean_own for rho in CORRELATIONS]),
    )
