"""Take rows and replace columns of a table, keeping the type that the user's model expects."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from ensembles.arrays import Array
from ensembles.estimators.learners import indexable, take
from ensembles.inputs import alignment
from ensembles.inputs.schema import Schema
from ensembles.inputs.source import Source, has_names, without_views


def read_table(X: Any, fitted: tuple[str, ...] = ()) -> tuple[Any, list[str]]:
    """``X`` as a frame, array or sparse matrix, in the ``fitted`` column order, and its names."""
    shape, names = (X.shape, None) if sparse.issparse(X) else _describe(X)
    alignment.warn_if_unnamed(fitted, "the model", X)
    if len(fitted) == shape[1] and (names is None or set(names) == set(fitted)):
        names = fitted
    schema = Schema(shape[1], names)
    return indexable(without_views(X), schema), schema.feature_names


def _describe(X: Any) -> tuple[tuple[int, ...], tuple[str, ...] | None]:
    source = Source(X)
    return source.shape, source.names


def take_rows(X: Any, rows: Array) -> Any:
    """The given rows of ``X``."""
    return take(X, np.asarray(rows))


def take_columns(X: Any, columns: Array) -> Any:
    """The given columns of ``X``."""
    return take(X, np.asarray(columns), 1)


def mix(X: Any, columns: list[int], lender: Any, donors: Array) -> Any:
    """A copy of ``X`` in which row ``i`` has the ``columns`` of ``lender``'s row ``donors[i]``."""
    if sparse.issparse(X):
        lent = np.isin(np.arange(X.shape[1]), columns)
        return (X.multiply(~lent) + lender[donors].multiply(lent)).tocsr()
    if isinstance(X, np.ndarray):
        mixed = X.astype(np.result_type(X, lender))
        mixed[:, columns] = lender[donors[:, None], columns]
        return mixed
    if nw.dependencies.is_pandas_dataframe(X):
        # By position, since pandas' labels need not be text.
        mixed = X.copy()
        for column in columns:
            mixed.isetitem(column, lender.iloc[donors, column].set_axis(X.index))
        return mixed
    lent = nw.from_native(lender, eager_only=True)[:, columns][donors]
    return nw.from_native(X, eager_only=True).with_columns(*lent.iter_columns()).to_native()


def align(X: Any, like: Any, names: list[str]) -> Any:
    """``X`` with the columns of the table ``like``, which are called ``names``."""
    X = indexable(X, Schema(len(names), tuple(names)))
    own = read_table(X)[1]
    alignment.warn_if_unnamed(tuple(names) if has_names(like) else (), "the model", X)
    frames = [nw.dependencies.is_into_dataframe(table) for table in (X, like)]
    if len(own) != len(names) or (all(frames) and own != names):
        raise ValueError(f"The test rows have the columns {own}, but the training rows {names}.")
    return X
