"""Shapley values against enumeration, closed forms and their own axioms."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from coalitions import averaged, mixed, output, shapley
from scipy import sparse
from sklearn import ensemble, linear_model, pipeline

import ensembles as en
from ensembles.kernels.support.layout import CATEGORICAL, SCORED
from ensembles.views import view

both_kinds = pytest.mark.parametrize("interventional", [False, True])


def table(n_rows=150, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "number": rng.normal(size=n_rows),
            "gappy": np.where(rng.random(n_rows) < 0.2, np.nan, rng.normal(size=n_rows)),
            "text": rng.choice(["a", "b", "c", "d", None], n_rows),
            "grade": pd.Categorical.from_codes(rng.integers(-1, 3, size=n_rows), [*"lmh"], True),
        }
    )
    y = X.number * (X.text == "a") + X.gappy.fillna(2) + X.grade.cat.codes + rng.normal(size=n_rows)
    return X, y.to_numpy()


def assert_enumerated(model, X, background=None, groups=None, players=None):
    game = averaged(model, X) if background is None else mixed(model, X, background)
    values, base = shapley(game, players or [[j] for j in range(X.shape[1])])
    result = en.shapley_values(model, X, background, groups=groups)
    np.testing.assert_allclose(result.values.reshape(values.shape), values, rtol=0, atol=1e-11)
    np.testing.assert_allclose(result.base_value, base[0], rtol=0, atol=1e-11)
    np.testing.assert_allclose(result.predictions.reshape(len(X), -1), output(model, X), atol=1e-11)


MODELS = {
    "tree": (en.DecisionTreeRegressor(), 0),
    "forest": (en.RandomForestRegressor(3), 0),
    "extra_trees": (en.ExtraTreesRegressor(3), 0),
    "subspaces": (en.BaggingRegressor(n_estimators=3, max_features=2), 0),
    "one_class": (en.RandomForestClassifier(2), 1),
    "two_classes": (en.RandomForestClassifier(3, min_samples_leaf=3), 2),
    "four_classes": (en.RandomForestClassifier(3, min_samples_leaf=2), 4),
    "two_classes_voting": (en.RandomForestClassifier(3, max_depth=3, voting="hard"), 2),
    "three_classes_voting": (en.RandomForestClassifier(3, max_depth=3, voting="hard"), 3),
}


@both_kinds
@pytest.mark.parametrize(("model", "n_classes"), MODELS.values(), ids=MODELS)
def test_values_are_those_of_enumeration(model, n_classes, interventional):
    X, y = table()
    y = pd.qcut(y, n_classes).codes if n_classes else y
    model.set_params(random_state=0).fit(X, y, np.random.default_rng(1).exponential(size=len(X)))
    assert_enumerated(model, X[:70], X[-5:] if interventional else None)


def stored_kinds(forest):
    kinds, packed = set(), view(forest).trees.packed
    for tree, pooled in enumerate(packed.first_pooled[:-1]):
        splits = packed.splits[packed.first_node[tree] : packed.first_node[tree + 1]]
        for stored in splits["threshold"][splits["feature"] & CATEGORICAL != 0]:
            head = packed.pool[pooled + int(-1 - stored)] if stored < 0 else None
            kinds.add(
                "mask" if head is None else "scored" if head == SCORED else
                "codes" if head > 0 else "masks"
            )  # fmt: skip
    return kinds


@both_kinds
def test_every_stored_kind_of_categorical_split(interventional):
    rng, kinds = np.random.default_rng(0), set()
    X = pd.DataFrame({f"of_{k}": pd.Categorical(rng.integers(k, size=900)) for k in (5, 70, 300)})
    y = sum(np.sin(column.cat.codes.astype(float)) for _, column in X.items())
    for most in (8, None):
        forest = en.RandomForestRegressor(2, max_depth=7, max_subset_levels=most, random_state=0)
        kinds |= stored_kinds(forest.fit(X, y))
        assert_enumerated(forest, X[:20], X[-4:] if interventional else None)
    assert kinds == {"mask", "masks", "codes", "scored"}


def test_new_levels_and_a_background_of_several_parts():
    X, y = table(300)
    forest = en.RandomForestRegressor(2, random_state=0).fit(X, y)
    assert_enumerated(forest, X[:3].assign(text=["a", "new", None]), X[10:])


@both_kinds
def test_a_group_is_one_player_and_the_rest_play_alone(interventional):
    X, y = table()
    forest = en.RandomForestRegressor(3, random_state=0).fit(X, y)
    groups, background = {"pair": ["text", 0]}, X[-5:] if interventional else None
    assert_enumerated(forest, X[:9], background, groups, [[0, 2], [1], [3]])
    assert en.shapley_values(forest, X, groups=groups).feature_names == ["pair", "gappy", "grade"]


@both_kinds
@pytest.mark.parametrize("kind", [ensemble.RandomForestRegressor, ensemble.ExtraTreesClassifier])
def test_imported_forests(kind, interventional):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(120, 5))).add_prefix("f").mask(rng.random((120, 5)) < 0.1)
    theirs = kind(2, random_state=0).fit(X, rng.integers(3, size=120), rng.random(120))
    background = X[-5:] if interventional else None
    assert_enumerated(theirs if interventional else en.from_sklearn(theirs), X[:9], background)


@both_kinds
@pytest.mark.parametrize("depth", [10, 14, 60, 150])
def test_a_path_with_many_features_shares_as_its_closed_form(depth, interventional):
    """A chain that predicts 1 only if every feature is 0."""
    X, y = np.vstack([np.eye(depth), np.zeros(depth)]), np.arange(depth + 1) == depth
    tree = en.DecisionTreeRegressor(random_state=0).fit(X, y.astype(float))
    assert tree.tree_.depth.max() == depth
    if interventional:
        # Each background row has one feature that stands in the way, or all of them.
        values = en.shapley_values(tree, X[-1:], np.vstack([X[:3], np.ones(depth)])).values
        np.testing.assert_allclose(values[0], ((np.arange(depth) < 3) + 1 / depth) / 4)
        values = en.shapley_values(tree, np.ones((1, depth)), X[-1:]).values
        np.testing.assert_allclose(values[0], -1 / depth)
        return
    # The k-th split passes q = 1 - 1 / (depth + 1 - k) of the weight. Shapley's weights are
    # integrals, here of polynomials with positive coefficients.
    passing, expected = 1 - 1 / np.arange(depth + 1, 1, -1), np.empty(depth)
    for k, feature in enumerate(tree.tree_.feature[tree.tree_.feature >= 0]):
        product = np.ones(1)
        for q in np.delete(passing, k):
            product = np.convolve(product, [q, 1 - q])
        expected[feature] = (1 - passing[k]) * (product / np.arange(1, depth + 1)).sum()
    np.testing.assert_allclose(en.shapley_values(tree, X[-1:]).values[0], expected, rtol=1e-10)


@both_kinds
def test_values_add_up_and_neither_threads_nor_other_rows_change_a_bit(interventional):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=(2100, 20)), np.zeros(2100)])
    forest = en.RandomForestRegressor(12, random_state=0).fit(X, rng.normal(size=len(X)))
    background = X[:3] if interventional else None
    one, three = (en.shapley_values(forest, X, background, n_jobs=n) for n in (1, 3))
    np.testing.assert_array_equal(one.values, three.values)
    np.testing.assert_array_equal(
        en.shapley_values(forest, X[-1:], background).values[0], one.values[-1]
    )
    np.testing.assert_allclose(
        one.base_value + one.values.sum(axis=1), forest.predict(X), atol=1e-12
    )
    assert not one["x20"].any()


@both_kinds
def test_memory_stays_near_the_size_of_the_result(interventional):
    X = np.random.default_rng(0).normal(size=(40_000, 10))
    forest = en.RandomForestRegressor(20, max_depth=4, random_state=0).fit(X[:200], X[:200, 0])
    background = X[:50] if interventional else None
    en.shapley_values(forest, X[:1], background)
    tracemalloc.start()
    result = en.shapley_values(forest, X, background, n_jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * result.values.nbytes  # the values, and a copy of X for the plots


def test_any_form_of_a_table_gives_the_same_values():
    X, y = table()
    X = X.drop(columns="grade")
    forest = en.RandomForestRegressor(3, random_state=0).fit(X, y)
    expected = en.shapley_values(forest, X, X[:5])
    for form in (X[X.columns[::-1]], pl.from_pandas(X)):
        result = en.shapley_values(forest, form, form[:5])
        np.testing.assert_array_equal(result.values, expected.values)
        assert result.feature_names == list(X)
    numbers = X[["number", "gappy"]].fillna(0).to_numpy()
    forest.fit(numbers, y)
    results = (en.shapley_values(forest, form) for form in (numbers, sparse.csr_array(numbers)))
    np.testing.assert_array_equal(*(result.values for result in results))


X, Y = table()
FOREST = en.RandomForestRegressor(2, random_state=0).fit(X, Y)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"background": X.drop(columns="text")}, r"background.*Missing: \['text'\]"),
        ({"background": X[:0]}, "background.*0"),
        ({"background": 100}, "background must be a table"),
        ({"groups": [["number", "age"]]}, "Unknown feature 'age'"),
        ({"groups": [["number", "text"], "text"]}, r"overlap.*\['text'\]"),
        ({"groups": {"text": ["number", "gappy"]}}, r"name of a feature.*\['text'\]"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        en.shapley_values(FOREST, X, **arguments)


def test_a_background_is_held_to_the_columns_of_x_if_the_model_has_no_names():
    frame = X[["number", "gappy"]]
    forest = en.RandomForestRegressor(2).fit(frame.to_numpy(), Y)
    with pytest.raises(ValueError, match=r"background.*\['gappy', 'number'\]"):
        en.shapley_values(forest, frame, frame[["gappy", "number"]])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (linear_model.Ridge(), "this Ridge"),
        (en.BaggingRegressor(linear_model.Ridge(), n_estimators=2), "this BaggingRegressor"),
        (pipeline.make_pipeline(en.DecisionTreeRegressor()), "its last step"),
    ],
)
def test_a_model_without_trees_is_refused(model, cause):
    with pytest.raises(TypeError, match=cause):
        en.shapley_values(model.fit(X[["number"]], Y), X[["number"]])
