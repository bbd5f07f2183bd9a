"""Joint losses against scikit-learn, DeLong and finite differences; and users' own functions."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics

import ensembles as en
from ensembles.losses import read_loss

RNG = np.random.default_rng(0)
X, NOISE = RNG.standard_normal((300, 3)), RNG.standard_normal(300)
STRONG, WEAK = X.T[:2]
Y = 2 * STRONG + WEAK + NOISE
RARE, THREE = (Y > 2.5).astype(int), np.digitize(Y, [-1, 2])
WEIGHTS = RNG.integers(0, 4, 300).astype(float)


def pearson(y, predicted, sample_weight=None):
    covariance = np.cov(y, predicted, aweights=sample_weight)
    return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])


def of_classes(score):
    def macro(y, shares, sample_weight=None):
        ranked = [1] if shares.shape[1] == 2 else np.unique(y)
        return np.mean([score(y == k, shares[:, k], sample_weight=sample_weight) for k in ranked])

    return macro


AUC, PRECISION = of_classes(metrics.roc_auc_score), of_classes(metrics.average_precision_score)
CASES = [
    ("correlation", Y, pearson),
    ("roc_auc", RARE, AUC),
    ("roc_auc", THREE, AUC),
    ("average_precision", RARE, PRECISION),
    ("average_precision", THREE, PRECISION),
]


def small_forest(y, **settings):
    """So few trees that many predictions tie."""
    kind = en.RandomForestRegressor if y is Y else en.RandomForestClassifier
    return kind(8, random_state=0, **settings)


@pytest.mark.parametrize(("name", "y", "oracle"), CASES)
def test_values_are_the_loss_plus_each_rows_influence(name, y, oracle):
    forest = small_forest(y).fit(X[::-1] + 0.5 * X, y)
    predicted = forest.predict(X) if y is Y else forest.predict_proba(X)
    loss = read_loss(name, getattr(forest, "classes_", None), y, 300, WEIGHTS)
    values, score = loss(predicted.reshape(300, -1)), oracle(y, predicted, WEIGHTS)
    assert loss.mean(values) == pytest.approx(1 - score)
    for row in np.flatnonzero(WEIGHTS)[:25]:
        slope = (oracle(y, predicted, WEIGHTS + 1e-5 * (np.arange(300) == row)) - score) / 1e-5
        assert values[row] == pytest.approx(1 - score - slope * WEIGHTS.sum(), abs=1e-4)


def test_the_error_of_a_difference_in_auc_is_delongs():
    def placements(columns):
        fitted = small_forest(RARE, max_features=1).fit(X[:100, columns], RARE[:100])
        scores = fitted.predict_proba(X[100:, columns])[:, 1]
        wins = (1 + np.sign(scores[RARE[100:] == 1, None] - scores[RARE[100:] == 0])) / 2
        return wins.mean(axis=1), wins.mean(axis=0)

    gaps = [a - b for a, b in zip(placements([0, 1, 2]), placements([1, 2]), strict=True)]
    rows = X[:100], RARE[:100], X[100:], RARE[100:]
    result = en.drop_column_importance(small_forest(RARE), *rows, groups=[0])
    assert result["x0"] == pytest.approx(gaps[0].mean())
    # DeLong allows for a lost degree of freedom within each class, and we once for all rows.
    variance = sum(each.var() / len(each) for each in gaps) * 200 / 199
    assert result.standard_error[0] == pytest.approx(np.sqrt(variance))


@pytest.mark.parametrize(("name", "y", "oracle"), CASES)
def test_every_measure_and_curve_takes_a_joint_loss(name, y, oracle):
    def own(y, predicted, sample_weight=None):
        return 1 - oracle(y, predicted, sample_weight)

    def rounded(y, predicted, sample_weight=None):
        """Shuffled forests add changes to their predictions, and sums must not break ties."""
        return own(y, predicted.round(11), sample_weight)

    forest = small_forest(y, min_samples_leaf=3).fit(X, y, WEIGHTS)
    measures = [
        (partial(en.permutation_importance, sample_weight=WEIGHTS, n_repeats=1), rounded),
        (partial(en.drop_column_importance, sample_weight=WEIGHTS), own),
        (en.oob_permutation_importance, rounded),
        (partial(en.oob_permutation_importance, averaging="per_tree"), own),
    ]
    for measure, loss in measures:
        ours, theirs = (measure(forest, X, y, loss=f, random_state=0) for f in (name, loss))
        np.testing.assert_allclose(ours.importances_mean, theirs.importances_mean, atol=1e-9)
        assert (ours.standard_error > 0).all()
    members = forest.predict_members(X)
    curve = en.error_curve(forest, X, y, loss=name, sample_weight=WEIGHTS)
    expected = [own(y, members[:size].mean(axis=0), WEIGHTS) for size in curve.sizes]
    np.testing.assert_allclose(curve.errors, expected)
    predicted = forest.predict_oob(X)
    rows = ~np.isnan(predicted.reshape(300, -1)[:, 0])
    score = oracle(y[rows], predicted[rows], WEIGHTS[rows])
    assert en.oob_error_curve(forest, X, y, loss=name).error == pytest.approx(1 - score)
    if y is not Y:
        forest.set_params(oob_score=name).fit(X, y, WEIGHTS)
        assert forest.oob_score_ == pytest.approx(score)


@pytest.mark.parametrize(
    ("score", "y", "gets_probabilities"),
    [
        (metrics.roc_auc_score, RARE, True),
        (lambda y, p: metrics.average_precision_score(y, p), RARE, True),
        (lambda y, p: -metrics.log_loss(y, p), THREE, True),
        (metrics.brier_score_loss, RARE, True),
        (partial(metrics.roc_auc_score, multi_class="ovr"), THREE, True),
        (metrics.f1_score, RARE, False),
        (lambda y, p: np.mean(y == p), RARE, False),
        (lambda y, p: np.mean(y == p), THREE, False),
        (metrics.mean_absolute_error, RARE, False),
    ],
)
def test_an_oob_score_gets_probabilities_if_labels_would_mislead_it(score, y, gets_probabilities):
    forest = en.RandomForestClassifier(40, oob_score=score, random_state=0).fit(X, y)
    shares = forest.oob_decision_function_
    given = (shares[:, 1] if y is RARE else shares) if gets_probabilities else shares.argmax(axis=1)
    assert forest.oob_score_ == score(y, given)


@pytest.mark.parametrize(
    ("score", "y"),
    [
        (metrics.r2_score, Y),
        (lambda y, p: -((y - p) ** 2), Y),
        (lambda y, p: metrics.roc_auc_score(y, p[:, 1]), RARE),
        (lambda y, p: p.argmax(axis=1) == y, THREE),
    ],
)
def test_a_score_given_as_a_loss_is_refused(score, y):
    with pytest.raises(ValueError, match="is a score, not a loss"):
        en.permutation_importance(small_forest(y).fit(X, y), X, y, loss=score)


def test_a_loss_may_change_its_arguments():
    def in_place(y, predicted):
        predicted -= y
        y *= 0
        return predicted**2

    forest = small_forest(Y).fit(X, Y)
    for measure in (en.permutation_importance, en.oob_permutation_importance):
        own, named = (
            measure(forest, X, Y, loss=loss, random_state=0) for loss in (in_place, "squared_error")
        )
        np.testing.assert_allclose(own.importances, named.importances)
