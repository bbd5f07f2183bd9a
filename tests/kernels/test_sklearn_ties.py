"""The reference grower against scikit-learn."""

import numpy as np
import pytest
from sklearn import datasets, ensemble, tree

from ensembles import ReferenceForestRegressor


def assert_same_nodes(ours, theirs):
    assert ours.node_count == theirs.node_count
    pending = [(0, 0)]
    while pending:
        i, j = pending.pop()
        assert ours.weighted_n_node_samples[i] == theirs.weighted_n_node_samples[j]
        assert ours.value[i] == pytest.approx(theirs.value[j, 0])
        assert (ours.feature[i] < 0) == (theirs.children_left[j] < 0)
        if ours.feature[i] >= 0:
            assert ours.feature[i] == theirs.feature[j]
            assert ours.threshold[i] == pytest.approx(theirs.threshold[j], rel=2e-7)
            pending.append((ours.children_left[i], theirs.children_left[j]))
            pending.append((ours.children_right[i], theirs.children_right[j]))


@pytest.mark.parametrize(("max_features", "leaf"), [(None, 1), (None, 5), (3, 1), (1, 2)])
def test_the_reference_forest_matches_node_for_node(max_features, leaf):
    X, y = datasets.make_friedman1(600, noise=1, random_state=leaf)
    X[:, 7] = 0.5
    settings = {"max_features": max_features, "min_samples_leaf": leaf, "random_state": 3}
    ours = ReferenceForestRegressor(n_estimators=12, **settings).fit(X[:300], y[:300])
    theirs = ensemble.RandomForestRegressor(12, **settings).fit(X[:300], y[:300])
    for mine, other in zip(ours.estimators_, theirs.estimators_, strict=True):
        assert_same_nodes(mine.tree_, other.tree_)
    assert ours.predict(X) == pytest.approx(theirs.predict(X), abs=1e-12)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_reference_trees_on_repeated_rows_match_node_for_node():
    X, y = datasets.make_friedman1(300, noise=1, random_state=0)
    samples = np.random.default_rng(0).integers(0, 300, (15, 300))
    ours = ReferenceForestRegressor(samples=samples, random_state=4).fit(X, y)
    for offset, (mine, rows) in enumerate(zip(ours.estimators_, samples, strict=True)):
        other = tree.DecisionTreeRegressor(random_state=4 + offset).fit(X[rows], y[rows])
        assert_same_nodes(mine.tree_, other.tree_)
        assert (ours.inbag_counts_[offset] == np.bincount(rows, minlength=300)).all()


def test_the_reference_grower_refuses_missing_values():
    with pytest.raises(ValueError, match="finite numbers"):
        ReferenceForestRegressor().fit([[0.0], [np.nan]], [0, 1])
