"""Conditional shuffles, automatic groups, corrected impurity and tests, against known truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import ensemble
from sklearn.linear_model import LinearRegression

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.importance.machinery.association import Association

PAIR = LinearNormal([1, 0, 1], [[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]], noise=0.5)


def table(n, rng):
    z = rng.normal(size=n)
    return pd.DataFrame(
        {
            "z": z,
            "coin": rng.choice(["h", "t"], n),
            "grown": np.where(rng.random(n) < 0.05, np.nan, np.exp(-z)),
            "id": np.arange(n).astype(str).astype(object) + "th",
            "band": np.array(list("badc"))[np.digitize(z, [-0.7, 0, 0.7])],
            "constant": 1.0,
        }
    )


def noise(rng, n=60):
    X = np.column_stack([rng.integers(2, size=n), rng.integers(6, size=n), rng.normal(size=n)])
    return X, rng.normal(size=n)


def test_associations_equal_scipy_s():
    frame = table(300, np.random.default_rng(0)).assign(grown=lambda f: np.cos(f["z"] - 1))
    squares = Association(frame).squares
    assert squares[0, 2] == pytest.approx(stats.spearmanr(frame["z"], frame["grown"])[0] ** 2)
    by_band = [values for _, values in frame.groupby("band")["z"]]
    assert 299 * squares[0, 4] == pytest.approx(stats.kruskal(*by_band)[0])
    counts = pd.crosstab(frame["coin"], frame["band"])
    assert 300 * squares[1, 4] == pytest.approx(stats.chi2_contingency(counts)[0])


def test_groups_join_related_columns_of_any_type_and_no_others():
    frame = table(300, np.random.default_rng(0))
    groups = en.correlated_groups(frame)
    assert list(groups.values()) == [["z", "grown", "band"], ["coin"], ["id"], ["constant"]]
    forest = en.RandomForestRegressor(10, random_state=0).fit(frame, frame["z"])
    result = en.oob_permutation_importance(forest, frame, frame["z"], groups="auto")
    assert result.feature_names == list(groups) and result.ranking[0] == "z + grown + band"
    assert en.correlated_groups(frame[["z"]]) == {"z": ["z"]}


def test_a_conditional_shuffle_finds_twice_the_residual_variance():
    X, y = PAIR.sample(20_000, 0)
    model = LinearRegression().fit(X, y)
    plain = en.permutation_importance(model, X, y, random_state=0)
    conditional = en.permutation_importance(model, X, y, conditional=True, random_state=0)
    assert conditional["x0"] == pytest.approx(2 * (1 - 0.9**2), rel=0.08)
    assert conditional["x2"] == plain["x2"]
    beyond = en.permutation_importance(model, X, y, conditional=0.95, random_state=0)
    np.testing.assert_array_equal(beyond.importances, plain.importances)


@pytest.mark.parametrize("measure", [en.permutation_importance, en.oob_permutation_importance])
def test_an_exact_copy_adds_nothing_given_its_original(measure):
    rng = np.random.default_rng(0)
    town = rng.choice(list("pqr"), 300)
    frame = pd.DataFrame({"town": town, "code": np.char.upper(town), "x": rng.normal(size=300)})
    y = 3.0 * (town == "q") + frame["x"]
    forest = en.RandomForestRegressor(20, random_state=0).fit(frame, y)
    groups = ["town", "code", ["town", "code"]]
    result = measure(forest, frame, y, groups=groups, conditional=True, random_state=0)
    assert result["town"] == result["code"] == 0 and result["town + code"] > 2


@pytest.mark.parametrize(
    "measure", [en.corrected_impurity_importance, en.partial_permutation_importance]
)
def test_shadows_centre_noise_on_zero_and_leave_signal_above_it(measure):
    rng, forest = np.random.default_rng(0), en.RandomForestRegressor(10, n_jobs=1)
    scores = [
        measure(forest, *noise(rng), n_repeats=2, random_state=rng).importances_mean
        for _ in range(200)
    ]
    assert (stats.ttest_1samp(scores, 0).pvalue > 0.003).all()
    frame = table(300, rng)[["coin", "band", "z"]]
    y = (frame["coin"] == "h") + 0.3 * rng.normal(size=300)
    assert measure(forest, frame, y, n_repeats=20, random_state=0).ranking[0] == "coin"


def test_the_test_rejects_at_its_level_for_every_cardinality():
    rng, forest = np.random.default_rng(0), en.RandomForestRegressor(5, n_jobs=1)
    results = [
        en.importance_test(
            forest, *noise(rng, 30), measure="impurity", n_permutations=9, random_state=rng
        )
        for _ in range(400)
    ]
    rejected = [[*(r.p_values <= 0.2), r.adjusted_p_values.min() <= 0.2] for r in results]
    np.testing.assert_allclose(np.mean(rejected, axis=0), 0.2, atol=3 * np.sqrt(0.16 / 400))


@pytest.mark.parametrize("measure", ["impurity", "oob_permutation"])
def test_the_test_finds_signal_and_corrects_for_the_number_of_features(measure):
    X, y = LinearNormal([2, 0, 0, 0]).sample(100, 0)
    frame, labels = pd.DataFrame(X, columns=list("abcd")), np.where(y > 0, "up", "down")
    forest = ensemble.RandomForestClassifier(20, random_state=0).fit(frame, labels)
    for correction, least in [("max", 0.025), ("holm", 0.1), ("fdr", 0.1)]:
        options = {"measure": measure, "correction": correction, "random_state": 0}
        result = en.importance_test(forest, frame, labels, n_permutations=39, **options)
        exceeded = (result.null_importances >= result.importances_mean[:, None]).sum(axis=1)
        np.testing.assert_allclose(result.p_values, (1 + exceeded) / 40)
        assert result.to_frame().loc["a", "adjusted_p_value"] == pytest.approx(least)
        assert (result.adjusted_p_values >= result.p_values).all()
        assert result.adjusted_p_values[1:].min() > 0.1


def test_refitting_leaves_the_forest_as_it_was():
    X, y = PAIR.sample(50, 0)
    forest = en.RandomForestRegressor(5, random_state=0).fit(X, y)
    before = forest.get_params(), forest.predict(X).tolist()
    result = en.importance_test(forest, X, y, measure="impurity", n_permutations=3, groups="auto")
    en.corrected_impurity_importance(forest, X, y)
    assert (forest.get_params(), forest.predict(X).tolist()) == before
    assert result["x2"] == en.impurity_importance(forest)["x2"]


def test_bad_options_are_named():
    X, y = PAIR.sample(50, 0)
    forest = en.RandomForestRegressor(5).fit(X, y)
    for measure, option in [
        (en.permutation_importance, {"conditional": "yes"}),
        (en.importance_test, {"correction": "none"}),
        (en.importance_test, {"measure": "gini"}),
        (en.partial_permutation_importance, {"share": 2}),
    ]:
        with pytest.raises(ValueError, match=next(iter(option))):
            measure(forest, X, y, **option)
    with pytest.raises(TypeError, match="forest"):
        en.corrected_impurity_importance(LinearRegression().fit(X, y), X, y)
