"""Fill the gaps of a table from the rows that share leaves with theirs."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from ensembles.arrays import Array
from ensembles.diagnostics.machinery import leaves
from ensembles.inputs.encoding import PLAIN
from ensembles.inputs.source import without_views
from ensembles.views import Predictor, view


def impute(forest: Predictor, X: Any) -> Any:
    """Fill each missing value from the other rows of `X`, weighted by their `proximities`.

    A column of floats gets the weighted mean. An unordered categorical one gets the level with most
    weight. Any other (integers, booleans, times, ordered levels, numbers as text) gets the observed
    value nearest the weighted mean. An infinity counts as the column's most extreme finite value.
    If no row that shares a leaf has the value, all rows that have it count equally. No matrix of
    proximities is formed: time and memory grow as rows times trees.

    The forest's own training rows were placed in leaves by their responses, so values filled in
    for them carry some of the response. An error estimated from those rows is then too low.

    Parameters
    ----------
    forest : estimator
        A fitted tree, forest or bag of trees. It may have been fitted on `X`, gaps and all.
    X : array, list of rows, or data frame
        Any rows. To fill a few new ones, append them to the training rows.

    Returns
    -------
    ndarray or data frame
        A filled copy of `X`; a data frame keeps its kind and its column types, except that
        Arrow's `string_view` becomes `large_string`.

    Examples
    --------
    >>> from ensembles import RandomForestClassifier
    >>> X = [[0, 1.0], [0, 3.0], [0, np.nan], [1, 2.0], [1, 2.0], [1, np.nan]]
    >>> forest = RandomForestClassifier(bootstrap=False, max_features=None)
    >>> impute(forest.fit(X, list("aaabbb")), X)[2]
    array([0., 2.])
    """
    model = view(forest).of_members()
    model.warn_if_unnamed(X)
    X = without_views(X)
    members, described = leaves.membership(model, model.encode(X)), list(model.schema.describe(X))
    is_frame = not isinstance(X, np.ndarray | list) and nw.dependencies.is_into_dataframe(X)
    columns = list(nw.from_native(X, eager_only=True).iter_columns()) if is_frame else []
    is_plain = all(encoding == PLAIN for _, encoding, _, _ in described)
    values = [column for _, _, column, _ in described]
    table = np.column_stack(values) if is_plain or is_frame else np.array(X, object)
    filled = []
    for name, (position, encoding, column, is_gap) in zip(
        model.schema.feature_names, described, strict=True
    ):
        gaps, finite = np.flatnonzero(is_gap), np.flatnonzero(~is_gap & np.isfinite(column))
        if not len(gaps):
            continue
        if not len(finite):
            raise ValueError(f"Column {name!r} has no value to go by.")
        known = np.flatnonzero(~is_gap & ~np.isnan(column))
        clipped = column.clip(column[finite].min(), column[finite].max())
        guesses = (_vote if encoding.codes else _mean)(members, clipped, gaps, known)
        if is_frame and columns[position].dtype.is_float():
            typed = guesses.astype(columns[position][known[:1]].to_numpy().dtype)
            filled.append(columns[position].scatter(gaps.tolist(), typed))
        elif is_frame:
            donors = np.arange(len(column))
            donors[gaps] = _nearest(column, finite, guesses)
            filled.append(columns[position][donors])
        elif encoding != PLAIN:
            table[gaps, position] = table[_nearest(column, finite, guesses), position]
        else:
            table[gaps, position] = guesses
    if is_frame:
        return nw.from_native(X, eager_only=True).clone().with_columns(filled).to_native()
    return table


def _mean(members: sparse.csr_array, column: Array, gaps: Array, known: Array) -> Array:
    terms = np.zeros((len(column), 2))
    terms[known, 0], terms[known, 1] = column[known], 1
    total, weight = (members[gaps] @ (members.T @ terms)).T
    return np.where(weight > 0, total / np.maximum(weight, 1), column[known].mean())


def _vote(members: sparse.csr_array, column: Array, gaps: Array, known: Array) -> Array:
    codes = column[known].astype(np.intp)
    has_level = sparse.csr_array((np.ones(len(known)), (codes, np.arange(len(known)))))

    def winners(votes: sparse.csr_array, _: slice) -> Array:
        best = votes.argmax(axis=1).ravel()
        return np.where(np.diff(votes.indptr) > 0, best, np.bincount(codes).argmax())

    blocks = leaves.map_blocks(winners, members[gaps], has_level @ members[known], 1)
    return np.concatenate(list(blocks))


def _nearest(column: Array, known: Array, guesses: Array) -> Array:
    """For each guess, a row among ``known`` whose value is nearest to it."""
    distinct, first = np.unique(column[known], return_index=True)
    return known[first[np.searchsorted(distinct[:-1] / 2 + distinct[1:] / 2, guesses)]]
