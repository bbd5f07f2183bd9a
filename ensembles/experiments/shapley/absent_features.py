"""Does a correlated feature with no effect get a share of a prediction?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.experiments._shared.coalitions import over_all_orders
from ensembles.experiments._shared.formula import Formula
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/15-shapley.qmd"
SETTING = "1,000 rows of a linear problem with two correlated features"

CORRELATIONS, R = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99), 0.9
N_ROWS, N_TREES, N_SETS, N_BACKGROUND, NOISE = 1000, 30, 20, 200, 0.5
ROW = np.ones(2)
KINDS = ("interventional", "path", "conditional")


@dataclass(frozen=True)
class AbsentFeatures(Result):
    n_rows: Number
    n_sets: Number
    r: Number
    copy_share: dict[str, dict[str, Number]]  # by model and kind
    formulas_hold: Claim
    bag_ignores_it: Claim
    forest_credits_it: Claim
    conditional_agrees: Claim
    path_is_neither: Claim
    correlations: np.ndarray
    shares: np.ndarray  # m × correlations × kinds × features


def worth(model: Any, r: float, draws: np.ndarray, given: bool, known: tuple[int, ...]) -> float:
    """The mean prediction, with the other feature as usual, or as it is `given` the known one."""
    rows = draws.copy()
    if given and len(known) == 1:
        rows[:, 1 - known[0]] = r * ROW[known[0]] + np.sqrt(1 - r * r) * draws[:, 0]
    rows[:, known] = ROW[list(known)]
    return float(model.predict(rows).mean())


def background(problem: LinearNormal, rng: np.random.Generator) -> np.ndarray:
    """Rows and their mirror images, which have exactly the population's mean."""
    half = problem.inputs(N_BACKGROUND // 2, rng)
    return np.vstack([half, -half])


def one_data_set(r: float, rng: np.random.Generator) -> list[list[np.ndarray]]:
    problem = LinearNormal([2, 0], [[1, r], [r, 1]], NOISE)
    (X, y), draws = problem.sample(N_ROWS, rng), background(problem, rng)
    found = []
    for m in (1, 2):
        forest = en.RandomForestRegressor(
            N_TREES, max_features=m, min_samples_leaf=5, random_state=rng, n_jobs=1
        ).fit(X, y)
        found.append(
            [
                en.shapley_values(forest, [ROW], draws, n_jobs=1).values[0],
                en.shapley_values(forest, [ROW], n_jobs=1).values[0],
                over_all_orders(partial(worth, forest, r, draws, True), 2),
            ]
        )
    return found


def run(seed: int = 0) -> AbsentFeatures:
    found = np.array([replicate(partial(one_data_set, r), N_SETS, seed) for r in CORRELATIONS])
    forest, bag = found[CORRELATIONS.index(R), ..., 1].transpose(1, 2, 0)  # kinds × data sets
    problem = LinearNormal([2, 0], [[1, R], [R, 1]])
    game = partial(worth, Formula(problem.truth), R, background(problem, np.random.default_rng(0)))
    perfect = [over_all_orders(partial(game, given), 2) for given in (False, True)]
    return AbsentFeatures(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        r=Number(R),
        copy_share={
            name: {kind: Number.mean(each, ".2f") for kind, each in zip(KINDS, own, strict=True)}
            for name, own in {"forest": forest, "bag": bag}.items()
        },
        formulas_hold=Claim.proved(
            "the definition, computed directly, gives just these",
            np.allclose(perfect, [[2.0, 0.0], [2 - R, R]]),
        ),
        bag_ignores_it=Claim("next to nothing", abs(bag[0].mean()) < 0.08),
        forest_credits_it=Claim("a good share", positive(forest[0] - 0.25)),
        conditional_agrees=Claim(
            "their conditional values are nearly the same",
            max(abs(own[2].mean() - R) for own in (forest, bag)) < 0.1,
        ),
        path_is_neither=Claim(
            "they stay far from the conditional values", positive(bag[2] - bag[1] - R / 2)
        ),
        correlations=np.array(CORRELATIONS),
        shares=found.mean(axis=1).swapaxes(0, 1),
    )
