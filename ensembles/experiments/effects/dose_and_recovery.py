"""Can a feature's curve fall when raising the feature would raise the response?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/14-effects.qmd"
SETTING = "2,000 simulated patients"

N_ROWS, N_TREES, N_SETS = 2000, 30, 10
BENEFIT, HARM = 1, 4
GRID = np.linspace(-2, 2, 41)
TABLES = {"recorded": [0, 1, 2], "unrecorded": [0, 2]}


@dataclass(frozen=True)
class DoseAndRecovery(Result):
    n_rows: Number
    n_sets: Number
    benefit: Number
    slope: dict[str, Number]  # of the partial dependence
    sign_is_wrong: Claim
    sign_is_right: Claim
    grid: np.ndarray
    curves: dict[str, np.ndarray]  # methods × points


def curves(columns: list[int], rng: np.random.Generator) -> np.ndarray:
    severity, whim, fitness, noise = rng.standard_normal((4, N_ROWS))
    dose = severity + whim
    recovery = BENEFIT * dose - HARM * severity + fitness + noise
    X = np.column_stack([dose, severity, fitness])[:, columns]
    forest = en.RandomForestRegressor(
        N_TREES, max_features=None, min_samples_leaf=5, random_state=rng, n_jobs=1
    ).fit(X, recovery)
    effects = (
        each(forest, X, 0, n_jobs=1) for each in (en.partial_dependence, en.accumulated_effects)
    )
    found = np.array([np.interp(GRID, effect.grid, effect.average) for effect in effects])
    return found - found.mean(axis=1, keepdims=True)


def run(seed: int = 0) -> DoseAndRecovery:
    found = {
        name: np.array(replicate(partial(curves, columns), N_SETS, seed))
        for name, columns in TABLES.items()
    }
    slopes = {name: (own * GRID).sum(axis=-1) / (GRID**2).sum() for name, own in found.items()}
    return DoseAndRecovery(
        n_rows=Number(N_ROWS, ","),
        n_sets=Number(N_SETS),
        benefit=Number(BENEFIT),
        slope={name: Number.mean(own[:, 0], ".1f") for name, own in slopes.items()},
        sign_is_wrong=Claim("both curves fall", positive(-slopes["unrecorded"])),
        sign_is_right=Claim("both curves rise", positive(slopes["recorded"])),
        grid=GRID,
        curves={name: own.mean(axis=0) for name, own in found.items()},
    )
