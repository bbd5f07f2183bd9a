"""Imported models against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, ensemble, linear_model, tree
from sklearn.exceptions import NotFittedError

from ensembles import from_sklearn

IMPORTED = [
    (tree.DecisionTreeRegressor(), 0),
    (tree.ExtraTreeClassifier(max_depth=4), 3),
    (ensemble.RandomForestRegressor(8, max_samples=0.7), 0),
    (ensemble.RandomForestRegressor(3, criterion="poisson", max_depth=4), 0),
    (ensemble.RandomForestClassifier(8, min_samples_leaf=3), 2),
    (ensemble.RandomForestClassifier(8, criterion="entropy", min_samples_leaf=3), 4),
    (ensemble.RandomForestClassifier(2), 1),
    (ensemble.ExtraTreesRegressor(5), 0),
]


@pytest.mark.parametrize(("model", "n_classes"), IMPORTED)
def test_an_imported_model_predicts_the_same(model, n_classes):
    rng = np.random.default_rng(0)
    X, y = datasets.make_friedman1(500, noise=1, random_state=0)
    X[rng.random(X.shape) < 0.05] = np.nan
    y = np.array(list("dcba"))[y.astype(int) % n_classes] if n_classes else np.abs(y)
    model.set_params(random_state=0).fit(X[:300], y[:300])
    # Values on a threshold, or one float away, are where rounding to float32 shows.
    first = getattr(model, "estimators_", [model])[0].tree_
    edges = rng.choice(first.threshold[np.isfinite(first.threshold)], (2000, 10))
    X = np.vstack([X, edges, np.nextafter(edges, 9), edges + 2e-8, edges - 2e-8])
    ours, method = from_sklearn(model), "predict_proba" if n_classes else "predict"
    assert getattr(ours, method)(X) == pytest.approx(getattr(model, method)(X), abs=1e-12)
    assert ours.feature_importances_ == pytest.approx(model.feature_importances_)


def test_an_imported_forest_keeps_its_names_and_its_bag():
    X, y = datasets.make_friedman1(200, noise=1, random_state=0)
    X = pd.DataFrame(X).add_prefix("x")
    theirs = ensemble.RandomForestRegressor(40, oob_score=True, random_state=0).fit(X, y)
    ours = from_sklearn(theirs)
    assert list(ours.feature_names_in_) == list(X)
    assert ours.predict_oob(X) == pytest.approx(theirs.oob_prediction_)
    with pytest.raises(ValueError, match="X differs from the training set"):
        ours.predict_oob(X[::-1])


def test_rows_that_no_imported_tree_drew_are_out_of_bag():
    X, y = datasets.make_friedman1(5000, random_state=0)
    theirs = ensemble.RandomForestRegressor(2, max_samples=20, random_state=0).fit(X, y)
    with pytest.raises(ValueError, match="pass n_rows"):
        from_sklearn(theirs).predict_oob(X)
    assert from_sklearn(theirs, n_rows=5000).predict_oob(X)[-1] == pytest.approx(
        theirs.predict(X)[-1]
    )


def test_only_fitted_trees_and_forests_are_imported():
    with pytest.raises(TypeError, match="got Ridge"):
        from_sklearn(linear_model.Ridge())
    with pytest.raises(NotFittedError):
        from_sklearn(ensemble.RandomForestRegressor())
