"""The estimators' contract: scikit-learn's interface, resampling, out-of-bag values, weights."""

import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn import base, datasets, linear_model, metrics, neighbors, pipeline, preprocessing, svm
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from ensembles import (
    BaggingClassifier,
    BaggingRegressor,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)

X, Y = datasets.make_friedman1(300, noise=1, random_state=0)
LABELS = np.array(["low", "middle", "top"])[np.digitize(Y, [12, 17])]
ESTIMATORS = [
    DecisionTreeRegressor(),
    DecisionTreeClassifier(),
    RandomForestRegressor(10),
    RandomForestClassifier(10),
    ExtraTreesRegressor(10),
    ExtraTreesClassifier(10),
    BaggingRegressor(n_estimators=10),
    BaggingClassifier(n_estimators=10),
    BaggingRegressor(linear_model.Ridge(), 3),
]


def inherent_failures(estimator):
    reason = "a bootstrap draws a repeated row more often than a weighted one"
    checks = (f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse"))
    return dict.fromkeys(checks, reason) if getattr(estimator, "bootstrap", False) else {}


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=inherent_failures)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def target_for(model):
    return LABELS if base.is_classifier(model) else Y


def outputs(model, X):
    return model.predict_proba(X) if base.is_classifier(model) else model.predict(X)


def test_works_in_a_pipeline_in_a_grid_search():
    steps = pipeline.make_pipeline(preprocessing.SplineTransformer(), RandomForestRegressor(20))
    search = GridSearchCV(steps, {"randomforestregressor__max_depth": [1, None]}, cv=3).fit(X, Y)
    assert search.best_params_ == {"randomforestregressor__max_depth": None}
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


@pytest.mark.parametrize("model", ESTIMATORS[2:], ids=repr)
def test_predictions_are_averages_of_the_members(model):
    model = base.clone(model).set_params(bootstrap=True, oob_score=True, random_state=0)
    each = model.fit(X, target_for(model)).predict_members(X)
    assert each == pytest.approx(np.stack([outputs(member, X) for member in model.estimators_]))
    assert outputs(model, X) == pytest.approx(each.mean(axis=0))
    out_of_bag = model.predict_oob(X)
    for row, left_out in enumerate(model.inbag_counts_.T == 0):
        expected = each[left_out, row].mean(axis=0) if left_out.any() else np.nan * each[0, row]
        assert out_of_bag[row] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("labels", [LABELS, LABELS == "low"])
@pytest.mark.parametrize(
    "learner", [DecisionTreeClassifier(max_depth=2), neighbors.KNeighborsClassifier()]
)
def test_hard_voting_counts_the_members_labels(learner, labels):
    model = BaggingClassifier(learner, 9, voting="hard", random_state=0).fit(X, labels)
    votes = np.stack([member.predict(X) for member in model.estimators_])
    assert model.predict_proba(X) == pytest.approx(
        (votes[..., None] == model.classes_).mean(axis=0)
    )
    assert model.set_params(voting="soft").predict_proba(X)[:, 0] != pytest.approx(
        (votes == model.classes_[0]).mean(axis=0)
    )


def test_a_base_learner_is_fitted_to_the_counted_rows_and_its_own_features():
    model = BaggingRegressor(linear_model.LinearRegression(), 3, max_features=4).fit(X, Y)
    for counts, features, member in zip(
        model.inbag_counts_, model.estimators_features_, model.estimators_, strict=True
    ):
        expected = linear_model.LinearRegression().fit(X[:, features], Y, counts)
        assert member.coef_ == pytest.approx(expected.coef_)


def test_a_learner_without_probabilities_votes():
    model = BaggingClassifier(svm.SVC(), 4, random_state=0).fit(X, LABELS)
    assert set(model.predict_proba(X).ravel()) <= {0, 0.25, 0.5, 0.75, 1}


def test_a_subspace_tree_uses_only_its_features():
    model = BaggingRegressor(n_estimators=10, max_features=3, bootstrap=False).fit(X, Y)
    for tree, features in zip(model.estimators_, model.estimators_features_, strict=True):
        assert set(tree.tree_.feature) == {-1, *features}


