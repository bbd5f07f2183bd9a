"""How does a forest's forecast of electricity demand depend on the temperature?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.experiments._shared import electricity
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/14-effects.qmd"
SETTING = "hourly demand for electricity in Victoria in 2014"

LISTED = (8, 18, 28, 38)
N_CURVES = 40
EXAMPLE = ("2014-03-12", 15)


@dataclass(frozen=True)
class DemandCurve(Result):
    n_rows: Number
    n_curves: Number
    explained: Number
    temperatures: tuple[Number, ...]
    listed: tuple[Number, ...]
    example_temperature: Number
    example_prediction: Number
    example_when_hot: Number
    lowest_at: Number
    spans: dict[str, Number]
    is_a_valley: Claim
    control_is_flat: Claim
    hot_hours: tuple[Number, Number]
    climb: dict[str, Number]
    heat_is_seasonal: Claim
    accumulated_climbs_more: Claim
    grid: np.ndarray
    example: np.ndarray
    curves: np.ndarray
    average: np.ndarray
    control: np.ndarray
    rug: np.ndarray


def run(seed: int = 0) -> DemandCurve:
    (X, y), forests = electricity.hours(), electricity.forests(seed)
    forest, grid = forests["real"], np.arange(2, 43.5, 0.5)
    effect = en.partial_dependence(forest, X, "temperature", grid=grid, individual=True)
    control = en.partial_dependence(forests["shuffled"], X, "temperature", grid=grid).average
    listed = en.partial_dependence(forest, X, "temperature", grid=LISTED).average
    local = en.accumulated_effects(forest, X, "temperature")
    climbs = {
        name: own.average[-1] - np.interp(LISTED[1], own.grid, own.average)
        for name, own in (("partial", effect), ("accumulated", local))
    }
    hot = X[X["temperature"] >= LISTED[-1]]
    assert effect.individual is not None

    row = int(np.flatnonzero((X["date"] == EXAMPLE[0]) & (X["hour"] == EXAMPLE[1]))[0])
    example = effect.individual[row]
    # Neighbouring hours are near copies, so whole weeks are held out.
    held_out = np.arange(len(y)) // (7 * 24) % 4 == 3
    explained = electricity.fit(X[~held_out], y[~held_out], seed).score(X[held_out], y[held_out])
    span = np.ptp(effect.average)
    return DemandCurve(
        n_rows=Number(len(y), ","),
        n_curves=Number(N_CURVES),
        explained=Number.draw(explained, ".0%"),
        temperatures=tuple(map(Number, LISTED)),
        listed=tuple(Number.draw(value, ".2f") for value in listed),
        example_temperature=Number(X["temperature"][row], ".1f"),
        example_prediction=Number.draw(forest.predict(X[row : row + 1])[0], ".1f"),
        example_when_hot=Number.draw(np.interp(LISTED[-1], grid, example), ".1f"),
        lowest_at=Number.draw(grid[effect.average.argmin()], ".0f"),
        spans={"real": Number.draw(span, ".1f"), "shuffled": Number.draw(np.ptp(control), ".1f")},
        is_a_valley=Claim(
            "the forecast rises gently in the cold and steeply in the heat",
            0.2 < listed[0] - listed[1] < (listed[3] - listed[1]) / 3,
        ),
        control_is_flat=Claim("it wanders far less", np.ptp(control) < span / 3),
        hot_hours=(Number(int(hot["hour"].min())), Number(int(hot["hour"].max()))),
        climb={name: Number.draw(value, ".1f") for name, value in climbs.items()},
        heat_is_seasonal=Claim("in January and February", set(hot["date"].dt.month) == {1, 2}),
        accumulated_climbs_more=Claim(
            "the accumulated effect climbs further", climbs["accumulated"] > 1.1 * climbs["partial"]
        ),
        grid=grid,
        example=example,
        curves=effect.individual[np.random.default_rng(seed).choice(len(y), N_CURVES, False)],
        average=effect.average,
        control=control,
        rug=np.quantile(X["temperature"], (np.arange(200) + 0.5) / 200),
    )
