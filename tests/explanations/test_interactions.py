import numpy as np
import pytest
from effect_models import Formula, Opaque, mixed_table

import ensembles as en
from ensembles.datasets import Friedman1

TRUTH = Formula(Friedman1().truth)
X, y = Friedman1(n_features=7).sample(1500, 0)


def test_the_known_answer_of_friedman_1():
    result = en.interaction_strength(TRUTH, X, scaling="pair", groups=[0, 1, 3, 6], max_rows=1500)
    assert abs(result["x0 × x1"] - 0.160) < 3 * result.standard_error[0] < 0.04
    assert not result.importances_mean[1:].any()


def test_agrees_with_the_definition():
    def function(t):
        return t[:, 0] * t[:, 1] * t[:, 2] + t[:, 1]

    table = X[:25, :3]

    def dependence(*columns):
        own = np.isin(range(3), columns)
        values = np.array([function(np.where(own, row, table)).mean() for row in table])
        return values - values.mean()

    whole, joint = dependence(0, 1, 2), dependence(0, 2)
    excess = (joint - dependence(0) - dependence(2)).var()
    for settings, name, expected in [
        ({}, "x0 × x2", excess / whole.var()),
        ({"scaling": "raw"}, "x0 × x2", excess),
        ({"scaling": "pair"}, "x0 × x2", excess / joint.var()),
        ({"pairs": False}, "x1", (whole - dependence(1) - dependence(0, 2)).var() / whole.var()),
    ]:
        result = en.interaction_strength(Formula(function), table, **settings)
        assert result[name] == pytest.approx(expected)


@pytest.mark.parametrize("pairs", [True, False])
@pytest.mark.parametrize("kind", [en.RandomForestRegressor, en.RandomForestClassifier])
def test_trees_agree_with_any_model(kind, pairs):
    table, response = mixed_table(80)
    model = kind(4, random_state=0).fit(table, response.round() % 3)
    settings = {"pairs": pairs, "top": 3, "max_rows": 20, "sample_weight": np.arange(80.0)}
    fast, slow = (
        en.interaction_strength(each, table, random_state=0, **settings)
        for each in (model, Opaque(model))
    )
    assert fast.feature_names == slow.feature_names
    assert fast.importances.any()
    np.testing.assert_allclose(fast.importances, slow.importances, atol=1e-12)


def test_the_default_does_not_cry_wolf_and_threads_change_no_bit():
    forest = en.RandomForestRegressor(40, random_state=0).fit(X, y)
    result, again, original = (
        en.interaction_strength(forest, X, random_state=0, **settings)
        for settings in ({"n_jobs": 1}, {"n_jobs": 3}, {"scaling": "pair"})
    )
    np.testing.assert_array_equal(result.importances, again.importances)
    assert result.ranking[0] == "x0 × x1"
    assert result["x5 × x6"] < result["x0 × x1"] / 100
    assert original["x5 × x6"] > original["x0 × x1"] / 2


def test_stumps_and_constants_have_none():
    for response in (y + 1e6, np.ones(len(y))):
        stumps = en.RandomForestRegressor(20, max_depth=1, random_state=0).fit(X, response)
        for settings in ({}, {"scaling": "pair"}, {"pairs": False}):
            assert not en.interaction_strength(stumps, X[:50], **settings).importances.any()


def test_screening_keeps_the_features_that_interact():
    shifted = Formula(lambda t: Friedman1().truth(t[:, ::-1]))
    assert en.interaction_strength(shifted, X[:40], top=2).feature_names == ["x5 × x6"]


def test_the_standard_error_is_the_spread_over_samples():
    results = [
        en.interaction_strength(TRUTH, X, groups=[0, 1], max_rows=100, random_state=seed)
        for seed in range(100)
    ]
    spread = np.std([result.importances_mean for result in results])
    assert np.mean([result.standard_error for result in results]) == pytest.approx(spread, rel=0.25)


def test_a_sample_keeps_the_rows_that_weigh_most():
    weights = np.where(np.arange(len(X)) < 30, 1e9, 1)
    sampled = en.interaction_strength(TRUTH, X, max_rows=40, sample_weight=weights, random_state=0)
    expected = en.interaction_strength(TRUTH, X[:30])["x0 × x1"]
    assert sampled["x0 × x1"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"groups": [0]}, "at least two features"),
        ({"groups": [[0, 1], [1, 2]]}, "'x1' recurs"),
        ({"pairs": False, "scaling": "pair"}, "needs pairs=True"),
        ({"max_rows": 1}, "max_rows"),
        ({"sample_weight": np.arange(len(X)) == 0}, "two rows"),
    ],
)
def test_bad_input_names_its_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        en.interaction_strength(TRUTH, X, **settings)
