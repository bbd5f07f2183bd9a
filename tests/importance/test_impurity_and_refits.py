"""Impurity and drop-column importance, and the arithmetic behind the scores."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import ensemble
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict

import ensembles as en
from ensembles import importance
from ensembles.datasets import Friedman1, LinearNormal

X, Y = Friedman1(n_features=6).sample(120, 0)


def test_worked_examples():
    increases = importance.loss_increases([4, 2], [[12, 8], [18, 2]], 4)
    assert importance.average_increases(increases).tolist() == [3, 0.5]
    assert importance.average_increases([1, 4], n_rows=[2, 1]) == 2
    assert importance.loss_increases(3, 7, 20) == pytest.approx(0.2)
    assert importance.sse_decrease(40, 24, 8, 8) == 1
    assert importance.weighted_decrease(5, 6, 2, 4, 4, 16) == 0.5
    for scaling, scores in [
        ("raw", [1.5, 1.75]),
        ("normalised", [6 / 13, 7 / 13]),
        ("normalised_by_tree", [0.525, 0.475]),
    ]:
        assert importance.average_decreases([[2, 0.5], [1, 3]], scaling) == pytest.approx(scores)


def test_impurity_equals_scikit_learn_on_the_same_trees():
    theirs = ensemble.RandomForestClassifier(10, criterion="entropy", random_state=0).fit(X, Y > 14)
    raw = [tree.tree_.compute_feature_importances(normalize=False) for tree in theirs.estimators_]
    np.testing.assert_allclose(en.impurity_importance(theirs).importances.T, raw, atol=1e-12)
    shares = en.impurity_importance(theirs, scaling="normalised_by_tree")
    np.testing.assert_allclose(shares.importances_mean, theirs.feature_importances_)
    assert shares.loss == "entropy"


def test_decreases_sum_to_root_minus_leaf_impurity():
    forest = en.RandomForestRegressor(5, min_samples_leaf=4, random_state=0).fit(X, Y)
    result = en.impurity_importance(forest, groups={"all": range(6)})
    for counts, fitted, total in zip(
        forest.inbag_counts_, forest.predict_members(X), result.importances[0], strict=True
    ):
        drawn = np.repeat(Y, counts)
        assert total == pytest.approx(drawn.var() - np.average((Y - fitted) ** 2, weights=counts))


def test_drop_column_finds_the_population_values():
    for covariance, expected in [(np.eye(2), 4), ([[1, 1], [1, 1.01]], 0.0396)]:
        problem = LinearNormal([2, 0], covariance, noise=0.5)
        rows = *problem.sample(50_000, 0), *problem.sample(50_000, 1)
        result = en.drop_column_importance(LinearRegression(), *rows, loss="squared_error")
        assert abs(result["x0"] - expected) < 3 * result.standard_error[0] < 0.08 * expected


def test_drop_column_equals_refitting_by_hand():
    def increases(predict):
        errors = [np.mean((predict(np.delete(X, j, 1)) - Y) ** 2) for j in ([], *range(6))]
        return np.subtract(errors[1:], errors[0])

    result = en.drop_column_importance(LinearRegression(), X, Y, cv=KFold(4), loss="squared_error")
    expected = increases(lambda X: cross_val_predict(LinearRegression(), X, Y, cv=4))
    np.testing.assert_allclose(result.importances_mean, expected)
    for given, kept in [(6, None), (1 / 3, 2)]:
        forest = en.RandomForestRegressor(40, max_features=given, random_state=0)
        result = en.drop_column_importance(forest, X, Y, loss="squared_error")
        forest.set_params(max_features=kept)
        expected = increases(lambda X, forest=forest: forest.fit(X, Y).predict_oob(X))
        np.testing.assert_allclose(result.importances_mean, expected)
        assert result.averaging == "out of bag"


def test_names_reach_the_table_the_text_and_the_plot():
    frame = pd.DataFrame(X, columns=["a", "b", "c", r"$\cost$", "e", "f"])
    forest = en.RandomForestRegressor(20, random_state=0).fit(frame, Y)
    result = en.impurity_importance(forest, groups=[["e", "f"], ...])
    assert result.feature_names == ["e + f", "a", "b", "c", r"$\cost$"]
    assert list(result.to_frame().index) == result.ranking
    assert result.ranking[0] in repr(result).splitlines()[3]
    figure = Figure()
    ax = result.plot(figure.subplots())
    figure.draw_without_rendering()
    assert [label.get_text() for label in ax.get_yticklabels()] == result.ranking
