"""How well do proximities fill in missing values, and what does the filling leak?"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import sem

from ensembles import RandomForestClassifier, impute
from ensembles.datasets import Waveform
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "300 rows of waveform, with values hidden at random"

PROBLEM = Waveform()
N_ROWS, N_TREES, LEAF, MISSING = 300, 100, 5, 0.3
SHOWN = 6
N_REPLICATIONS = 50


@dataclass(frozen=True)
class ProximityImputation(Result):
    n_features: Number
    shown: Number
    missing: Number
    n_replications: Number
    mean_error: Number
    forest_error: Number
    noise_variance: Number
    coin_before: Number
    coin_after: Number
    beats_the_mean: Claim
    leaks: Claim
    hidden: np.ndarray
    by_proximity: np.ndarray
    column_mean: np.ndarray


def study(rng: np.random.Generator) -> tuple[list[float], np.ndarray]:
    """Two imputation errors and two out-of-bag errors on random labels; and one column."""
    X, y = PROBLEM.sample(N_ROWS, rng)
    gaps = rng.random(X.shape) < MISSING
    gappy = np.where(gaps, np.nan, X)
    forest = RandomForestClassifier(
        N_TREES, min_samples_leaf=LEAF, oob_score=True, random_state=rng, n_jobs=1
    )
    filled, means = impute(forest.fit(gappy, y), gappy), np.nanmean(gappy, axis=0)

    coins = rng.integers(2, size=N_ROWS)
    before = 1 - forest.fit(gappy, coins).oob_score_
    after = 1 - forest.fit(impute(forest, gappy), coins).oob_score_
    errors = [np.mean((guess - X)[gaps] ** 2) for guess in (means, filled)]
    column = np.array([X[:, SHOWN], filled[:, SHOWN], np.full(N_ROWS, means[SHOWN])])
    return [*errors, before, after], column[:, gaps[:, SHOWN]]


def run(seed: int = 0) -> ProximityImputation:
    draws = replicate(study, N_REPLICATIONS, seed)
    by_mean, by_forest, before, after = np.transpose([errors for errors, _ in draws])
    hidden, by_proximity, column_mean = draws[0][1]
    return ProximityImputation(
        n_features=Number(PROBLEM.n_features),
        shown=Number(SHOWN + 1),
        missing=Number(MISSING, ".0%"),
        n_replications=Number(N_REPLICATIONS),
        mean_error=Number.mean(by_mean, ".2f"),
        forest_error=Number.mean(by_forest, ".2f"),
        noise_variance=Number(1),
        coin_before=Number.mean(before, ".0%"),
        coin_after=Number.mean(after, ".0%"),
        beats_the_mean=Claim(
            "more than half of the avoidable error", by_forest.mean() - 1 < (by_mean.mean() - 1) / 2
        ),
        leaks=Claim("the forest seems to predict coin tosses", after.mean() + 3 * sem(after) < 0.5),
        hidden=hidden,
        by_proximity=by_proximity,
        column_mean=column_mean,
    )