def test_bagged_trees_are_a_forest_with_every_feature():
    bag = BaggingRegressor(n_estimators=5, random_state=1).fit(X, Y)
    forest = RandomForestRegressor(8, max_features=None, random_state=1).fit(X, Y)
    assert (bag.predict_members(X) == forest.predict_members(X)[:5]).all()


def test_bootstrap_counts_are_binomial_and_seeds_do_not_share_trees():
    counts, others = (
        RandomForestRegressor(400, max_depth=1, random_state=seed).fit(X, Y).inbag_counts_
        for seed in (0, 1)
    )
    assert (counts.sum(axis=1) == len(X)).all()
    chances = np.append(stats.binom.pmf(range(5), 300, 1 / 300), stats.binom.sf(4, 300, 1 / 300))
    observed = np.bincount(np.minimum(counts, 5).ravel())
    assert stats.chisquare(observed, chances * counts.size).pvalue > 0.001
    assert stats.chisquare(counts.sum(axis=0)).pvalue > 0.001
    assert len(np.unique(np.vstack([counts, others]), axis=0)) == 800


def test_subsamples_have_no_repeats_and_favour_no_row():
    model = RandomForestRegressor(
        400, max_depth=1, bootstrap=False, max_samples=0.1, random_state=0
    )
    counts = model.fit(X, Y).inbag_counts_
    assert counts.max() == 1
    assert (counts.sum(axis=1) == 30).all()
    assert stats.chisquare(counts.sum(axis=0)).pvalue > 0.001


@pytest.mark.parametrize("model", ESTIMATORS, ids=repr)
def test_a_row_of_weight_zero_is_absent(model):
    model, y = base.clone(model).set_params(random_state=0), target_for(model)
    kept = np.arange(len(X)) % 3 > 0
    weighted = outputs(model.fit(X, y, kept.astype(float)), X)
    assert weighted == pytest.approx(outputs(model.fit(X[kept], y[kept]), X), abs=1e-12)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_only_the_ratios_of_weights_matter(scale):
    weights = np.random.default_rng(0).exponential(size=len(X))
    model = RandomForestClassifier(5, min_samples_leaf=3, random_state=0)
    expected = model.fit(X, LABELS, weights).predict_proba(X)
    assert model.fit(X, LABELS, weights * scale).predict_proba(X) == pytest.approx(expected)


def test_a_bagged_tree_brings_its_class_weights():
    settings = {"max_depth": 2, "class_weight": {"top": 9}}
    bag = BaggingClassifier(DecisionTreeClassifier(**settings), 5, random_state=0)
    forest = RandomForestClassifier(5, max_features=None, random_state=0, **settings)
    assert (bag.fit(X, LABELS).predict_proba(X) == forest.fit(X, LABELS).predict_proba(X)).all()


def test_the_out_of_bag_score_can_be_any_metric():
    model = RandomForestRegressor(40, oob_score=metrics.mean_absolute_error, random_state=0)
    assert model.fit(X, Y).oob_score_ == pytest.approx(np.abs(model.oob_prediction_ - Y).mean())


def test_defaults_for_the_number_of_candidates():
    for default, explicit, y in [
        (RandomForestRegressor, 3, Y),
        (RandomForestClassifier, 3, LABELS),
    ]:
        fits = (
            default(3, random_state=0, **given).fit(X, y)
            for given in ({}, {"max_features": explicit})
        )
        assert np.array_equal(*(model.apply(X) for model in fits))


def test_a_refit_drops_what_no_longer_applies():
    model = RandomForestRegressor(30, oob_score=True).fit(X, Y)
    assert not hasattr(model.set_params(oob_score=False).fit(X, Y), "oob_score_")


@pytest.mark.parametrize("model", ESTIMATORS[:6], ids=repr)
def test_no_leaf_is_lighter_than_asked(model):
    weights = np.random.default_rng(0).exponential(size=len(X))
    model = base.clone(model).set_params(min_weight_fraction_leaf=0.05, random_state=0)
    model.fit(X, target_for(model), weights)
    node_weights = getattr(model, "estimators_", [model])[0].tree_.weighted_n_node_samples
    assert 0.05 <= node_weights.min() / node_weights[0] < 0.08
