"""Read any table into typed columns."""

import datetime
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np

from ensembles.arrays import Array

LARGEST_EXACT = 2**53  # beyond it, floats skip integers
WIDER_THAN_NUMPY = (nw.Int128, nw.UInt128)
Kind = Literal["numbers", "categories", "times", "durations"]


@dataclass(frozen=True)
class Column:
    """Numbers and times as a NumPy array; categories as a list with None for a missing one."""

    kind: Kind | None  # None if every value is missing
    values: Any
    positions: Array | None = None  # if given, row i holds the category values[positions[i]]
    is_text: bool = False  # as opposed to categories declared by their type
    is_mixed: bool = False  # text beside numbers or times
    order: tuple[Any, ...] = ()  # every declared level, if their order is declared too

    def by_row(self, encoded: Array) -> Array:
        """One entry for each row, given one for each of ``values``."""
        return encoded if self.positions is None else encoded[self.positions]


def _is_missing(value: Any) -> bool:
    # pandas' NA refuses to be compared, and pandas is not a dependency.
    return value is None or type(value).__name__ == "NAType" or value != value


def _from_objects(values: list[Any], name: str, as_categories: bool) -> Column:
    types = set(map(type, values)) - {type(None)}
    if types == {float} and not as_categories:
        numbers = np.array(values, float)
        if not np.isnan(numbers).all():
            return Column("numbers", numbers)
    if not types <= {str, int}:  # which are never missing
        values = [None if _is_missing(value) else value for value in values]
        types = set(map(type, values)) - {type(None)}
    if not types:
        return Column(None, values)
    if as_categories or all(issubclass(kind, str | bytes) for kind in types):
        return Column("categories", values, is_text=not as_categories)
    if all(issubclass(kind, datetime.date | np.datetime64) for kind in types):
        naive = [
            value.astimezone(datetime.UTC).replace(tzinfo=None)
            if getattr(value, "tzinfo", None)
            else value
            for value in values
        ]
        return Column("times", np.array(naive, "datetime64[us]"))
    if all(issubclass(kind, datetime.time) for kind in types):
        midnight = datetime.datetime.min
        values = [v and midnight.combine(midnight, v, tzinfo=None) - midnight for v in values]
        return Column("durations", np.array(values, "timedelta64[us]"))
    if all(issubclass(kind, datetime.timedelta | np.timedelta64) for kind in types):
        return Column("durations", np.array(values, "timedelta64[us]"))
    if any(issubclass(kind, str | bytes) for kind in types):
        return Column("categories", values, is_text=True, is_mixed=True)
    if all(issubclass(kind, int | np.integer) for kind in types) and any(
        value is not None and abs(int(value)) > LARGEST_EXACT for value in values
    ):
        return Column(
            "numbers", np.array([np.nan if v is None else int(v) for v in values], object)
        )
    try:
        return Column("numbers", np.array([np.nan if v is None else float(v) for v in values]))
    except TypeError as error:
        raise TypeError(f"Column {name} holds neither numbers, text nor times: {error}") from None


def from_array(values: Array, name: str, as_categories: bool) -> Column:
    """Type one column of a NumPy array."""
    if values.dtype.kind in "US":
        return Column("categories", values.tolist(), is_text=not as_categories)
    if values.dtype.kind in "OT" or as_categories:
        return _from_objects(values.tolist(), name, as_categories)
    return Column({"M": "times", "m": "durations"}.get(values.dtype.kind, "numbers"), values)  # type: ignore[arg-type]


def _arrow_column(series: Any) -> Any:
    """The Arrow array behind a column of an Arrow table or of pandas, or None."""
    native = series.to_native()
    if series.implementation.is_pyarrow():
        return native
    return native.array.__arrow_array__() if hasattr(native.dtype, "pyarrow_dtype") else None


def _from_arrow(array: Any) -> Column | None:
    """Arrow's text and dictionaries; None for its other types."""
    is_text = str(array.type) in ("string", "large_string", "string_view")
    if is_text:
        array = array.cast("large_string").dictionary_encode()
    elif not hasattr(array.type, "ordered"):
        return None
    array = array.combine_chunks()
    levels = array.dictionary.to_pylist()
    codes = array.indices.cast("int64").fill_null(len(levels)).to_numpy()
    # A dictionary may list levels that no row has, and a missing one.
    used = np.bincount(codes, minlength=len(levels) + 1) > 0
    values = list(compress([*levels, None], used.tolist()))
    if not is_text:
        values = [None if _is_missing(value) else value for value in values]
    if all(value is None for value in values):
        return Column(None, [None] * len(codes))
    return Column(
        "categories",
        values,
        (used.cumsum() - 1)[codes],
        is_text,
        order=tuple(level for level in levels if level is not None) if array.type.ordered else (),
    )


def from_series(series: Any, name: str, as_categories: bool) -> Column:
    """Type one column of a data frame."""
    is_pandas = series.implementation.is_pandas()
    own = series.to_native().dtype if is_pandas else None
    # Plain numbers need no second look, and narwhals judges objects by their first values alone.
    if isinstance(own, np.dtype) and own.kind in "biufO":
        return from_array(series.to_native().to_numpy(), name, as_categories)
    dtype = series.dtype
    if own is not None and own.name.startswith("period"):
        return from_array(series.to_native().dt.to_timestamp().to_numpy(), name, as_categories)
    if (arrow := _arrow_column(series)) is not None and (column := _from_arrow(arrow)):
        return column
    if dtype in (nw.String, nw.Categorical, nw.Enum):
        if is_pandas:
            positions, levels = series.to_native().factorize()
        else:
            levels = series.drop_nulls().unique(maintain_order=True)
            numbers = range(len(levels))
            positions = series.replace_strict(levels.to_list(), numbers, default=-1).to_numpy()
        values = levels.to_list() + [None] * bool((positions < 0).any())
        if not len(levels):
            return Column(None, values, positions)
        order = tuple(dtype.categories) if dtype == nw.Enum else ()
        return Column("categories", values, positions, dtype == nw.String, order=order)
    if dtype == nw.Datetime and dtype.time_zone:
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    is_plain = dtype.is_numeric() or dtype.is_temporal() or dtype == nw.Boolean
    if as_categories or not is_plain or dtype in WIDER_THAN_NUMPY:
        return _from_objects(series.to_list(), name, as_categories)
    array = series.to_numpy()
    if dtype.is_integer() and array.dtype.kind == "f" and (np.abs(array) >= LARGEST_EXACT).any():
        return _from_objects(series.to_list(), name, as_categories)
    return from_array(array, name, as_categories)
