"""A table with every kind of column, and models whose effects are known."""

import numpy as np
import pandas as pd


def mixed_table(n_rows=240, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "number": np.where(rng.random(n_rows) < 0.15, np.nan, rng.normal(size=n_rows)),
            "count": rng.integers(6, size=n_rows),
            "town": rng.choice(["Oslo", "Rome", "$x^$", None], n_rows),
            "size": pd.Categorical.from_codes(rng.integers(-1, 3, n_rows), list("SML"), True),
            "day": pd.Timestamp("2021-01-01", tz="Asia/Tokyo")
            + pd.to_timedelta(rng.integers(700, size=n_rows), "D"),
            "wait": pd.to_timedelta(rng.integers(600, size=n_rows), "min"),
            "flag": rng.random(n_rows) < 0.4,
            "serial": 2**60 + rng.integers(50, size=n_rows),
        },
        index=rng.permutation(n_rows),
    )
    y = X["number"].fillna(2) * X["flag"] + (X["town"] == "Rome") + X["size"].cat.codes
    return X, (y + X["day"].dt.month / 6 + rng.normal(size=n_rows)).to_numpy()


class Formula:
    """A function as a fitted regressor."""

    def __init__(self, function):
        self.predict = function


class Opaque:
    """A model with its trees hidden."""

    def __init__(self, model):
        for name in ("predict", "predict_proba", "classes_", "feature_names_in_"):
            if hasattr(model, name):
                setattr(self, name, getattr(model, name))


def with_values(X, **values):
    """A frame in which every row has the given values."""
    columns = {
        name: pd.Series([value] * len(X), X.index, X[name].dtype) for name, value in values.items()
    }
    return X.assign(**columns)


def predictions(model, X):
    return getattr(model, "predict_proba", model.predict)(X)
