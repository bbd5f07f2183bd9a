"""How well does the forest price houses in a later year, or in a neighbourhood it never saw?"""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from ensembles import RandomForestRegressor
from ensembles.experiments._shared import ames
from ensembles.experiments._shared.ames import rmse
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife

CHAPTER = "chapters/18-real-problem.qmd"
SETTING = "the Ames house sales"

N_FOLDS, N_TREES = 5, 50


@dataclass(frozen=True)
class Comparison:
    at_random: Number
    held_out: Number
    gap: Number


@dataclass(frozen=True)
class HouseElsewhere(Result):
    n_folds: Number
    n_trees: Number
    last_year: Comparison
    neighbourhoods: Comparison
    time_costs_little: Claim
    place_costs_more: Claim


def compare(held_out: np.ndarray, at_random: np.ndarray, unit: np.ndarray) -> Comparison:
    """Houses of one `unit` share their luck, so the gap's standard error is taken over units."""
    sums = np.column_stack([np.bincount(unit, errors**2) for errors in (at_random, held_out)])
    gap, error = jackknife(
        lambda sums, sizes: np.diff(np.sqrt(sums.sum(axis=0) / sizes.sum())).item(),
        sums,
        np.bincount(unit),
        n_batches=len(sums),
    )
    return Comparison(rmse(at_random), rmse(held_out), Number.draw(gap, "+.3f", error))


def run(seed: int = 0) -> HouseElsewhere:
    X, y = ames.features_and_response()
    rng = np.random.default_rng(seed)
    forest = RandomForestRegressor(N_TREES, random_state=seed)
    names, place = np.unique(X["Neighborhood"].to_numpy(str), return_inverse=True)
    by_row, by_place = (
        cross_val_predict(forest, X, y, cv=PredefinedSplit(folds % N_FOLDS)) - y
        for folds in (rng.permutation(len(y)), rng.permutation(len(names))[place])
    )
    last = (X["Yr.Sold"] == X["Yr.Sold"].max()).to_numpy()
    by_time = forest.fit(X[~last], y[~last]).predict(X[last]) - y[last]
    time = compare(by_time, by_row[last], np.arange(last.sum()))
    space = compare(by_place, by_row, place)
    return HouseElsewhere(
        n_folds=Number(N_FOLDS),
        n_trees=Number(N_TREES),
        last_year=time,
        neighbourhoods=space,
        time_costs_little=Claim("looking a year ahead costs little", abs(time.gap.value) < 0.01),
        place_costs_more=Claim(
            "an unfamiliar neighbourhood is markedly harder", space.gap.value > 0.015
        ),
    )
