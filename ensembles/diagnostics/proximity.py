"""How often two rows share a leaf, and which rows share few with their own class."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats import median_abs_deviation

from ensembles.arrays import Array
from ensembles.diagnostics.machinery import leaves, nearest
from ensembles.inputs import alignment, parameters, targets
from ensembles.views import Predictor, view


def proximities(
    forest: Predictor,
    X: Any,
    others: Any = None,
    *,
    out_of_bag: bool = False,
    n_nearest: int | None = None,
) -> sparse.csr_array:
    """The share of the trees in which two rows reach the same leaf.

    Unlike `forest_weights`, it is symmetric and takes no account of the size of the leaf, of
    bootstrap counts or of sample weights.

    Parameters
    ----------
    forest : estimator
        A fitted tree, forest or bag of trees.
    X : array, list of rows, or data frame
        Any rows.
    others : array, list of rows, or data frame, optional
        The rows to compare them with; by default `X` itself.
    out_of_bag : bool, default=False
        Judge each pair only by the trees that left out both, which never saw either response.
        `X` must be the training rows. A pair with no such tree gets zero.
    n_nearest : int, optional
        Keep only this many of the largest proximities of each row of `X`, its own among them.
        Earlier rows win ties. This bounds memory however large the leaves are.

    Returns
    -------
    scipy.sparse.csr_array of shape (rows of X, rows of others)
        Call ``toarray()`` for a dense matrix.

    Examples
    --------
    >>> from ensembles import RandomForestClassifier
    >>> X = [[0.0], [0.1], [0.9], [1.0]]
    >>> forest = RandomForestClassifier(bootstrap=False).fit(X, list("aabb"))
    >>> proximities(forest, X[:1], X).toarray()
    array([[1., 1., 0., 0.]])
    """
    model = view(forest).of_members()
    model.warn_if_unnamed(X, others)
    trees, encoded, left_out = model.trees, model.encode(X), None
    if n_nearest is not None:
        parameters.integer("n_nearest", n_nearest, 1)
    if parameters.flag("out_of_bag", out_of_bag):
        if others is not None or model.fit.draws is None:
            raise ValueError("out_of_bag=True compares a forest's training rows with each other.")
        model.draws.require_left_out()
        model.require_training_rows(encoded)
        left_out = model.draws.seen == 0
        bits = np.packbits(np.pad(left_out, [(0, -len(trees) % 64), (0, 0)]).T, axis=1)
        words = np.ascontiguousarray(bits).view(np.uint64).T.copy()
    queries = leaves.membership(model, encoded, left_out)
    residents = queries if others is None else leaves.membership(model, model.encode(others))
    if n_nearest and not out_of_bag and nearest.is_worth_searching(queries, residents, n_nearest):
        found = nearest.shared_leaves(queries, residents, n_nearest, model.n_jobs)
        found.data /= len(trees)
        return found

    def shares(block: sparse.csr_array, rows: slice) -> sparse.csr_array:
        if left_out is None:
            block.data /= len(trees)
        else:
            own = rows.start + leaves.row_of_entry(block)
            both = (np.bitwise_count(word[own] & word[block.indices]) for word in words)
            block.data /= sum(both, np.zeros(block.nnz))
        return block if n_nearest is None else _largest(block, n_nearest)

    blocks = leaves.map_blocks(shares, queries, residents, model.n_jobs)
    return leaves.stack(blocks, "Set n_nearest, or pass X a few rows at a time.")


def _largest(block: sparse.csr_array, count: int) -> sparse.csr_array:
    for start, stop in zip(block.indptr[:-1].tolist(), block.indptr[1:].tolist(), strict=True):
        if stop - start > count:
            row = block.data[start:stop]
            least = np.partition(row, -count)[-count]
            row[np.flatnonzero(row == least)[count - np.count_nonzero(row > least) :]] = 0
            row[row < least] = 0
    block.eliminate_zeros()
    return block.copy()  # which frees the room of the entries dropped


def outlier_scores(forest: Predictor, X: Any, y: Any = None) -> Array:
    """How far each row lies from the others of its class, in the forest's eyes.

    The raw score is one over the sum of a row's squared `proximities` to the rows of its class,
    itself included. Each class's scores are centred on their median and divided by their median
    absolute deviation, scaled to match a normal standard deviation; if that is zero, by their mean
    absolute deviation. The proximities are never held all at once.

    Parameters
    ----------
    forest : estimator
        A fitted tree, forest or bag of trees.
    X : array, list of rows, or data frame
        Any rows.
    y : array-like of shape (rows of X,), optional
        Their class labels. Without it all rows form one class, as suits a regressor.

    Returns
    -------
    ndarray of shape (rows of X,)
        Larger for rows that are more isolated. The scores rank rows; they are not a test.
    """
    model = view(forest).of_members()
    model.warn_if_unnamed(X)
    alignment.require_same_order(X=X, y=y)
    encoded = model.encode(X)
    codes = np.zeros(len(encoded)) if y is None else targets.read_labels(y, len(encoded))[1]
    members, scores = leaves.membership(model, encoded), np.zeros(len(encoded))
    for code in np.unique(codes):
        rows = np.flatnonzero(codes == code)
        own = members[rows]
        raw = 1 / leaves.squared_lengths(own, own, model.n_jobs)
        centred = raw - np.median(raw)
        spread = median_abs_deviation(raw, scale="normal") or np.abs(centred).mean()
        scores[rows] = centred / (spread or 1)
    return scores
