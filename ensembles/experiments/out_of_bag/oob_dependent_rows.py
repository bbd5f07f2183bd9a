"""What does out-of-bag error report when rows come in groups, or in time order?"""

from dataclasses import dataclass

import numpy as np

from ensembles.datasets import Friedman1
from ensembles.experiments._shared.cross_validation import cross_validated, fit
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/04-out-of-bag.qmd"
SETTING = "40 simulated patients, and a random walk of 150 days"

N_PATIENTS, N_NEW_PATIENTS, N_FOLDS, N_GROUPED_SETS = 40, 500, 5, 30
VISITS, JITTER = (1, 2, 3, 5), 0.02
N_DAYS, HORIZON, DRIFT, N_SERIES = 150, 30, 0.5, 1000


@dataclass(frozen=True)
class Errors:
    out_of_bag: Number
    held_out: Number  # by whole patients, or by the last days
    true: Number


@dataclass(frozen=True)
class OobDependentRows(Result):
    n_patients: Number
    jitter: Number
    n_folds: Number
    n_grouped_sets: Number
    most_visits: Number
    by_visits: dict[int, Errors]
    groups_fool_it: Claim
    folds_are_honest: Claim

    n_days: Number
    horizon: Number
    drift: Number
    n_series: Number
    in_time: Errors
    order_fools_it: Claim
    series: np.ndarray
    oob_predictions: np.ndarray
    forecast: np.ndarray


def visits(
    patients: np.ndarray, n_visits: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Measure each patient's features and response `n_visits` times, with fresh errors."""
    problem, true = Friedman1(), patients.repeat(n_visits, axis=0)
    return rng.normal(true, JITTER), rng.normal(problem.truth(true), problem.noise)


def one_clinic(rng: np.random.Generator) -> list[list[float]]:
    patients = Friedman1().inputs(N_PATIENTS, rng)
    X_new, y_new = visits(Friedman1().inputs(N_NEW_PATIENTS, rng), 1, rng)
    errors = []
    for n_visits in VISITS:
        X, y = visits(patients, n_visits, rng)
        bag, fold = fit(X, y, rng), np.arange(N_PATIENTS).repeat(n_visits) % N_FOLDS
        residuals = [
            y - bag.predict_oob(X),
            y - cross_validated(X, y, fold, rng),
            y_new - bag.predict(X_new),
        ]
        errors.append([np.mean(each**2) for each in residuals])
    return errors


def one_series(rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Return a random walk seen through noise, and its out-of-bag, trial and real forecasts."""
    day = np.arange(N_DAYS + HORIZON)[:, None]
    y = rng.normal(rng.normal(0, DRIFT, len(day)).cumsum(), 1)
    bag, cut = fit(day[:N_DAYS], y[:N_DAYS], rng), N_DAYS - HORIZON
    trial = fit(day[:cut], y[:cut], rng).predict(day[cut:N_DAYS])
    return y, bag.predict_oob(day[:N_DAYS]), trial, bag.predict(day[N_DAYS:])


def run(seed: int = 0) -> OobDependentRows:
    clinics = np.array(replicate(one_clinic, N_GROUPED_SETS, (seed, 0), prefer="processes"))
    oob, by_patient, true = clinics.mean(axis=0).T
    outcomes = replicate(one_series, N_SERIES, (seed, 1), prefer="processes")
    y, inside, trial, forecast = map(np.array, zip(*outcomes, strict=True))
    past, future = y[:, :N_DAYS], y[:, N_DAYS:]
    in_time = [
        np.mean(residuals**2, axis=1)
        for residuals in (past - inside, past[:, -HORIZON:] - trial, future - forecast)
    ]
    return OobDependentRows(
        n_patients=Number(N_PATIENTS),
        jitter=Number(JITTER),
        n_folds=Number(N_FOLDS),
        n_grouped_sets=Number(N_GROUPED_SETS),
        most_visits=Number(VISITS[-1]),
        by_visits={
            n_visits: Errors(*(Number.mean(each, ".1f") for each in clinics[:, index].T))
            for index, n_visits in enumerate(VISITS)
        },
        groups_fool_it=Claim(
            "the out-of-bag error collapses while the error on new patients hardly moves",
            oob[-1] < oob[0] / 4 and abs(true[-1] / true[0] - 1) < 0.1,
        ),
        folds_are_honest=Claim(
            "cross-validation by patient stays close to the truth",
            bool(np.all(np.abs(by_patient / true - 1) < 0.25)),
        ),
        n_days=Number(N_DAYS),
        horizon=Number(HORIZON),
        drift=Number(DRIFT),
        n_series=Number(N_SERIES),
        in_time=Errors(*(Number.mean(each, ".1f") for each in in_time)),
        order_fools_it=Claim(
            "the forecast error is more than twice the out-of-bag error",
            in_time[2].mean() > 2 * in_time[0].mean(),
        ),
        series=y[0],
        oob_predictions=inside[0],
        forecast=forecast[0],
    )
