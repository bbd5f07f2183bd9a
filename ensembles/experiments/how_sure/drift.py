"""Do calibrated intervals still cover when the rows to be predicted lie in the future?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

import ensembles as en
from ensembles.experiments._shared import electricity
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/16-how-sure.qmd"
SETTING = "hourly demand for electricity in Victoria in 2014"

COVERAGE, FIRST_MONTH, SHOWN = 0.9, 4, ("2014-12-15", "2014-12-31")


@dataclass(frozen=True)
class Drift(Result):
    promised: Number
    at_random: Number
    ahead: dict[str, Number]
    holidays: Number
    random_hours_are_covered: Claim
    future_is_not: Claim
    weeks_help: Claim
    holidays_escape: Claim
    months: np.ndarray
    by_month: dict[str, np.ndarray]
    days: np.ndarray
    demand: np.ndarray
    band: np.ndarray


def intervals(train: np.ndarray, test: np.ndarray, by_week: bool, seed: int) -> np.ndarray:
    X, y = electricity.hours()
    weeks: Any = np.flatnonzero(train) // (7 * 24) if by_week else None
    forest = en.RandomForestRegressor(max_features=2, min_samples_leaf=5, random_state=seed)
    forest.fit(X[train], y[train], clusters=weeks)
    return np.array(en.prediction_intervals(forest, X[train], y[train], X[test], COVERAGE))


def run(seed: int = 0) -> Drift:
    X, y = electricity.hours()
    month, months = X["date"].dt.month.to_numpy(), np.arange(FIRST_MONTH, 13)

    def coverage(train: np.ndarray, test: np.ndarray, by_week: bool) -> float:
        low, high = intervals(train, test, by_week, seed)
        return float(np.mean((low <= y[test]) & (y[test] <= high)))

    held = np.random.default_rng(seed).random(len(y)) < 0.25
    at_random = coverage(~held, held, False)
    by_month = {
        name: np.array([coverage(month < m, month == m, by_week) for m in months])
        for name, by_week in {"hours": False, "weeks": True}.items()
    }
    ahead = {name: each.mean() for name, each in by_month.items()}
    shown = X["date"].between(*SHOWN).to_numpy()
    holidays = coverage(month < 12, (X["date"] >= "2014-12-24").to_numpy(), True)
    return Drift(
        promised=Number(COVERAGE, ".0%"),
        at_random=Number.draw(at_random, ".0%"),
        ahead={name: Number.draw(value, ".0%") for name, value in ahead.items()},
        holidays=Number.draw(holidays, ".0%"),
        random_hours_are_covered=Claim("all is well", abs(at_random - COVERAGE) < 0.025),
        future_is_not=Claim("the promise is broken", ahead["hours"] < COVERAGE - 0.1),
        weeks_help=Claim(
            "repairs only part of the damage",
            ahead["hours"] + 0.05 < ahead["weeks"] < COVERAGE - 0.05,
        ),
        holidays_escape=Claim("even the wider intervals fail", holidays < COVERAGE - 0.2),
        months=months,
        by_month=by_month,
        days=15 + np.arange(shown.sum()) / 24,
        demand=y[shown],
        band=intervals(month < 12, shown, True, seed),
    )
