"""Remember a training table's columns, and encode later tables in the same way."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.inputs import text
from ensembles.inputs.columns import Column

# Pickles of format 1 look for Encoding in this module.
from ensembles.inputs.encoding import PLAIN, Encoding, is_huge
from ensembles.inputs.source import Source


@dataclass(frozen=True)
class Schema:
    """The names and encodings of the columns that a model was fitted on."""

    n_features: int
    names: tuple[str, ...] | None = None
    encodings: dict[int, Encoding] = field(default_factory=dict)  # absent for plain numbers
    labels: tuple[str, ...] = ()  # the names, or a frame's default 0, 1, ...

    @property
    def n_levels(self) -> Array:
        """For each column, the number of category codes; 0 unless it has unordered levels."""
        n_levels = np.zeros(self.n_features, np.int64)
        for position, encoding in self.encodings.items():
            n_levels[position] = len(encoding.codes)
        return n_levels

    @property
    def feature_names(self) -> list[str]:
        """The column names, or x0, x1, ... for a table without any."""
        return list(self.names or (f"x{position}" for position in range(self.n_features)))

    @classmethod
    def learn(cls, X: Any, reads_text: bool = True) -> tuple[Schema, Array]:
        """The schema of a training table, and the table encoded.

        Without ``reads_text`` any text is levels, as suits learners that read it themselves.
        """
        source = Source(X)
        n_features = source.shape[1]
        array = source.numbers()
        if array is not None and not is_huge(array):
            return cls(n_features, source.names, {}, source.labels), frozen(array, float)
        columns = [
            text.interpret(column, source.label(position))
            if column.is_text and (reads_text or column.is_mixed)
            else column
            for position, column in enumerate(source.columns(range(n_features), lambda _: False))
        ]
        encodings = {
            position: encoding
            for position, column in enumerate(columns)
            if (encoding := Encoding.of(column, checks_spelling=reads_text)) != PLAIN
        }
        schema = cls(n_features, source.names, encodings, source.labels)
        return schema, schema._assemble(source.shape, columns)

    def encode(self, X: Any, model: str = "the model") -> Array:
        """Encode a later table, whose columns are matched by name if both tables have names."""
        source = Source(X)
        order = self._order(source, model)
        if not self.encodings and (array := source.numbers()) is not None:
            return frozen(array if isinstance(order, range) else array[:, order], float)
        return self._assemble(source.shape, source.columns(order, self._has_levels))

    def describe(self, X: Any) -> Iterator[tuple[int, Encoding, Array, Array]]:
        """Each column of a later table: its position there, an encoding, its values and its gaps.

        Columns are read as in fit, but levels that fit never saw stay distinct, and a column that
        was empty then is read afresh.
        """
        source = Source(X)
        order = self._order(source, "the model")
        for fitted, column in enumerate(source.columns(order, self._has_levels)):
            encoding, name = self.encodings.get(fitted, PLAIN), source.label(order[fitted])
            if encoding.kind is None and column.is_text:
                column = text.interpret(column, name)
            if encoding.kind is None or encoding.codes:
                encoding = Encoding.of(replace(column, order=()) if encoding.codes else column)
            values = np.empty(source.shape[0])
            values[:] = encoding.apply(column, name)
            gaps = np.isnan(values)
            if encoding.kind == "categories":
                gaps = column.by_row(np.array([level is None for level in column.values]))
            yield order[fitted], encoding, values, gaps

    def _has_levels(self, position: int) -> bool:
        return self.encodings.get(position, PLAIN).kind == "categories"

    def _order(self, source: Source, model: str) -> Sequence[int]:
        """The position in ``source`` of each fitted column."""
        expected = self.names or self.labels
        if expected != source.labels and (
            (self.names and source.names) or set(expected) == set(source.labels)
        ):
            return self._match(source.labels)
        if source.shape[1] != self.n_features:
            raise ValueError(
                f"X has {source.shape[1]} features, but {model} is expecting {self.n_features} "
                "features as input."
            )
        return range(self.n_features)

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

    def _assemble(self, shape: tuple[int, ...], columns: Iterable[Column]) -> Array:
        encoded = np.empty(shape[::-1])
        for position, column in enumerate(columns):
            name = repr(self.names[position]) if self.names else str(position)
            encoded[position] = self.encodings.get(position, PLAIN).apply(column, name)
        return frozen(encoded.T)
