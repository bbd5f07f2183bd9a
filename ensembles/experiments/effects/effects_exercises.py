"""The answers to the exercises on effects and interactions."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.experiments._shared import electricity
from ensembles.experiments._shared.formula import Formula
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/14-effects.qmd"
SETTING = "the exercises' own problems"

R, MILD_AND_HOT = 0.8, (18, 35)


@dataclass(frozen=True)
class EffectsExercises(Result):
    by_hand: tuple[Number, ...]
    product_is_flat: Claim
    product_is_a_bowl: Claim
    probability_score: Number
    log_odds_have_none: Claim
    heat_adds: dict[str, Number]
    copies_share: Claim


def run(seed: int = 0) -> EffectsExercises:
    tree = Formula(lambda X: np.where(X[:, 0] <= 5, 10, np.where(X[:, 1] <= 0, 20, 40)))
    by_hand = en.partial_dependence(tree, [[2, 0], [4, 0], [6, 0], [8, 1]], 0, grid=[3, 7]).average

    X, _ = LinearNormal([0, 0], [[1, R], [R, 1]]).sample(20_000, seed)
    product = Formula(lambda X: X[:, 0] * X[:, 1])
    flat = en.partial_dependence(product, X, 0).average
    bowl = en.accumulated_effects(product, X, 0, grid=100)
    misses = (bowl.average - R * (bowl.grid**2 - 1) / 2)[np.abs(bowl.grid) < 2]

    X = np.random.default_rng(seed).standard_normal((500, 2))
    log_odds = Formula(lambda X: 2 * X.sum(axis=1) - 3)
    on_log_odds, on_probability = (
        en.interaction_strength(model, X, max_rows=len(X))["x0 × x1"]
        for model in (log_odds, Formula(lambda X: expit(log_odds.predict(X))))
    )

    hours, demand = electricity.hours()
    both = hours.assign(fahrenheit=1.8 * hours["temperature"] + 32)
    forest, degrees = electricity.fit(both, demand, seed), np.array(MILD_AND_HOT)
    original = electricity.forests(seed)["real"]
    alone = en.partial_dependence(original, hours, "temperature", grid=degrees).average
    beside = en.partial_dependence(forest, both, "temperature", grid=degrees).average
    pair, grids = ("temperature", "fahrenheit"), (degrees, 1.8 * degrees + 32)
    together = en.partial_dependence(forest, both, pair, grid=grids).average.diagonal()
    rises = {"alone": np.ptp(alone), "beside": np.ptp(beside), "together": np.ptp(together)}
    return EffectsExercises(
        by_hand=tuple(Number(value, ".0f") for value in by_hand),
        product_is_flat=Claim.proved("the computed curve is flat", np.ptp(flat) < 0.15),
        product_is_a_bowl=Claim.proved(
            "the computed one follows this bowl", np.abs(misses).max() < 0.1
        ),
        probability_score=Number.draw(on_probability, ".2f"),
        log_odds_have_none=Claim.proved("the log odds score zero", on_log_odds == 0),
        heat_adds={name: Number.draw(rise, ".1f") for name, rise in rises.items()},
        copies_share=Claim(
            "one copy shows about half of the effect",
            0.35 < rises["beside"] / rises["together"] < 0.65,
        ),
    )
