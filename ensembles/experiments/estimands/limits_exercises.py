"""The answers to the exercises on what importance estimates."""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/10-importance-limits.qmd"
SETTING = "4,000 rows of a linear problem with two correlated features"

R, NOISE = 0.9, 0.5


@dataclass(frozen=True)
class LimitsExercises(Result):
    product_total: Number
    exact: dict[str, Number]
    found: dict[str, Number]
    pair_exceeds_parts: Claim


def run(seed: int = 0) -> LimitsExercises:
    X, y = LinearNormal([1, 1], [[1, R], [R, 1]], NOISE).sample(4000, seed)
    forest = en.RandomForestRegressor(min_samples_leaf=5, random_state=seed).fit(X, y)
    one = en.sobol_importance(forest, X, y)["x0"]
    both = en.sobol_importance(forest, X, y, groups={"pair": [0, 1]})["pair"]
    signal = 2 + 2 * R
    signs = np.array([-1, 1])
    return LimitsExercises(
        product_total=Number(np.outer(signs, signs).var(axis=0).mean()),
        exact={
            "one": Number((1 - R**2) / (signal + NOISE**2), ".2f"),
            "both": Number(signal / (signal + NOISE**2), ".2f"),
        },
        found={"one": Number.draw(one, ".2f"), "both": Number.draw(both, ".2f")},
        pair_exceeds_parts=Claim("the pair is worth far more than its two parts", both > 10 * one),
    )
