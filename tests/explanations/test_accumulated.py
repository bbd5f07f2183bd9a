import numpy as np
import pandas as pd
import pytest
from effect_models import Formula, Opaque, mixed_table, with_values

import ensembles as en
from ensembles.datasets import LinearNormal

X, y = mixed_table()


@pytest.mark.parametrize("r", [0.0, 0.8])
def test_the_closed_form_of_a_product(r):
    table, _ = LinearNormal([0, 0], [[1, r], [r, 1]]).sample(50_000, 0)
    effect = en.accumulated_effects(Formula(lambda t: t[:, 0] * t[:, 1]), table, 0, grid=200)
    inner = np.abs(effect.grid) < 2
    expected = r * (effect.grid**2 - 1) / 2
    np.testing.assert_allclose(effect.average[inner], expected[inner], atol=0.05)


@pytest.mark.parametrize("name", ["number", "count", "size", "day", "flag"])
def test_agrees_with_the_definition(name):
    model = en.RandomForestRegressor(5, random_state=0).fit(X, y)
    effect = en.accumulated_effects(model, X, name, grid=7)
    steps = []
    for low, high in zip(effect.grid, effect.grid[1:], strict=False):
        own = X[X[name].between(low, high)]
        ends = [model.predict(with_values(own, **{name: end})) for end in (low, high)]
        steps.append(np.mean(ends[1] - ends[0]))
    np.testing.assert_allclose(np.diff(effect.average), steps, atol=1e-12)
    assert (effect.grid[0], effect.grid[-1]) == (X[name].min(), X[name].max())


def test_any_model_agrees_with_trees_and_classes_cancel():
    model = en.RandomForestClassifier(5, random_state=0).fit(X, y.round() % 3)
    for name in X:
        fast, slow = (en.accumulated_effects(each, X, name) for each in (model, Opaque(model)))
        pd.testing.assert_frame_equal(fast.to_frame(), slow.to_frame())
        np.testing.assert_allclose(fast.average.sum(axis=1), 0, atol=1e-12)


def test_levels_are_sorted_by_their_rows_and_an_additive_effect_is_recovered():
    age = np.arange(60.0)
    table = pd.DataFrame({"age": age, "stage": np.repeat(["pupil", "adult", None, "old"], 15)})
    bonus = {"pupil": 5, "adult": -1, "old": 0}
    model = Formula(lambda t: t["age"] + t["stage"].map(bonus).fillna(4))
    effect = en.accumulated_effects(model, table, "stage")
    assert effect.grid.tolist() == ["pupil", "adult", None, "old"]
    np.testing.assert_allclose(effect.average, np.array([5, -1, 4, 0]) - 2)
    line = en.accumulated_effects(model, table, "age")
    np.testing.assert_allclose(line.average, line.grid - age.mean())


def test_a_constant_feature_has_no_effect_and_a_pair_is_refused():
    model = Formula(lambda t: t.sum(axis=1))
    assert en.accumulated_effects(model, np.ones((5, 2)), 0).average.tolist() == [0]
    with pytest.raises(ValueError, match="one feature"):
        en.accumulated_effects(model, np.ones((5, 2)), (0, 1))
