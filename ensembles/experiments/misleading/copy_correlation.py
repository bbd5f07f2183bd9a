"""How does each importance measure change as a copy comes closer to its original?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.datasets import NearCopy
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/09-misleading-importance.qmd"
SETTING = "500 rows of a linear problem with one correlated feature"

N_ROWS, N_TREES, LEAF, N_SETS = 500, 30, 5, 12
CORRELATIONS = (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1)
CANDIDATES = (1, 2, 4)
MEASURES = ("impurity", "permutation", "drop_column")


@dataclass(frozen=True)
class CopyCorrelation(Result):
    n_rows: Number
    n_sets: Number
    correlations: np.ndarray
    candidates: np.ndarray
    scores: dict[str, np.ndarray]
    """By measure: candidates × (original, copy) × correlations."""
    inflates: Claim
    dropping_ignores_copy: Claim


def measure(rng: np.random.Generator) -> np.ndarray:
    """Measures × candidates × (original, copy) × correlations, all from the same random numbers."""
    seed = int(rng.integers(2**31))
    scores = np.empty((len(MEASURES), len(CANDIDATES), 2, len(CORRELATIONS)))
    for k, correlation in enumerate(CORRELATIONS):
        (X, y), test = (NearCopy(correlation).sample(N_ROWS, seed + part) for part in (0, 1))
        for i, m in enumerate(CANDIDATES):
            forest = en.RandomForestRegressor(
                N_TREES, max_features=m, min_samples_leaf=LEAF, random_state=seed, n_jobs=1
            ).fit(X, y)
            shuffled = en.permutation_importance(
                forest, *test, loss="squared_error", n_repeats=1, random_state=seed, n_jobs=1
            )
            scores[:, i, :, k] = (
                forest.feature_importances_[:2],
                shuffled.importances_mean[:2],
                en.drop_column_importance(
                    forest, X, y, *test, loss="squared_error", groups=[0, 1]
                ).importances_mean,
            )
    return scores


def run(seed: int = 0) -> CopyCorrelation:
    sets = np.array(replicate(measure, N_SETS, seed))
    scores = dict(zip(MEASURES, sets.mean(axis=0), strict=True))
    return CopyCorrelation(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        correlations=np.array(CORRELATIONS),
        candidates=np.array(CANDIDATES),
        scores=scores,
        inflates=Claim(
            "impurity and permutation importance both credit a copy that is merely well correlated",
            positive(sets[:, :2, :2, 1, CORRELATIONS.index(0.9)] - sets[:, :2, :2, 1, 0]),
        ),
        dropping_ignores_copy=Claim(
            "drop-column importance gives the copy next to nothing throughout",
            bool(scores["drop_column"][:, 1].max() < 0.1 * scores["drop_column"][:, 0, 0].min()),
        ),
    )
