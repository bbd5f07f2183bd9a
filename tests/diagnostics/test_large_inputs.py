"""Diagnostics whose plain computation would take quadratic time, or memory without bound."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import ensembles as en
from ensembles.diagnostics.machinery import leaves, scoring


@pytest.mark.parametrize("count", [1, 5, 200])
@pytest.mark.parametrize(
    ("n_rows", "n_trees", "leaf"), [(1, 2, 1), (17, 3, 1), (900, 1, 18), (700, 30, 1)]
)
def test_nearest_rows_in_large_leaves_are_found_without_listing_every_pair(
    n_rows, n_trees, leaf, count, monkeypatch
):
    random = np.random.default_rng(0)
    X, queries = random.normal(size=(n_rows, 4)), random.normal(size=(50, 4))
    y = X[:, 0] if leaf > 1 else X[:, 0] > 0
    forest = en.RandomForestRegressor(n_trees, min_samples_leaf=leaf, random_state=0).fit(X, y)
    expected = (forest.apply(queries)[:, None] == forest.apply(X)).mean(axis=2)
    np.put_along_axis(expected, np.argsort(-expected, kind="stable")[:, count:], 0, axis=1)
    monkeypatch.delattr(leaves, "map_blocks")
    found = en.proximities(forest, queries, X, n_nearest=count)
    np.testing.assert_array_equal(found.toarray(), expected)
    assert found.nnz == np.count_nonzero(expected)


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, np.ndarray.tolist])
def test_bagged_learners_are_scored_a_block_of_rows_at_a_time(container, monkeypatch):
    X, y = container(np.random.default_rng(0).normal(size=(4000, 2))), np.arange(4000) % 20
    bag = en.BaggingClassifier(DecisionTreeClassifier(max_depth=1), 10, random_state=0).fit(X, y)
    whole = en.oob_error_curve(bag, X, y, loss="brier").errors
    monkeypatch.setattr(scoring, "_CELLS_FOR_LEARNERS", 40_000)
    tracemalloc.start()
    in_blocks = en.oob_error_curve(bag, X, y, loss="brier").errors
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert in_blocks == pytest.approx(whole)
    assert peak < 10 * 4000 * 20 * 8
