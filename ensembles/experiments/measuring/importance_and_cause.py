"""Does a feature's importance say what would happen if we changed it?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.experiments._shared.scores import means, positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/07-measuring-importance.qmd"
SETTING = "500 simulated fields"

N_ROWS, N_TREES, N_SETS = 500, 50, 20
FEATURES = ("fertiliser", "clover", "lorries")


@dataclass(frozen=True)
class ImportanceAndCause(Result):
    n_rows: Number
    n_sets: Number
    effect: dict[str, Number]
    mean: dict[str, dict[str, Number]]
    cause_comes_last: Claim


def fields(seed: int, push: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Simulate fields and their harvests, with each feature raised by hand by its `push`."""
    fertiliser, soil, weather, *errors = np.random.default_rng(seed).standard_normal((5, N_ROWS))
    fertiliser = fertiliser + push[0]
    clover = soil + 0.3 * errors[0] + push[1]
    harvest = fertiliser + 2 * soil + 0.5 * weather
    lorries = harvest + errors[1] + push[2]
    return np.column_stack([fertiliser, clover, lorries]), harvest


def measure(rng: np.random.Generator) -> np.ndarray:
    (X, y), test = (fields(seed, np.zeros(3)) for seed in rng.integers(2**31, size=2))
    forest = en.RandomForestRegressor(N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    scores = [
        en.impurity_importance(forest),
        en.permutation_importance(
            forest, *test, loss="squared_error", n_repeats=2, random_state=rng, n_jobs=1
        ),
    ]
    return np.array([each.importances_mean for each in scores])


def run(seed: int = 0) -> ImportanceAndCause:
    scores = np.array(replicate(measure, N_SETS, seed))
    untouched = fields(seed, np.zeros(3))[1]
    effects = [np.mean(fields(seed, push)[1] - untouched) for push in np.eye(3)]
    return ImportanceAndCause(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        effect={name: Number(each, ".0f") for name, each in zip(FEATURES, effects, strict=True)},
        mean={
            "impurity": means(scores[:, 0], FEATURES, ".1f"),
            "held_out": means(scores[:, 1], FEATURES, ".1f"),
        },
        cause_comes_last=Claim(
            "the only feature worth changing comes last on both measures",
            positive(scores[:, :, 1:] - scores[:, :, :1]),
        ),
    )
