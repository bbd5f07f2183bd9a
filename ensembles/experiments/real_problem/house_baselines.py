"""Does the forest predict house prices better than a linear model or boosting?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from ensembles.experiments._shared import ames
from ensembles.experiments._shared.ames import rmse
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/18-real-problem.qmd"
SETTING = "the Ames house sales"

N_ROUNDS, DEPTH, LEARNING_RATE = 500, 4, 0.05
HUGE = 4000  # square feet; the data's author suggests setting larger houses aside


@dataclass(frozen=True)
class Rival:
    error: Number
    against_forest: Number
    typical_miss: Number


@dataclass(frozen=True)
class HouseBaselines(Result):
    n_rounds: Number
    depth: Number
    learning_rate: Number
    constant: Rival
    ridge: Rival
    boosting: Rival
    ridge_is_level: Claim
    boosting_leads: Claim
    huge: Number
    n_huge: Number
    ridge_without_huge: Number
    forest_without_huge: Number
    huge_houses_decide: Claim


def ridge() -> Any:
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(columns, RidgeCV(np.logspace(-1, 3, 9)))


def run(seed: int = 0) -> HouseBaselines:
    study = ames.study(seed)
    text = dict.fromkeys(study.X.select_dtypes(exclude="number"), "category")
    boosting = HistGradientBoostingRegressor(
        max_iter=N_ROUNDS, max_depth=DEPTH, learning_rate=LEARNING_RATE
    )
    # On a table this small, more threads only wait for one another.
    with threadpool_limits(1):
        linear = ridge().fit(study.X, study.y).predict(study.X_test)
        boosted = boosting.fit(study.X.astype(text), study.y).predict(study.X_test.astype(text))
    forest = study.forest.predict(study.X_test)
    forest, linear, boosted, level = (
        p - study.y_test for p in (forest, linear, boosted, study.y.mean())
    )
    constant, by_ridge, by_boosting = (
        Rival(rmse(errors), rmse(errors, forest), ames.typical_miss(errors))
        for errors in (level, linear, boosted)
    )
    gaps = [by_ridge.against_forest, by_boosting.against_forest]
    usual = study.X_test["area"].to_numpy() <= HUGE
    return HouseBaselines(
        n_rounds=Number(N_ROUNDS),
        depth=Number(DEPTH),
        learning_rate=Number(LEARNING_RATE),
        constant=constant,
        ridge=by_ridge,
        boosting=by_boosting,
        ridge_is_level=Claim.draw(
            "ridge's deficit is within chance", 0 < gaps[0].value < 2 * gaps[0].error.value
        ),
        boosting_leads=Claim.draw(
            "boosting leads the forest by about two standard errors",
            round(gaps[1].value / gaps[1].error.value) == -2,
        ),
        huge=Number(HUGE),
        n_huge=Number.draw(np.sum(~usual)),
        ridge_without_huge=rmse(linear[usual]),
        forest_without_huge=rmse(forest[usual]),
        huge_houses_decide=Claim.draw(
            "the order is reversed",
            gaps[0].value > 0 > rmse(linear[usual], forest[usual]).value,
        ),
    )
