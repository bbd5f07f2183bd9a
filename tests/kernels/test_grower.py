"""The fast grower against the slow one, and against exhaustive search."""

import itertools

import numpy as np
import pandas as pd
import pytest
import slow_grower
from scipy.stats import kstest

import ensembles

TASKS = [("squared_error", 0), ("gini", 2), ("gini", 5), ("entropy", 2), ("entropy", 4)]


def random_problem(rng, n_rows, n_classes):
    """Columns of every kind that the kernels treat differently."""
    makers = [
        lambda: rng.normal(size=n_rows),
        lambda: rng.normal(size=n_rows),
        lambda: rng.integers(0, rng.choice([2, 5, 17, 60, n_rows]), n_rows).astype(float),
        lambda: rng.exponential(size=n_rows) * (rng.random(n_rows) < 0.2),
        lambda: np.where(rng.random(n_rows) < 0.25, np.nan, rng.normal(size=n_rows).round(2)),
        lambda: np.where(rng.random(n_rows) < 0.5, np.nan, 1.0),
        lambda: np.zeros(n_rows),
    ]
    X = np.column_stack([makers[i]() for i in rng.integers(len(makers), size=rng.integers(1, 7))])
    signal = np.sin(np.nan_to_num(X, nan=1.5) @ rng.normal(size=X.shape[1]))
    y = signal + rng.choice([0, 0.3, 3]) * rng.standard_t(3, n_rows)
    if n_classes:
        y = np.searchsorted(np.quantile(y, np.sort(rng.random(n_classes - 1))), y)
        y = np.unique(y, return_inverse=True)[1]
    return X, y


def forest_for(criterion, extra=False, **parameters):
    task = "Regressor" if criterion == "squared_error" else "Classifier"
    kind = getattr(ensembles, ("ExtraTrees" if extra else "RandomForest") + task)
    return kind(criterion=criterion, **parameters)


def assert_same_tree(tree, expected, X, y, w):
    structure, leaves = tree.tree_, tree.apply(X)
    pending = [(0, expected)]
    while pending:
        index, node = pending.pop()
        rows = node.rows
        assert structure.feature[index] == node.feature
        assert structure.weighted_n_node_samples[index] == pytest.approx(w[rows].sum())
        assert structure.decrease[index] * w.sum() == pytest.approx(node.fall, abs=1e-8)
        targets = np.eye(y.max() + 1)[y] if y.dtype.kind == "i" else y[:, None]
        value = np.average(targets[rows], weights=w[rows], axis=0)
        assert structure.value[index] == pytest.approx(value, abs=1e-10)
        if node.children:
            indices = structure.children_left[index], structure.children_right[index]
            pending += zip(indices, node.children, strict=True)
        else:
            assert (leaves[rows] == index).all()


def check_against_slow_grower(seed, criterion, n_classes, n_rows, max_depth):
    rng = np.random.default_rng([seed, n_classes, n_rows])
    X, y = random_problem(rng, n_rows, n_classes)
    weights = rng.exponential(size=n_rows) if seed % 3 == 0 else np.ones(n_rows)
    m, leaf = rng.integers(1, X.shape[1] + 1), rng.choice([1, 1, 2, 7])
    split = rng.choice([2, 2, 9])
    forest = forest_for(
        criterion,
        n_estimators=2,
        max_features=m,
        min_samples_leaf=leaf,
        min_samples_split=split,
        max_depth=max_depth,
        random_state=seed,
    ).fit(X, y, weights)
    w, key = forest.inbag_counts_[1] * weights, slow_grower.tree_key(seed, 1)
    expected = slow_grower.grow(X, y, w, key, criterion, m, leaf, split, max_depth)
    assert_same_tree(forest.estimators_[1], expected, X, y, w)


@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
@pytest.mark.parametrize("seed", range(24))
def test_small_trees_match_node_for_node(seed, criterion, n_classes):
    check_against_slow_grower(seed, criterion, n_classes, [2, 9, 40, 150][seed % 4], 50)


@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
@pytest.mark.parametrize("seed", range(8))
def test_large_nodes_match(seed, criterion, n_classes):
    check_against_slow_grower(seed, criterion, n_classes, [500, 1500][seed % 2], 4)


@pytest.mark.parametrize("seed", range(6))
def test_the_screen_keeps_the_best_cut_of_a_huge_node(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30_000, 3))
    y = [0, 0.02, 1][seed % 3] * X[:, 1] + rng.standard_t(4, len(X))
    y = (y > 0).astype(float) if seed >= 3 else y
    sizes = np.arange(1, len(X))
    sums = np.cumsum((y - y.mean())[np.argsort(X, axis=0)], axis=0)[:-1]
    falls = sums**2 / (sizes * (len(X) - sizes))[:, None]
    cut, feature = np.unravel_index(falls.argmax(), falls.shape)
    tree = ensembles.DecisionTreeRegressor(max_depth=1, random_state=0).fit(X, y).tree_
    assert (tree.feature[0], tree.weighted_n_node_samples[1]) == (feature, cut + 1)
    assert tree.decrease[0] == pytest.approx(falls.max())


