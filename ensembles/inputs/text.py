"""Read text as plain numbers or ISO dates, as a CSV reader may leave them."""

import datetime
import math
import re
from collections.abc import Collection
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.inputs import lookalikes
from ensembles.inputs.columns import LARGEST_EXACT, Column

# In any case and with any spaces around them. Among levels they are levels like any other.
MARKERS = frozenset(
    {"", "?", ".", "-", "--", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "missing"}
)
_ISO_DATE = re.compile(
    r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(?P<offset>Z|[+-]\d\d(:?\d\d)?)?)?", re.ASCII
)
_LEADING_ZERO = re.compile(r"\n\s*0\d")


class _UnreadableError(Exception):
    """Carries the first cell that is neither what was asked for nor a marker."""


def _bare(cell: Any) -> str:
    return (cell.decode("latin-1") if isinstance(cell, bytes) else str(cell)).strip()


def _is_gap(cell: Any) -> bool:
    return cell is None or _bare(cell).lower() in MARKERS


def _numbers(cells: list[Any], markers: Collection[Any] = ()) -> Array:
    def number(cell: Any) -> float:
        try:
            return float(cell)
        except TypeError, ValueError:
            if _is_gap(cell) or cell in markers:
                return math.nan
            raise _UnreadableError(cell) from None

    try:
        return np.fromiter(map(float, cells), float, len(cells))
    except TypeError, ValueError:
        return np.fromiter(map(number, cells), float, len(cells))


def _exact(cells: list[Any], numbers: Array) -> Array:
    """``numbers``, or Python's integers if floats would drop their last digits."""
    if not (np.abs(numbers) > LARGEST_EXACT - 1).any():
        return numbers
    try:
        pairs = zip(cells, np.isnan(numbers), strict=True)
        return np.array([np.nan if is_gap else int(_bare(cell)) for cell, is_gap in pairs], object)
    except ValueError:
        return numbers


def _times(cells: list[Any]) -> Array:
    def time(cell: Any) -> str:
        if match := _ISO_DATE.fullmatch(text := _bare(cell)):
            try:
                moment = datetime.datetime.fromisoformat(text)
                if match["offset"]:
                    moment = moment.astimezone(datetime.UTC).replace(tzinfo=None)
                return moment.isoformat()
            except ValueError, OverflowError:
                pass
        if _is_gap(cell):
            return "NaT"
        raise _UnreadableError(cell)

    return np.array(list(map(time, cells)), "datetime64[us]")


def _are_codes(cells: list[Any], numbers: Array) -> bool:
    """Whether text that Python takes for numbers is codes, such as 02134 or 1_2."""
    present = [cells[i] for i in np.flatnonzero(numbers == numbers).tolist()]
    try:
        text = "\n".join(["", *present])
    except TypeError:
        text = "\n".join(["", *map(_bare, present)])
    return "_" in text or ("." not in text and _LEADING_ZERO.search(text) is not None)


def _are_postcodes(cells: list[Any]) -> bool:
    """The common case of `_are_codes`, seen without reading any number."""
    is_likely = any(type(cell) is str and _LEADING_ZERO.match("\n" + cell) for cell in cells[:100])
    return is_likely and all(cell is None or cell.isdigit() for cell in cells)


def interpret(column: Column, name: str) -> Column:
    """A training column of text as numbers, times or levels, or an error if it is in doubt."""
    cells = column.values
    if not column.is_mixed and _are_postcodes(cells):
        return column
    try:
        numbers = _numbers(cells)
        if not _are_codes(cells, numbers):
            return Column("numbers", column.by_row(_exact(cells, numbers)))
    except _UnreadableError:
        try:
            return Column("times", column.by_row(_times(cells)))
        except _UnreadableError:
            pass
    if column.is_mixed:
        texts = [cell for cell in cells if isinstance(cell, str | bytes)]
        example = next((cell for cell in texts if not _is_gap(cell)), texts[0])
        raise ValueError(
            f"Column {name} mixes text, such as {example!r}, with other values. Replace the text "
            "by numbers or missing values, or give the column a string or categorical type."
        )
    distinct = cells if column.positions is not None else list(dict.fromkeys(cells))
    lookalikes.refuse(distinct, lambda cell: None if _is_gap(cell) else _bare(cell), name)
    return column


def read_as(kind: str, column: Column, markers: Collection[Any], name: str) -> Column:
    """A later column of text as the numbers or times that it held in fit."""
    cells = column.values
    try:
        values = _times(cells) if kind == "times" else _exact(cells, _numbers(cells, markers))
    except _UnreadableError as error:
        form = "ISO dates, such as 2024-01-31" if kind == "times" else "plain numbers"
        raise ValueError(
            f"Column {name} held {kind} in fit, but now holds {error.args[0]!r}. Write its values "
            f"as {form}, or as missing values. If they are levels, fit with a categorical type."
        ) from None
    return Column("times" if kind == "times" else "numbers", column.by_row(values))
