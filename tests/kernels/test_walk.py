"""Prediction against a row-by-row reading of the trees, for every shape of batch."""

import numpy as np
import pandas as pd
import pytest

import ensembles
from ensembles.kernels.predicting import sweep

SHAPES = {
    "more_trees_than_fit": (2, 3, 300, None),
    "shared": (60, 3, 12, None),
    "one_over": (513, 3, 2, None),
    "large_trees": (4000, 3, 2, None),
    "blocks_of_rows": (150, 900, 9, None),
    "small_trees": (100, 3, 12, None),
    "small_trees_in_blocks": (1100, 31, 16, 7),
}


def leaves_of(structure, rows):
    left_levels = {node: set(levels) for node, levels in structure.left_levels.items()}
    return [leaf_of(structure, left_levels, row) for row in rows]


def leaf_of(structure, left_levels, row):
    node = 0
    while (feature := structure.feature[node]) >= 0:
        value = row[feature]
        if node in left_levels:
            left = value in left_levels[node]
        elif np.isnan(value):
            left = structure.missing_go_to_left[node]
        else:
            left = value <= structure.threshold[node]
        node = structure.children_left[node] if left else structure.children_right[node]
    return node


@pytest.mark.parametrize("columns", ["plain", "missing", "levels"])
@pytest.mark.parametrize(
    ("n_rows", "n_features", "n_trees", "depth"),
    SHAPES.values(),
    ids=SHAPES,
)
def test_every_row_reaches_its_own_leaf(n_rows, n_features, n_trees, depth, columns):
    rng = np.random.default_rng(n_rows)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_features)))
    if columns != "plain":
        # Only the later rows, so that blocks of one table need different kinds of step.
        X.iloc[n_rows // 2 :: 3, :2] = np.nan
    if columns == "levels":
        X[1], X[2] = (pd.Categorical(rng.integers(k, size=n_rows)) for k in (5, 700))
    forest = ensembles.RandomForestRegressor(
        n_trees, max_features=0.7, max_depth=depth, random_state=0
    )
    forest.fit(X, rng.normal(size=n_rows))

    structures, rows = [tree.tree_ for tree in forest.estimators_], X.to_numpy(object)
    leaves = np.array([leaves_of(each, rows) for each in structures])
    values = np.array([each.value[own, 0] for each, own in zip(structures, leaves, strict=True)])
    out_of_bag = np.ma.array(values, mask=forest.inbag_counts_ > 0).mean(axis=0).filled(np.nan)
    np.testing.assert_array_equal(forest.apply(X), leaves.T)
    np.testing.assert_allclose(forest.predict(X), values.mean(axis=0), atol=1e-12)
    np.testing.assert_allclose(forest.predict_oob(X), out_of_bag, atol=1e-12)


@pytest.mark.parametrize("n_leaves", [1, 128, 129])
def test_trees_on_either_side_of_a_byte_of_nodes(n_leaves):
    x = np.arange(float(n_leaves))
    tree = ensembles.DecisionTreeRegressor().fit(x[:, None], x)
    assert tree.tree_.node_count == 2 * n_leaves - 1

    on_threshold = np.tile(x, 70) + 0.5
    just_above = np.nextafter(on_threshold, np.inf)
    np.testing.assert_array_equal(tree.predict(on_threshold[:, None]), np.tile(x, 70))
    np.testing.assert_array_equal(
        tree.predict(just_above[:, None]), np.minimum(np.tile(x, 70) + 1, n_leaves - 1)
    )


@pytest.mark.parametrize("n_rows", [64, 255, 256, 700])
def test_many_small_trees_send_tied_and_infinite_values_as_one_tree_does(n_rows):
    rng = np.random.default_rng(n_rows)
    X = rng.integers(-30, 30, (150, 2)).astype(float)
    X[rng.random(X.shape) < 0.1] = np.nan  # some thresholds become infinite
    forest = ensembles.RandomForestRegressor(40, random_state=0).fit(X, rng.normal(size=150))
    structures = [tree.tree_ for tree in forest.estimators_]
    sizes = [each.node_count for each in structures]
    assert max(sizes) <= sweep.MOST_NODES and sum(sizes) > 2 * sweep.NODES_TO_REPAY_RANKS

    rows = rng.choice([*np.arange(-31, 31, 0.5), -0.0, np.inf, -np.inf], (n_rows, 2))
    leaves = [leaves_of(each, rows) for each in structures]
    np.testing.assert_array_equal(forest.apply(rows).T, leaves)