@pytest.mark.parametrize("n_classes", [3, 7, 40])
@pytest.mark.parametrize("seed", range(40))
def test_the_table_of_classes_keeps_the_best_cut(seed, n_classes):
    rng = np.random.default_rng([seed, n_classes])
    n_rows, leaf = rng.choice([70, 200, 1000, 20_000]), rng.choice([1, 1, 20])
    X = rng.integers(0, rng.choice([3, 30, 700, 10**9], 3), (n_rows, 3))
    y = rng.integers(0, n_classes, n_rows)
    # A short stretch of one class, at an end or inside, hides within a bucket.
    start = rng.choice([0, n_rows // 3, n_rows - 6])
    y[np.argsort(X[:, 1])[start : start + rng.choice([0, 6, n_rows // 4])]] = 0
    w = rng.lognormal(0, rng.choice([0, 1, 3]), n_rows)
    best, total = 0, np.bincount(y, w, n_classes)
    for column in X.T:
        order = np.argsort(column)
        sizes = np.flatnonzero(np.diff(column[order])) + 1
        sizes = sizes[(leaf <= sizes) & (sizes <= n_rows - leaf)]
        left = np.cumsum(np.eye(n_classes)[y[order]] * w[order, None], axis=0)[sizes - 1]
        purity = sum((side**2).sum(axis=1) / side.sum(axis=1) for side in (left, total - left))
        best = max(best, purity.max(initial=0) - total @ total / w.sum())
    stump = ensembles.DecisionTreeClassifier(max_depth=1, min_samples_leaf=leaf, random_state=0)
    goes_left = stump.fit(X, y, w).apply(X) == 1
    assert slow_grower.fall(y, w, goes_left, "gini") == pytest.approx(best)
    assert stump.tree_.decrease[0] * w.sum() == pytest.approx(best)
    assert leaf <= goes_left.sum() <= n_rows - leaf


@pytest.mark.parametrize(("criterion", "n_classes"), [TASKS[0], TASKS[1], TASKS[3]])
@pytest.mark.parametrize("seed", range(10))
def test_a_categorical_split_is_the_best_of_all_subsets(seed, criterion, n_classes):
    rng = np.random.default_rng(seed)
    levels = rng.integers(0, 7, 120)
    y = rng.normal(size=7)[levels] + rng.normal(size=120)
    y = (y > 0).astype(int) if n_classes else y
    w = rng.exponential(size=120)
    X = pd.DataFrame({"level": [None if level == 0 else f"l{level}" for level in levels]})
    subsets = (s for size in range(1, 4) for s in itertools.combinations(range(7), size))
    best = max(slow_grower.fall(y, w, np.isin(levels, subset), criterion) for subset in subsets)
    stump = forest_for(criterion, n_estimators=1, max_depth=1, bootstrap=False).fit(X, y, w)
    assert slow_grower.fall(y, w, stump.apply(X)[:, 0] == 1, criterion) == pytest.approx(best)


@pytest.mark.parametrize("extra", [False, True])
@pytest.mark.parametrize(("criterion", "n_classes"), [*TASKS, ("gini", 30)])
@pytest.mark.parametrize("seed", range(6))
def test_rows_reach_the_leaves_they_were_counted_in(seed, criterion, n_classes, extra):
    rng = np.random.default_rng(seed)
    X, y = random_problem(rng, 400, n_classes)
    frame = pd.DataFrame(X).assign(
        few=pd.Categorical(rng.integers(0, 4, 400)), many=pd.Categorical(rng.integers(0, 150, 400))
    )
    leaf = [1, 4][seed % 2]
    forest = forest_for(criterion, extra, n_estimators=3, min_samples_leaf=leaf, random_state=seed)
    forest.fit(frame, y)
    for tree, w in zip(forest.estimators_, forest.inbag_counts_, strict=True):
        structure, leaves = tree.tree_, tree.apply(frame)
        is_leaf = structure.feature < 0
        arrived = np.bincount(leaves, w, structure.node_count)
        assert (arrived[is_leaf] == structure.weighted_n_node_samples[is_leaf]).all()
        assert np.bincount(leaves[w > 0], minlength=len(is_leaf))[is_leaf].min() >= leaf
        in_leaves = sum(
            slow_grower.impurity_mass(y[leaves == i], w[leaves == i], criterion)
            for i in np.flatnonzero(is_leaf)
        )
        root = slow_grower.impurity_mass(y, w, criterion)
        assert structure.decrease.sum() * w.sum() == pytest.approx(root - in_leaves)


def test_a_random_threshold_is_uniform_over_the_range():
    X = np.array([[2.0], [2.1], [2.2], [6.0]])
    forest = ensembles.ExtraTreesRegressor(500, max_depth=1, random_state=0).fit(X, [0, 1, 2, 3])
    thresholds = [tree.tree_.threshold[0] for tree in forest.estimators_]
    assert kstest(thresholds, "uniform", (2, 4)).pvalue > 0.001
