"""`impute` finds the gaps that the forest found."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from ensembles import DecisionTreeRegressor, RandomForestRegressor, drop_column_importance, impute

SIZES = pd.CategoricalDtype(["s", "m", "l", "xl"], ordered=True)


def one_leaf(X):
    return DecisionTreeRegressor().fit(X, np.zeros(len(X)))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_few_rows_are_read_as_in_fit(frame):
    fitted = {
        "x": ["1.5", "2", "9", "7"],
        "zip": ["01", "20", "30", "30"],
        "day": ["2020-01-01"] * 4,
    }
    few = {
        "day": ["2020-01-01", "2020-01-09", "2020-01-04", "NA"],
        "zip": [None, "90", "90", "20"],
        "x": ["1", "?", "3", "8"],
    }
    filled = impute(one_leaf(frame(fitted)), frame(few))
    assert list(filled.columns) == list(few)
    assert [filled["x"][1], filled["zip"][0], filled["day"][3]] == ["3", "90", "2020-01-04"]


def test_a_marker_in_a_list_of_rows_is_filled():
    rows = [[1.0, "a"], ["?", "a"], [3.0, "None"]]
    assert impute(one_leaf(rows), rows).tolist() == [[1, "a"], [2, "a"], [3, "None"]]


def test_an_ordered_gap_gets_a_level_in_the_middle():
    X = pd.DataFrame({"size": ["s", "s", "m", "xl", None]}, dtype=SIZES)
    filled = impute(one_leaf(X), X)["size"]
    assert filled.dtype == SIZES
    assert filled[4] == "m"
    later = pd.DataFrame({"size": ["tiny", "l", None]})
    assert impute(one_leaf(X), later)["size"].tolist() == ["tiny", "l", "l"]


def test_infinities_count_as_the_extremes_and_stay():
    X = np.array([[-np.inf], [1], [4], [np.inf], [np.inf], [np.nan]])
    assert impute(one_leaf(X), X)[:, 0].tolist() == [-np.inf, 1, 4, np.inf, np.inf, 14 / 5]


def test_a_column_that_was_empty_in_fit_is_filled_too():
    later = np.array([[1], [np.nan], [3]])
    assert impute(one_leaf(later * np.nan), later)[:, 0].tolist() == [1, 2, 3]


def test_rows_can_be_taken_from_string_views():
    X = pa.table({"x": pa.array(["a", "a", None, "b"] * 5, pa.string_view())})
    assert impute(one_leaf(X), X)["x"].to_pylist() == list("aaab") * 5
    assert drop_column_importance(one_leaf(X), X, [0, 0, 0, 1] * 5, random_state=0)["x"] > 0


def test_rows_can_be_taken_from_pandas_string_views():
    text = pa.array(["a", "a", None, "b"] * 5, pa.string_view())
    views = pd.DataFrame({"x": pd.arrays.ArrowExtensionArray(text), "z": np.arange(20.0)})
    plain, y = views.assign(x=text.to_pylist()), np.arange(20.0) % 4
    forest = RandomForestRegressor(20, random_state=0).fit(views, y)

    filled = [impute(forest, X)["x"].tolist() for X in (views, plain)]
    dropped = [drop_column_importance(forest, X, y, random_state=0) for X in (views, plain)]

    assert filled[0] == filled[1]
    np.testing.assert_array_equal(*(each.importances_mean for each in dropped))
