"""Draw the members' rows: singly, by cluster or by class, and as the class weights ask."""

from dataclasses import replace
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.engine.sampling import Sampler
from ensembles.estimators.training import TrainingSet, within_range
from ensembles.inputs import parameters


def draw_rows(
    sampler: Sampler, data: TrainingSet, max_samples: Any, bootstrap: bool, balanced: bool
) -> tuple[Array, TrainingSet, bool]:
    """Members × rows counts, the training set to go with them, and whether any row is held out.

    Without resampling none is, though class weights or balanced draws pass over some.
    """
    present = data.weights > 0
    units = present if data.clusters is None else np.bincount(data.clusters, present) > 0
    n_units = int(np.count_nonzero(units))
    size = parameters.part("max_samples", max_samples, n_units)
    holds_out = bootstrap or size < n_units
    if balanced:
        return _balanced(sampler, data, size / n_units, bootstrap), data, holds_out
    counts = sampler.rows(units, size, bootstrap)
    if data.clusters is not None:
        counts = np.take(counts, data.clusters, axis=1) * present
    if data.class_factors is not None:
        chances = _chances(data.class_factors[data.response.astype(np.intp)] * present)
        sampler.thin(counts, present, chances)
        data = replace(data, weights=within_range(data.weights / np.where(chances > 0, chances, 1)))
    return counts, data, holds_out


def _chances(factors: Array) -> Array:
    """Each row's chance of staying in a sample that drew it.

    A leaf of one class predicts it whatever the weights, so class weights can act on full trees
    only through which rows a tree sees. These chances mix the classes' distinct rows as a
    bootstrap with the weights for probabilities does. Unlike that, they still leave the heaviest
    class out of bag as often as usual.
    """
    relative = factors / factors.max()
    seen = -np.expm1(-relative / relative[factors > 0].mean())
    return seen / seen.max()


def _balanced(sampler: Sampler, data: TrainingSet, share: float, bootstrap: bool) -> Array:
    if data.class_factors is not None:
        raise ValueError("balanced_draws and class_weight would correct twice. Use one of them.")
    if data.clusters is not None:
        raise ValueError(
            "balanced_draws draws single rows, which would split the clusters. "
            "Use class_weight='balanced', which keeps them whole."
        )
    present = data.weights > 0
    smallest = np.unique(data.response[present], return_counts=True)[1].min()
    size = parameters.part("max_samples", share, int(smallest))
    return sampler.rows_by_class(present, data.response, size, bootstrap)
