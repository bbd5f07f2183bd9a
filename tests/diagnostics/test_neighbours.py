"""Weights, quantiles, proximities, outliers and imputation, against dense and obvious versions."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn.ensemble
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge

import ensembles as en
from ensembles.datasets import Friedman1, Waveform
from ensembles.diagnostics.machinery import leaves

X, y = Friedman1().sample(90, 0)
NEW, _ = Friedman1().sample(25, 1)
WAVES, LABELS = Waveform().sample(120, 0)


@pytest.fixture(autouse=True)
def many_blocks(monkeypatch):
    monkeypatch.setattr(leaves, "_ENTRIES_AT_ONCE", 500)


@pytest.fixture(scope="module")
def forest():
    return en.RandomForestRegressor(70, min_samples_leaf=3, random_state=0).fit(X, y)


def same_leaf(forest, A, B):
    return forest.apply(A)[:, None, :] == forest.apply(B)[None, :, :]


def slow_weights(forest, train, new, sample_weight=1.0):
    mass = same_leaf(forest, new, train) * (forest.inbag_counts_ * sample_weight).T
    return (mass / mass.sum(axis=1, keepdims=True)).mean(axis=2)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 1000),
    kind=st.sampled_from([en.RandomForestRegressor, en.ExtraTreesRegressor]),
    leaf=st.integers(1, 8),
    bootstrap=st.booleans(),
    n_trees=st.integers(1, 9),
)
def test_weights_reproduce_predictions(seed, kind, leaf, bootstrap, n_trees):
    rng = np.random.default_rng(seed)
    gappy = np.where(rng.random(X.shape) < 0.1, np.nan, X.round(1))
    weight = rng.choice([0, 0.5, 1, 7], len(y))
    model = kind(
        n_trees, min_samples_leaf=leaf, bootstrap=bootstrap, max_samples=0.7, random_state=seed
    ).fit(gappy, y, weight)
    weights = en.forest_weights(model, gappy, NEW)
    assert_allclose(weights.toarray(), slow_weights(model, gappy, NEW, weight), atol=1e-14)
    assert_allclose(weights @ y, model.predict(NEW))

    left_out, predicted = en.forest_weights(model, gappy), model.predict_oob(gappy)
    scored = ~np.isnan(predicted)
    assert_allclose((left_out @ y)[scored], predicted[scored])
    assert_allclose(left_out.sum(axis=1), scored)
    assert not left_out.diagonal().any()
    assert_array_equal(np.isnan(en.effective_neighbours(model, gappy)), ~scored)
    assert_array_equal(np.isnan(en.forest_quantiles(model, gappy, y, levels=0.5)), ~scored)


@pytest.mark.parametrize(
    "model",
    [en.BaggingRegressor(max_features=4), en.ReferenceForestRegressor(n_estimators=10)],
    ids=["subspaces", "reference"],
)
def test_weights_of_other_ensembles(model):
    model.set_params(random_state=0).fit(X, y)
    assert_allclose(en.forest_weights(model, X, NEW) @ y, model.predict(NEW))


def test_weights_give_class_probabilities():
    model = en.RandomForestClassifier(min_samples_leaf=4, class_weight={0: 5, 1: 1, 2: 2})
    model.set_params(random_state=0).fit(WAVES[:90], LABELS[:90])
    weights = en.forest_weights(model, WAVES[:90], WAVES[90:])
    assert_allclose(weights @ np.eye(3)[LABELS[:90]], model.predict_proba(WAVES[90:]), atol=1e-14)


def test_imported_forest_matches_scikit_learn():
    theirs = sklearn.ensemble.RandomForestRegressor(
        40, min_samples_leaf=3, oob_score=True, random_state=0
    ).fit(X, y)
    ours = en.from_sklearn(theirs)
    assert_allclose(en.forest_weights(ours, X, NEW) @ y, theirs.predict(NEW))
    assert_allclose(en.forest_weights(ours, X) @ y, theirs.oob_prediction_)
    assert_allclose(en.proximities(ours, X).toarray(), same_leaf(theirs, X, X).mean(axis=2))
    assert np.isin(en.forest_quantiles(ours, X, y, NEW), y).all()


def test_effective_neighbours(forest):
    expected = 1 / (slow_weights(forest, X, NEW) ** 2).sum(axis=1)
    assert_allclose(en.effective_neighbours(forest, X, NEW), expected)


@pytest.mark.parametrize("out_of_bag", [False, True])
def test_effective_neighbours_of_large_leaves(out_of_bag, monkeypatch):
    model = en.RandomForestRegressor(4, max_depth=2, random_state=0).fit(X, y, 1 + X[:, 0])
    new = None if out_of_bag else X + 0.01
    squares = en.forest_weights(model, X, new).power(2).sum(axis=1)
    monkeypatch.delattr(leaves, "map_blocks")
    assert_allclose(np.nan_to_num(1 / en.effective_neighbours(model, X, new)), squares)


def test_one_leaf_weighs_all_rows_equally():
    flat = np.zeros((20, 1))
    model = en.RandomForestRegressor(3, bootstrap=False).fit(flat, y[:20])
    assert_allclose(en.effective_neighbours(model, flat, flat), 20)
    # Every level falls exactly on a step of the distribution function.
    found = en.forest_quantiles(model, flat, y[:20], flat, levels=np.arange(1, 21) / 20)
    assert_array_equal(found, np.tile(np.sort(y[:20])[:, None], 20))


def test_quantiles_match_numpy(forest):
    levels = [0, 0.0513, 0.503, 0.9071, 1]
    expected = [
        np.quantile(y[w > 0], levels, weights=w[w > 0], method="inverted_cdf")
        for w in slow_weights(forest, X, NEW)
    ]
    assert_array_equal(en.forest_quantiles(forest, X, y, NEW, levels=levels).T, expected)
    assert en.forest_quantiles(forest, X, y, NEW, levels=0.5).shape == (len(NEW),)


def test_quantiles_find_the_true_ones():
    rng = np.random.default_rng(0)
    x = rng.integers(2, size=(8000, 1))
    response = (1 + 2 * x[:, 0]) * rng.standard_normal(len(x))
    model = en.RandomForestRegressor(30, random_state=0).fit(x, response)
    found = en.forest_quantiles(model, x, response, [[0], [1]], levels=[0.1, 0.9])
    assert_allclose(found, np.outer(norm.ppf([0.1, 0.9]), [1, 3]), rtol=0.08)


def test_proximities(forest):
    assert_allclose(en.proximities(forest, X).toarray(), same_leaf(forest, X, X).mean(axis=2))
    between = en.proximities(forest, NEW, X)
    assert_allclose(between.toarray(), same_leaf(forest, NEW, X).mean(axis=2))


@pytest.mark.parametrize("n_trees", [3, 64, 70])
def test_out_of_bag_proximities(n_trees):
    model = en.RandomForestRegressor(n_trees, min_samples_leaf=5, random_state=0).fit(X, y)
    out = model.inbag_counts_.T == 0
    both = out[:, None] & out[None]
    expected = (same_leaf(model, X, X) & both).sum(axis=2) / np.maximum(both.sum(axis=2), 1)
    assert_allclose(en.proximities(model, X, out_of_bag=True).toarray(), expected)


def test_nearest_proximities(forest):
    dense = same_leaf(forest, X, X).mean(axis=2)
    np.put_along_axis(dense, np.argsort(-dense, axis=1, kind="stable")[:, 6:], 0, axis=1)
    assert_allclose(en.proximities(forest, X, n_nearest=6).toarray(), dense)


@pytest.mark.parametrize("n_trees", [5, 50])
def test_outlier_scores(n_trees):
    model = en.RandomForestClassifier(n_trees, random_state=0).fit(WAVES, LABELS)
    close = same_leaf(model, WAVES, WAVES).mean(axis=2)
    scores = en.outlier_scores(model, WAVES, np.array(list("abc"))[LABELS])
    for k in range(3):
        raw = len(WAVES) / (close[k == LABELS][:, k == LABELS] ** 2).sum(axis=1)
        centred = raw - np.median(raw)
        expected = centred / np.median(np.abs(centred)) * norm.ppf(0.75)
        assert_allclose(scores[k == LABELS], expected, atol=1e-12)


def test_a_wrong_label_stands_out_among_identical_rows():
    x, labels = np.repeat([[0.0], [1.0]], 10, axis=0), np.repeat([0, 1], 10)
    labels[0] = 1
    model = en.RandomForestClassifier(bootstrap=False).fit(x, labels)
    scores = en.outlier_scores(model, x, labels)
    assert scores[0] > 5
    assert not scores[1:].any()
    assert not en.outlier_scores(model, x).any()


def test_imputed_means(forest):
    gaps = np.random.default_rng(0).random(X.shape) < 0.2
    gappy = np.where(gaps, np.nan, X)
    close = same_leaf(forest, gappy, gappy).mean(axis=2)
    expected = np.where(gaps, close @ np.nan_to_num(gappy) / (close @ ~gaps), X)
    assert_allclose(en.impute(forest, gappy), expected)
    assert_array_equal(np.isnan(gappy), gaps)


def test_a_row_without_informed_neighbours_gets_the_overall_value():
    rows = [[0, 1.0, "a"], [1, 2.0, "b"], [2, 6.0, "b"], [3, None, None]]
    tree = en.DecisionTreeRegressor().fit(rows, [0, 1, 2, 3])
    assert en.impute(tree, rows)[3].tolist() == [3, 3.0, "b"]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames(library):
    group = np.repeat([0, 1], 6)
    days = np.datetime64("2020-01-01", "us") + group * np.timedelta64(9, "D")
    whole = pd.DataFrame(
        {
            "size": (1.5 + group).astype("float32"),
            "ratio": pd.array(0.5 + group, "Float64"),
            "count": pd.array(3 + 4 * group, "Int64"),
            "flag": pd.array(group == 1, "boolean"),
            "word": np.array(["x", "y"])[group],
            "level": pd.Categorical(np.array(["low", "high"])[group]),
            "day": days,
        },
        index=np.arange(12)[::-1] * 2,
    )
    gappy = whole.mask(np.arange(12)[:, None] % 6 == np.arange(7) % 6)
    whole["group"] = gappy["group"] = group
    if library == "polars":
        whole, gappy = pl.from_pandas(whole), pl.from_pandas(gappy)
    model = en.RandomForestRegressor(5, max_features=None, bootstrap=False).fit(gappy, group)
    assert en.impute(model, gappy).equals(whole)
    assert not gappy.equals(whole)
    reordered = gappy[list(gappy.columns)[::-1]]
    assert en.impute(model, reordered).equals(whole[list(reordered.columns)])
    assert_allclose(en.forest_weights(model, gappy, reordered) @ group, model.predict(gappy))


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr("ensembles.engine.threads.WORTH_THREADS", 0)
    one, two = (en.RandomForestRegressor(random_state=0, n_jobs=k).fit(X, y) for k in (1, 2))
    assert_array_equal(en.forest_weights(one, X).toarray(), en.forest_weights(two, X).toarray())


def test_large_leaves_need_no_square_matrix(monkeypatch):
    monkeypatch.setattr(leaves, "_ENTRIES_AT_ONCE", 50_000)
    rows, response = Friedman1().sample(3000, 0)
    model = en.RandomForestRegressor(3, max_depth=1, n_jobs=1, random_state=0).fit(rows, response)
    en.effective_neighbours(model, rows, rows[:1])
    tracemalloc.start()
    en.effective_neighbours(model, rows, rows)
    en.forest_quantiles(model, rows, response, rows)
    en.outlier_scores(model, rows)
    en.proximities(model, rows, n_nearest=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(rows) ** 2
    monkeypatch.setattr(leaves, "_MOST_ENTRIES", 100_000)
    with pytest.raises(MemoryError, match="n_nearest"):
        en.proximities(model, rows)


def test_bad_input(forest):
    theirs = sklearn.ensemble.RandomForestRegressor(2, criterion="absolute_error").fit(X, y)
    classifier = en.RandomForestClassifier(2).fit(WAVES, LABELS)
    unsampled = en.ExtraTreesRegressor(2).fit(X, y)
    for error, words, call in [
        (TypeError, "neither its trees", lambda: en.proximities(Ridge().fit(X, y), X)),
        (ValueError, "not means", lambda: en.forest_weights(en.from_sklearn(theirs), X)),
        (NotFittedError, "fit", lambda: en.impute(en.RandomForestRegressor(), X)),
        (TypeError, "not trees", lambda: en.impute(en.BaggingRegressor(Ridge(), 2).fit(X, y), X)),
        (TypeError, "single tree", lambda: en.forest_weights(forest.estimators_[0], X, X)),
        (ValueError, "X differs", lambda: en.forest_weights(forest, X[::-1], NEW)),
        (ValueError, "y differs", lambda: en.forest_quantiles(forest, X, y[::-1])),
        (ValueError, "levels", lambda: en.forest_quantiles(forest, X, y, levels=[5, 95])),
        (TypeError, "regressor", lambda: en.forest_quantiles(classifier, WAVES, LABELS)),
        (ValueError, "no out-of-bag", lambda: en.forest_weights(unsampled, X)),
        (ValueError, "each other", lambda: en.proximities(forest, X, NEW, out_of_bag=True)),
        (ValueError, "25 rows", lambda: en.proximities(forest, NEW, out_of_bag=True)),
        (ValueError, "n_nearest", lambda: en.proximities(forest, X, n_nearest=0)),
        (ValueError, "continuous", lambda: en.outlier_scores(forest, X, y)),
        (ValueError, "'x0' has no", lambda: en.impute(forest, X * np.r_[np.nan, np.ones(9)])),
    ]:
        with pytest.raises(error, match=words):
            call()
