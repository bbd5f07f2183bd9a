"""Kinds of wrong answer that users report from forest libraries."""

import os
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, linear_model, metrics

from ensembles import (
    BaggingClassifier,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ensembles.engine import growing, threads

X, Y = datasets.make_friedman1(400, noise=1, random_state=0)
STEPS = np.arange(60)
TINY, HUGE = np.finfo(float).smallest_subnormal, np.finfo(float).max


@pytest.mark.parametrize(
    "x",
    [
        STEPS * 1e-8,
        STEPS * TINY,
        STEPS + 1_700_000_000.0,
        STEPS + 1_700_000_000_000_000_000,
        STEPS.astype(np.uint64) + np.uint64(2**63),
        STEPS.astype("timedelta64[ns]") + np.datetime64("2024-01-01"),
        1 + STEPS * np.finfo(float).eps,
        np.linspace(0.5, 1, 60) * HUGE,
        np.array([-np.inf, -HUGE, *range(56), HUGE, np.inf]),
    ],
)
@pytest.mark.parametrize("splitter", ["best", "random"])
@pytest.mark.parametrize("as_frame", [False, True])
def test_any_two_distinct_values_can_be_separated(x, splitter, as_frame):
    order = np.random.default_rng(0).permutation(60)
    table = pd.DataFrame({"x": x[order], "other": 0.5}) if as_frame else x[order, None]
    tree = DecisionTreeRegressor(splitter=splitter, random_state=0).fit(table, order)
    assert (tree.predict(table) == order).all()


@pytest.mark.parametrize("transform", [np.exp, lambda x: x**9 * 1e-30, lambda x: x + 1e6])
def test_an_increasing_transform_keeps_the_partition(transform):
    forest = RandomForestRegressor(10, random_state=0)
    drawn = forest.fit(X, Y).inbag_counts_.T > 0
    before = forest.apply(X)[drawn]
    assert (forest.fit(transform(X), Y).apply(transform(X))[drawn] == before).all()


def test_a_point_on_the_threshold_goes_left():
    tree = DecisionTreeRegressor().fit([[0.1], [0.2]], [0, 1])
    threshold = tree.tree_.threshold[0]
    assert tree.predict([[threshold], [np.nextafter(threshold, 1)]]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("scale", "shift"), [(1e-9, 0), (1e-250, 0), (1e250, 0), (1, 1e8), (1, -1e12)]
)
def test_the_units_of_the_response_do_not_matter(scale, shift):
    y = (Y * 1024).round() / 1024  # so that shifting it is exact
    plain = RandomForestRegressor(10, random_state=0).fit(X, y)
    moved = RandomForestRegressor(10, random_state=0).fit(X, y * scale + shift)
    assert (moved.apply(X) == plain.apply(X)).all()
    assert (moved.predict(X) - shift) / scale == pytest.approx(plain.predict(X), abs=1e-3)
    assert moved.feature_importances_ == pytest.approx(plain.feature_importances_)


def test_one_huge_response_does_not_blur_the_others():
    y = np.append(Y[:-1], 1e18)
    assert (DecisionTreeRegressor().fit(X, y).predict(X) == y).all()


def test_negligible_weights_do_not_win_splits():
    weights = np.where(np.arange(len(X)) % 2, 1.0, 1e-25)
    for tree, y in [(DecisionTreeRegressor, Y), (DecisionTreeClassifier, Y // 8)]:
        fits = (tree(max_depth=3, random_state=0).fit(X, y, w) for w in (weights, weights.round()))
        assert np.allclose(*(fit.predict(X[1::2]) for fit in fits))


def test_rows_never_out_of_bag_are_nan_and_not_scored():
    weights = np.random.default_rng(0).exponential(size=len(X))
    forest = RandomForestRegressor(5, oob_score=True, random_state=0).fit(X, Y, weights)
    scored = (forest.inbag_counts_ == 0).any(axis=0)
    assert not scored.all()
    assert (np.isnan(forest.oob_prediction_) == ~scored).all()
    pair = Y[scored], forest.oob_prediction_[scored]
    assert forest.oob_score_ == pytest.approx(
        metrics.r2_score(*pair, sample_weight=weights[scored])
    )
    assert forest.oob_score_ != pytest.approx(metrics.r2_score(*pair))

    classifier = RandomForestClassifier(5, oob_score=True, random_state=0).fit(X, Y > 14, weights)
    assert np.isnan(classifier.oob_decision_function_[~scored]).all()
    right = classifier.oob_decision_function_.argmax(axis=1) == (Y > 14)
    assert classifier.oob_score_ == pytest.approx(
        np.average(right[scored], weights=weights[scored])
    )


@pytest.mark.parametrize(
    "kind", [RandomForestRegressor, ExtraTreesRegressor, RandomForestClassifier]
)
def test_the_thread_count_changes_no_bit(kind, monkeypatch):
    monkeypatch.setattr(threads, "WORTH_THREADS", 0)
    y = Y // 5 if kind is RandomForestClassifier else Y
    outcomes = set()
    for n_jobs in (1, 2, 7):
        forest = kind(23, bootstrap=True, min_samples_leaf=2, random_state=0, n_jobs=n_jobs)
        forest.fit(X, y)
        parts = forest.predict(X), forest.predict_oob(X), forest.feature_importances_
        outcomes.add(b"".join(part.tobytes() for part in parts))
    assert len(outcomes) == 1


def test_identical_columns_share_their_importance():
    copies = np.repeat(X[:, 3:4], 3, axis=1)
    forest = RandomForestRegressor(600, max_features=None, random_state=0).fit(copies, Y)
    assert forest.feature_importances_ == pytest.approx([1 / 3] * 3, abs=0.04)


@pytest.mark.parametrize("learner", [None, linear_model.LogisticRegression()])
@pytest.mark.parametrize("labels", [[0] + [1] * 10 + [2] * 10, [0] + [1] * 20])
def test_a_class_missing_from_a_sample_keeps_its_column(learner, labels):
    x = 10.0 * np.array(labels)[:, None]
    model = BaggingClassifier(learner, 20, random_state=0).fit(x, labels)
    lacking = model.inbag_counts_[:, 0] == 0
    shares = model.predict_members(x)[lacking]
    assert lacking.any()
    assert (shares[..., 0] == 0).all()
    assert (shares.argmax(axis=2)[:, 1:] == labels[1:]).all()


def test_a_constant_response_or_single_class_has_zero_importances():
    regressor = RandomForestRegressor(3).fit(X, np.full(len(X), 0.1))
    classifier = RandomForestClassifier(3).fit(X, ["only"] * len(X))
    assert not regressor.feature_importances_.any()
    assert not classifier.feature_importances_.any()
    assert regressor.predict(X) == pytest.approx(0.1)
    assert classifier.predict_proba(X[:2]).tolist() == [[1], [1]]


def test_a_tree_thousands_of_levels_deep():
    x, y = np.arange(6000.0)[:, None], np.arange(6000) % 2
    tree = DecisionTreeClassifier().fit(x, y)
    assert tree.get_depth() == 5999
    assert (tree.predict(x) == y).all()


@pytest.fixture
def terminal_signals():
    """A process started in the background ignores Ctrl-C."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("terminal_signals")
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_the_kernels_and_keeps_the_earlier_fit(n_jobs, monkeypatch):
    forest = RandomForestClassifier(2, bootstrap=False, n_jobs=n_jobs).fit(X, Y > 14)
    before = forest.predict_proba(X)
    grow_trees, first_call, n_grown, returned = (
        growing.grow_trees,
        threading.Lock(),
        [],
        threading.Event(),
    )

    def interrupted(*arguments):
        if first_call.acquire(blocking=False):
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        n_grown.append(grow_trees(*arguments))
        returned.set()
        return n_grown[-1]

    monkeypatch.setattr(growing, "grow_trees", interrupted)
    # Alternating labels peel off one row at a time, so each of these trees would take minutes.
    rows = np.arange(200_000)
    with pytest.raises(KeyboardInterrupt):
        forest.fit(rows[:, None], rows % 2)
    returned.wait()
    assert not any(n_grown)
    assert (forest.predict_proba(X) == before).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_an_infinity_is_an_extreme_value_to_extra_trees(sign):
    def leaves(extreme):
        table = X.copy()
        table[np.argsort(X[:, 3])[-5:], 3] = sign * extreme
        return ExtraTreesRegressor(5, random_state=0).fit(table, Y).apply(table)

    assert (leaves(np.inf) == leaves(HUGE)).all()
