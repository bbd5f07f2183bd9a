"""A forest's prediction as a weighted average of training rows, and what the weights give."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ensembles.arrays import Array, frozen
from ensembles.diagnostics.machinery import leaves
from ensembles.diagnostics.machinery.factors import Factors
from ensembles.engine import threads
from ensembles.kernels.analysing import quantiles
from ensembles.views import Predictor, view

# Weights that add up to a quantile's level on paper may fall short of it by rounding.
_ROUNDING = 1e-9


def forest_weights(forest: Predictor, X_train: Any, X: Any = None) -> sparse.csr_array:
    """The weight of each training row in the forest's prediction for each row of `X`.

    A tree shares a weight of one among the training rows in the leaf, in proportion to how often
    it drew each, times any sample or class weight. The forest averages over its trees. So
    ``weights @ y_train`` is a regressor's prediction, and ``weights @ (y_train == k)`` is the
    probability of class ``k`` under soft voting.

    Parameters
    ----------
    forest : estimator
        A fitted forest or bag of trees.
    X_train : array, list of rows, or data frame
        The rows that it was fitted on, in their order.
    X : array, list of rows, or data frame, optional
        The rows to predict. By default the training rows, each by the trees that left it out.

    Returns
    -------
    scipy.sparse.csr_array of shape (rows of X, training rows)
        Each row sums to one. Out of bag, a row that every tree drew is empty.

    Examples
    --------
    >>> from ensembles import RandomForestRegressor
    >>> X = np.random.default_rng(0).random((100, 2))
    >>> forest = RandomForestRegressor(random_state=0).fit(X, X[:, 0])
    >>> np.allclose(forest_weights(forest, X, X[:5]) @ X[:, 0], forest.predict(X[:5]))
    True
    """
    model = view(forest).of_members()
    factors = Factors(model, X_train, X)
    queries, shares = factors.queries(X), factors.shares
    blocks = leaves.map_blocks(lambda w, _: w, queries, shares, model.n_jobs)
    return leaves.stack(blocks, "Pass X a few rows at a time.")


def effective_neighbours(forest: Predictor, X_train: Any, X: Any = None) -> Array:
    """One over the sum of the squared `forest_weights`, for each row of `X`.

    A plain average of this many rows would cancel as much noise as the weights do, if they had
    been chosen without seeing the noise. The weights are never held all at once.

    Parameters
    ----------
    forest : estimator
        A fitted forest or bag of trees.
    X_train : array, list of rows, or data frame
        The rows that it was fitted on, in their order.
    X : array, list of rows, or data frame, optional
        The rows to predict. By default the training rows, each by the trees that left it out.

    Returns
    -------
    ndarray of shape (rows of X,)
        Out of bag, NaN for a row that every tree drew.
    """
    model = view(forest).of_members()
    factors = Factors(model, X_train, X)
    queries, shares = factors.queries(X), factors.shares
    squares = leaves.squared_lengths(queries, shares, model.n_jobs)
    return 1 / np.where(squares > 0, squares, np.nan)


def forest_quantiles(
    forest: Predictor,
    X_train: Any,
    y_train: Any,
    X: Any = None,
    *,
    levels: ArrayLike = (0.05, 0.95),
) -> Array:
    """Quantiles of the training responses under the `forest_weights` (Meinshausen, 2006).

    Two of them make a prediction interval. Its coverage can be far off, so prefer
    `prediction_intervals`, which is calibrated. The weights are never held all at once.

    Parameters
    ----------
    forest : estimator
        A fitted regression forest or bag of trees.
    X_train, y_train : array-like
        The rows and responses that it was fitted on, in their order.
    X : array, list of rows, or data frame, optional
        The rows to predict. By default the training rows, each by the trees that left it out.
    levels : float or sequence of float, default=(0.05, 0.95)
        Between 0 and 1.

    Returns
    -------
    ndarray of shape (levels, rows of X), or (rows of X,) for one float
        The least response at or below which lies that share of the weight. Out of bag, NaN for a
        row that every tree drew.

    Examples
    --------
    >>> from ensembles import RandomForestRegressor
    >>> X, y = np.split(np.random.default_rng(0).random((100, 3)), [2], axis=1)
    >>> forest = RandomForestRegressor(min_samples_leaf=5).fit(X, y[:, 0])
    >>> low, high = forest_quantiles(forest, X, y[:, 0], X[:5], levels=[0.1, 0.9])
    """
    wanted = np.asarray(levels, float)
    if wanted.ndim > 1 or not ((wanted >= 0) & (wanted <= 1)).all():
        raise ValueError(f"levels must be one or more numbers from 0 to 1; got {levels!r}.")
    model = view(forest).of_members()
    factors = Factors(model, X_train, X, y_train)
    trees, says, response = model.trees, model.draws.weighted_counts(), factors.response
    order, first_node = np.argsort(response), trees.packed.first_node
    rank = np.empty(len(order), np.uint32)
    rank[order] = np.arange(len(order))
    homes = trees.leaves(factors.training, model.n_jobs, skipped=None if X is None else says == 0)
    size = np.count_nonzero(says) + 1
    residents = quantiles.Residents(
        np.zeros(first_node[-1] + 1, np.int64),
        np.empty(size, np.uint32),
        np.empty(size, says.dtype),
        np.zeros(first_node[-1]),
    )
    quantiles.list_residents(first_node, frozen(homes), frozen(says), rank, residents)

    if X is None:
        model.draws.require_left_out()
        reached, is_asked = homes, model.draws.seen == 0
    else:
        reached, is_asked = trees.leaves(model.encode(X), model.n_jobs), np.empty((0, 0), bool)
    shift = len(order).bit_length() // 2
    n_blocks, found = (len(order) >> shift) + 1, np.full((wanted.size, reached.shape[1]), -1)
    given = residents, first_node, frozen(reached), is_asked, wanted.ravel() - _ROUNDING, shift

    def find(span: slice) -> None:
        sums = np.zeros(n_blocks << shift), np.zeros(n_blocks), np.empty(size, np.uint32)
        quantiles.find_ranks(*given, span.start, span.stop, *sums, found)

    threads.run_spans(
        find, reached.shape[1], reached.size * (20 + 6 * size / first_node[-1]), model.n_jobs
    )
    return np.append(response[order], np.nan)[found].reshape(*wanted.shape, reached.shape[1])
