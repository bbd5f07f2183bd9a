"""How do random subspaces and extra trees compare with a random forest?"""

from dataclasses import dataclass

import numpy as np

from ensembles import BaggingRegressor, ExtraTreesRegressor
from ensembles.datasets import Friedman1, LinearNormal, RegressionProblem
from ensembles.experiments._shared.forest_sweeps import (
    N_ROWS,
    N_TREES,
    curve,
    estimate,
    forest,
    sweep,
)
from ensembles.experiments._shared.scores import below
from ensembles.experiments._shared.terms import ratio
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/05-random-forests.qmd"
SETTING = "200 rows of Friedman 1"

PROBLEM = Friedman1()
N_SETS, CANDIDATES, COMPARED = 20, (2, 4, 6, 8, 10), 8
FOREST, SUBSPACES, EXTRA = "Random forest", "Random subspaces", "Extra trees"
METHODS = {
    FOREST: forest,
    SUBSPACES: lambda m: BaggingRegressor(n_estimators=N_TREES, max_features=m, bootstrap=False),
    EXTRA: lambda m: ExtraTreesRegressor(N_TREES, max_features=m),
}
WIDER = {
    "on a linear problem": {"problem": LinearNormal([3, 2, 2, 1, 1, 0, 0, 0, 0, 0])},
    "with 800 rows": {"n_rows": 800},
}


@dataclass(frozen=True)
class Terms:
    member_error: Number
    correlation: Number
    squared_bias: Number
    error: Number


@dataclass(frozen=True)
class ForestVariants(Result):
    n_sets: Number
    compared: Number
    methods: dict[str, Terms]
    subspaces_lose: Claim
    extra_less_correlated: Claim
    extra_wins: Claim
    extra_less_biased: Claim
    m: np.ndarray
    errors: dict[str, np.ndarray]
    correlations: dict[str, np.ndarray]


def run(
    seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS
) -> ForestVariants:
    studies = {
        name: sweep(build, CANDIDATES, problem, N_SETS, seed, n_rows)
        for name, build in METHODS.items()
    }
    errors = {name: curve(each, "error") for name, each in studies.items()}
    correlations = {name: curve(each, "correlation") for name, each in studies.items()}
    formats = {"member_error": ".1f", "correlation": ".2f", "squared_bias": ".1f", "error": ".1f"}
    return ForestVariants(
        n_sets=Number(N_SETS),
        compared=Number(COMPARED),
        methods={
            name: Terms(**{term: estimate(each[COMPARED], term, formats[term]) for term in formats})
            for name, each in studies.items()
        },
        subspaces_lose=Claim(
            "random subspaces lose to the forest at every $m$",
            bool(np.all(errors[SUBSPACES] > errors[FOREST])),
        ),
        extra_less_correlated=Claim.general(
            "extra trees are less correlated than the forest's trees at every $m$",
            bool(np.all(correlations[EXTRA] < correlations[FOREST])),
        ),
        extra_wins=Claim(
            "they do worse than the forest with few candidates and better with many",
            errors[EXTRA][0] > errors[FOREST][0] and errors[EXTRA][-1] < errors[FOREST].min(),
        ),
        extra_less_biased=Claim(
            "they have less of it than the forest",
            below(ratio("squared_bias", studies[EXTRA][COMPARED], studies[FOREST][COMPARED]), 1),
        ),
        m=np.array(CANDIDATES),
        errors=errors,
        correlations=correlations,
    )
