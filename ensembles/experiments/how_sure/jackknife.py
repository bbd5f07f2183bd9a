"""Can one forest tell how much its predictions would move with another training set?"""

import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.datasets import Friedman1, RegressionProblem, SineRidge
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "chapters/16-how-sure.qmd"
SETTING = "default forests on 100 rows of Friedman 1"

PROBLEM, WAVE = Friedman1(), SineRidge(n_features=1)
N_ROWS, N_SETS, N_QUERIES, SIZES = 100, 24, 60, (50, 100, 200, 500, 1000, 2000)
WAVE_ROWS, WAVE_LEAF, N_WAVES = 300, 10, 10
WIDER = {
    "on a sine along one of two features": {"problem": SineRidge()},
    "with 400 rows": {"n_rows": 400},
}


@dataclass(frozen=True)
class Jackknife(Result):
    n_rows: Number
    n_sets: Number
    default: Number
    most: Number
    raw_excess: Number
    negative: Number
    corrected: Number
    library: Number
    covers_mean: Number
    covers_truth: Number
    raw_is_too_large: Claim
    corrected_runs_low: Claim
    library_is_right: Claim
    bias_is_left_out: Claim
    sizes: np.ndarray
    ratios: np.ndarray  # sizes × (raw, corrected, library)

    wave_rows: Number
    n_waves: Number
    response_is_wider: Claim
    x: np.ndarray
    y: np.ndarray
    grid: np.ndarray
    waves: np.ndarray  # the first is the forest of these rows
    errors: np.ndarray
    interval: np.ndarray


def infinitesimal(counts: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The infinitesimal jackknife's variance for each query, as it stands and less its bias."""
    (B, n), departures = counts.shape, members - members.mean(axis=0)
    raw = ((((counts - counts.mean(axis=0)).T @ departures) / B) ** 2).sum(axis=0)
    return raw, raw - n / B * departures.var(axis=0)


def one_data_set(problem: RegressionProblem, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Sizes × (prediction, and three estimates of its variance) × queries."""
    (X, y), found = problem.sample(n_rows, rng), []
    queries = problem.inputs(N_QUERIES, np.random.default_rng(0))
    for size in SIZES:
        forest = en.RandomForestRegressor(size, random_state=rng, n_jobs=1).fit(X, y)
        members = forest.predict_members(queries)
        with warnings.catch_warnings(action="ignore"):  # too few trees, on purpose
            errors = en.prediction_standard_errors(forest, X, queries)
        found.append(
            [members.mean(axis=0), *infinitesimal(forest.inbag_counts_, members), errors**2]
        )
    return np.array(found)


def ratios(found: np.ndarray) -> np.ndarray:
    """Each mean estimate over the real variance."""
    real = found[:, :, 0].var(axis=0, ddof=1).mean(axis=1, keepdims=True)
    return found[:, :, 1:].mean(axis=(0, 3)) / real


def run(seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS) -> Jackknife:
    study = partial(one_data_set, problem, n_rows)
    found = np.array(replicate(study, N_SETS, seed, prefer="processes"))
    (table, errors), default = jackknife(ratios, found), SIZES.index(100)
    predicted, reach = found[:, -1, 0], 1.96 * np.sqrt(found[:, -1, 3])
    truth = problem.truth(problem.inputs(N_QUERIES, np.random.default_rng(0)))
    covers_mean, covers_truth = (
        Number.mean((np.abs(predicted - target) <= reach).mean(axis=1), ".0%")
        for target in (predicted.mean(axis=0), truth)
    )

    rng, grid = np.random.default_rng(seed), np.linspace(0, 1, 150)[:, None]
    samples = [WAVE.sample(WAVE_ROWS, rng) for _ in range(N_WAVES)]
    forests = [
        en.RandomForestRegressor(
            200 if k else 2000, min_samples_leaf=WAVE_LEAF, random_state=rng
        ).fit(*rows)
        for k, rows in enumerate(samples)
    ]
    X, y = samples[0]
    wave_errors = en.prediction_standard_errors(forests[0], X, grid)
    interval = np.array(en.prediction_intervals(forests[0], X, y, grid, 0.95))
    return Jackknife(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        default=Number(SIZES[default]),
        most=Number(SIZES[-1]),
        raw_excess=Number(table[default, 0], ".0f", errors[default, 0]),
        negative=Number.mean((found[:, default, 2] < 0).mean(axis=1), ".0%"),
        corrected=Number(table[-1, 1], ".0%", errors[-1, 1]),
        library=Number(table[-1, 2], ".0%", errors[-1, 2]),
        covers_mean=covers_mean,
        covers_truth=covers_truth,
        raw_is_too_large=Claim.general("is far too large", table[default, 0] > 3),
        corrected_runs_low=Claim.general("settles too low", table[-1, 1] < 0.85),
        library_is_right=Claim.general("ends near the real variance", 0.75 < table[-1, 2] < 1.35),
        bias_is_left_out=Claim(
            "the true function far less often", covers_truth.value < covers_mean.value - 0.2
        ),
        sizes=np.array(SIZES),
        ratios=table,
        wave_rows=Number(WAVE_ROWS),
        n_waves=Number(N_WAVES),
        response_is_wider=Claim(
            "is several times as wide",
            np.ptp(interval, axis=0).mean() > 2.5 * 4 * wave_errors.mean(),
        ),
        x=X[:, 0],
        y=y,
        grid=grid[:, 0],
        waves=np.array([forest.predict(grid) for forest in forests]),
        errors=wave_errors,
        interval=interval,
    )
