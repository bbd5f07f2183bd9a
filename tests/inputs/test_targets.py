"""Labels that are classes, and numbers that are not."""

import numpy as np
import pandas as pd
import pytest

from ensembles import DecisionTreeClassifier, DecisionTreeRegressor, RandomForestClassifier

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 2))
PRICES = (2e5 + 5e4 * X[:, 0]).astype(int)


@pytest.mark.parametrize("y", [PRICES, PRICES * 1.0, PRICES.round(-3), np.arange(600)])
def test_prices_are_not_classes(y):
    with pytest.raises(ValueError, match=r"looks like a numeric response.*Use a regressor"):
        DecisionTreeClassifier().fit(X, y)


@pytest.mark.parametrize(
    "y",
    [
        PRICES[:30],
        PRICES.astype(str),
        1000 + 17 * (np.arange(600) // 3),
        np.unique(RNG.zipf(1.3, 600), return_inverse=True)[1],
    ],
    ids=["tiny", "text", "many_small_classes", "long_tail"],
)
def test_many_classes_are_learnt(y):
    assert DecisionTreeClassifier().fit(X[: len(y)], y).score(X[: len(y)], y) == 1


def test_intervals_are_scored_like_their_codes():
    bins = pd.cut(pd.Series(X[:, 0] + X[:, 1]), 3)
    binned, coded = (
        RandomForestClassifier(9, max_depth=2, oob_score=True, random_state=0).fit(X, y)
        for y in (bins, bins.cat.codes)
    )
    assert binned.oob_score_ == coded.oob_score_
    assert binned.score(X, bins) == coded.score(X, bins.cat.codes)


def test_a_masked_response_is_not_scored():
    with pytest.raises(ValueError, match="NaN"):
        DecisionTreeRegressor().fit(X, PRICES).score(X, np.ma.masked_less(PRICES, 2e5))
