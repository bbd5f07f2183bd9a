"""Do our forests reach the test errors that Breiman (2001) published for his simulated problems?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ensembles import RandomForestClassifier, RandomForestRegressor, datasets
from ensembles.ledger import Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "appendices/reproduction.qmd"

N_TREES, HIS_RUNS, OUR_RUNS, LEAST_SPLIT = 100, 50, 100, 5
CLASSIFICATION_ROWS, REGRESSION_ROWS = (300, 3000), (200, 2000)
PROBLEMS = {
    "waveform": (datasets.Waveform(), ".1%"),
    "twonorm": (datasets.Twonorm(), ".1%"),
    "threenorm": (datasets.Threenorm(), ".1%"),
    "ringnorm": (datasets.Ringnorm(), ".1%"),
    "friedman1": (datasets.Friedman1(), ".2f"),
    "friedman2": (datasets.Friedman2(), ",.0f"),
    "friedman3": (datasets.Friedman3(), ".4f"),
}


@dataclass(frozen=True)
class Row:
    error: Number
    chance: Number  # the standard error of the difference between his mean and ours


@dataclass(frozen=True)
class BreimanTables(Result):
    n_trees: Number
    his_runs: Number
    our_runs: Number
    least_split: Number
    classification_rows: tuple[Number, ...]
    regression_rows: tuple[Number, ...]
    rows: dict[str, Row]


def error_of_one_run(problem: Any, rng: np.random.Generator) -> float:
    shared: dict[str, Any] = {"n_estimators": N_TREES, "random_state": rng, "n_jobs": 1}
    if isinstance(problem, datasets.ClassificationProblem):
        training, (X, y) = (problem.sample(n, rng) for n in CLASSIFICATION_ROWS)
        forest = RandomForestClassifier(max_features=1, voting="hard", **shared)
        return np.mean(forest.fit(*training).predict(X) != y)
    training, (X, y) = (problem.sample(n, rng) for n in REGRESSION_ROWS)
    bag = RandomForestRegressor(max_features=None, min_samples_split=LEAST_SPLIT, **shared)
    return np.mean((bag.fit(*training).predict(X) - y) ** 2)


def run(seed: int = 0) -> BreimanTables:
    rows = {}
    for index, (name, (problem, digits)) in enumerate(PROBLEMS.items()):
        errors = replicate(partial(error_of_one_run, problem), OUR_RUNS, (seed, index))
        chance, its_error = jackknife(
            lambda runs: runs.std(ddof=1) * np.sqrt(1 / HIS_RUNS + 1 / OUR_RUNS), errors
        )
        finer = digits.replace(".1%", ".2%")
        rows[name] = Row(Number.mean(errors, digits), Number(chance, finer, its_error))
    return BreimanTables(
        n_trees=Number(N_TREES),
        his_runs=Number(HIS_RUNS),
        our_runs=Number(OUR_RUNS),
        least_split=Number(LEAST_SPLIT),
        classification_rows=tuple(map(Number, CLASSIFICATION_ROWS)),
        regression_rows=tuple(map(Number, REGRESSION_ROWS)),
        rows=rows,
    )
