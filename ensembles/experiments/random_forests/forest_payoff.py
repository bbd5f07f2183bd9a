"""When does a small number of candidate features pay, and when does it hurt?"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from ensembles.datasets import LinearNormal
from ensembles.diagnostics.bias_variance import paired
from ensembles.experiments._shared.forest_sweeps import curve, forest, sweep
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/05-random-forests.qmd"
SETTING = "two noisy linear problems with 100 rows and 30 features"

N_ROWS, N_FEATURES, N_SETS, NOISE = 100, 30, 30, 2.0
CORRELATION, N_RELEVANT, SMALL = 0.5, 2, 2
CANDIDATES = (1, 2, 3, 5, 10, 20, 30)
SIGNAL_SD = 2.0


@dataclass(frozen=True)
class Case:
    ratio: Number  # the error with few candidates, over bagging's
    curves: dict[str, np.ndarray]


@dataclass(frozen=True)
class ForestPayoff(Result):
    n_rows: Number
    n_features: Number
    n_sets: Number
    correlation: Number
    n_relevant: Number
    small: Number
    blind_share: Number
    shared: Case
    sparse: Case
    variance_falls_free: Claim
    bias_soars: Claim
    m: np.ndarray


def case(slopes: np.ndarray, covariance: np.ndarray, seed: int) -> Case:
    scale = SIGNAL_SD / np.sqrt(slopes @ covariance @ slopes)
    problem = LinearNormal(scale * slopes, covariance, NOISE)
    studies = sweep(forest, CANDIDATES, problem, N_SETS, seed, N_ROWS)
    ratio, error = paired(lambda a, b: a.error / b.error, studies[SMALL], studies[N_FEATURES])
    curves = {term: curve(studies, term) for term in ("error", "squared_bias", "variance")}
    return Case(Number(ratio, ".2f" if ratio < 1 else ".1f", error), curves)


def run(seed: int = 0) -> ForestPayoff:
    identity, small = np.eye(N_FEATURES), CANDIDATES.index(SMALL)
    shared = case(np.ones(N_FEATURES), CORRELATION + (1 - CORRELATION) * identity, seed)
    sparse = case(1.0 * (np.arange(N_FEATURES) < N_RELEVANT), identity, seed)

    def change(of: Case, term: str) -> float:
        return of.curves[term][small] - of.curves[term][-1]

    return ForestPayoff(
        n_rows=Number(N_ROWS),
        n_features=Number(N_FEATURES),
        n_sets=Number(N_SETS),
        correlation=Number(CORRELATION),
        n_relevant=Number(N_RELEVANT),
        small=Number(SMALL),
        blind_share=Number(hypergeom.pmf(0, N_FEATURES, N_RELEVANT, SMALL), ".0%"),
        shared=shared,
        sparse=sparse,
        variance_falls_free=Claim(
            "the variance falls far more than the bias grows",
            -change(shared, "variance") > 3 * abs(change(shared, "squared_bias")),
        ),
        bias_soars=Claim(
            "the bias grows far more than the variance falls",
            change(sparse, "squared_bias") > -2.5 * change(sparse, "variance") > 0,
        ),
        m=np.array(CANDIDATES),
    )
