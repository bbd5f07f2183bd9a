"""How does the forest's price change with a house's size, and why is one house priced as it is?"""

from dataclasses import dataclass

import numpy as np

from ensembles import accumulated_effects, partial_dependence, shapley_values
from ensembles.experiments._shared import ames
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/18-real-problem.qmd"
SETTING = "the Ames house sales"

SMALL, LARGE, HUGE = 1000, 2000, (3000, 4000)  # square feet
N_BACKGROUND, N_COMPARED = 100, 40


@dataclass(frozen=True)
class HouseExplained(Result):
    small: Number
    large: Number
    by_dependence: Number
    by_accumulation: Number
    in_the_table: Number
    both_rise: Claim
    others_carry_the_rest: Claim
    levels_off: Claim
    n_background: Number
    n_compared: Number
    typical: Number
    predicted: Number
    paid: Number
    largest_step: Number
    leaders_agree: Claim
    dependence: np.ndarray  # areas, and the curve
    accumulated: np.ndarray
    areas: np.ndarray
    themes: tuple[str, ...]
    steps: np.ndarray


def doubling(curve: np.ndarray) -> Number:
    """The rise in price from a small house to a large one, along a curve of its logarithm."""
    return Number.draw(np.expm1(np.diff(np.interp([SMALL, LARGE], *curve)).item()), ".0%")


def run(seed: int = 0) -> HouseExplained:
    study = ames.study(seed)
    forest, X, area = study.forest, study.X, study.X["area"].to_numpy(float)
    grid = np.arange(500, HUGE[1] + 1, 50)
    curve = partial_dependence(forest, study.X_test, "area", grid=grid).average
    dependence = np.array([grid, curve - np.interp(area, grid, curve).mean()])
    local = accumulated_effects(forest, X, "area")
    accumulated = np.array([local.grid, local.average], float)
    near = [study.y[np.abs(area / size - 1) < 0.1].mean() for size in (SMALL, LARGE)]
    rises = doubling(dependence), doubling(accumulated), doubling(np.array([[SMALL, LARGE], near]))

    # The training rows are already in a random order.
    shares = shapley_values(
        forest, study.X_test[:N_COMPARED], X[:N_BACKGROUND], groups=ames.themes(X)
    )
    order = np.argsort(-np.abs(shares.values[0]), kind="stable")
    return HouseExplained(
        small=Number(SMALL),
        large=Number(LARGE),
        by_dependence=rises[0],
        by_accumulation=rises[1],
        in_the_table=rises[2],
        both_rise=Claim(
            "the two curves tell much the same story",
            rises[0].value > 0 and 2 / 3 < rises[1].value / rises[0].value < 3 / 2,
        ),
        others_carry_the_rest=Claim(
            "far more than either curve says",
            rises[2].value > 2 * max(rises[0].value, rises[1].value),
        ),
        levels_off=Claim(
            "the curve is all but flat",
            abs(np.diff(np.interp(HUGE, *dependence)).item()) < 0.1 * np.log1p(rises[0].value),
        ),
        n_background=Number(N_BACKGROUND),
        n_compared=Number(N_COMPARED),
        typical=Number.draw(round(np.exp(shares.base_value), -3), ",.0f"),
        predicted=Number.draw(round(np.exp(shares.predictions[0]), -3), ",.0f"),
        paid=Number.draw(round(np.exp(study.y_test[0]), -3), ",.0f"),
        largest_step=Number.draw(abs(np.expm1(shares.values[0, order[0]])), ".0%"),
        leaders_agree=Claim(
            "size and quality move prices most",
            set(shares.importance().ranking[:2]) == {"Size", "Quality"},
        ),
        dependence=dependence,
        accumulated=accumulated,
        areas=np.quantile(area, np.linspace(0, 1, 200)),
        themes=tuple(shares.feature_names[j] for j in order),
        steps=np.append(shares.base_value, shares.values[0, order]),
    )
