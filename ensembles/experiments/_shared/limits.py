"""Three measures of one forest, each scaled so that independent features give it one target."""

import numpy as np

import ensembles as en
from ensembles.datasets import RegressionProblem

MEASURES = ("shuffled", "dropped", "projected")
N_TREES, N_TEST = 40, 2000


def as_variances(
    problem: RegressionProblem, n_rows: int, n_scored: int, rng: np.random.Generator
) -> np.ndarray:
    """Measures × the first features: half the cost of a shuffle, and the costs of doing without."""
    (X, y), test = problem.sample(n_rows, rng), problem.sample(N_TEST, rng)
    seed, groups = int(rng.integers(2**31)), list(range(n_scored))
    forest = en.RandomForestRegressor(N_TREES, random_state=seed, n_jobs=1).fit(X, y)
    shuffled = en.permutation_importance(
        forest, *test, loss="squared_error", groups=groups, n_repeats=1, random_state=seed, n_jobs=1
    )
    dropped = en.drop_column_importance(forest, X, y, *test, loss="squared_error", groups=groups)
    projected = en.sobol_importance(forest, X, y, groups=groups, n_jobs=1)
    factors = np.array([[1 / 2], [1], [y.var()]])
    return factors * [each.importances_mean for each in (shuffled, dropped, projected)]
