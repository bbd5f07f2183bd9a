"""What does correlation between features do to partial dependence and to accumulated effects?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.experiments._shared.scores import centred, positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/14-effects.qmd"
SETTING = "linear problems with two correlated features, with 500 and with 4,000 rows"

SIZES, CORRELATIONS, R = (500, 4000), (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99), 0.9
N_TREES, N_SETS, N_DOTS, NOISE, SET_TO = 30, 20, 120, 0.5, 1.5
GRID = np.linspace(-2, 2, 41)
SLOPES = {"difference": (1, -1, 1), "sum": (1, 1, 1), "bystander": (0, 1, 1)}
METHODS = {"partial": en.partial_dependence, "accumulated": en.accumulated_effects}


@dataclass(frozen=True)
class InventedRows(Result):
    sizes: tuple[Number, ...]
    n_sets: Number
    r: Number
    set_to: Number
    slope: dict[str, dict[str, dict[str, Number]]]  # design, size, method
    linear_slope: Number
    error_on_real: Number
    error_on_invented: Number
    linear_is_right: Claim
    accumulated_is_nearer: Claim
    still_short: Claim
    sum_is_easy: Claim
    bystander_gets_a_slope: Claim
    correlations: np.ndarray
    grid: np.ndarray
    dots: np.ndarray  # correlations × 2 × rows
    curves: np.ndarray  # sizes × correlations × methods × points
    curve_slopes: np.ndarray


def problem(design: str, r: float) -> LinearNormal:
    return LinearNormal(SLOPES[design], np.array([[1, r, 0], [r, 1, 0], [0, 0, 1]]), NOISE)


def fit(X: np.ndarray, y: np.ndarray, rng: np.random.Generator | int) -> en.RandomForestRegressor:
    return en.RandomForestRegressor(N_TREES, random_state=rng, n_jobs=1).fit(X, y)


def curves_of(model: en.RandomForestRegressor, X: np.ndarray) -> np.ndarray:
    """Both curves for the first feature, centred, on one grid."""
    effects = (method(model, X, 0, n_jobs=1) for method in METHODS.values())
    curves = np.array([np.interp(GRID, effect.grid, effect.average) for effect in effects])
    return curves - curves.mean(axis=1, keepdims=True)


def slope_of(curves: np.ndarray) -> np.ndarray:
    return (curves * GRID).sum(axis=-1) / (GRID**2).sum()


def slopes(design: str, n: int, rng: np.random.Generator) -> np.ndarray:
    X, y = problem(design, R).sample(n, rng)
    return slope_of(curves_of(fit(X, y, rng), X))


def diagnosis(rng: np.random.Generator) -> list[float]:
    """A linear model's slope, and the forest's error on new rows, as they are and moved."""
    truth = problem("difference", R)
    (X, y), (real, _) = truth.sample(SIZES[0], rng), truth.sample(SIZES[0], rng)
    forest, invented = fit(X, y, rng), real.copy()
    invented[:, 0] = SET_TO
    errors = [np.mean((forest.predict(rows) - truth.truth(rows)) ** 2) for rows in (real, invented)]
    return [slope_of(curves_of(LinearRegression().fit(X, y), X))[0], *errors]


def one_sample(n: int, r: float, seed: int) -> np.ndarray:
    """The same normal draws at every correlation, so that the picture changes smoothly."""
    first, other, third, noise = np.random.default_rng(seed).standard_normal((n, 4)).T
    X = np.column_stack([first, r * first + np.sqrt(1 - r * r) * other, third])
    return np.column_stack([X, problem("difference", r).truth(X) + NOISE * noise])


def run(seed: int = 0) -> InventedRows:
    found = {
        design: np.array([replicate(partial(slopes, design, n), N_SETS, seed) for n in SIZES])
        for design in SLOPES
    }
    difference, total, bystander = (np.hstack(list(found[design])) for design in SLOPES)
    linear, real, invented = np.array(replicate(diagnosis, N_SETS, seed)).T
    samples = [[one_sample(n, r, seed) for r in CORRELATIONS] for n in SIZES]
    curves = np.array(
        [[curves_of(fit(t[:, :3], t[:, 3], seed), t[:, :3]) for t in own] for own in samples]
    )
    return InventedRows(
        sizes=tuple(Number(n, ",") for n in SIZES),
        n_sets=Number(N_SETS),
        r=Number(R, ".1f"),
        set_to=Number(SET_TO, ".1f"),
        slope={
            design: {
                size: {m: Number.mean(each, ".2f") for m, each in zip(METHODS, own.T, strict=True)}
                for size, own in zip(("few", "many"), table, strict=True)
            }
            for design, table in found.items()
        },
        linear_slope=Number.mean(linear, ".2f"),
        error_on_real=Number.mean(real, ".2f"),
        error_on_invented=Number.mean(invented, ".2f"),
        linear_is_right=Claim("gets the slope right", centred(linear - 1)),
        accumulated_is_nearer=Claim(
            "the accumulated effect is nearer the truth at both sizes",
            positive(abs(difference[:, ::2] - 1) - abs(difference[:, 1::2] - 1)),
        ),
        still_short=Claim("it too falls short", positive(1 - difference)),
        sum_is_easy=Claim("both keep over three quarters of the slope", positive(total - 0.75)),
        bystander_gets_a_slope=Claim("both give it a slope", positive(bystander)),
        correlations=np.array(CORRELATIONS),
        grid=GRID,
        dots=np.array([table[:N_DOTS, :2].T for table in samples[0]]),
        curves=curves,
        curve_slopes=slope_of(curves),
    )
