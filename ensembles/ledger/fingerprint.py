"""A few numbers that stand for an array, so that it can be compared to a tolerance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

# As a share of the array's standard deviation: far above rounding, far below what a figure shows.
TOLERANCE = 1e-4


def rounded(value: float) -> float:
    """Drop the last bits, which differ between processors and would clutter a diff."""
    return value if isinstance(value, int) else float(f"{value:.8g}")


@dataclass(frozen=True)
class Fingerprint:
    """An array's shape, gaps, mean and spread, and two sums that depend on its order."""

    shape: list[int]
    missing: int
    mean: float
    sd: float
    trend: float
    pattern: float

    @classmethod
    def of(cls, array: ArrayLike) -> Self:
        """Summarise `array`, counting masked and infinite values as missing."""
        values: np.ma.MaskedArray = np.ma.masked_invalid(np.ma.asarray(array, dtype=float)).ravel()
        shape, missing = list(np.shape(array)), int(np.ma.count_masked(values))
        if missing == values.size:
            return cls(shape, missing, 0.0, 0.0, 0.0, 0.0)
        position = np.arange(values.size, dtype=float)
        centred = values - values.mean()
        trend = (centred * position).sum() / values.size**2
        pattern = (centred * np.cos(position**2)).sum() / np.sqrt(values.size)
        return cls(shape, missing, *map(rounded, (values.mean(), values.std(), trend, pattern)))

    def matches(self, other: Fingerprint) -> bool:
        """Say whether the two arrays agree to within `TOLERANCE`."""
        slack = TOLERANCE * self.sd + 1e-6 * abs(self.mean) + 1e-10
        return (self.shape, self.missing) == (other.shape, other.missing) and all(
            abs(getattr(self, name) - getattr(other, name)) <= slack
            for name in ("mean", "sd", "trend", "pattern")
        )

    def __str__(self) -> str:
        size = " × ".join(map(str, self.shape)) or "1"
        return f"{size} values, mean {self.mean:.5g}, SD {self.sd:.5g}"
