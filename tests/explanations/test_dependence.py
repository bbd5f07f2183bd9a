import datetime
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from effect_models import Formula, Opaque, mixed_table, predictions, with_values
from scipy import sparse
from sklearn import ensemble, inspection
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import ensembles as en
from ensembles.datasets import Friedman1

X, y = mixed_table()
WEIGHTS = np.random.default_rng(1).random(len(X))
MODELS = {
    "forest": lambda: en.RandomForestRegressor(6, random_state=0).fit(X, y, WEIGHTS),
    "two classes": lambda: en.ExtraTreesClassifier(6, min_samples_leaf=3).fit(X, y > 2),
    "four classes": lambda: en.RandomForestClassifier(6, max_depth=5).fit(X, y.round() % 4),
    "votes": lambda: en.RandomForestClassifier(6, max_depth=4, voting="hard").fit(X, y.round() % 3),
    "two votes": lambda: en.BaggingClassifier(max_samples=0.3, voting="hard").fit(X, y > 2),
    "one class": lambda: en.DecisionTreeClassifier().fit(X, y > -99),
}


@pytest.mark.parametrize("kind", MODELS)
def test_trees_agree_with_predicting_again_for_each_value(kind):
    np.random.seed(0)  # noqa: NPY002
    model = MODELS[kind]()
    for name in X:
        effect = en.partial_dependence(model, X, name, grid=5, individual=True)
        expected = [predictions(model, with_values(X, **{name: value})) for value in effect.grid]
        np.testing.assert_allclose(effect.individual, np.stack(expected, 1), atol=1e-12)
        np.testing.assert_allclose(effect.average, np.mean(expected, axis=1), atol=1e-12)
        for each in (model, Opaque(model)):
            plain = en.partial_dependence(each, X, name, grid=5)
            np.testing.assert_allclose(plain.average, effect.average, atol=1e-12)


@pytest.mark.parametrize("kind", ["forest", "four classes"])
@pytest.mark.parametrize("hide", [False, True])
def test_a_weighted_pair(kind, hide):
    np.random.seed(0)  # noqa: NPY002
    model = MODELS[kind]()
    effect = en.partial_dependence(
        Opaque(model) if hide else model, X, ("town", 0), grid=(9, 3), sample_weight=WEIGHTS
    )
    assert effect.shares.shape == (4, 4)
    for j, k in np.ndindex(4, 4):
        altered = with_values(X, town=effect.grid[0][j], number=effect.grid[1][k])
        expected = np.average(predictions(model, altered), 0, WEIGHTS)
        np.testing.assert_allclose(effect.average[j, k], expected, atol=1e-12)
    both_missing = WEIGHTS[X["town"].isna() & X["number"].isna()].sum() / WEIGHTS.sum()
    assert effect.shares[-1, -1] == pytest.approx(both_missing)


def test_every_stored_kind_of_categorical_split():
    rng, seen = np.random.default_rng(0), set()
    table = pd.DataFrame({f"of {k}": rng.integers(k, size=1500) for k in (5, 70, 400)})
    response = np.sin(table).sum(axis=1)
    table = table.astype("category")
    for most in (8, None):
        model = en.RandomForestRegressor(1, max_subset_levels=most, random_state=0).fit(
            table, response
        )
        packed = model._fit.members.packed
        thresholds = packed.splits["threshold"][np.isfinite(packed.splits["threshold"])]
        seen |= {"mask"} if (thresholds > 0).any() else set()
        seen |= set(np.sign(packed.pool[(-1 - thresholds[thresholds < 0]).astype(int)]))
        for name in table:
            fast, slow = (
                en.partial_dependence(each, table[:60], name, grid=400, individual=True)
                for each in (model, Opaque(model))
            )
            np.testing.assert_allclose(fast.individual, slow.individual, atol=1e-12)
    assert seen == {"mask", -1, 0, 1}


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestRegressor(5, random_state=0),
        ensemble.ExtraTreesClassifier(5, random_state=0),
        ensemble.GradientBoostingRegressor(n_estimators=5, random_state=0),
    ],
)
@pytest.mark.parametrize("features", [[3], [0, 1]])
def test_agrees_with_scikit_learn(model, features):
    table, response = Friedman1().sample(240, 0)
    model.fit(table, response // 10)
    theirs = inspection.partial_dependence(
        model, table, features, grid_resolution=4, method="brute", sample_weight=WEIGHTS
    )
    grid = theirs.grid_values if len(features) > 1 else theirs.grid_values[0]
    ours = en.partial_dependence(model, table, features, grid=grid, sample_weight=WEIGHTS)
    np.testing.assert_allclose(ours.average, np.moveaxis(theirs.average, 0, -1).squeeze())


def test_the_closed_form_of_friedman_1():
    table, _ = Friedman1().sample(40_000, 0)
    effect = en.partial_dependence(Formula(Friedman1().truth), table, 0, grid=6)
    angle = np.pi * effect.grid
    expected = 10 * (1 - np.cos(angle)) / angle + 20 / 12 + 5 + 2.5
    np.testing.assert_allclose(effect.average, expected, atol=0.08)


@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_pipeline_gets_tables_of_the_users_type(container):
    day = datetime.date(2020, 1, 1)
    days = [day + datetime.timedelta(k) for k in range(6)]
    table = container({"town": list("abcabc"), "rooms": [1, 2, 3, 4, 6, 5], "day": days})
    steps = make_column_transformer((OneHotEncoder(), ["town"]), (StandardScaler(), ["rooms"]))
    response = np.array([0, 10, 30] * 2) + 2 * np.array([1, 2, 3, 4, 6, 5])
    pipeline = make_pipeline(steps, LinearRegression()).fit(table, response)

    def predict(given):
        assert type(given) is type(table)
        return pipeline.predict(given)

    for feature, grid, expected in [
        ("town", None, [7, 17, 37]),
        ("town", ["c", "a"], [37, 7]),
        ("rooms", [0.5, 9], 40 / 3 + np.array([1, 18])),
        ("day", ["2020-03-01"], [response.mean()]),
    ]:
        effect = en.partial_dependence(Formula(predict), table, feature, grid=grid)
        np.testing.assert_allclose(effect.average, expected)


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("number", [0.3, np.nan, -9]),
        ("size", ["L", None]),
        ("flag", [True]),
        ("day", pd.date_range("2021-03-01", periods=3, freq="90D", tz="Asia/Tokyo")),
        ("wait", pd.to_timedelta([5, 500], "min")),
        ("serial", [2**60 + 1, 2**60 + 40]),
    ],
)
def test_a_given_grid(name, grid):
    model = MODELS["forest"]()
    expected = [model.predict(with_values(X, **{name: value})).mean() for value in grid]
    for each in (model, Opaque(model)):
        np.testing.assert_allclose(
            en.partial_dependence(each, X, name, grid=grid).average, expected
        )


