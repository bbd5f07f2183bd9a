"""One view of a fitted model, and one way to refit it."""

import numpy as np
import pytest
from sklearn import datasets, ensemble, linear_model

import ensembles as en
from ensembles.inputs.schema import Schema
from ensembles.views import Recipe, view

X, Y = datasets.make_friedman1(200, noise=1, random_state=0)
LABELS = np.digitize(Y, [12, 17])
WIDE = np.random.default_rng(0).random((50, 3000))


class Doubled(ensemble.RandomForestRegressor):
    def predict(self, X):
        return 2 * super().predict(X)


@pytest.mark.parametrize(
    ("model", "has_trees"),
    [
        (en.RandomForestRegressor(5), True),
        (en.BaggingRegressor(linear_model.Ridge(), 3), False),
        (ensemble.ExtraTreesRegressor(5), True),
        (Doubled(5), False),
        (linear_model.Ridge(), False),
    ],
)
def test_a_view_predicts_as_its_model(model, has_trees):
    seen = view(model.fit(X, Y))
    assert seen.has_trees == has_trees
    assert seen.predict(X)[:, 0] == pytest.approx(model.predict(X))


@pytest.mark.parametrize(
    "analysis",
    [
        lambda model: en.oob_error_curve(model, X, Y).errors,
        lambda model: en.forest_weights(model, X).toarray(),
        lambda model: en.proximities(model, X).toarray(),
        lambda model: en.impurity_importance(model).importances_mean,
    ],
)
def test_every_analysis_recognises_the_same_models(analysis):
    theirs = ensemble.RandomForestRegressor(5, random_state=0).fit(X, Y)
    np.testing.assert_array_equal(analysis(theirs), analysis(en.from_sklearn(theirs)))
    with pytest.raises(TypeError, match="from_sklearn"):
        analysis(Doubled(5).fit(X, Y))


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.predict(X),
        lambda model: model.predict_proba(X),
        lambda model: model.predict_oob(X),
        lambda model: model.apply(X),
        lambda model: en.forest_weights(model, X).toarray(),
        lambda model: en.oob_error_curve(model, X, LABELS).errors,
        lambda model: en.permutation_importance(model, X, LABELS, random_state=0).importances,
        lambda model: en.oob_permutation_importance(model, X, LABELS, random_state=0).importances,
    ],
)
def test_a_refit_in_the_middle_of_a_call_changes_nothing(call, monkeypatch):
    model = en.RandomForestClassifier(5, random_state=0).fit(X, LABELS)
    expected, encode = call(model), Schema.encode

    def encode_then_refit(*arguments, **options):
        encoded = encode(*arguments, **options)
        model.fit(WIDE, np.where(WIDE[:, -1] > 0.5, "yes", "no"))
        return encoded

    monkeypatch.setattr(Schema, "encode", encode_then_refit)
    np.testing.assert_array_equal(call(model), expected)
    assert model.n_features_in_ == WIDE.shape[1]


@pytest.mark.parametrize("y", [Y, LABELS, LABELS > 0], ids=["numbers", "three", "two"])
def test_node_weights_and_means_are_those_of_scikit_learn(y):
    kind = ensemble.RandomForestRegressor if y is Y else ensemble.RandomForestClassifier
    theirs = kind(3, min_samples_leaf=4, random_state=0).fit(X, y)
    trees = view(theirs).trees
    nodes, firsts = trees.nodes(), trees.packed.first_node
    for first, member in zip(firsts, theirs.estimators_, strict=False):
        tree, pending = member.tree_, [(0, 0, 0)]
        while pending:
            own, other, depth = pending.pop()
            assert nodes.weights[first + own] == tree.weighted_n_node_samples[other]
            assert nodes.depths[first + own] == depth
            assert trees.widen(nodes.means[first + own]) == pytest.approx(tree.value[other, 0])
            if tree.children_left[other] >= 0:
                left = trees.packed.splits["left"][first + own]
                pending += [(left, tree.children_left[other], depth + 1)]
                pending += [(left + 1, tree.children_right[other], depth + 1)]


@pytest.mark.parametrize("model", [en.RandomForestRegressor(3), ensemble.BaggingRegressor()])
def test_refits_share_their_luck_and_leave_the_model_alone(model):
    recipe = Recipe.of(model, 1)
    assert (recipe.fit(X, Y).predict(X) == recipe.fit(X, Y).predict(X)).all()
    assert (recipe.fit(X, Y).predict(X) != Recipe.of(model, 2).fit(X, Y).predict(X)).any()
    assert model.random_state is None
    assert not hasattr(model, "n_features_in_")
