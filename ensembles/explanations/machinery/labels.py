"""Turn a column's encoded values back into what the user wrote, for frames, axes and text."""

import datetime
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ensembles.arrays import Array
from ensembles.inputs.encoding import PLAIN, Encoding
from ensembles.inputs.schema import Schema
from ensembles.views import MemberView, View, tables

MISSING = "(missing)"
_MICROSECONDS = 1_000_000


@dataclass(frozen=True)
class Labels:
    """What the codes of one column stand for. NaN stands for a gap."""

    encoding: Encoding = PLAIN
    zone: datetime.tzinfo | None = None
    is_flag: bool = False  # True and False, which are encoded as numbers

    @property
    def has_levels(self) -> bool:
        """Whether the values are names, ordered or not, and so have no scale."""
        return self.is_flag or self.encoding.kind == "categories"

    @property
    def has_order(self) -> bool:
        """Whether a larger code means a larger value."""
        return not self.encoding.codes

    def values(self, codes: Array) -> Array:
        """Floats, datetime64 or timedelta64 where those will do; else objects, None for a gap."""
        codes, (kind, origin) = np.asarray(codes, float), (self.encoding.kind, self.encoding.origin)
        gaps = np.isnan(codes)
        known = np.where(gaps, 0.0, codes)
        if self.has_levels:
            levels = self.encoding.order or tuple(self.encoding.codes) or (False, True)
            return _objects([levels[int(code)] for code in known], gaps)
        if kind not in ("times", "durations"):
            return _objects([origin + round(code) for code in known], gaps) if origin else codes
        whole = np.floor(known)
        ticks = (whole.astype(np.int64) + origin) * _MICROSECONDS
        ticks += np.rint((known - whole) * _MICROSECONDS).astype(np.int64)
        times = ticks.view("M8[us]" if kind == "times" else "m8[us]")
        if self.zone is not None:
            universal = (time.replace(tzinfo=datetime.UTC) for time in times.tolist())
            return _objects([time.astimezone(self.zone) for time in universal], gaps)
        times[gaps] = np.array("NaT", times.dtype)
        return times

    def text(self, codes: Array) -> list[str]:
        """Each value in a short form. It is the user's text: escape it, and never parse it."""
        show = str if self.has_levels else _show
        return [
            MISSING if value is None or value != value else show(value)
            for value in self.values(codes).tolist()
        ]


def read_column(model: View, X: Any, position: int) -> tuple[Labels, Array]:
    """The labels and codes of one column of ``X``, which is as `tables.read_table` returns it.

    The column is read as the model reads it, but levels that it never saw keep their names. The
    codes are therefore for showing and sorting; trees take those of ``model.encode``.
    """
    column = tables.take_columns(X, np.array([position]))
    if isinstance(model, MemberView):
        fitted = model.schema.encodings.get(position, PLAIN)
    else:
        fitted = Schema.learn(column, reads_text=False)[0].encodings.get(0, PLAIN)
    ((_, encoding, codes, gaps),) = Schema(1, None, {0: fitted}).describe(column)
    codes[gaps] = np.nan
    example = _cell(column, int(np.argmin(gaps)))
    zone = getattr(example, "tzinfo", None) if encoding.kind == "times" else None
    is_flag = isinstance(example, bool | np.bool_) and np.isin(codes[~gaps], (0, 1)).all()
    return Labels(encoding, zone, bool(is_flag) and encoding == PLAIN), codes


def _cell(column: Any, row: int) -> Any:
    if isinstance(column, np.ndarray) or not nw.dependencies.is_into_dataframe(column):
        return column[row, 0]
    return next(nw.from_native(column, eager_only=True).iter_columns())[row : row + 1].to_list()[0]


def _objects(values: list[Any], gaps: Array) -> Array:
    objects = np.fromiter(values, object, len(values))
    objects[gaps] = None
    return objects


def _show(value: Any) -> str:
    if isinstance(value, float):
        # Whole numbers, such as years and prices, keep every digit.
        return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    if isinstance(value, datetime.datetime):
        return str(value.replace(tzinfo=None)).removesuffix(" 00:00:00")
    return str(value).removesuffix(", 0:00:00")
