"""Three causes, three features that only stand in for them, and noise."""

from dataclasses import dataclass

import numpy as np

from ensembles.datasets import RegressionProblem

KINDS = np.repeat(["cause", "stand_in", "noise"], [3, 3, 14])
SLOPES, CORRELATION = (1.0, 0.7, 0.4), 0.8


@dataclass(frozen=True)
class StandIns(RegressionProblem):
    """The first cause has two stand-ins and the second one. All features are standard normal."""

    noise: float = 1.0
    strength: float = 1.0
    is_curved: bool = False

    def inputs(self, n: int, rng: np.random.Generator) -> np.ndarray:
        X = rng.standard_normal((n, len(KINDS)))
        X[:, 3:6] = CORRELATION * X[:, [0, 0, 1]] + np.sqrt(1 - CORRELATION**2) * X[:, 3:6]
        return X

    def truth(self, X: np.ndarray) -> np.ndarray:
        causes = np.abs(X[:, :3]) / np.sqrt(1 - 2 / np.pi) if self.is_curved else X[:, :3]
        return self.strength * causes @ SLOPES
