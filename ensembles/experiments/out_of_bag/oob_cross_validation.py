"""How does out-of-bag error compare with cross-validation?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ensembles.datasets import Friedman1, RegressionProblem, SineJump
from ensembles.experiments._shared.cross_validation import N_TREES, cross_validated, fit
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "chapters/04-out-of-bag.qmd"
SETTING = "bags on 60 rows of Friedman 1"

PROBLEM = Friedman1()
N_ROWS, N_FRESH, N_SETS = 60, 2000, 100
FOLDS = (2, 5, 10)
OUT_OF_BAG = "Out of bag"
WIDER = {
    "on the sine with a jump": {"problem": SineJump()},
    "with 300 rows": {"n_rows": 300},
}


@dataclass(frozen=True)
class Estimator:
    trees_grown: Number
    bias: Number
    typical_miss: Number


@dataclass(frozen=True)
class OobCrossValidation(Result):
    n_rows: Number
    n_trees: Number
    n_sets: Number
    n_fresh: Number
    true_error: Number
    methods: dict[str, Estimator]
    as_good_as_ten_folds: Claim
    few_folds_overstate: Claim
    agreement: Number
    correlation_with_truth: Number
    does_not_track: Claim
    misses: np.ndarray

    loo_trees_grown: Number
    loo_correlation: Number
    oob_residuals: np.ndarray
    loo_residuals: np.ndarray


def one_data_set(problem: RegressionProblem, n_rows: int, rng: np.random.Generator) -> list[float]:
    (X, y), (X_fresh, y_fresh) = problem.sample(n_rows, rng), problem.sample(N_FRESH, rng)
    bag = fit(X, y, rng)
    held_out = [cross_validated(X, y, np.arange(n_rows) % k, rng) for k in FOLDS]
    estimates = [np.mean((each - y) ** 2) for each in (*held_out, bag.predict_oob(X))]
    return [*estimates, np.mean((bag.predict(X_fresh) - y_fresh) ** 2)]


def run(
    seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS
) -> OobCrossValidation:
    study = partial(one_data_set, problem, n_rows)
    outcomes = np.array(replicate(study, N_SETS, seed, prefer="processes"))
    estimates, truth = outcomes.T[:-1], outcomes.T[-1]
    misses = estimates - truth
    names = [*(f"{k}-fold" for k in FOLDS), OUT_OF_BAG]
    methods = {}
    for name, n_fits, miss in zip(names, (*FOLDS, 0), misses, strict=True):
        typical, error = jackknife(lambda kept: np.sqrt(np.mean(kept**2)), miss)
        methods[name] = Estimator(
            Number(n_fits * N_TREES), Number.mean(miss, "+.1f"), Number(typical, ".1f", error)
        )

    def correlation(a: np.ndarray, b: np.ndarray, format: str) -> Number:
        value, error = jackknife(lambda a, b: np.corrcoef(a, b)[0, 1], a, b)
        return Number(value, format, error)

    with_truth = correlation(estimates[-1], truth, ".1f")
    rng = np.random.default_rng(seed)
    X, y = problem.sample(N_ROWS, rng)
    oob, loo = y - fit(X, y, rng).predict_oob(X), y - cross_validated(X, y, np.arange(N_ROWS), rng)
    return OobCrossValidation(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        n_fresh=Number(N_FRESH),
        true_error=Number.mean(truth, ".1f"),
        methods=methods,
        as_good_as_ten_folds=Claim.general(
            "the out-of-bag estimate is about as accurate as ten-fold cross-validation",
            0.75 < np.sqrt(np.mean(misses[-1] ** 2) / np.mean(misses[-2] ** 2)) < 1.25,
        ),
        few_folds_overstate=Claim(
            "the fewer the folds, the more the error is overstated",
            positive(-np.diff(misses[:-1].T)) and misses[1].mean() > 0,
        ),
        agreement=correlation(estimates[-1], estimates[-2], ".2f"),
        correlation_with_truth=with_truth,
        does_not_track=Claim.general(
            "says little about whether this training set gave a better bag than usual",
            with_truth.value < 0.4,
        ),
        misses=misses,
        loo_trees_grown=Number(N_ROWS * N_TREES),
        loo_correlation=Number.draw(np.corrcoef(oob, loo)[0, 1], ".2f"),
        oob_residuals=oob,
        loo_residuals=loo,
    )
