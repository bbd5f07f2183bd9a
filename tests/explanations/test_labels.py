import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.dummy import DummyRegressor

from ensembles import DecisionTreeRegressor
from ensembles.explanations.machinery.labels import read_column
from ensembles.views import view

DAYS = pd.to_datetime(["2021-03-04", None, "1969-07-20 20:17:40"], format="ISO8601")
DAYS_SHOWN = ["2021-03-04", "(missing)", "1969-07-20 20:17:40"]
COLUMNS = {
    "numbers": ([0.123456, np.nan, 215000.0], ["0.1235", "(missing)", "215000"]),
    "text": (["b", None, "$a$"], ["b", "(missing)", "$a$"]),
    "ordered": (
        pd.Categorical(["high", None, "low"], ["low", "middle", "high"], ordered=True),
        ["high", "(missing)", "low"],
    ),
    "coded": (pd.Categorical([30, 10, 20]), ["30", "10", "20"]),
    "flags": ([True, False, True], ["True", "False", "True"]),
    "dates": (DAYS, DAYS_SHOWN),
    "zoned": (DAYS.tz_localize("Asia/Tokyo"), DAYS_SHOWN),
    "durations": (pd.to_timedelta(["2D", None, "90min"]), ["2 days", "(missing)", "1:30:00"]),
    "huge": ([2**62 + 1, 2**62 + 3, 2**62], [str(2**62 + k) for k in (1, 3, 0)]),
}


@pytest.mark.parametrize("kind", [DecisionTreeRegressor, DummyRegressor])
@pytest.mark.parametrize("name", COLUMNS)
def test_codes_come_back_as_they_were_written(name, kind):
    values, shown = COLUMNS[name]
    X = pd.DataFrame({"first": [1, 2, 3], name: values})
    labels, codes = read_column(view(kind().fit(X, [1, 2, 3])), X, 1)
    assert labels.text(codes) == shown
    back, gaps = pd.Series(labels.values(codes)), X[name].isna()
    assert back.isna().equals(gaps)
    assert back[~gaps].tolist() == X[name][~gaps].tolist()


@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame, pa.table])
def test_new_levels_keep_their_names(container):
    day = datetime.date(2020, 2, 29)
    model = DecisionTreeRegressor().fit(container({"a": ["x", "y"], "b": [day, day]}), [1, 2])
    X = container({"a": ["z", "x", "w"], "b": [day, None, day]})
    shown = [
        labels.text(codes) for labels, codes in (read_column(view(model), X, j) for j in (0, 1))
    ]
    assert shown == [["z", "x", "w"], ["2020-02-29", "(missing)", "2020-02-29"]]


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_arrays(container):
    X = container(np.array([[0.0, 1.5], [2.0, 0.0]]))
    labels, codes = read_column(view(DummyRegressor().fit(X, [1, 2])), X, 1)
    assert labels.text(codes) == ["1.5", "0"]
