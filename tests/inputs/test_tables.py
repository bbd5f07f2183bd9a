"""Tables as users have them, and clear errors for those that cannot be used."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn import compose, linear_model, pipeline, preprocessing

from ensembles import (
    BaggingRegressor,
    DecisionTreeRegressor,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)

RNG = np.random.default_rng(0)
WHOLE = RNG.integers(0, 100, (80, 3))
Y = WHOLE @ [1.0, -2.0, 0.5] + RNG.normal(size=80)


def predictions(X, X_new=None, y=Y):
    return RandomForestRegressor(5, random_state=0).fit(X, y).predict(X if X_new is None else X_new)


def read_only(array):
    array = array.astype(float)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "convert",
    [
        *(lambda a, t=t: a.astype(t) for t in ("i1", "u2", "f2", "f4", ">f8", "g", "O", "U")),
        np.asfortranarray,
        read_only,
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        np.ndarray.tolist,
        lambda a: [tuple(map(decimal.Decimal, row)) for row in a.tolist()],
        sparse.csc_matrix,
        pd.DataFrame,
        lambda a: pd.DataFrame(a, index=np.arange(80)[::-1]).astype({0: "Int64", 1: "Float32"}),
        lambda a: pd.DataFrame(a).convert_dtypes(dtype_backend="pyarrow"),
        lambda a: pd.DataFrame(a).astype(object),
        pl.DataFrame,
        lambda a: pl.DataFrame(a).cast(pl.Int128),
        lambda a: pl.DataFrame(a).cast(pl.Decimal(10, 2)),
        lambda a: pa.table(dict(zip("abc", a.T, strict=True))),
    ],
)
def test_every_container_of_the_same_numbers_gives_the_same_forest(convert):
    assert (predictions(convert(WHOLE)) == predictions(WHOLE.astype(float))).all()


def mixed_columns():
    rng = np.random.default_rng(1)

    def column(values):
        return [
            None if rng.random() < 0.15 else values[i] for i in rng.integers(len(values), size=80)
        ]

    start = datetime.datetime(2020, 1, 1)
    return {
        "text": column(["b", "a", "$c$", "", "01"]),
        "flag": column([True, False]),
        "count": column(range(9)),
        "size": column(rng.normal(size=30).tolist()),
        "when": column([start + datetime.timedelta(hours=7 * i) for i in range(50)]),
        "day": column([start.date() + datetime.timedelta(i) for i in range(50)]),
        "wait": column([datetime.timedelta(minutes=i) for i in range(50)]),
        "hour": column([datetime.time(i % 24, i) for i in range(50)]),
        "nothing": [None] * 80,
    }


MIXED = mixed_columns()
FORMS = {
    "pandas": pd.DataFrame(MIXED),
    "nullable": pd.DataFrame(MIXED).convert_dtypes(),
    "arrow-backed": pa.table(MIXED).to_pandas(types_mapper=pd.ArrowDtype),
    "objects": pd.DataFrame(MIXED, dtype=object),
    "categorical": pd.DataFrame(MIXED).astype({"text": "category", "when": "datetime64[ns]"}),
    "zoned": pd.DataFrame(MIXED).assign(
        when=lambda f: f["when"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    ),
    "polars": pl.DataFrame(MIXED),
    "polars categorical": pl.DataFrame(MIXED).cast({"text": pl.Categorical}),
    "arrow": pa.table(MIXED),
    "arrow views": pa.table(MIXED | {"text": pa.array(MIXED["text"], pa.string_view())}),
    "arrow dictionary": pa.table(MIXED | {"text": pa.array(MIXED["text"]).dictionary_encode()}),
    "arrow chunks": pa.concat_tables([pa.table(MIXED)[:30], pa.table(MIXED)[30:]]),
    "arrow null text": pa.table(MIXED | {"nothing": pa.nulls(80, pa.string())}),
    "wide integers": pl.DataFrame(MIXED).cast({"count": pl.Int128}),
    "rows": [list(row) for row in zip(*MIXED.values(), strict=True)],
}


@pytest.mark.parametrize("form", FORMS)
def test_a_mixed_table_means_the_same_in_every_library(form):
    expected = predictions(FORMS["pandas"])
    assert (predictions(FORMS[form]) == expected).all()
    assert (predictions(FORMS["pandas"], FORMS[form]) == expected).all()


@pytest.mark.parametrize("name", list(MIXED)[:-1])
def test_each_kind_of_column_is_learnt_with_its_missing_values(name):
    frame = FORMS["pandas"][[name]]
    y = pd.factorize(frame[name])[0] ** 2.0
    tree = DecisionTreeRegressor().fit(frame, y)
    assert (tree.predict(frame) == y).all()


@pytest.mark.parametrize("kind", [RandomForestRegressor, ExtraTreesRegressor])
def test_a_row_is_predicted_alike_in_any_batch(kind):
    forest = kind(5, random_state=0).fit(FORMS["categorical"], Y)
    together = forest.predict(FORMS["categorical"])
    for row, values in enumerate(FORMS["rows"]):
        alone = {name: [value] for name, value in zip(MIXED, values, strict=True)}
        recoded = pd.DataFrame(alone).astype({"text": "category"})
        for table in (recoded, pd.DataFrame(alone), pl.DataFrame(alone), [values]):
            assert forest.predict(table) == together[row]


def test_names_are_kept_and_columns_are_matched_by_them():
    frame = FORMS["pandas"]
    forest = RandomForestRegressor(5).fit(frame, Y)
    assert list(forest.feature_names_in_) == list(MIXED)
    assert len(forest.feature_importances_) == len(MIXED)
    assert (forest.predict(frame.iloc[:, ::-1]) == forest.predict(frame)).all()
    with pytest.raises(ValueError, match=r"Missing: \['size'\]. Not seen in fit: \['Size'\]"):
        forest.predict(frame.rename(columns={"size": "Size"}))
    with pytest.raises(ValueError, match="'size' held numbers in fit, but now holds 'large'"):
        forest.predict(frame.assign(size="large"))


def test_codes_read_as_numbers_are_not_taken_for_unseen_levels():
    tree = DecisionTreeRegressor().fit(pd.DataFrame({"zip": ["01", "02"]}), [0, 1])
    with pytest.raises(ValueError, match="'zip' had levels like '01' in fit"):
        tree.predict(pd.DataFrame({"zip": [1, 2]}))


@pytest.mark.parametrize("dtype", ["str", "category", "float", "object"])
def test_a_column_that_was_empty_in_fit_may_hold_anything_later(dtype):
    frame = pd.DataFrame({"kind": ["a", "b"], "pool": pd.Series([None, None], dtype=dtype)})
    tree = DecisionTreeRegressor().fit(frame, [0, 1])
    assert tree.predict(frame.assign(pool=["large", None])).tolist() == [0, 1]


def test_numbered_columns_are_matched_too():
    for frame in (pd.DataFrame(WHOLE), pd.DataFrame(WHOLE, columns=[7, 5, 6])):
        assert (predictions(frame, frame.iloc[:, ::-1]) == predictions(frame)).all()
        bag = BaggingRegressor(linear_model.Ridge(), 2).fit(frame, Y)
        assert bag.predict(frame.iloc[:, ::-1]) == pytest.approx(bag.predict(frame))


@pytest.mark.parametrize(
    "column",
    [
        pd.array([None, *range(2**60, 2**60 + 5)], "Int64"),
        pd.array([None, *range(2**70, 2**70 + 5)], object),
        [np.iinfo(np.int64).min, *range(5)],
        [pd.Timestamp.min, *pd.date_range("2030", periods=5, freq="ns")],
        pd.period_range("2020", periods=6, freq="M"),
    ],
)
def test_neighbours_stay_distinct_beside_a_sentinel(column):
    frame, y = pd.DataFrame({"x": column}), np.arange(6)
    assert DecisionTreeRegressor().fit(frame, y).predict(frame).tolist() == y.tolist()
    if not frame["x"].hasnans:
        assert DecisionTreeRegressor(max_depth=1).fit(frame, y > 2).score(frame, y > 2) == 1


def test_categories_are_unordered():
    frame = pd.DataFrame({"level": pd.Categorical([1, 2, 3, 4] * 5)})
    tree = DecisionTreeRegressor(max_depth=1).fit(frame, [0, 1, 0, 1] * 5)
    assert tree.tree_.left_levels == {0: [1, 3]}
    assert tree.predict(np.array([[1.0], [2.0]])).tolist() == [0, 1]


@pytest.mark.parametrize(("n_levels", "n_odd"), [(53, 20), (54, 20), (900, 300), (900, 1)])
def test_a_split_remembers_its_levels_however_many_there_are(n_levels, n_odd):
    names = np.array([f"level {code:03}" for code in range(n_levels)])
    odd = np.isin(names, [*np.random.default_rng(0).choice(names, n_odd - 1), names[-1]])
    tree = DecisionTreeRegressor(max_depth=1, max_subset_levels=None).fit(names[:, None], odd)
    assert tree.tree_.left_levels == {0: names[~odd].tolist()}
    assert tree.predict(np.append(names, "unseen")[:, None]).tolist() == [*odd, 0]


@pytest.mark.parametrize("heavier", [0, 1])
def test_unseen_levels_and_unforeseen_missing_values_follow_the_weight(heavier):
    weights = [1 + (heavier == side) for side in (0, 1)]
    by_level = DecisionTreeRegressor().fit([["a"], ["b"]], [0, 1], weights)
    by_value = DecisionTreeRegressor().fit([[0.0], [1.0]], [0, 1], weights)
    assert by_level.predict([["new"], [None]]).tolist() == [heavier] * 2
    assert by_value.predict([[np.nan]]) == heavier


@pytest.mark.parametrize("alike", [0, 1])
def test_missing_values_join_the_side_that_they_resemble(alike):
    x = np.array([0, 1, 2, 3, 4, 5, 6, 7, np.nan])[:, None]
    y = [0] * (2 + 4 * alike) + [1] * (6 - 4 * alike) + [alike]
    assert DecisionTreeRegressor(max_depth=1).fit(x, y).predict(x).tolist() == y


@pytest.mark.parametrize(
    "wrap",
    [list, np.array, pd.Series, pd.Categorical, pl.Series, lambda v: pd.Series(v).convert_dtypes()],
)
@pytest.mark.parametrize("classes", [["no", "yes"], [False, True], [-7, 30]])
def test_labels_come_back_as_they_were_given(wrap, classes):
    labels = [classes[above] for above in (Y > 0).tolist()]
    forest = RandomForestClassifier(3, bootstrap=False).fit(WHOLE, wrap(labels))
    assert forest.classes_.tolist() == classes
    assert forest.predict(WHOLE).tolist() == labels


@pytest.mark.parametrize("form", ["pandas", "polars"])
def test_a_bagged_pipeline_is_given_the_frame(form):
    encode = compose.make_column_transformer(
        (preprocessing.OneHotEncoder(handle_unknown="ignore"), ["text"])
    )
    learner = pipeline.make_pipeline(encode, linear_model.LinearRegression())
    y = np.array([value == "a" for value in MIXED["text"]], float)
    model = BaggingRegressor(learner, 4, oob_score=True, random_state=0).fit(FORMS[form], y)
    assert model.predict(FORMS[form]) == pytest.approx(y, abs=1e-4)


def spoil(array, value):
    return [value, *array[1:]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((WHOLE, spoil(Y, np.inf)), "infinity in 1 row"),
        ((WHOLE, spoil(Y, None)), "missing value"),
        ((WHOLE, pd.Series(spoil(Y, None), dtype="Float64")), "missing value"),
        ((WHOLE, ["a"] * 80), "needs numbers"),
        ((WHOLE, Y[1:]), "X has 80 rows, y has 79"),
        ((WHOLE, WHOLE), "1d array"),
        ((WHOLE[:0], Y[:0]), "0 sample"),
        ((FORMS["polars"][:0], Y[:0]), "0 sample"),
        ((Y, Y), "2D table"),
        (([[1, 2], [3]], [1, 2]), "differ in length"),
        (([[1.5], ["?"], ["low"]], [1, 2, 3]), "mixes text, such as 'low'"),
        ((sparse.eye(200_000, 50_000), np.ones(200_000)), "at most 500,000,000 cells"),
        ((WHOLE, np.ma.array(Y, mask=np.arange(80) == 3)), "missing value.* position 3"),
        ((WHOLE, spoil(Y.astype(str), "?")), "missing value"),
        ((WHOLE, Y, np.ma.array(np.ones(80), mask=np.arange(80) == 3)), "NaN"),
        ((pd.DataFrame({"a": ["x"] * 199 + [1.5]}), np.ones(200)), "Column 'a' mixes text"),
        ((pd.DataFrame(WHOLE, columns=list("aab")), Y), r"repeat: \['a'\]"),
        ((WHOLE, Y, -np.ones(80)), "negative"),
        ((WHOLE, Y, spoil(np.ones(80), np.nan)), "NaN"),
        ((WHOLE, Y, np.zeros(80)), "non-zero"),
        ((WHOLE, Y, np.ones(3)), "shape"),
    ],
)
def test_bad_data_is_named_and_leaves_the_earlier_fit(arguments, message):
    forest = RandomForestRegressor(2).fit(WHOLE[:, :2], Y)
    before = forest.predict(WHOLE[:, :2])
    with pytest.raises(ValueError, match=message):
        forest.fit(*arguments)
    assert (forest.predict(WHOLE[:, :2]) == before).all()


@pytest.mark.parametrize(
    "labels",
    [
        *(["a", None], ["a", np.nan], [1.0, np.nan], pd.Categorical(["a", None])),
        *(np.ma.array(labels, mask=[0, 1]) for labels in (["a", "b"], [1, 2], [True, False])),
    ],
)
def test_a_missing_label_is_not_a_class(labels):
    with pytest.raises(ValueError, match="missing label"):
        RandomForestClassifier().fit([[0], [1]], labels)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_estimators", value) for value in (0, 2.5, True)],
        *[("max_features", value) for value in (0, 4, 1.5, "auto")],
        *[("max_samples", value) for value in (0, 81, np.nan)],
        *[("class_weight", value) for value in ("even", {"yes": 2}, {True: -1})],
        ("max_depth", 0),
        ("min_samples_leaf", 0),
        ("min_samples_split", 1),
        ("criterion", "squared_error"),
        ("split_selection", "fair"),
        ("bootstrap", "no"),
        ("oob_score", "yes"),
        ("voting", None),
        ("n_jobs", 0),
        ("random_state", -1),
    ],
)
def test_an_impossible_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        RandomForestClassifier(**{name: value}).fit(WHOLE, Y > 0)


def test_out_of_bag_values_need_left_out_rows_and_the_training_rows():
    with pytest.raises(ValueError, match="no out-of-bag rows"):
        ExtraTreesRegressor(oob_score=True).fit(WHOLE, Y)
    forest = RandomForestRegressor(3).fit(WHOLE, Y)
    with pytest.raises(ValueError, match="X differs from the training set"):
        forest.predict_oob(WHOLE[::-1])
    with pytest.raises(ValueError, match="X has 79 rows, not 80"):
        forest.predict_oob(WHOLE[1:])
