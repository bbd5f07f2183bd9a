"""Numbers that a CSV reader returns as text."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

from ensembles import RandomForestRegressor, impute

RNG = np.random.default_rng(0)
READERS = {
    "pandas": pd.read_csv,
    "objects": lambda file: pd.read_csv(file, dtype={"x": object}),
    "polars": lambda file: pl.read_csv(file, infer_schema_length=None),
}
MEASURED = {"fractions": RNG.normal(size=200).round(2), "whole": RNG.integers(10, 900, 200) * 1.0}


def csv(values, gaps, marker):
    cells = [marker if gap else f"{value:g}" for value, gap in zip(values, gaps, strict=True)]
    return io.StringIO("x,other\n" + "".join(f"{cell},1\n" for cell in cells))


def fit(X, y):
    return RandomForestRegressor(5, random_state=0).fit(X, y)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("kind", MEASURED)
@pytest.mark.parametrize("marker", ["?", " ", "not known"])
@pytest.mark.parametrize("first_gap", [0, 150], ids=["everywhere", "in_training"])
def test_a_marker_is_a_missing_number(reader, kind, marker, first_gap):
    y, rows = MEASURED[kind], np.arange(200)
    gaps = (rows % 25 == 0) & (rows >= first_gap)
    text = READERS[reader](csv(y, gaps, marker))
    numbers = pd.DataFrame({"x": np.where(gaps, np.nan, y), "other": 1})
    expected = fit(numbers[100:], y[100:]).predict(numbers)
    forest = fit(text[100:], y[100:])
    np.testing.assert_array_equal(forest.predict(text), expected)
    np.testing.assert_array_equal(forest.predict(numbers), expected)


def test_a_marker_not_seen_in_fit_is_named():
    y = MEASURED["fractions"]
    text = pd.read_csv(csv(y, np.arange(200) == 199, "?"))
    with pytest.raises(ValueError, match=r"'x' held numbers in fit, but now holds '\?'"):
        fit(text[:100], y[:100]).predict(text)


def test_imputation_fills_the_marked_gaps():
    y, gaps = MEASURED["fractions"], np.arange(200) % 25 == 0
    text = pd.read_csv(csv(y, gaps, "?"))
    filled = impute(fit(text, y), text)["x"].astype(float)
    assert np.isfinite(filled).all()
    np.testing.assert_array_equal(filled[~gaps], y[~gaps])


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([str(10_000 + i % 30) for i in range(200)]),
        pd.Series([f"{i:05}" for i in range(199)] + ["?"]),
        pd.Series([str(i) for i in range(199)] + ["12A"]),
        pd.Series([str(i % 5 + 0.5) for i in range(199)] + ["?"]),
        pd.Series([str(i + 0.5) for i in range(200)], dtype="category"),
    ],
    ids=["repeated", "leading_zeros", "house_numbers", "few", "declared"],
)
def test_codes_stay_unordered_levels(column):
    forest = fit(column.to_frame(), MEASURED["fractions"])
    assert 0 in forest.estimators_[0].tree_.left_levels
