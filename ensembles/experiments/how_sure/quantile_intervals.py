"""Do quantiles under the forest's weights give intervals that cover what they promise?"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from ensembles import RandomForestRegressor, forest_quantiles
from ensembles.datasets import SineRidge
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/16-how-sure.qmd"
SETTING = "leaves of ten, on 1,000 rows of a wave whose noise grows"

PROBLEM = SineRidge(n_features=5)
N_ROWS, N_TEST, N_TREES, CANDIDATES, LEAF = 1000, 1000, 100, 3, 10
LEVELS = (0.05, 0.95)
N_REPLICATIONS = 30


@dataclass(frozen=True)
class Coverage:
    overall: Number
    quiet: Number
    noisy: Number


@dataclass(frozen=True)
class QuantileIntervals(Result):
    n_rows: Number
    n_features: Number
    leaf: Number
    n_replications: Number
    low: Number
    high: Number
    promised: Number
    weighted: Coverage
    constant: Coverage
    both_right_overall: Claim
    constant_is_uneven: Claim
    weighted_is_closer: Claim
    x: np.ndarray
    y: np.ndarray
    grid: np.ndarray
    true_band: np.ndarray
    weighted_band: np.ndarray
    constant_band: np.ndarray


def noise_sd(X: np.ndarray) -> np.ndarray:
    return 0.1 + 0.7 * X[:, 0]


def sample(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    X = PROBLEM.inputs(n, rng)
    return X, PROBLEM.truth(X) + noise_sd(X) * rng.standard_normal(n)


def fit(X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> RandomForestRegressor:
    return RandomForestRegressor(
        N_TREES, max_features=CANDIDATES, min_samples_leaf=LEAF, random_state=rng, n_jobs=1
    ).fit(X, y)


def bands(
    forest: RandomForestRegressor, X: np.ndarray, y: np.ndarray, new: np.ndarray
) -> list[np.ndarray]:
    """Intervals from the weights, and from the quantiles of all out-of-bag residuals."""
    constant = forest.predict(new) + np.quantile(y - forest.predict_oob(X), LEVELS)[:, None]
    return [forest_quantiles(forest, X, y, new, levels=LEVELS), constant]


def coverages(rng: np.random.Generator) -> list[float]:
    (X, y), (new, actual) = sample(N_ROWS, rng), sample(N_TEST, rng)
    forest, found = fit(X, y, rng), []
    for low, high in bands(forest, X, y, new):
        inside = (low <= actual) & (actual <= high)
        found += [inside.mean(), inside[new[:, 0] < 0.25].mean(), inside[new[:, 0] > 0.75].mean()]
    return found


def run(seed: int = 0) -> QuantileIntervals:
    runs = np.array(replicate(coverages, N_REPLICATIONS, seed))
    found, promised = [Number.mean(column, ".0%") for column in runs.T], LEVELS[1] - LEVELS[0]
    weighted, constant = runs.mean(axis=0).reshape(2, 3) - promised

    rng = np.random.default_rng(seed)
    X, y = sample(N_ROWS, rng)
    line = np.full((200, PROBLEM.n_features), 0.5)
    line[:, 0] = np.linspace(0, 1, len(line))
    weighted_band, constant_band = bands(fit(X, y, rng), X, y, line)
    return QuantileIntervals(
        n_rows=Number(N_ROWS),
        n_features=Number(PROBLEM.n_features),
        leaf=Number(LEAF),
        n_replications=Number(N_REPLICATIONS),
        low=Number(LEVELS[0], ".0%"),
        high=Number(LEVELS[1], ".0%"),
        promised=Number(promised, ".0%"),
        weighted=Coverage(*found[:3]),
        constant=Coverage(*found[3:]),
        both_right_overall=Claim(
            "both kinds of interval are about right on average",
            max(abs(weighted[0]), abs(constant[0])) < 0.02,
        ),
        constant_is_uneven=Claim(
            "too wide where the noise is small and too narrow where it is large",
            constant[1] > 0.05 and constant[2] < -0.05,
        ),
        weighted_is_closer=Claim(
            "the weighted quantiles come closer at both ends",
            bool((np.abs(weighted[1:]) < np.abs(constant[1:])).all()),
        ),
        x=X[:, 0],
        y=y,
        grid=line[:, 0],
        true_band=PROBLEM.truth(line) + np.outer(norm.ppf(LEVELS), noise_sd(line)),
        weighted_band=weighted_band,
        constant_band=constant_band,
    )
