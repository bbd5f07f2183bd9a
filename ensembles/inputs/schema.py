"""Remember a training table's columns, and encode later tables in the same way."""

from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.inputs.columns import LARGEST_EXACT, Column, Kind
from ensembles.inputs.numerals import gap_markers, read_numbers
from ensembles.inputs.source import Source

_SECOND = np.timedelta64(1, "s")


@dataclass(frozen=True)
class Encoding:
    """How one column becomes floats."""

    kind: Kind | None  # None if the column had no values, so that none can matter later
    # Times and huge integers are measured from their median, to keep their last digits.
    origin: int = 0
    codes: dict[Any, int] = field(default_factory=dict)
    # For numbers that came as text, the words that mark a missing one.
    markers: frozenset[Any] | None = None

    @classmethod
    def of(cls, column: Column) -> "Encoding":
        values = column.values
        if column.kind == "categories":
            n_rows = len(values if column.positions is None else column.positions)
            if column.is_text and (markers := gap_markers(values, n_rows)) is not None:
                return cls("numbers", markers=markers)
            levels = sorted(set(values), key=lambda level: (level is None, str(level)))
            return cls(column.kind, codes={level: code for code, level in enumerate(levels)})
        if column.kind is None or np.all(values != values):
            return cls(None)
        if column.kind in ("times", "durations"):
            return cls(column.kind, int(_seconds(_median(values))[0]))
        return cls("numbers", int(_median(values)) if _is_huge(values) else 0)

    def apply(self, column: Column, name: str) -> Any:
        values = column.values
        if self.kind is None:
            return np.nan
        if self.kind == "categories":
            if _text_or_not(values) - _text_or_not(self.codes):
                example = next(level for level in self.codes if level is not None)
                raise ValueError(
                    f"Column {name} had levels like {example!r} in fit, but now has another type."
                )
            unseen = repeat(len(self.codes))
            return column.by_row(
                np.fromiter(map(self.codes.get, values, unseen), float, len(values))
            )
        if self.markers is not None and column.kind == "categories":
            return column.by_row(read_numbers(values, self.markers, name))
        if column.kind != self.kind:
            if column.kind is None or np.all(values != values):
                return np.nan
            raise ValueError(f"Column {name} held {self.kind} in fit, but now holds {column.kind}.")
        if self.kind != "numbers":
            whole, rest = _seconds(values)
            return whole - self.origin + rest
        return values.astype(object) - self.origin if self.origin else values


def _text_or_not(levels: Any) -> set[bool]:
    return {issubclass(kind, str) for kind in set(map(type, levels)) - {type(None)}}


def _median(values: Array) -> Any:
    present = values[values == values]
    return np.partition(present, len(present) // 2)[len(present) // 2]


def _seconds(times: Any) -> tuple[Any, Any]:
    """Whole seconds and the rest, apart: in nanoseconds, three centuries would overflow."""
    times = times.astype(np.result_type(times.dtype, f"{times.dtype.kind}8[s]"))
    ticks = _SECOND // np.ones((), times.dtype.str.replace("M8", "m8"))
    whole, rest = np.divmod(times.astype(np.int64), ticks)
    return whole, np.where(np.isnat(times), np.nan, rest / ticks)


def _is_huge(values: Array) -> bool:
    return values.dtype == object or (
        values.dtype.kind in "iu"
        and values.dtype.itemsize == 8
        and max(int(values.max()), -int(values.min())) > LARGEST_EXACT
    )


@dataclass(frozen=True)
class Schema:
    """The names and encodings of the columns that a model was fitted on."""

    n_features: int
    names: tuple[str, ...] | None = None
    encodings: dict[int, Encoding] = field(default_factory=dict)  # absent for plain numbers
    labels: tuple[str, ...] = ()  # the names, or a frame's default 0, 1, ...

    @property
    def n_levels(self) -> Array:
        """For each column, the number of category codes; 0 if it is not categorical."""
        n_levels = np.zeros(self.n_features, np.int64)
        for position, encoding in self.encodings.items():
            n_levels[position] = len(encoding.codes)
        return n_levels

    @property
    def feature_names(self) -> list[str]:
        """The column names, or x0, x1, ... for a table without any."""
        return list(self.names or (f"x{position}" for position in range(self.n_features)))

    @classmethod
    def learn(cls, X: Any) -> tuple["Schema", Array]:
        """The schema of a training table, and the table encoded."""
        source = Source(X)
        n_features = source.shape[1]
        array = source.numbers()
        if array is not None and not _is_huge(array):
            return cls(n_features, source.names, {}, source.labels), frozen(array, float)
        columns = list(source.columns(range(n_features), lambda _: False))
        encodings = {
            position: encoding
            for position, encoding in enumerate(map(Encoding.of, columns))
            if encoding != _PLAIN
        }
        schema = cls(n_features, source.names, encodings, source.labels)
        return schema, schema._assemble(source.shape, columns)

    def encode(self, X: Any, model: str = "the model") -> Array:
        """Encode a later table, whose columns are matched by name if both tables have names."""
        source = Source(X)
        order: Any = range(self.n_features)
        expected = self.names or self.labels
        if expected != source.labels and (
            (self.names and source.names) or set(expected) == set(source.labels)
        ):
            order = self._match(source.labels)
        elif source.shape[1] != self.n_features:
            raise ValueError(
                f"X has {source.shape[1]} features, but {model} is expecting {self.n_features} "
                "features as input."
            )
        if not self.encodings and (array := source.numbers()) is not None:
            return frozen(array if isinstance(order, range) else array[:, order], float)
        n_levels = self.n_levels
        return self._assemble(source.shape, source.columns(order, lambda j: n_levels[j] > 0))

    def _match(self, names: tuple[str, ...]) -> list[int]:
        positions = {name: position for position, name in enumerate(names)}
        expected = self.names or self.labels
        missing = [name for name in expected if name not in positions]
        unknown = sorted(positions.keys() - set(expected))
        if missing or unknown:
            raise ValueError(
                "The feature names should match those that were passed during fit. "
                f"Missing: {missing or 'none'}. Not seen in fit: {unknown or 'none'}."
            )
        return [positions[name] for name in expected]

    def _assemble(self, shape: tuple[int, ...], columns: Any) -> Array:
        encoded = np.empty(shape[::-1])
        for position, column in enumerate(columns):
            name = repr(self.names[position]) if self.names else str(position)
            encoded[position] = self.encodings.get(position, _PLAIN).apply(column, name)
        return frozen(encoded.T)


_PLAIN = Encoding("numbers")
