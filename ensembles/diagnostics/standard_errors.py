"""How far a prediction would move if the forest were fitted to other rows."""

import warnings
from typing import Any

import numpy as np
from scipy.special import erfcx

from ensembles.arrays import Array
from ensembles.estimators.draws import Draws
from ensembles.views import Predictor, tables, view

_CELLS_AT_ONCE = 1 << 22
_MOST_MEMBERS = 20_000  # a number is kept for each pair
# An estimate that is smaller than this many times its own noise is mostly that noise.
_CLEAR_OF_NOISE = 1.5


def prediction_standard_errors(forest: Predictor, X_train: Any, X: Any) -> Array:
    """The standard deviation of each prediction over training sets, from one fit.

    It comes from how the members' predictions go with their draws (Wager, Hastie and Efron, 2014).
    The infinitesimal jackknife asks how often a row was drawn, and runs low for deep trees. The
    jackknife asks whether it was, and runs high. This is the mean of the two variances, less their
    bias from having few members. That can be negative by chance, so it is replaced by the mean of
    the positive values that could have produced it. The forest's own randomness is then added.

    It takes many members, a thousand or more. With too few the errors are too large, and a warning
    says so. Neither the forest's bias nor the noise of a new response is covered; for a response,
    use `prediction_intervals`.

    Parameters
    ----------
    forest : estimator
        A fitted forest or bagged ensemble of ours, or a scikit-learn forest, that resamples rows.
        After a fit with ``clusters=``, the errors are over new clusters.
    X_train : table
        The rows that it was fitted on, in their order.
    X : table
        The rows to predict.

    Returns
    -------
    ndarray of shape (rows of X,), or for a classifier's probabilities (rows of X, classes)
    """
    model = view(forest).of_members()
    model.warn_if_unnamed(X_train, X)
    model.draws.require_left_out()
    model.require_training_rows(model.encode(X_train))
    encoded, n_members = model.encode(X), len(model.members)
    X, rows = model.fit.for_members(X, encoded), np.arange(len(encoded))
    if not 3 <= n_members <= _MOST_MEMBERS:
        raise ValueError(f"This takes from 3 to {_MOST_MEMBERS:,} members, not {n_members:,}.")
    counts = _by_unit(model.draws)
    overlaps = (_overlaps(counts) + _overlaps(counts > 0)) / 2
    noise, step = (
        np.sqrt(2 * np.sum(overlaps**2)),
        max(1, _CELLS_AT_ONCE // n_members // model.width),
    )
    found = []
    for start in range(0, len(rows), step):
        block = tables.take_rows(X, rows[start : start + step])
        each = model.members.each(block, model.vote, model.n_jobs)
        found.append(_spread_and_share(each.reshape(n_members, -1), overlaps))
    spread, share = np.hstack(found)
    if noise:
        # The mean of a normal around `share`, cut off below zero.
        share += noise * np.sqrt(2 / np.pi) / erfcx(-share / (noise * np.sqrt(2)))
    if spread.any() and np.median(share[spread > 0]) < _CLEAR_OF_NOISE * noise:
        warnings.warn(
            f"With {n_members:,} members, most of these standard errors are noisy and too large. "
            "Fit several times as many.",
            stacklevel=2,
        )
    errors = spread * np.sqrt(np.clip(share + 1 / n_members, 0, 1))
    return errors if model.classes is None else errors.reshape(-1, model.width)


def _by_unit(draws: Draws) -> Array:
    """Members × the things that were drawn: rows, or clusters."""
    if draws.clusters is None:
        return draws.counts
    return draws.seen[:, np.unique(draws.clusters, return_index=True)[1]]


def _overlaps(counts: Array) -> Array:
    """Members × members: how far two samples share their departures from the mean sample.

    The diagonal is left at zero. A member overlaps itself whatever the data, which is the bias.
    """
    n_members, means = len(counts), counts.mean(axis=0)
    step, products = max(1, _CELLS_AT_ONCE // n_members), np.zeros((n_members, n_members))
    for start in range(0, len(means), step):
        departures = counts[:, start : start + step] - means[start : start + step]
        products += departures @ departures.T
    n, n_pairs, trace = np.count_nonzero(means), n_members * (n_members - 1), products.trace()
    if not trace:
        return products
    # One for a bootstrap's counts. Those that vary less show less of a row's effect.
    factor = ((n - 1) / n * means.sum() * (n_members - 1) / trace) ** 2
    # Centring makes every two members seem to differ a little; this takes that back.
    products += trace / n_pairs
    np.fill_diagonal(products, 0)
    return products * (factor / n_pairs)


def _spread_and_share(predictions: Array, overlaps: Array) -> Array:
    """For each column, the members' standard deviation, and the data's share of its square."""
    unit = np.abs(predictions).max(axis=0).clip(np.finfo(float).tiny)
    departures = predictions / unit - predictions[0] / unit
    departures -= departures.mean(axis=0)
    spread = departures.std(axis=0, ddof=1)
    departures /= np.where(spread > 0, spread, 1)
    return np.array([spread * unit, np.sum(departures * (overlaps @ departures), axis=0)])
