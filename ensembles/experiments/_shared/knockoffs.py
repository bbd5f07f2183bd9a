"""A test of what each feature adds, by swapping it for knockoffs in held-out rows."""

from typing import Any

import numpy as np
from scipy import stats

N_FOLDS, N_DRAWS = 3, 4


def knockoffs(X: np.ndarray, j: int, rng: np.random.Generator) -> np.ndarray:
    """Draws × rows: a column's linear fit to the others, plus its shuffled residuals."""
    others = np.column_stack([np.ones(len(X)), np.delete(X, j, axis=1)])
    fitted = others @ np.linalg.lstsq(others, X[:, j])[0]
    return fitted + rng.permuted(np.tile(X[:, j] - fitted, (N_DRAWS, 1)), axis=1)


def p_values(model: Any, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One for each feature, from the rise in each row's squared error."""
    n, d = X.shape
    fakes, rises = [knockoffs(X, j, rng) for j in range(d)], np.empty((n, d))
    for held in np.arange(n) % N_FOLDS == np.arange(N_FOLDS)[:, None]:
        intact = (model.fit(X[~held], y[~held]).predict(X[held]) - y[held]) ** 2
        for j, fake in enumerate(fakes):
            swapped = np.tile(X[held], (N_DRAWS, 1))
            swapped[:, j] = fake[:, held].ravel()
            losses = (model.predict(swapped).reshape(N_DRAWS, -1) - y[held]) ** 2
            rises[held, j] = losses.mean(axis=0) - intact
    return stats.ttest_1samp(rises, 0, alternative="greater").pvalue
