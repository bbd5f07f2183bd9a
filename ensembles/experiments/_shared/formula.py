"""A known function, standing in for a perfect model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Formula:
    predict: Callable[[np.ndarray], np.ndarray]
