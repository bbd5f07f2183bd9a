"""How one column becomes floats, in fit and ever after."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.inputs import text
from ensembles.inputs.columns import LARGEST_EXACT, Column, Kind

_SECOND = np.timedelta64(1, "s")
_FIRST_LOOK = 32


@dataclass(frozen=True)
class Encoding:
    """How one column becomes floats."""

    kind: Kind | None  # None if the column had no values, so that none can matter later
    # Times and huge integers are measured from their median, to keep their last digits.
    origin: int = 0
    codes: dict[Any, int] = field(default_factory=dict)  # of unordered levels
    # Words that mark a missing number, besides text.MARKERS. Only stored models have any.
    markers: frozenset[Any] | None = None
    # The declared levels of an ordered categorical, lowest first. Each becomes its position.
    order: tuple[Any, ...] = ()
    checks_spelling: bool = False
    # Training text with stray spaces, such as "Oslo ", and the level that it stands for.
    aliases: dict[str, str] | None = None

    @classmethod
    def of(cls, column: Column, checks_spelling: bool = False) -> Encoding:
        values = column.values
        if column.kind == "categories":
            if column.order:
                order = tuple(map(_simple, column.order))
                return cls(column.kind, order=order, checks_spelling=checks_spelling)
            distinct = set(values)
            aliases = _stray_spaces(distinct) if column.is_text else {}
            levels = sorted(distinct - {None, *aliases}, key=str) + [None] * (None in distinct)
            codes = {level: code for code, level in enumerate(levels)}
            return cls(
                column.kind, codes=codes, checks_spelling=checks_spelling, aliases=aliases or None
            )
        if column.kind is None or np.all(values != values):
            return cls(None)
        if column.kind in ("times", "durations"):
            return cls(column.kind, int(_seconds(_median(values))[0]))
        return cls("numbers", int(_median(values)) if is_huge(values) else 0)

    def apply(self, column: Column, name: str) -> Any:
        if self.kind is None:
            return np.nan
        if self.kind == "categories":
            return column.by_row(self._code(column.values, name))
        is_text = column.is_text or (self.markers is not None and column.kind == "categories")
        if is_text and self.kind != "durations":
            column = text.read_as(self.kind, column, self.markers or (), name)
        values = column.values
        if column.kind != self.kind:
            if column.kind is None or np.all(values != values):
                return np.nan
            raise ValueError(f"Column {name} held {self.kind} in fit, but now holds {column.kind}.")
        if self.kind != "numbers":
            whole, rest = _seconds(values)
            return whole - self.origin + rest
        return values.astype(object) - self.origin if self.origin else values

    @cached_property
    def _known(self) -> dict[Any, int]:
        if self.aliases:
            return self.codes | {stray: self.codes[level] for stray, level in self.aliases.items()}
        return self.codes or {level: position for position, level in enumerate(self.order)}

    @cached_property
    def _types(self) -> set[bool]:
        return _text_or_not(self._known)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Each level by its folded form; empty if spaces or capitals tell levels apart."""
        levels = [level for level in self.codes or self.order if isinstance(level, str)]
        spellings = {_folded(level): level for level in levels}
        return spellings if len(spellings) == len(levels) else {}

    def _code(self, levels: list[Any], name: str) -> Array:
        if self.order and _text_or_not(levels) - self._types:
            levels = list(map(_simple, levels))
        if _text_or_not(levels) - self._types:
            example = next(level for level in self._known if level is not None)
            raise ValueError(
                f"Column {name} had levels like {example!r} in fit, but now has another type."
            )
        codes = np.fromiter(map(self._known.get, levels, repeat(-1)), float, len(levels))
        if len(new := np.flatnonzero(codes < 0)):
            if self.checks_spelling:
                self._refuse_respelt(levels, new, name)
            codes[new] = np.nan if self.order else len(self.codes)
        return codes

    def _refuse_respelt(self, levels: list[Any], new: Array, name: str) -> None:
        """Raise if most levels are known ones spelt otherwise. IDs and subjects are just new."""

        def known_as(level: Any) -> str | None:
            return self._spellings.get(_folded(level)) if isinstance(level, str) else None

        if not any(known_as(levels[position]) for position in new[:_FIRST_LOOK]):
            return
        present = dict.fromkeys(level for level in levels if level is not None)
        # A stray "Red" beside "red" is one new level, and no sign of another convention.
        unknown = (level for level in present if level not in self._known)
        respelt = [(own, old) for own in unknown if (old := known_as(own)) and old not in present]
        if 2 * len(respelt) > len(present):
            raise ValueError(
                f"Column {name} spells its levels otherwise than in fit: {respelt[0][0]!r} for "
                f"{respelt[0][1]!r}. Use the same spaces and capitals in both tables."
            )


PLAIN = Encoding("numbers")


def _folded(level: str) -> str:
    return "".join(level.split()).casefold()


def _stray_spaces(levels: set[Any]) -> dict[str, str]:
    """Each level that is another one but for its spaces, with that one."""
    # Spaces other than the plain one are not printable.
    untidy = (
        level
        for level in levels
        if isinstance(level, str) and (" " in level or not level.isprintable())
    )
    tidied = ((level, " ".join(level.split())) for level in untidy)
    return {level: tidy for level, tidy in tidied if tidy != level and tidy in levels}


def _simple(level: Any) -> Any:
    """The intervals of pandas.cut as their text, which is how a file brings them back."""
    return str(level) if type(level).__name__ == "Interval" else level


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


def is_huge(values: Array) -> bool:
    return values.dtype == object or (
        values.dtype.kind in "iu"
        and values.dtype.itemsize == 8
        and max(int(values.max()), -int(values.min())) > LARGEST_EXACT
    )
