"""A bag of trees, and its predictions by cross-validation."""

import numpy as np

from ensembles import BaggingRegressor

N_TREES = 100


def fit(X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> BaggingRegressor:
    return BaggingRegressor(n_estimators=N_TREES, random_state=rng, n_jobs=1).fit(X, y)


def cross_validated(
    X: np.ndarray, y: np.ndarray, fold: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Predict the rows of each fold by a bag fitted to the other folds."""
    predictions = np.empty(len(y))
    for held in fold == np.unique(fold)[:, None]:
        predictions[held] = fit(X[~held], y[~held], rng).predict(X[held])
    return predictions
