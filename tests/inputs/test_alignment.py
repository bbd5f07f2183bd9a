"""Rows and columns that are paired by position, in every function that pairs them."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model

import ensembles as en

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.random((60, 3)), columns=list("abc"))
Y = 5 * X.a + RNG.normal(0, 0.1, 60)
LABELS = Y > 2.5
FOREST = en.RandomForestRegressor(15, random_state=0).fit(X, Y)
CLASSIFIER = en.RandomForestClassifier(15, random_state=0).fit(X, LABELS)
WITH_Y = {
    "score": FOREST.score,
    "accuracy": lambda X, y: CLASSIFIER.score(X, y > 2.5),
    "permutation": lambda X, y: en.permutation_importance(FOREST, X, y),
    "oob_permutation": lambda X, y: en.oob_permutation_importance(FOREST, X, y),
    "drop_column": lambda X, y: en.drop_column_importance(FOREST, X, y, cv=2),
    "corrected": lambda X, y: en.corrected_impurity_importance(FOREST, X, y, n_repeats=2),
    "test": lambda X, y: en.importance_test(FOREST, X, y, n_permutations=2),
    "error_curve": lambda X, y: en.error_curve(FOREST, X, y),
    "oob_error_curve": lambda X, y: en.oob_error_curve(FOREST, X, y),
    "margins": lambda X, y: en.margins(CLASSIFIER, X, y > 2.5),
    "outliers": lambda X, y: en.outlier_scores(CLASSIFIER, X, y > 2.5),
    "quantiles": lambda X, y: en.forest_quantiles(FOREST, X, y, X),
    "any model": lambda X, y: en.permutation_importance(RIDGE, X, y),
    "bagged learners": lambda X, y: en.permutation_importance(RIDGES, X, y),
}
RIDGE = linear_model.Ridge().fit(X, Y)
RIDGES = en.BaggingRegressor(linear_model.Ridge(), 3).fit(X, Y)
WITHOUT_Y = {
    "predict": lambda X, _: FOREST.predict(X),
    "predict labels": lambda X, _: CLASSIFIER.predict(X),
    "predict by learners": lambda X, _: RIDGES.predict(X),
    "test rows": lambda T, _: en.drop_column_importance(FOREST, X, Y, T, Y),
    "predict_oob": lambda X, _: FOREST.predict_oob(X),
    "proximities": lambda X, _: en.proximities(FOREST, X, X),
    "weights": lambda X, _: en.forest_weights(FOREST, X, X),
    "impute": lambda X, _: en.impute(FOREST, X),
}
OTHERS = {
    "clusters": lambda X, y: en.BaggingRegressor().fit(X, Y, clusters=y.round()),
    "fit": en.DecisionTreeRegressor().fit,
    "weights": lambda X, y: en.DecisionTreeRegressor().fit(X, Y.to_numpy(), y.abs()),
    "test rows": lambda X, y: en.drop_column_importance(FOREST, X, Y, X, y),
}


@pytest.mark.parametrize("call", (WITH_Y | OTHERS).values(), ids=WITH_Y | OTHERS)
def test_the_same_index_in_another_order_is_refused(call):
    with pytest.raises(ValueError, match="same index in different orders"):
        call(X, Y.sort_values())


@pytest.mark.parametrize(
    ("own", "other"),
    [
        (range(60), range(100, 160)),
        (np.arange(60) // 2, np.arange(60) // 2),
        (pd.Index(range(60), "Int64"), range(60)),
        (pd.MultiIndex.from_product([range(6), range(10)]), range(60)),
    ],
)
def test_other_indexes_pair_rows_by_position(own, other):
    forest = en.RandomForestRegressor(15, random_state=0).fit(X.set_axis(own), Y.set_axis(other))
    assert (forest.predict(X) == FOREST.predict(X)).all()


@pytest.mark.parametrize("call", (WITH_Y | WITHOUT_Y).values(), ids=WITH_Y | WITHOUT_Y)
def test_an_array_after_a_named_fit_warns_once(call):
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        call(X, Y)
        assert not told
        call(X.to_numpy(), Y)
    assert [str(each.message)[:35] for each in told] == ["X does not have valid feature names"]


def test_a_number_in_groups_is_the_column_of_that_name():
    numbered = X.set_axis([1, 2, 3], axis=1)
    forest = en.RandomForestRegressor(15, random_state=0).fit(numbered, Y)
    alone = en.impurity_importance(forest)
    assert en.impurity_importance(forest, groups={"g": [1]})["g"] == pytest.approx(alone["1"])
    assert en.correlated_groups(numbered) == {name: [name] for name in "123"}
    assert en.permutation_importance(forest, numbered, Y, groups="auto").ranking[0] == "1"
    tested = en.importance_test(
        forest, numbered, Y, measure="impurity", n_permutations=1, groups={"g": [1]}
    )
    assert tested["g"] == pytest.approx(alone["1"])
    with pytest.raises(ValueError, match=r"Unknown feature 0 in groups\. Give a name"):
        en.impurity_importance(forest, groups=[[0]])
