"""Standard errors of a sum over rows, which may come in clusters."""

import numpy as np

from ensembles.arrays import Array


def row_error(credits: Array, weights: Array, clusters: Array | None = None) -> Array:
    """The standard error of each score, from the parts of it credited to the rows.

    ``credits`` is scores × rows, and ``weights`` is the weight that each row was expected to have
    in it. Related rows err together, so their credits are added up first.
    """
    if clusters is not None:
        credits = np.array([np.bincount(clusters, each) for each in credits])
        weights = np.bincount(clusters, weights)
    n_units = np.count_nonzero(weights)
    if n_units < 2:
        return np.full(len(credits), np.nan)
    residuals = credits - credits.sum(axis=1, keepdims=True) * (weights / weights.sum())
    return np.sqrt((residuals**2).sum(axis=1) * n_units / (n_units - 1))


def degrees_of_freedom(weights: Array, clusters: Array | None) -> float:
    """Those of a `row_error`: one fewer than the clusters, of which unequal ones count for less."""
    if clusters is None:
        return np.inf
    shares = np.bincount(clusters, weights) / weights.sum()
    return max(1.0, float(1 / np.sum(shares**2) - 1))
