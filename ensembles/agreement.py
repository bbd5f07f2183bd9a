"""Scores of how well predictions follow the truth, whatever their own level and spread.

None is a mean over rows. Each function returns the score plus every row's influence on it: the
rate at which the score moves as weight shifts to that row. The weighted mean of these values is
the score, and their spread gives its standard error, as if they were the rows' own scores.
"""

import numpy as np

from ensembles.arrays import Array


def correlation(truth: Array, predicted: Array, weights: Array) -> Array:
    """Pearson's correlation; 0 if the predictions are constant."""
    shares = weights / weights.sum()
    a, b = _standardised(truth, shares), _standardised(predicted, shares)
    r = np.sum(shares * a * b)
    return r + a * b - r * (a * a + b * b) / 2


def roc_auc(is_positive: Array, scores: Array, weights: Array) -> Array:
    """The chance that a positive row outscores a negative one, a tie counting half.

    The influences are DeLong's placement values, centred and divided by their class's share.
    """
    level, positives, negatives = _by_level(is_positive, scores, weights)
    positive, negative = positives.sum(), negatives.sum()
    beats = (negatives.cumsum() - negatives / 2) / negative
    is_beaten = 1 - (positives.cumsum() - positives / 2) / positive
    area = np.sum(positives * beats) / positive
    influence = np.where(
        is_positive, (beats[level] - area) / positive, (is_beaten[level] - area) / negative
    )
    return area + influence * (positive + negative)


def average_precision(is_positive: Array, scores: Array, weights: Array) -> Array:
    """The mean, over positive rows, of the share of positives among rows that score as high."""
    level, positives, negatives = _by_level(is_positive, scores, weights)
    found, flagged = positives[::-1].cumsum()[::-1], (positives + negatives)[::-1].cumsum()[::-1]
    flagged[flagged == 0] = 1  # only rows of weight 0 score so high
    precision = found / flagged
    mean = np.sum(positives * precision) / found[0]
    # A row also counts in the precision of every positive row that scores no higher.
    reach = positives / flagged
    influence = is_positive * (precision - mean + reach.cumsum())[level]
    influence -= (reach * precision).cumsum()[level]
    return mean + influence * (flagged[0] / found[0])


def _standardised(values: Array, shares: Array) -> Array:
    present = values[shares > 0]
    if present.min() == present.max():
        return np.zeros(len(values))
    # Scaled first, so that no square overflows.
    values = np.where(shares > 0, values, present[0]) / np.abs(present).max()
    centred = values - np.sum(shares * values)
    return centred / np.sqrt(np.sum(shares * centred**2))


def _by_level(is_positive: Array, scores: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Each row's place among the distinct scores, and the weight of either class at each."""
    level = np.unique(scores, return_inverse=True)[1]
    positive = weights * is_positive
    return level, np.bincount(level, positive), np.bincount(level, weights - positive)
