"""Standard errors over replicates, and what shuffles and reused rows do to those over rows."""

import numpy as np

from ensembles.arrays import Array

# Out of bag or across folds, row i helps to predict row j and j to predict i. Their chance
# agreement is then counted twice in a score, which can double its variance.
REUSED_ROWS = np.sqrt(2)


def replicate_error(values: Array) -> Array:
    """The standard error of the mean of each column; NaN if there is only one row."""
    if len(values) < 2:
        return np.full(values.shape[1], np.nan)
    return values.std(axis=0, ddof=1) / np.sqrt(len(values))


def without_double_count(error: Array, by_shuffle: Array) -> Array:
    """Take out of a `row_error` the shuffles' own noise, which both rows of a pair carried.

    A shuffled score is a sum over pairs of rows, so a row is credited twice: for the loss it
    suffers and for the loss its value causes elsewhere. The first part alone can understate the
    variance fourfold.
    """
    if len(by_shuffle) < 2:
        return error
    return np.sqrt(np.maximum(error**2 - replicate_error(by_shuffle) ** 2, error**2 / 2))
