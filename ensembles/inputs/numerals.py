"""Recognise a column of numbers that was read as text, as one "?" in a CSV file causes."""

import math
import re
from typing import Any

import numpy as np

from ensembles.arrays import Array

# Up to this many numbers do no harm as levels.
_FEW_NUMBERS = 20
_MOST_MARKERS = 3


def _number(text: Any) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def gap_markers(levels: list[Any], n_rows: int) -> frozenset[Any] | None:
    """The words that stand for a missing number, or None if the levels are not measurements."""
    numbers, markers = [], set()
    for level in set(levels) - {None}:
        if (number := _number(level)) is not None:
            numbers.append(number)
            if re.match(r"0\d", str(level)):
                return None  # a code, such as a postcode
        else:
            markers.add(level)
            if len(markers) > _MOST_MARKERS or re.search(r"\d", str(level)):
                return None
    has_fractions = any(math.isfinite(number) and number % 1 for number in numbers)
    measured = markers or has_fractions or 2 * len(numbers) > n_rows
    return frozenset(markers) if measured and len(numbers) > _FEW_NUMBERS else None


def read_numbers(levels: list[Any], markers: frozenset[Any], name: str) -> Array:
    """Each level as a number; NaN if it is missing or one of ``markers``."""
    numbers = [
        math.nan if level is None or level in markers else _number(level) for level in levels
    ]
    if None in numbers:
        stranger = levels[numbers.index(None)]
        raise ValueError(f"Column {name} held numbers in fit, but now holds {stranger!r}.")
    return np.array(numbers, float)
