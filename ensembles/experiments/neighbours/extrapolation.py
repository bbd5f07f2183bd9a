"""What does a forest predict beyond its training rows, and does it notice?"""

from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestRegressor, forest_quantiles
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "300 rows of a rising wave"

N_ROWS, LEAF, SEEN, END, NOISE = 300, 10, 10, 16, 0.6
LEVELS = (0.05, 0.95)


@dataclass(frozen=True)
class Extrapolation(Result):
    seen: Number
    promised: Number
    forest_error: Number
    combined_error: Number
    goes_flat: Claim
    does_not_widen: Claim
    trend_helps: Claim
    x: np.ndarray
    y: np.ndarray
    grid: np.ndarray
    truth: np.ndarray
    forest: np.ndarray
    band: np.ndarray
    combined: np.ndarray


def truth(x: np.ndarray) -> np.ndarray:
    return x + np.cos(2 * np.pi * x / 5)


def run(seed: int = 0) -> Extrapolation:
    rng = np.random.default_rng(seed)
    X, grid = rng.uniform(0, SEEN, (N_ROWS, 1)), np.linspace(0, END, 321)[:, None]
    y = truth(X[:, 0]) + NOISE * rng.standard_normal(N_ROWS)
    forest = RandomForestRegressor(min_samples_leaf=LEAF, random_state=rng)
    alone = forest.fit(X, y).predict(grid)
    band = forest_quantiles(forest, X, y, grid, levels=LEVELS)
    line = np.polynomial.Polynomial.fit(X[:, 0], y, 1)
    combined = line(grid[:, 0]) + forest.fit(X, y - line(X[:, 0])).predict(grid)

    beyond, target = grid[:, 0] >= SEEN, truth(grid[:, 0])
    errors = [np.sqrt(np.mean((p - target)[beyond] ** 2)) for p in (alone, combined)]
    return Extrapolation(
        seen=Number(SEEN),
        promised=Number(LEVELS[1] - LEVELS[0], ".0%"),
        forest_error=Number.draw(errors[0], ".1f"),
        combined_error=Number.draw(errors[1], ".1f"),
        goes_flat=Claim.proved("the prediction is exactly constant", np.ptp(alone[beyond]) == 0),
        does_not_widen=Claim.proved(
            "the interval does not widen at all", not np.ptp(band[:, beyond], axis=1).any()
        ),
        trend_helps=Claim(
            "rises at the rate of the trend",
            abs(np.polyfit(grid[beyond, 0], combined[beyond], 1)[0] - 1) < 0.06,
        ),
        x=X[:, 0],
        y=y,
        grid=grid[:, 0],
        truth=target,
        forest=alone,
        band=band,
        combined=combined,
    )
