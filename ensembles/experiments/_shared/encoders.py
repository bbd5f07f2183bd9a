"""Six ways to hand a categorical feature to a forest."""

from typing import Any

import numpy as np
import pandas as pd

from ensembles import RandomForestRegressor

N_TREES, N_FOLDS = 50, 5
PRIOR_ROWS = 2  # a level's mean is pulled to the overall mean as if by this many rows
METHODS = ("one_hot", "ordinal", "target", "cross_fitted", "subsets", "ordered")


def level_means(codes: np.ndarray, y: np.ndarray, n_levels: int) -> np.ndarray:
    """Each level's mean response, less the overall mean."""
    sums = np.bincount(codes, y - y.mean(), n_levels)
    return (sums / (np.bincount(codes, minlength=n_levels) + PRIOR_ROWS)).round(12)


def encode(method: str, column: Any, y: np.ndarray) -> Any:
    """One categorical column as ``method`` presents it. The first rows train, and have ``y``."""
    codes, n_levels, n = column.cat.codes.to_numpy(np.intp), len(column.cat.categories), len(y)
    if method in ("subsets", "ordered"):
        return column
    if method == "one_hot":
        return pd.get_dummies(column, prefix=column.name, dtype=float)
    if method == "ordinal":
        return column.cat.codes.rename(column.name)
    values = level_means(codes[:n], y, n_levels)[codes]
    if method == "cross_fitted":
        for fold in range(N_FOLDS):
            own = np.arange(n) % N_FOLDS == fold
            values[:n][own] = level_means(codes[:n][~own], y[~own], n_levels)[codes[:n][own]]
    return pd.Series(values, column.index, name=column.name)


def errors(method: str, X: Any, y: np.ndarray, n: int, seed: int) -> tuple[np.ndarray, float]:
    """The test rows' squared errors, and the out-of-bag error, after training on the first n."""
    levels = X.select_dtypes("category")
    parts = [encode(method, levels[name], y[:n]) for name in levels]
    table = pd.concat([X.drop(columns=list(levels)), *parts], axis=1)
    if method not in ("subsets", "ordered"):
        table = table.to_numpy(float)
    settings = {"max_subset_levels": None} if method == "subsets" else {}
    forest = RandomForestRegressor(N_TREES, random_state=seed, **settings).fit(table[:n], y[:n])  # type: ignore[arg-type]
    out_of_bag = np.mean((forest.predict_oob(table[:n]) - y[:n]) ** 2)
    return (forest.predict(table[n:]) - y[n:]) ** 2, float(out_of_bag)
