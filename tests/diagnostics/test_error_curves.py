"""Error curves against ensembles refitted at each size, and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble as theirs
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.metrics import brier_score_loss, mean_squared_error, zero_one_loss

from ensembles import (
    BaggingRegressor,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    error_curve,
    from_sklearn,
    oob_error_curve,
)
from ensembles.datasets import Friedman1, Twonorm, Waveform
from ensembles.diagnostics.machinery import scoring

CASES = [
    (RandomForestRegressor(), Friedman1(), mean_squared_error),
    (RandomForestRegressor(bootstrap=False, max_samples=0.5), Friedman1(), mean_squared_error),
    (BaggingRegressor(Ridge()), Friedman1(), mean_squared_error),
    (RandomForestClassifier(), Twonorm(), zero_one_loss),
    (RandomForestClassifier(min_samples_leaf=5), Waveform(), zero_one_loss),
    (RandomForestClassifier(min_samples_leaf=5, voting="hard"), Waveform(), zero_one_loss),
]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("model", "problem", "metric"), CASES)
def test_each_point_is_the_error_of_a_smaller_ensemble(
    model, problem, metric, weighted, monkeypatch
):
    monkeypatch.setattr(scoring, "_CELLS_AT_ONCE", 1)
    (X, y), (X_test, y_test) = problem.sample(150, 0), problem.sample(150, 1)
    weights = np.random.default_rng(2).integers(4, size=150) if weighted else None

    def fitted(size):
        settings = {"n_estimators": size, "random_state": 3, "oob_score": metric}
        return clone(model).set_params(**settings).fit(X, y, weights)

    inside = oob_error_curve(fitted(12), X, y)
    outside = error_curve(fitted(12), X_test, y_test, sample_weight=weights)
    for size in (1, 2, 5, 12):
        small = fitted(size)
        expected = metric(y_test, small.predict(X_test), sample_weight=weights)
        left_out = (small.inbag_counts_ == 0).any(axis=0) & (weights > 0 if weighted else True)
        assert outside.errors[size - 1] == pytest.approx(expected)
        assert inside.errors[size - 1] == pytest.approx(small.oob_score_)
        assert inside.n_scored[size - 1] == left_out.sum()


def test_an_imported_forest_has_scikit_learns_out_of_bag_error():
    X, y = Friedman1().sample(100, 0)
    forest = theirs.RandomForestRegressor(40, oob_score=True, random_state=0).fit(X, y)
    curve, losses = oob_error_curve(from_sklearn(forest), X, y), (forest.oob_prediction_ - y) ** 2
    np.testing.assert_allclose(curve.row_losses, losses)
    assert curve.standard_error == pytest.approx(losses.std(ddof=1) / 10)


@pytest.mark.parametrize("problem", [Twonorm(), Waveform()])
def test_brier_score_is_scikit_learns(problem):
    forest = RandomForestClassifier(20, random_state=0).fit(*problem.sample(80, 0))
    X, y = problem.sample(90, 1)
    shares = zip(forest.classes_, forest.predict_proba(X).T, strict=True)
    # Two classes have one score between them.
    each = [brier_score_loss(y == label, share) for label, share in shares]
    expected = each[0] if len(each) == 2 else sum(each)
    assert error_curve(forest, X, y, loss="brier").error == pytest.approx(expected)


def test_a_users_loss_sees_only_rows_that_have_a_prediction():
    X, y = Friedman1().sample(80, 0)
    forest = RandomForestRegressor(30, random_state=0).fit(X, y)
    curve = oob_error_curve(forest, X, y, loss=lambda true, predicted: true / predicted)
    assert curve.error == pytest.approx(np.mean(y / forest.predict_oob(X)))
    with pytest.raises(ValueError, match="for each row"):
        oob_error_curve(forest, X, y, loss=mean_squared_error)


def test_frames_text_labels_and_a_class_unseen_in_training():
    X = pd.DataFrame({"colour": ["red", "blue"] * 20})
    y = pd.Series(["stop", "go"] * 20)
    forest = RandomForestClassifier(30, random_state=0).fit(X, y)
    assert oob_error_curve(forest, X, y).error == 0
    curve = error_curve(forest, X[:4], ["stop", "go", "wait", "stop"])
    assert curve.row_losses.tolist() == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="none of the model's classes"):
        error_curve(forest, X[:2], [0, 1])
    with pytest.raises(ValueError, match="y differs"):
        oob_error_curve(forest, X, y.replace("go", "wait"))


def test_bad_input_is_named():
    X, y = Friedman1().sample(40, 0)
    forest = RandomForestRegressor(5, random_state=0).fit(X, y)
    with pytest.raises(ValueError, match="X differs"):
        oob_error_curve(forest, X[::-1], y[::-1])
    with pytest.raises(ValueError, match="y differs"):
        oob_error_curve(forest, X, y + 1)
    with pytest.raises(ValueError, match="no out-of-bag rows"):
        oob_error_curve(ExtraTreesRegressor(5).fit(X, y), X, y)
    with pytest.raises(ValueError, match="squared_error"):
        error_curve(forest, X, y, loss="brier")
    with pytest.raises(ValueError, match="Inconsistent numbers"):
        error_curve(forest, X, y[1:])
    with pytest.raises(NotFittedError):
        error_curve(RandomForestRegressor(), X, y)
    with pytest.raises(TypeError, match="forest or a bagged model"):
        error_curve(DummyRegressor().fit(X, y), X, y)
