"""Eight rows and two trees, small enough to work through with a pencil."""

import numpy as np

from ensembles import ReferenceForestRegressor

# Made up, table and samples alike, to keep the arithmetic short and make the rankings differ.
X = np.column_stack([[1, 0, 0, 1, 1, 0, 0, 1], np.arange(1, 9)])
Y = np.array([7, 1, 4, 7, 8, 2, 5, 9])
SAMPLES = np.array([[0, 0, 1, 4, 4, 6, 6, 6], [1, 1, 1, 2, 2, 3, 6, 6]])


def grow() -> ReferenceForestRegressor:
    """The forest of one fully grown tree on each sample."""
    return ReferenceForestRegressor(samples=list(SAMPLES)).fit(X, Y)
