"""Imported models against scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import datasets, ensemble, linear_model, tree
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import ensembles as en
from ensembles import from_sklearn
from ensembles.views import Recipe, view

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


X, Y = datasets.make_friedman1(300, 5, noise=1, random_state=0)
LABELS = np.digitize(Y, [12, 20])
VERSION = tuple(map(int, sklearn.__version__.split(".")[:2]))


def forest(n_trees=5, X=X, y=Y, weights=None, random_state=0, **settings):
    kind = ensemble.RandomForestRegressor if y.dtype == float else ensemble.RandomForestClassifier
    return kind(n_trees, random_state=random_state, **settings).fit(X, y, weights)


def assert_refused(model, reason, X=X, y=Y):
    for call in (from_sklearn, en.impurity_importance, lambda m: en.oob_error_curve(m, X, y)):
        with pytest.raises(ValueError, match=reason):
            call(model)


@pytest.mark.skipif(VERSION < (1, 10), reason="categorical_features came with 1.10")
def test_categorical_splits_are_refused_but_measured_through_predict():
    table = pd.DataFrame({"level": pd.Categorical((X[:, 0] * 8).astype(int)), "noise": X[:, 1]})
    y = table["level"].to_numpy() % 2 * 1.0
    model = forest(5, table, y, categorical_features=["level"])
    assert_refused(model, "categorical_features", table, y)
    # A shuffle flips half of the predictions, and without the level the best guess is 1/2.
    options = {"loss": "squared_error", "random_state": 0}
    shuffled = en.permutation_importance(model, table, y, **options)
    assert shuffled.importances_mean == pytest.approx([0.5, 0], abs=0.1)
    assert en.drop_column_importance(model, table, y, **options).importances_mean[0] > 0.2
    assert view(forest(categorical_features="from_dtype")).has_trees


@pytest.fixture
def later_forest(monkeypatch):
    """The forest of an imagined later scikit-learn, with a setting that is unknown here."""
    today = ensemble.RandomForestRegressor

    class RandomForestRegressor(today):
        __module__ = today.__module__

        def __init__(
            self, n_estimators=100, *, criterion="squared_error", random_state=0, shrinkage=0.0
        ):
            super().__init__(n_estimators, criterion=criterion, random_state=random_state)
            self.shrinkage = shrinkage

    monkeypatch.setattr(ensemble, "RandomForestRegressor", RandomForestRegressor)
    return RandomForestRegressor


def test_an_unknown_setting_does_not_pass_silently(later_forest):
    model = later_forest(3, shrinkage=0.5).fit(X, Y)
    assert_refused(model, "does not know its setting shrinkage=0.5")
    assert view(model).predict(X)[:, 0] == pytest.approx(model.predict(X))
    assert en.permutation_importance(model, X, Y, random_state=0).importances_mean.argmax() == 3
    # At its default it is imported, and refits are left to the library that knows it.
    model = later_forest(3).fit(X, Y)
    assert from_sklearn(model).fit(X, Y).predict(X) == pytest.approx(model.predict(X))


def test_a_model_that_predicts_otherwise_is_refused():
    class Clipped(ensemble.RandomForestRegressor):
        def predict(self, X):
            return super().predict(X).clip(10, 15)

    class Renamed(ensemble.RandomForestRegressor):
        pass

    with pytest.raises(ValueError, match="plain average"):
        from_sklearn(Clipped(3, random_state=0).fit(X, Y))
    assert len(from_sklearn(Renamed(3).fit(X, Y)).estimators_) == 3


@pytest.mark.parametrize(
    ("y", "other", "reason"),
    [
        (Y, lambda: forest(1, np.tile(X, 9)), "tree 5 was fitted on 45 features, not 5"),
        (LABELS, lambda: forest(1, y=LABELS > 0), "other classes"),
        (Y, lambda: forest(1, y=0 * LABELS), "other classes"),
        (Y, lambda: forest(1, y=np.c_[Y, Y]), "other classes or outputs"),
        (Y, lambda: ensemble.BaggingRegressor(linear_model.Ridge()).fit(X, Y), "not a fitted"),
    ],
)
def test_merged_forests_that_do_not_fit_together_are_refused(y, other, reason):
    model = forest(y=y)
    model.estimators_ += other().estimators_
    assert_refused(model, reason, y=y)


def test_a_merged_forest_has_out_of_bag_rows_only_if_its_parts_shared_theirs():
    def merged(X, y):
        model = forest(300, max_depth=2)
        model.estimators_[250:250] = forest(1, X, y, random_state=1).estimators_
        ours = from_sklearn(model)
        assert ours.predict(X) == pytest.approx(model.predict(X))
        return ours

    assert np.isfinite(merged(X, Y).predict_oob(X)).all()
    with pytest.raises(ValueError, match="merged"):
        merged(X[::-1], Y[::-1]).predict_oob(X)
    with pytest.raises(ValueError, match="another fit"):
        merged(X[:200], Y[:200]).predict_oob(X)


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [
        ("feature", 5, "feature that does not exist"),
        ("feature", -2, "feature that does not exist"),
        ("children_left", 10**6, "child that is missing"),
        ("children_right", -1, "child that is missing"),
        ("children_left", 0, "before its parent"),
        ("children_right", 2, "two parents"),
        ("value", np.nan, "not finite"),
        ("value", 1.0, "do not sum to 1"),
    ],
)
def test_a_tree_broken_by_hand_is_refused(field, value, reason):
    model = forest(y=LABELS)
    getattr(model.estimators_[2].tree_, field)[slice(None) if field == "value" else 0] = value
    assert_refused(model, f"tree 2 .*{reason}", y=LABELS)


@pytest.mark.parametrize("y", [Y, LABELS], ids=["numbers", "classes"])
def test_a_tree_pruned_by_hand_is_imported_as_pruned(y):
    model = forest(y=y)
    for member in model.estimators_:
        small = member.tree_.n_node_samples < 30
        member.tree_.children_left[small] = member.tree_.children_right[small] = -1
    ours = from_sklearn(model)
    assert ours.predict(X) == pytest.approx(model.predict(X))
    assert ours.feature_importances_ == pytest.approx(model.feature_importances_)
    assert ours.estimators_[0].get_n_leaves() == len(set(model.estimators_[0].apply(X)))
    assert en.forest_weights(ours, X, X).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("bootstrap", [True, False])
def test_weights_are_followed_where_scikit_learn_keeps_them(bootstrap):
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X)) * (np.arange(len(X)) % 2)
    y = np.where(weights > 0, Y, -Y)
    model = forest(120, y=y, weights=weights, bootstrap=bootstrap, min_samples_leaf=3)
    assert from_sklearn(model).predict(X) == pytest.approx(model.predict(X))
    assert en.forest_weights(model, X, X) @ y == pytest.approx(model.predict(X))
    if bootstrap:
        theirs = clone(model).set_params(oob_score=True).fit(X, y, weights).oob_prediction_
        expected = np.average((y - theirs) ** 2, weights=weights)
        assert en.oob_error_curve(model, X, y).error == pytest.approx(expected)
        # Shuffling x3 costs about twice the variance of 10 x3, which is 17.
        scores = en.oob_permutation_importance(model, X, y, averaging="per_tree", random_state=0)
        assert 8 < scores.importances_mean[3] < 25


@pytest.mark.parametrize("class_weight", ["balanced", {0: 1, 1: 2, 2: 5}, "balanced_subsample"])
def test_class_weights_are_followed_or_named(class_weight):
    model = forest(200, y=LABELS, class_weight=class_weight, oob_score=True, max_depth=3)
    if class_weight == "balanced_subsample":
        with pytest.raises(ValueError, match=r"class.weight.* not keep"):
            en.oob_error_curve(model, X, LABELS)
    else:
        curve = en.oob_error_curve(model, X, LABELS, loss="misclassification")
        assert curve.error == pytest.approx(1 - model.oob_score_)


@pytest.mark.parametrize(
    "settings",
    [
        {"max_leaf_nodes": 4},
        {"ccp_alpha": 0.5},
        {"min_impurity_decrease": 0.5},
        {"monotonic_cst": [0, 0, 0, -1, 0]},
        {"criterion": "absolute_error"},
        {"class_weight": "balanced_subsample"},
        {"max_samples": 1.5},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_refits_keep_the_settings_that_our_grower_lacks(settings):
    y = LABELS if "class_weight" in settings else Y
    model = forest(3, y=y, **settings)
    ours, expected = from_sklearn(model), view(model).predict(X)
    for refit in (
        Recipe.of_members(model, 1).fit(X, y),
        Recipe.of(ours, 1).fit(X, y),
        view(clone(ours).fit(X, y)),
        view(pickle.loads(pickle.dumps(ours)).fit(X, y)),
    ):
        assert refit.predict(X) == pytest.approx(expected)
    for each in (model, ours):
        assert len(en.corrected_impurity_importance(each, X, y, n_repeats=2).importances) == 5
        assert (
            len(en.importance_test(each, X, y, measure="impurity", n_permutations=2).p_values) == 5
        )
        assert len(en.drop_column_importance(each, X, y, cv=2).importances) == 5


def test_a_refit_by_scikit_learn_scores_out_of_bag_and_refuses_what_that_cannot_do():
    model = forest(40, max_leaf_nodes=4, oob_score=True)
    ours = from_sklearn(model).fit(X, Y)
    assert ours.oob_score_ == pytest.approx(model.oob_score_)
    with pytest.raises(ValueError, match="does not take clusters"):
        ours.fit(X, Y, clusters=np.arange(len(X)) // 3)
    with pytest.raises(ValueError, match="does not take text"):
        ours.fit(pd.DataFrame({"word": np.where(Y > 14, "high", "low")}), Y)


def test_other_imports_are_refitted_by_our_grower():
    refit = from_sklearn(forest()).fit(X, Y)
    own = en.RandomForestRegressor(5, max_features=1.0, random_state=0).fit(X, Y)
    assert (refit.predict(X) == own.predict(X)).all()
