"""Take a table in whatever container it comes, and check its shape and names."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from ensembles.arrays import Array
from ensembles.engine.limits import require_table_within
from ensembles.inputs.columns import (
    LARGEST_EXACT,
    WIDER_THAN_NUMPY,
    Column,
    from_array,
    from_series,
)

MOST_SPARSE_CELLS = 500_000_000  # 4 GB as floats


class Source:
    """A table as the user gave it: two-dimensional, not empty, and perhaps with column names."""

    def __init__(self, X: Any) -> None:
        self.frame: Any = None
        self.labels: tuple[str, ...] = ()
        self.names: tuple[str, ...] | None = None
        if sparse.issparse(X):
            X = _dense(X)
        if (labels := _labels(X)) is not None:
            if repeated := [label for label, count in Counter(labels).items() if count > 1]:
                raise ValueError(f"Column names must be unique, but these repeat: {repeated}.")
            self.frame = nw.from_native(X, eager_only=True)
            self.shape = self.frame.shape
            self.labels = tuple(map(str, labels))
            if labels != list(range(len(labels))):
                self.names = self.labels
        else:
            self.array = _as_array(X)
            self.shape = self.array.shape
        require_table_within(*self.shape)
        for axis, unit in enumerate(("sample", "feature")):
            if self.shape[axis] == 0:
                raise ValueError(
                    f"Found X with 0 {unit}(s) (shape={self.shape}) "
                    "while a minimum of 1 is required."
                )

    def numbers(self) -> Array | None:
        """The whole table at once, if it holds nothing but plain numbers."""
        if self.frame is None:
            return self.array if self.array.dtype.kind in "fiub" else None
        native = self.frame.to_native()
        if self.frame.implementation.is_pandas():
            dtypes = set(native.dtypes.values)
            if not all(isinstance(d, np.dtype) and d.kind in "fiu" for d in dtypes):
                return None
        elif not all(map(_is_plain, set(self.frame.schema.values()))):
            return None
        array = (
            native.to_numpy() if self.frame.implementation.is_pandas() else self.frame.to_numpy()
        )
        # Beside floats, huge integers would just have lost their last digits.
        low, high = (float(extreme.reduce(array, axis=None)) for extreme in (np.fmin, np.fmax))
        return None if max(-low, high) >= LARGEST_EXACT else array

    def label(self, position: int) -> str:
        return repr(self.names[position]) if self.names else str(position)

    def columns(self, order: Any, as_categories: Callable[[int], bool]) -> Iterator[Column]:
        series = None if self.frame is None else list(self.frame.iter_columns())
        for target, position in enumerate(order):
            name = self.label(position)
            if series is None:
                yield from_array(self.array[:, position], name, as_categories(target))
            else:
                yield from_series(series[position], name, as_categories(target))


def has_names(X: Any) -> bool:
    """Whether ``X`` is a frame whose columns are called something other than 0, 1, ..."""
    labels = _labels(X)
    return labels is not None and labels != list(range(len(labels)))


def without_views(X: Any) -> Any:
    """``X`` with ordinary text for Arrow's ``string_view``, of which Arrow cannot take rows."""
    if nw.dependencies.is_pyarrow_table(X):
        for position, own in enumerate(X.schema):
            if str(own.type) == "string_view":
                X = X.set_column(position, own.name, X[position].cast("large_string"))
    elif nw.dependencies.is_pandas_dataframe(X):
        for position, own in enumerate(X.dtypes):
            if own.name == "string_view[pyarrow]":
                views, X = X.iloc[:, position].array, X.copy(deep=False)
                X.isetitem(position, type(views)(views.__arrow_array__().cast("large_string")))
    return X


def _labels(X: Any) -> list[Any] | None:
    if isinstance(X, np.ndarray | list) or not nw.dependencies.is_into_dataframe(X):
        return None
    return list(X.column_names if nw.dependencies.is_pyarrow_table(X) else X.columns)


def _is_plain(dtype: Any) -> bool:
    return dtype.is_float() or (dtype.is_integer() and dtype not in WIDER_THAN_NUMPY)


def _dense(X: Any) -> Array:
    if (cells := math.prod(map(int, X.shape))) > MOST_SPARSE_CELLS:
        raise ValueError(
            f"A sparse X is made dense, and may have at most {MOST_SPARSE_CELLS:,} cells, zeros "
            f"included. This one has the shape {X.shape} and would take {8e-9 * cells:,.0f} GB. "
            "Keep fewer columns, give categories as one column each, or predict in batches."
        )
    return X.toarray()


def unmasked(values: Any) -> Any:
    """A masked array with missing values for its masked entries; anything else as it is."""
    if not isinstance(values, np.ma.MaskedArray):
        return values
    if not np.ma.is_masked(values):
        return values.data
    if values.dtype.kind in "mM":
        return values.filled(np.full(1, "NaT", values.dtype)[0])
    data = values.data if values.dtype.kind in "fiubc" else values.data.astype(object)
    return np.where(values.mask, np.nan, data)


def _as_array(X: Any) -> Array:
    X = unmasked(X)
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise ValueError("The rows of X differ in length.") from error
    if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
        array = np.asarray(X, object)
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported.")
    if array.ndim == 0:
        raise TypeError(
            f"X must be an array, a list of rows or an eager data frame; got {type(X)}."
        )
    if array.ndim != 2:
        raise ValueError(
            f"Expected a 2D table of rows and columns, got a {array.ndim}D array. Reshape "
            "your data: X.reshape(-1, 1) for a single feature, X.reshape(1, -1) for a single row."
        )
    return array
