"""Choosing the split's feature by a test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ensembles import DecisionTreeClassifier, DecisionTreeRegressor, RandomForestRegressor


def mixed_cardinalities(rng, n=120):
    levels = {f"c{k}": pd.Categorical(rng.integers(0, k, n)) for k in (2, 4, 10, 20)}
    return pd.DataFrame({"normal": rng.normal(size=n), **levels})


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_without_signal_every_feature_is_as_likely_at_the_root(n_classes):
    rng = np.random.default_rng(n_classes)
    X = mixed_cardinalities(rng)
    kind = DecisionTreeClassifier if n_classes else DecisionTreeRegressor
    roots = {"best": np.zeros(5), "unbiased": np.zeros(5)}
    for _ in range(400):
        y = rng.integers(0, n_classes, len(X)) if n_classes else rng.normal(size=len(X))
        for selection, counts in roots.items():
            tree = kind(split_selection=selection, max_depth=1, random_state=rng).fit(X, y)
            counts[tree.tree_.feature[0]] += 1
    assert stats.chisquare(roots["unbiased"]).pvalue > 0.001
    assert stats.chisquare(roots["best"]).pvalue < 1e-20


def test_the_root_has_the_smallest_p_value_and_its_best_cut():
    rng = np.random.default_rng(0)
    compared = 0
    for _ in range(30):
        X, y = mixed_cardinalities(rng), rng.normal(size=120)
        groups = X.assign(normal=pd.qcut(X["normal"], 4))
        tests = [stats.f_oneway(*(y[g == level] for level in set(g))) for _, g in groups.items()]
        scores = stats.norm.isf([test.pvalue for test in tests])
        if np.diff(np.sort(scores))[-1] < 0.1:  # closer than the normal approximation can tell
            continue
        stump = DecisionTreeRegressor(max_depth=1, max_subset_levels=None)
        alone = stump.fit(X.iloc[:, [scores.argmax()]], y).tree_
        tree = stump.set_params(split_selection="unbiased").fit(X, y).tree_
        assert stump.set_params(max_subset_levels=8).fit(X, y).tree_.feature[0] == scores.argmax()
        assert tree.feature[0] == scores.argmax()
        assert tree.decrease[0] == pytest.approx(alone.decrease[0])
        compared += 1
    assert compared > 20


def test_a_forest_finds_a_signal_without_a_trend():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 5))
    y = np.abs(X[:, 2])
    X[rng.random(X.shape) < 0.02] = np.nan
    forest = RandomForestRegressor(30, max_features=3, split_selection="unbiased", oob_score=True)
    assert forest.set_params(random_state=0).fit(X, y).oob_score_ > 0.85
