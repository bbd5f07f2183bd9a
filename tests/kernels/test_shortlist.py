"""Candidates scored eight at a time give the trees that they give one at a time."""

import numpy as np
import pandas as pd
import pytest

import ensembles

# Any least weight turns the shortlist off, and this one is too small to forbid a split.
ONE_AT_A_TIME = {"min_weight_fraction_leaf": 1e-12}


def table(rng, n_features, columns):
    X = pd.DataFrame(rng.normal(size=(300, n_features)))
    if columns == "tied":
        X = X.round()
        X[0] = 1.0
    if columns in ("missing", "levels"):
        X = X.mask(rng.random(X.shape) < 0.25)
        X[1] = np.where(rng.random(300) < 0.5, np.nan, 2.0)
    if columns == "levels":
        X[0], X[2] = (pd.Categorical(rng.integers(k, size=300)) for k in (4, 40))
    return X


@pytest.mark.parametrize("columns", ["plain", "tied", "missing", "levels"])
@pytest.mark.parametrize("n_classes", [0, 2, 5])
@pytest.mark.parametrize("kind", ["RandomForest", "ExtraTrees"])
@pytest.mark.parametrize(
    ("n_features", "max_features", "leaf"), [(4, 3, 1), (20, 19, 1), (9, 8, 3)]
)
def test_the_same_splits_are_found(kind, n_classes, columns, n_features, max_features, leaf):
    rng = np.random.default_rng([n_features, n_classes])
    X, weights = table(rng, n_features, columns), rng.uniform(0.2, 3, 300)
    y = rng.integers(n_classes, size=300) if n_classes else rng.normal(size=300)
    estimator = getattr(ensembles, kind + ("Classifier" if n_classes else "Regressor"))
    settings = {"max_features": max_features, "min_samples_leaf": leaf, "random_state": 0}

    together, apart = (
        estimator(4, **settings, **more).fit(X, y, weights) for more in ({}, ONE_AT_A_TIME)
    )

    for one, other in zip(together.estimators_, apart.estimators_, strict=True):
        np.testing.assert_array_equal(one.tree_.feature, other.tree_.feature)
        np.testing.assert_array_equal(one.tree_.threshold, other.tree_.threshold)
