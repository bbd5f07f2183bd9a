"""What are the answers to the exercises on random forests?"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from ensembles import BaggingRegressor
from ensembles.datasets import LinearNormal
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/05-random-forests.qmd"
SETTING = "one useful feature among ten"

VOTES = np.array([[8, 1, 1], [4, 3, 3], [4, 6, 0], [7, 0, 3]])  # the true class first
N_SETS = 20


@dataclass(frozen=True)
class ForestExercises(Result):
    useful_share: dict[int, Number]
    candidates_needed: Number

    floor: Number
    member_variance: Number
    correlation: Number
    uncorrected: Number

    margins: tuple[Number, ...]
    strength: Number
    variance: Number
    chebyshev: Number
    error: Number

    weak_bound: Number
    strong_bound: Number
    break_even: Number

    n_sets: Number
    subspace_slope: Number
    slope_is_halved: Claim


def subspace_slope(rng: np.random.Generator) -> float:
    """Return how much the ensemble's prediction rises from x₁ = −½ to x₁ = ½."""
    problem = LinearNormal([1] + [0] * 9, noise=0.1)
    model = BaggingRegressor(max_features=5, bootstrap=False, random_state=rng, n_jobs=1)
    model.fit(*problem.sample(200, rng))
    low, high = np.tile(problem.inputs(50, rng), (2, 1, 1))
    low[:, 0], high[:, 0] = -0.5, 0.5
    return float(np.mean(model.predict(high) - model.predict(low)))


def bound(strength: float, correlation: float) -> float:
    return correlation * (1 - strength**2) / strength**2


def run(seed: int = 0) -> ForestExercises:
    useful = hypergeom.sf(0, 100, 3, np.arange(1, 101))
    between, within, n_trees = 1.0, 15.0, 25
    floor = between - within / n_trees
    margins = (VOTES[:, 0] - VOTES[:, 1:].max(axis=1)) / VOTES.sum(axis=1)
    slope = Number.mean(replicate(subspace_slope, N_SETS, seed), ".2f")
    return ForestExercises(
        useful_share={m: Number(useful[m - 1], ".0%") for m in (10, 33)},
        candidates_needed=Number(int(np.argmax(useful >= 0.9)) + 1),
        floor=Number(floor, ".1f"),
        member_variance=Number(floor + within, ".1f"),
        correlation=Number(floor / (floor + within), ".3f"),
        uncorrected=Number(between / (floor + within), ".3f"),
        margins=tuple(Number(margin, ".1f") for margin in margins),
        strength=Number(margins.mean(), ".2f"),
        variance=Number(margins.var(), ".4f"),
        chebyshev=Number(margins.var() / margins.mean() ** 2, ".2f"),
        error=Number(np.mean(margins <= 0), ".2f"),
        weak_bound=Number(bound(0.5, 0.1), ".2f"),
        strong_bound=Number(bound(0.6, 0.2), ".2f"),
        break_even=Number(np.sqrt(0.2 / (0.2 + bound(0.5, 0.1))), ".2f"),
        n_sets=Number(N_SETS),
        subspace_slope=slope,
        slope_is_halved=Claim(
            "the ensemble finds only half the slope", abs(slope.value - 0.5) < 0.06
        ),
    )
