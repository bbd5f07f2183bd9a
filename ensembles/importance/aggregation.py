"""The arithmetic that turns what each tree did into one score for each feature.

Tables have one row for each tree and one column for each feature; a flat list is one feature.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ensembles.arrays import Array
from ensembles.estimators.base import as_shares
from ensembles.inputs import parameters

IMPURITY_SCALINGS = ("raw", "normalised", "normalised_by_tree")
LOSS_SCALINGS = ("raw", "sd", "standard_error", "ratio")


def sse_decrease(parent: float, left: float, right: float, n_tree: float) -> float:
    """A split's weighted decrease in squared error, from three sums of squared errors.

    Parameters
    ----------
    parent, left, right : float
        The sums of squared errors in the node and in its children.
    n_tree : float
        The number of rows that the tree was fitted on, repeats included.

    Examples
    --------
    >>> sse_decrease(30, 10, 5, n_tree=10)
    1.5
    """
    return (parent - left - right) / n_tree


def weighted_decrease(
    parent: float, left: float, right: float, n_left: float, n_right: float, n_tree: float
) -> float:
    """A split's fall in impurity, times the share of the tree's rows that reach it.

    Parameters
    ----------
    parent, left, right : float
        The impurities of the node and of its children.
    n_left, n_right, n_tree : float
        The numbers of rows in the children and in the whole tree, repeats included.
    """
    return sse_decrease((n_left + n_right) * parent, n_left * left, n_right * right, n_tree)


def scale_decreases(decreases: ArrayLike, scaling: str) -> Array:
    """Rescale the trees' decreases so that their mean is the score that ``scaling`` names."""
    table = np.asarray(decreases, float)
    if parameters.option("scaling", scaling, IMPURITY_SCALINGS) == "raw":
        return table
    if table.ndim != 2:
        raise ValueError("Normalising needs a table with a column for every feature.")
    if scaling == "normalised_by_tree":
        table = as_shares(table)
    return table / (table.mean(axis=0).sum() or 1.0)


def average_decreases(decreases: ArrayLike, scaling: str = "raw") -> Any:
    """Mean decrease in impurity, from each tree's summed weighted decreases.

    Parameters
    ----------
    decreases : array-like of shape (n_trees, n_features) or (n_trees,)
    scaling : {"raw", "normalised", "normalised_by_tree"}, default="raw"
        The plain mean; the mean divided by its sum over the features; or the mean of each
        tree's shares, as in scikit-learn.
    """
    return scale_decreases(decreases, scaling).mean(axis=0)


def _by_tree(values: ArrayLike, table: Array) -> Array:
    """One value, or one for each tree, shaped to go with ``table``."""
    array = np.asarray(values, float)
    if array.ndim and array.shape != table.shape[:1]:
        raise ValueError(f"Expected one number for each tree, but got shape {array.shape}.")
    return array[:, None] if array.ndim and table.ndim == 2 else array


def loss_increases(original: ArrayLike, permuted: ArrayLike, n_rows: ArrayLike) -> Any:
    """Each tree's increase in mean loss, from its summed losses.

    Parameters
    ----------
    original : array-like of shape (n_trees,)
        Each tree's sum of squared errors, or count of mistakes, on its out-of-bag rows.
    permuted : array-like of shape (n_trees, n_features) or (n_trees,)
        The same after shuffling each feature.
    n_rows : float or array-like of shape (n_trees,)
        The number of out-of-bag rows.
    """
    table = np.asarray(permuted, float)
    return (table - _by_tree(original, table)) / _by_tree(n_rows, table)


def average_increases(increases: ArrayLike, n_rows: ArrayLike | None = None) -> Any:
    """Permutation importance, from each tree's increase in mean loss.

    Parameters
    ----------
    increases : array-like of shape (n_trees, n_features) or (n_trees,)
    n_rows : array-like of shape (n_trees,), optional
        Pool the losses: weigh each tree by its number of out-of-bag rows, not equally.
    """
    return np.average(np.asarray(increases, float), axis=0, weights=n_rows)  # type: ignore[arg-type]


def scale_increases(increases: ArrayLike, scaling: str, original: ArrayLike | None = None) -> Array:
    """Rescale increases in loss so that their average is the score that ``scaling`` names.

    Parameters
    ----------
    increases : array-like of shape (n_trees, n_features) or (n_trees,)
    scaling : {"raw", "sd", "standard_error", "ratio"}
        Divide by nothing; by the standard deviation over the trees (divisor ``n_trees - 1``);
        by that over the root of ``n_trees``; or by ``original``. R's randomForest does the third
        with the divisor ``n_trees``, so its scores are larger by ``√(n_trees / (n_trees - 1))``.
        Increases that do not vary are left as they are by "sd" and "standard_error".
    original : float or array-like of shape (n_trees,), optional
        The mean loss before shuffling, which "ratio" needs.
    """
    table = np.asarray(increases, float)
    if parameters.option("scaling", scaling, LOSS_SCALINGS) == "raw":
        return table
    if scaling == "ratio":
        if original is None:
            raise ValueError("scaling='ratio' needs the original loss.")
        divisor = _by_tree(original, table)
        if ((divisor == 0) & (table != 0)).any():
            raise ValueError(
                "scaling='ratio' divides by the loss before shuffling, which is 0 here, for the "
                "model or for one of its trees. Use scaling='raw', or pool the trees."
            )
    elif len(table) < 2:
        raise ValueError(
            f"scaling={scaling!r} needs at least two trees or shuffles: see n_repeats."
        )
    else:
        divisor = table.std(axis=0, ddof=1) * (np.ptp(table, axis=0) > 0)
        divisor = divisor / (1 if scaling == "sd" else np.sqrt(len(table)))
    return table / np.where(divisor == 0, 1.0, divisor)
