"""How closely does a forest's partial dependence follow a known one?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.datasets import Friedman1, LinearNormal, RegressionProblem
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/14-effects.qmd"
SETTING = "Friedman 1 and a linear problem, each with 300 and with 3,000 rows"

SIZES, N_TREES, N_SETS, N_SHOWN = (300, 3000), 40, 12, 5
GRID = np.linspace(-0.2, 1.2, 141)
INSIDE = (GRID >= 0) & (GRID <= 1)
SHOWN = {"line": 3, "bowl": 2, "noise": 9}
# The same effects, less the constant that partial dependence adds.
TRUTH = {"line": 10 * GRID, "bowl": 20 * (GRID - 0.5) ** 2, "noise": 0 * GRID}
LINEAR = LinearNormal([3, 2, 1, 0, 0, 0])


@dataclass(frozen=True)
class ForestShapes(Result):
    sizes: tuple[Number, ...]
    n_sets: Number
    n_shown: Number
    kept: dict[str, dict[str, Number]]
    noise_span: Number
    ends_are_flat: Claim
    all_shrink: Claim
    weak_shrink_more: Claim
    rows_help: Claim
    candidates_help: Claim
    grid: np.ndarray
    truth: dict[str, np.ndarray]
    curves: dict[str, np.ndarray]  # sizes × training sets × points


def centre(curve: np.ndarray) -> np.ndarray:
    return curve - curve[INSIDE].mean()


def fit(
    problem: RegressionProblem, n: int, share: float, rng: np.random.Generator
) -> tuple[en.RandomForestRegressor, np.ndarray]:
    X, y = problem.sample(n, rng)
    forest = en.RandomForestRegressor(N_TREES, max_features=share, random_state=rng, n_jobs=1)
    return forest.fit(X, y), X[:300]


def friedman_curves(n: int, share: float, rng: np.random.Generator) -> np.ndarray:
    forest, X = fit(Friedman1(), n, share, rng)
    effects = (en.partial_dependence(forest, X, j, grid=GRID, n_jobs=1) for j in (3, 2, 9, 4))
    return np.array([centre(effect.average) for effect in effects])


def linear_kept(n: int, share: float, rng: np.random.Generator) -> list[float]:
    forest, X = fit(LINEAR, n, share, rng)
    effects = {j: en.partial_dependence(forest, X, j, n_jobs=1) for j in (0, 2)}
    return [np.polyfit(e.grid, e.average, 1)[0] / LINEAR.slopes[j] for j, e in effects.items()]


def kept(curves: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The multiple of the true curve that lies nearest to each of these."""
    truth = centre(truth)[INSIDE]
    return (curves[:, INSIDE] * truth).sum(axis=1) / (truth**2).sum()


def run(seed: int = 0) -> ForestShapes:
    settings = {"few": (SIZES[0], 1 / 3), "many": (SIZES[1], 1 / 3), "all": (SIZES[0], 1.0)}
    curves, shares = {}, {}
    for name, setting in settings.items():
        own = curves[name] = np.array(replicate(partial(friedman_curves, *setting), N_SETS, seed))
        shares[name] = np.column_stack(
            [
                kept(own[:, 0], TRUTH["line"]),
                kept(own[:, 3], 5 * GRID),
                replicate(partial(linear_kept, *setting), N_SETS, (seed, 1)),
            ]
        )
    few, names = shares["few"], ("strong", "weak", "linear_strong", "linear_weak")
    gains = shares["all"] - few
    steps = np.diff(np.array(list(curves.values())))
    return ForestShapes(
        sizes=tuple(Number(n, ",") for n in SIZES),
        n_sets=Number(N_SETS),
        n_shown=Number(N_SHOWN),
        kept={
            name: {own: Number.mean(each, ".0%") for own, each in zip(names, table.T, strict=True)}
            for name, table in shares.items()
        },
        noise_span=Number.mean(np.ptp(curves["few"][:, 2], axis=1), ".1f"),
        ends_are_flat=Claim.proved(
            "every curve is exactly flat", not steps[..., ~(INSIDE[1:] | INSIDE[:-1])].any()
        ),
        all_shrink=Claim("every slope is too shallow", positive(1 - np.hstack([*shares.values()]))),
        weak_shrink_more=Claim(
            "the weaker feature loses the larger share", positive(few[:, ::2] - few[:, 1::2])
        ),
        rows_help=Claim("more rows restore some of each slope", positive(shares["many"] - few)),
        candidates_help=Claim(
            "helps the strong features, and does little or nothing for the weak ones",
            positive(gains[:, ::2]) and positive((gains[:, ::2] - gains[:, 1::2]).reshape(-1, 1)),
        ),
        grid=GRID,
        truth={name: centre(curve) for name, curve in TRUTH.items()},
        curves={
            name: np.array([curves[size][:N_SHOWN, k] for size in ("few", "many")])
            for k, name in enumerate(SHOWN)
        },
    )