def test_a_gap_in_the_grid_alone_takes_the_default_side():
    table, response = Friedman1().sample(200, 0)
    model = en.RandomForestRegressor(5, random_state=0).fit(table, response)
    effect = en.partial_dependence(model, table, 3, grid=[np.nan])
    table[:, 3] = np.nan
    assert effect.average[0] == pytest.approx(model.predict(table).mean())


@pytest.mark.parametrize("container", [np.asarray, sparse.csc_array, np.ndarray.tolist])
def test_integer_arrays_take_a_grid_of_fractions(container):
    table = np.array([[0, 1], [2, 0], [5, 3]])
    model = LinearRegression().fit(table, table @ [2, 3])
    effect = en.partial_dependence(model, container(table), 0, grid=[0.25])
    np.testing.assert_allclose(effect.average, [4.5])


def test_the_default_grid_follows_the_rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "outlier": np.r_[rng.random(999), 1e9],
            "mostly zero": np.r_[np.zeros(990), 1 + np.arange(10)],
            "many": [f"id {k}" for k in range(900)] + ["common"] * 100,
        }
    )
    outlier, zeros, many = (
        en.partial_dependence(Formula(lambda t: t["outlier"]), table, j, grid=8) for j in range(3)
    )
    assert outlier.grid.max() < 1
    assert len(zeros.grid) == 8
    assert zeros.shares[0] == 0.99
    assert "common" in many.grid
    assert "89.3% of the rows" in repr(many)


def test_whole_weights_are_repeated_rows():
    model, counts = MODELS["forest"](), np.arange(len(X)) % 3
    repeated = X.iloc[np.repeat(np.arange(len(X)), counts)]
    for method in (en.partial_dependence, en.accumulated_effects):
        for name in ("number", "town"):
            pd.testing.assert_frame_equal(
                method(model, X, name, sample_weight=counts * 2.0**1000).to_frame(),
                method(model, repeated, name).to_frame(),
            )


def test_columns_are_matched_by_name_and_the_table_is_left_alone():
    model, reversed_columns = MODELS["forest"](), X.iloc[:, ::-1].copy()
    effect = pickle.loads(pickle.dumps(en.partial_dependence(model, reversed_columns, "town")))
    pd.testing.assert_frame_equal(effect.to_frame(), en.partial_dependence(model, X, 2).to_frame())
    pd.testing.assert_frame_equal(reversed_columns, X.iloc[:, ::-1])


def test_threads_change_no_bit_and_memory_stays_near_the_result():
    table, response = Friedman1(n_features=5).sample(40_000, 0)
    model = en.RandomForestRegressor(6, random_state=0).fit(table[:500], response[:500])
    weights = np.random.default_rng(0).random(len(table))
    for settings in ({"sample_weight": weights}, {"individual": True}):
        one = en.partial_dependence(model, table, 0, n_jobs=1, **settings)
        tracemalloc.start()
        three = en.partial_dependence(model, table, 0, n_jobs=3, **settings)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        np.testing.assert_array_equal(one.average, three.average)
        np.testing.assert_array_equal(one.individual, three.individual)
    assert peak < 1.6 * three.individual.nbytes
    np.testing.assert_allclose(en.partial_dependence(model, table, 0).average, three.average)


@pytest.mark.parametrize(
    ("feature", "settings", "message"),
    [
        ("twon", {}, "Unknown feature 'twon'. Give"),
        (8, {}, "position from 0 to 7"),
        (("town", 2), {}, "two different"),
        ((0, 1, 2), {}, "one feature or two"),
        ((0, 1), {"individual": True}, "not for a pair"),
        ((0, 1), {"grid": [1, 2, 3]}, "for each feature"),
        (0, {"grid": 1}, "at least 2"),
        (0, {"grid": []}, "not empty"),
        (0, {"grid": [np.inf]}, "infinite"),
        (0, {"grid": ["tall"]}, "holds numbers"),
        ("day", {"grid": [3]}, "holds times"),
        ("town", {"grid": ["Bern"]}, "'Bern', which no row has"),
        (0, {"sample_weight": pd.Series(WEIGHTS)}, "different orders"),
    ],
)
def test_bad_input_names_its_cause(feature, settings, message):
    with pytest.raises(ValueError, match=message):
        en.partial_dependence(MODELS["forest"](), X, feature, **settings)


def test_bad_tables_name_their_cause():
    model = MODELS["forest"]()
    with pytest.raises(ValueError, match="every one is missing"):
        en.partial_dependence(model, X.assign(number=np.nan), "number")
    with pytest.raises(ValueError, match=r"Missing: \['flag'\]"):
        en.partial_dependence(model, X.drop(columns="flag"), "number")
