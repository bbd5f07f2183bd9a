"""Out-of-bag permutation importance against a loop over the members."""

import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn import ensemble, metrics
from sklearn.neighbors import KNeighborsRegressor

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.importance import oob_shuffles

X, Y = LinearNormal([2, 1, 0, 0]).sample(90, 0)
WEIGHTS = np.random.default_rng(1).integers(0, 4, 90).astype(float)
LABELS = np.digitize(Y, [-1, 1])


def slowly(forest, y, weights, row_loss):
    """Every convention, from each member's predictions on whole shuffled tables."""
    out = (forest.inbag_counts_ == 0) & (weights > 0)
    predictions = np.array([forest.predict_members(X)] * 5)
    for b, donors in enumerate(oob_shuffles(forest, 3)):
        for j in range(4):
            mixed = X.copy()
            mixed[out[b], j] = X[donors, j]
            predictions[j + 1, b] = forest.predict_members(mixed)[b]
    sums = np.array(
        [
            [(row_loss(y, p) * weights)[o].sum() for p, o in zip(each, out, strict=True)]
            for each in predictions
        ]
    )
    sizes = out @ weights
    increases, seen = (sums[1:] - sums[0]) / sizes, out.any(axis=0)
    shares = out[:, seen] / out[:, seen].sum(axis=0)
    means = np.einsum("jbi...,bi->ji...", predictions[:, :, seen], shares)
    whole = np.array([np.average(row_loss(y[seen], p), weights=weights[seen]) for p in means])
    sd = increases.std(axis=1, ddof=1)
    return {
        ("per_tree", "raw"): increases.mean(axis=1),
        ("per_tree", "sd"): increases.mean(axis=1) / sd,
        ("per_tree", "standard_error"): increases.mean(axis=1) / (sd / np.sqrt(len(out))),
        ("per_tree", "ratio"): (sums[1:] / sums[0]).mean(axis=1) - 1,
        ("pooled", "raw"): (sums[1:] - sums[0]).sum(axis=1) / sizes.sum(),
        ("pooled", "ratio"): sums[1:].sum(axis=1) / sums[0].sum() - 1,
        ("forest", "raw"): whole[1:] - whole[0],
        ("forest", "ratio"): whole[1:] / whole[0] - 1,
    }


def squared(y, predicted):
    return (y - predicted) ** 2


def brier(y, shares):
    return ((shares - np.eye(shares.shape[1])[y]) ** 2).sum(axis=1) / (2 if y.max() == 1 else 1)


@pytest.mark.parametrize(
    ("forest", "y", "weights", "loss", "row_loss"),
    [
        (en.RandomForestRegressor(), Y, None, "squared_error", squared),
        (en.RandomForestRegressor(), Y, WEIGHTS, "squared_error", squared),
        (en.RandomForestRegressor(), Y, WEIGHTS, squared, squared),
        (en.RandomForestRegressor(), Y, WEIGHTS, metrics.mean_squared_error, squared),
        (en.BaggingRegressor(KNeighborsRegressor()), Y, None, "squared_error", squared),
        (en.ExtraTreesRegressor(max_samples=0.5), Y, None, "squared_error", squared),
        (en.RandomForestClassifier(min_samples_leaf=4), LABELS, WEIGHTS, "brier", brier),
        (en.RandomForestClassifier(max_depth=3, voting="hard"), LABELS // 2, None, "brier", brier),
        (
            en.RandomForestClassifier(),
            LABELS,
            None,
            "misclassification",
            lambda y, p: p.argmax(axis=1) != y,
        ),
    ],
)
def test_every_convention_equals_a_slow_loop(forest, y, weights, loss, row_loss):
    forest.set_params(n_estimators=8, random_state=0).fit(X, y, weights)
    expected = slowly(forest, y, np.ones(90) if weights is None else weights, row_loss)
    for (averaging, scaling), scores in expected.items():
        result = en.oob_permutation_importance(
            forest, X, y, loss=loss, averaging=averaging, scaling=scaling, random_state=3
        )
        np.testing.assert_allclose(result.importances_mean, scores, atol=1e-10)
        assert (result.averaging, result.scaling) == (averaging, scaling)


def test_given_shuffles_are_used():
    forest = en.RandomForestRegressor(6, random_state=0).fit(X, Y)
    shuffles = oob_shuffles(forest, 5)
    given = en.oob_permutation_importance(forest, X, Y, shuffles=shuffles)
    drawn = en.oob_permutation_importance(forest, X, Y, random_state=5)
    np.testing.assert_array_equal(given.importances, drawn.importances)
    still = en.oob_permutation_importance(forest, X, Y, shuffles=[sorted(s) for s in shuffles])
    assert not still.importances.any()
    with pytest.raises(ValueError, match=r"shuffles\[0\] must be a rearrangement"):
        en.oob_permutation_importance(forest, X, Y, shuffles=shuffles[::-1])


def test_every_order_is_equally_likely():
    forest = en.RandomForestRegressor(3000, bootstrap=False, max_samples=2).fit(X[:5], Y[:5])
    orders = [np.argsort(donors) for donors in oob_shuffles(forest, 0)]
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 6 and chisquare(counts).pvalue > 0.001


def test_trees_that_left_out_no_row_are_skipped():
    forest = en.RandomForestRegressor(40, random_state=0).fit(X[:3], Y[:3])
    result = en.oob_permutation_importance(forest, X[:3], Y[:3], averaging="per_tree")
    assert result.importances.shape[1] == (forest.inbag_counts_ == 0).any(axis=1).sum() < 40
    assert np.isfinite(result.importances_mean).all()


def test_a_scikit_learn_forest_is_imported():
    theirs = ensemble.RandomForestRegressor(10, random_state=0).fit(X, Y)
    ours = en.ReferenceForestRegressor(n_estimators=10).fit(X, Y)
    np.testing.assert_allclose(
        en.oob_permutation_importance(theirs, X, Y, random_state=0).importances,
        en.oob_permutation_importance(ours, X, Y, random_state=0).importances,
    )


def test_other_rows_and_models_without_a_bag_are_refused():
    forest = en.RandomForestRegressor(5).fit(X, Y)
    for rows, message in [
        ((X[::-1], Y), "X differs"),
        ((X, -Y), "y differs"),
        ((X[:9], Y[:9]), "9 rows"),
    ]:
        with pytest.raises(ValueError, match=message):
            en.oob_permutation_importance(forest, *rows)
    with pytest.raises(ValueError, match="no out-of-bag rows"):
        en.oob_permutation_importance(en.ExtraTreesRegressor(5).fit(X, Y), X, Y)
    with pytest.raises(TypeError, match="no out-of-bag rows"):
        en.oob_permutation_importance(en.DecisionTreeRegressor().fit(X, Y), X, Y)
    with pytest.raises(ValueError, match="not fitted"):
        en.oob_permutation_importance(en.RandomForestRegressor(), X, Y)
