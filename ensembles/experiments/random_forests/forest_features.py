"""How do a forest's error, bias, variance and correlation depend on the number of candidates?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestRegressor
from ensembles.datasets import Friedman1, LinearNormal, RegressionProblem
from ensembles.diagnostics.bias_variance import paired
from ensembles.experiments._shared.forest_sweeps import (
    N_ROWS,
    N_TREES,
    curve,
    estimate,
    forest,
    sweep,
)
from ensembles.experiments._shared.scores import above
from ensembles.experiments._shared.terms import N_INPUTS, ratio
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/05-random-forests.qmd"
SETTING = "200 rows of Friedman 1"

PROBLEM, N_SETS = Friedman1(), 30
ROOT_TREES, DEFAULT, FLAT_FROM, FLAT_WITHIN = 1000, 3, 6, 0.05
LINE, N_AVERAGED, N_SHOWN = np.linspace(0, 1, 31), 50, 10
TERMS = ("error", "squared_bias", "variance", "member_error", "member_variance", "correlation")
WIDER = {
    "on a linear problem": {"problem": LinearNormal([3, 2, 2, 1, 1, 0, 0, 0, 0, 0])},
    "with 800 rows": {"n_rows": 800},
}


@dataclass(frozen=True)
class Terms:
    squared_bias: Number
    member_variance: Number
    correlation: Number
    variance: Number
    error: Number


@dataclass(frozen=True)
class ForestFeatures(Result):
    n_rows: Number
    n_trees: Number
    n_sets: Number
    n_inputs: Number
    default: Number

    root_trees: Number
    favourite_share: dict[int, Number]
    root_shares: dict[int, np.ndarray]

    by_m: dict[int, Terms]
    uncorrected: Number
    best_m: Number
    flat_from: Number
    flat_within: Number
    trees_improve: Claim
    correlation_rises: Claim
    trade: Claim
    bias_dominates: Claim
    flat: Claim
    m: np.ndarray
    curves: dict[str, np.ndarray]

    flattens: Claim
    line: np.ndarray
    true_effect: np.ndarray
    effects: np.ndarray  # m × training sets × places on the line


def root_shares(m: int, seed: int) -> np.ndarray:
    """Return the share of trees whose first split is on each feature."""
    X, y = Friedman1().sample(N_ROWS, seed)
    stumps = RandomForestRegressor(ROOT_TREES, max_features=m, max_depth=1, random_state=seed)
    # A stump gives all its importance to the one feature that it splits on.
    return stumps.fit(X, y).feature_importances_


def effect(predict: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Set x₄ to each value of `LINE` in turn, and average over the other features."""
    X = np.tile(Friedman1().inputs(N_AVERAGED, np.random.default_rng(0)), (len(LINE), 1))
    X[:, 3] = LINE.repeat(N_AVERAGED)
    return predict(X).reshape(len(LINE), -1).mean(axis=1)


def fitted_effects(m: int, seed: int) -> list[np.ndarray]:
    """The effect of x₄ in the forests of a few training sets, the same ones for every m."""

    def fit(rng: np.random.Generator) -> np.ndarray:
        X, y = Friedman1().sample(N_ROWS, rng)
        return effect(forest(m, random_state=rng, n_jobs=1).fit(X, y).predict)

    return replicate(fit, N_SHOWN, seed)


def run(
    seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS
) -> ForestFeatures:
    d = Friedman1().n_features
    studies = sweep(forest, range(1, d + 1), problem, N_SETS, seed, n_rows)
    curves = {term: curve(studies, term) for term in TERMS}
    errors, roots = curves["error"], {m: root_shares(m, seed) for m in (d, DEFAULT, 1)}
    favourite = roots[d].argmax()
    naive, naive_error = paired(lambda study: study.variance / study.member_variance, studies[1])
    formats = {"squared_bias": ".1f", "member_variance": ".0f", "correlation": ".3f"}
    formats |= {"variance": ".1f", "error": ".1f"}
    true_effect = effect(Friedman1().truth)
    effects = np.array([fitted_effects(m, seed) for m in studies])
    rises = (effects[..., -1] - effects[..., 0]).mean(axis=1) / np.ptp(true_effect)
    return ForestFeatures(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        n_inputs=Number(N_INPUTS),
        default=Number(DEFAULT),
        root_trees=Number(ROOT_TREES),
        favourite_share={m: Number.draw(shares[favourite], ".0%") for m, shares in roots.items()},
        root_shares=roots,
        by_m={
            m: Terms(**{term: estimate(studies[m], term, formats[term]) for term in formats})
            for m in (1, DEFAULT, 7, d)
        },
        uncorrected=Number(naive, ".3f", naive_error),
        best_m=Number.draw(int(errors.argmin()) + 1),
        flat_from=Number(FLAT_FROM),
        flat_within=Number(FLAT_WITHIN, ".0%"),
        trees_improve=Claim(
            "a single tree is best when it may choose among all the features",
            curves["member_error"].argmin() == d - 1,
        ),
        correlation_rises=Claim(
            "every extra candidate makes the trees more alike",
            bool(np.all(np.diff(curves["correlation"]) > 0)),
        ),
        trade=Claim.general(
            "fewer candidates give less correlated trees and a forest with less variance, but more "
            "bias",
            above(ratio("correlation", studies[d], studies[DEFAULT]), 1)
            and above(ratio("variance", studies[d], studies[DEFAULT]), 1)
            and above(ratio("squared_bias", studies[DEFAULT], studies[d]), 1),
        ),
        bias_dominates=Claim(
            "most of the error is bias", bool(np.all(curves["squared_bias"] > errors / 2))
        ),
        flat=Claim(
            "the error is almost flat",
            errors[FLAT_FROM - 1 :].max() < (1 + FLAT_WITHIN) * errors.min(),
        ),
        m=np.array(list(studies)),
        curves=curves,
        flattens=Claim(
            "with one candidate the forests find less than half of the true rise",
            rises[0] < 0.5 < rises[-1],
        ),
        line=LINE,
        true_effect=true_effect,
        effects=effects,
    )
