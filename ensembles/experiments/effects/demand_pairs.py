"""Which features of an hour interact in the forecast of electricity demand?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.experiments._shared import electricity
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/14-effects.qmd"
SETTING = "hourly demand for electricity in Victoria in 2014"

N_CURVES, NIGHT, MORNING = 60, 3, 8


@dataclass(frozen=True)
class DemandPairs(Result):
    night: Number
    morning: Number
    workday_adds: dict[str, Number]
    top_share: dict[str, Number]
    top_size: dict[str, Number]
    mornings_differ: Claim
    leader: Claim
    control_has_larger_share: Claim
    control_is_smaller: Claim
    curves: np.ndarray
    on_workday: np.ndarray
    joint: np.ndarray  # hours × (day off, workday)
    additive: np.ndarray


def run(seed: int = 0) -> DemandPairs:
    (X, _), forests = electricity.hours(), electricity.forests(seed)
    forest = forests["real"]
    rows = X.iloc[np.random.default_rng(seed).choice(len(X), N_CURVES, False)]
    curves = en.partial_dependence(forest, rows, "hour", grid=range(24), individual=True).individual
    assert curves is not None
    joint = en.partial_dependence(forest, X, ("hour", "workday"), grid=24).average
    hour, workday = (en.partial_dependence(forest, X, name) for name in ("hour", "workday"))
    additive = hour.average[:, None] + workday.average - (workday.average * workday.shares).sum()
    adds = joint[:, 1] - joint[:, 0]

    shares, variances = (
        {
            name: en.interaction_strength(model, X, scaling=scaling, random_state=seed)
            for name, model in forests.items()
        }
        for scaling in ("prediction", "raw")
    )
    share = {name: result.importances_mean.max() for name, result in shares.items()}
    size = {name: np.sqrt(result.importances_mean.max()) for name, result in variances.items()}
    return DemandPairs(
        night=Number(NIGHT),
        morning=Number(MORNING),
        workday_adds={
            "night": Number.draw(adds[NIGHT], ".1f"),
            "morning": Number.draw(adds[MORNING], ".1f"),
        },
        top_share={name: Number.draw(value, ".0%") for name, value in share.items()},
        top_size={name: Number.draw(value, ".2f") for name, value in size.items()},
        mornings_differ=Claim(
            "the morning climb is much steeper on a working day", adds[MORNING] - adds[NIGHT] > 0.5
        ),
        leader=Claim(
            "the hour and the working day are the strongest pair",
            shares["real"].ranking[0] == "hour × workday",
        ),
        control_has_larger_share=Claim(
            "scores higher still", share["shuffled"] > 1.2 * share["real"]
        ),
        control_is_smaller=Claim(
            "the real one is the larger", size["real"] > 1.5 * size["shuffled"]
        ),
        curves=curves,
        on_workday=rows["workday"].to_numpy(),
        joint=joint,
        additive=additive,
    )
