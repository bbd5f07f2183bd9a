"""How often does an interval around an importance score contain what it aims at?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from sklearn.base import clone

import ensembles as en
from ensembles.datasets import Friedman1, LinearNormal, RegressionProblem
from ensembles.experiments._shared.scores import below
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/11-remedies.qmd"
SETTING = "forests on 100 rows of a linear problem, scored on 400"

PROBLEM = LinearNormal([2, 1, 0], noise=1.0)
FEATURE = 1
N_REPLICATIONS = 250
N_ROWS, N_TEST, N_POPULATION = 100, 400, 8000
N_TREES = 20
N_REPEATS = 10
N_SHOWN = 30
LEVEL = 0.95
WIDER = {
    "on Friedman 1": {"problem": Friedman1(n_features=6)},
    "with 500 training rows": {"n_rows": 500},
}


@dataclass(frozen=True)
class Coverage:
    """How often an interval holds this forest's own importance, and the mean over training sets."""

    own: Number
    typical: Number


@dataclass(frozen=True)
class ImportanceIntervals(Result):
    n_replications: Number
    n_rows: Number
    n_test: Number
    n_population: Number
    n_trees: Number
    n_repeats: Number
    n_shown: Number
    level: Number
    coverage: dict[str, Coverage]
    widening: Number
    shuffles_fall_short: Claim
    rows_keep_promise: Claim
    training_is_left_out: Claim
    example: dict[str, Number]
    misses: np.ndarray  # the estimate less the forest's own importance
    reaches: dict[str, np.ndarray]


def reach(result: en.Importance) -> float:
    return float(result.interval(LEVEL)[1][0] - result.importances_mean[0])


def one_forest(problem: RegressionProblem, n_rows: int, rng: np.random.Generator) -> dict[str, Any]:
    """For each kind of interval: its centre, its half-width and this forest's true score."""
    train, test = problem.sample(n_rows, rng), problem.sample(N_TEST, rng)
    X, y = problem.sample(N_POPULATION, rng)
    forest = en.RandomForestRegressor(
        N_TREES, max_features=2, random_state=int(rng.integers(2**31)), n_jobs=1
    ).fit(*train)
    options: dict[str, Any] = {"loss": "squared_error", "groups": [FEATURE], "random_state": rng}
    shuffled = en.permutation_importance(forest, *test, n_repeats=N_REPEATS, **options)
    dropped = en.drop_column_importance(forest, *train, *test, **options)

    truth = en.permutation_importance(forest, X, y, n_repeats=1, n_jobs=1, **options)
    without = clone(forest).fit(np.delete(train[0], FEATURE, 1), train[1])
    true_drop = np.mean((without.predict(np.delete(X, FEATURE, 1)) - y) ** 2) - truth.baseline
    over_shuffles = stats.t.ppf((1 + LEVEL) / 2, N_REPEATS - 1) * stats.sem(shuffled.importances[0])
    return {
        "shuffles": (shuffled.importances_mean[0], over_shuffles, truth.importances_mean[0]),
        "rows": (shuffled.importances_mean[0], reach(shuffled), truth.importances_mean[0]),
        "drop_column": (dropped.importances_mean[0], reach(dropped), true_drop),
    }


def worked_example(rng: np.random.Generator) -> dict[str, Number]:
    """One score and its two standard errors, computed as the chapter describes."""
    train, (X, y) = PROBLEM.sample(N_ROWS, rng), PROBLEM.sample(N_TEST, rng)
    forest = en.RandomForestRegressor(N_TREES, max_features=2, random_state=rng).fit(*train)
    rises, caused = np.zeros((2, N_REPEATS, N_TEST))
    for own, lent in zip(rises, caused, strict=True):
        donors, mixed = rng.permutation(N_TEST), X.copy()
        mixed[:, FEATURE] = X[donors, FEATURE]
        own[:] = lent[donors] = (forest.predict(mixed) - y) ** 2 - (forest.predict(X) - y) ** 2
    by_row = rises.mean(axis=0)
    spread = np.std(by_row + caused.mean(axis=0), ddof=1)
    return {
        "score": Number.draw(by_row.mean(), ".2f"),
        "over_shuffles": Number.draw(stats.sem(rises.mean(axis=1)), ".2f"),
        "least": Number.draw(by_row.min(), ".0f"),
        "greatest": Number.draw(by_row.max(), ".0f"),
        "spread": Number.draw(spread, ".1f"),
        "over_rows": Number.draw(spread / np.sqrt(N_TEST), ".2f"),
    }


def covered(centres: np.ndarray, reaches: np.ndarray, target: Any) -> Number:
    return Number.mean(np.abs(centres - target) <= reaches, ".0%")


def run(
    seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS
) -> ImportanceIntervals:
    study = partial(one_forest, problem, n_rows)
    outcomes = replicate(study, N_REPLICATIONS, seed, prefer="processes")
    found = {name: np.array([each[name] for each in outcomes]).T for name in outcomes[0]}
    coverage = {
        name: Coverage(covered(centres, reaches, own), covered(centres, reaches, own.mean()))
        for name, (centres, reaches, own) in found.items()
    }
    honest = [coverage[name] for name in ("rows", "drop_column")]
    return ImportanceIntervals(
        n_replications=Number(N_REPLICATIONS),
        n_rows=Number(N_ROWS),
        n_test=Number(N_TEST),
        n_population=Number(N_POPULATION),
        n_trees=Number(N_TREES),
        n_repeats=Number(N_REPEATS),
        n_shown=Number(N_SHOWN),
        level=Number(LEVEL, ".0%"),
        coverage=coverage,
        widening=Number.mean(found["rows"][1] / found["shuffles"][1], ".1f"),
        shuffles_fall_short=Claim.general(
            "the interval over shuffles falls far short", coverage["shuffles"].own.value < 0.7
        ),
        rows_keep_promise=Claim.general(
            "the intervals over rows come close to their promise",
            all(abs(each.own.value - LEVEL) < 0.045 for each in honest),
        ),
        training_is_left_out=Claim(
            "both cover it less often",
            all(below(each.typical, each.own.value) for each in honest),
        ),
        example=worked_example(np.random.default_rng(seed)),
        misses=(found["rows"][0] - found["rows"][2])[:N_SHOWN],
        reaches={name: found[name][1, :N_SHOWN] for name in ("shuffles", "rows")},
    )
