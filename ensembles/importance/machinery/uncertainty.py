"""Standard errors over replicates and over evaluation rows."""

import numpy as np

from ensembles.arrays import Array


def replicate_error(values: Array) -> Array:
    """The standard error of the mean of each column; NaN if there is only one row."""
    if len(values) < 2:
        return np.full(values.shape[1], np.nan)
    return values.std(axis=0, ddof=1) / np.sqrt(len(values))


def row_error(credits: Array, weights: Array) -> Array:
    """The standard error of each score, from the parts of it credited to the rows.

    ``credits`` is groups × rows, and ``weights`` is the weight that each row was expected to have
    in it. A shuffled score is a sum over pairs of rows, so a row is credited twice: for the loss
    it suffers and for the loss its value causes elsewhere. The first part alone can understate the
    variance fourfold.
    """
    n_rows = np.count_nonzero(weights)
    if n_rows < 2:
        return np.full(len(credits), np.nan)
    residuals = credits - credits.sum(axis=1, keepdims=True) * (weights / weights.sum())
    return np.sqrt((residuals**2).sum(axis=1) * n_rows / (n_rows - 1))


def without_double_count(error: Array, by_shuffle: Array) -> Array:
    """Take out of a `row_error` the shuffles' own noise, which both rows of a pair carried."""
    if len(by_shuffle) < 2:
        return error
    return np.sqrt(np.maximum(error**2 - replicate_error(by_shuffle) ** 2, error**2 / 2))
