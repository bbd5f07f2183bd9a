"""Bias–variance studies of a forest as one of its settings varies."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ensembles import RandomForestRegressor
from ensembles.datasets import RegressionProblem
from ensembles.diagnostics.bias_variance import BiasVariance, bias_variance
from ensembles.experiments._shared.terms import fixed_inputs
from ensembles.ledger import Number

N_ROWS, N_TREES = 200, 100


def sweep(
    build: Callable[[Any], Any],
    settings: Sequence[Any],
    problem: RegressionProblem,
    n_sets: int,
    seed: int,
    n_rows: int = N_ROWS,
) -> dict[Any, BiasVariance]:
    """Study ``build(setting)`` for each setting, on the same training sets and inputs."""
    X = fixed_inputs(problem)
    return {
        setting: bias_variance(build(setting), problem, X, n_rows=n_rows, n_sets=n_sets, seed=seed)
        for setting in settings
    }


def forest(m: int, **settings: Any) -> RandomForestRegressor:
    return RandomForestRegressor(N_TREES, max_features=m, **settings)


def curve(studies: dict[Any, BiasVariance], term: str) -> np.ndarray:
    return np.array([getattr(study, term) for study in studies.values()])


def estimate(study: BiasVariance, term: str, format: str) -> Number:
    return Number(getattr(study, term), format, study.standard_error(term))
