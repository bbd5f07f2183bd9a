"""Each feature's share of each prediction."""

import re
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ensembles.arrays import Array
from ensembles.explanations.machinery.labels import Labels, read_column
from ensembles.explanations.machinery.players import read_players, view_trees
from ensembles.explanations.machinery.sharing import share_out
from ensembles.explanations.shapley_result import ShapleyValues
from ensembles.inputs import parameters
from ensembles.inputs.source import Source, has_names
from ensembles.views import MemberView, Predictor, tables


def shapley_values(
    model: Predictor,
    X: Any,
    background: Any = None,
    *,
    groups: Any = None,
    n_jobs: int | None = -1,
) -> ShapleyValues:
    """Share out each prediction among the features, exactly.

    A feature's share is how far the prediction moves when its value becomes known, averaged over
    every order in which the features might be revealed. The shares and the base value add up to
    the prediction, which for a classifier is a probability.

    Parameters
    ----------
    model : estimator
        A fitted tree, forest or bag of trees; ours or scikit-learn's.
    X : table
        The rows to explain.
    background : table, optional
        Rows to compare with, such as a hundred drawn from the training set. Features not yet known
        take their values from these (interventional values), and the time grows with their number.
        Without any, a split on such a feature averages its two sides by their training weight
        (path-dependent values).
    groups : dict or list, optional
        Features to reveal together, by name or position: ``{"size": ["height", "weight"]}``.
        Groups must not overlap, and every other feature stands alone. "auto" means
        ``correlated_groups(X)``.
    n_jobs : int or None, default=-1
        Threads. The result does not depend on it.

    Returns
    -------
    ShapleyValues
    """
    fitted, n_jobs = view_trees(model), parameters.jobs(n_jobs)
    X, names = tables.read_table(X, fitted.feature_names)
    players, player_of = read_players(groups, names, X)
    encoded = fitted.encode(X)
    if background is not None:
        given, background = background, _read_background(fitted, background, X, names)
        if has_names(X):  # or else the user has just been warned
            fitted.warn_if_unnamed(given)
    values, base = share_out(fitted, encoded, background, player_of, n_jobs)
    predictions = fitted.trees.average(encoded, fitted.vote, n_jobs)
    is_regressor = fitted.classes is None
    return ShapleyValues(
        values=values[..., 0] if is_regressor else values,
        base_value=float(base[0]) if is_regressor else base,
        predictions=predictions[:, 0] if is_regressor else predictions,
        feature_names=players.names,
        classes=fitted.classes,
        method="path-dependent" if background is None else "interventional",
        index=X.index if nw.dependencies.is_pandas_dataframe(X) else range(len(encoded)),
        cells=[
            _cells(fitted, X, encoded, columns[0]) if len(columns) == 1 else None
            for columns in players.columns
        ],
    )


def _read_background(model: MemberView, background: Any, X: Any, names: list[str]) -> Array:
    if np.isscalar(background):
        raise ValueError(
            f"background must be a table of rows with the columns of X; got {background!r}."
        )
    try:
        own = list(Source(background).names or names)
        # If the model knows no names, only X can say which column is which.
        if not model.feature_names and has_names(X) and own != names:
            raise ValueError(f"It has the columns {own}, but X has {names}.")
        return model.encode(background)
    except ValueError as error:
        cause = re.sub(r"^X has", "It has", str(error))
        raise ValueError(f"The background does not suit the model. {cause}") from None


def _cells(model: MemberView, X: Any, encoded: Array, position: int) -> tuple[Labels, Array]:
    """A column as the user wrote it. Plain numbers need no second reading."""
    codes = encoded[:, position].copy()
    may_be_flag = has_names(X) and ((codes == 0) | (codes == 1) | np.isnan(codes)).all()
    if position in model.schema.encodings or may_be_flag:
        return read_column(model, X, position)
    return Labels(), codes
