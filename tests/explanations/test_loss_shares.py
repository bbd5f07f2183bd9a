"""Shares of the loss against enumeration."""

import numpy as np
import pandas as pd
import pytest
from coalitions import mixed, shapley

import ensembles as en


def problem(n_classes=0, n_rows=30):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=n_rows + 100), "idle": 0.0})
    X["b"] = (X.a + rng.normal(size=len(X))).mask(rng.random(len(X)) < 0.2)
    X["c"] = rng.choice(list("pqr"), len(X))
    y = (X.a * (1 + (X.c == "p")) + rng.normal(size=len(X)) / 2).to_numpy()
    y = pd.qcut(y, n_classes).codes if n_classes else y
    kind = en.RandomForestClassifier if n_classes else en.RandomForestRegressor
    return kind(3, random_state=0).fit(X[:100], y[:100]), X[100:], y[100:]


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("grouped", [False, True])
def test_many_orders_approach_the_enumerated_shares(n_classes, grouped):
    forest, X, y = problem(n_classes)
    counts = np.arange(len(X)) % 3
    repeated = np.repeat(np.arange(len(X)), counts)
    predict = mixed(forest, X.iloc[repeated], X.iloc[repeated])
    truth = (np.eye(n_classes)[y] if n_classes else y[:, None])[repeated]
    exact = shapley(
        lambda known: -((predict(known) - truth) ** 2).sum(axis=1) / (1 + (n_classes == 2)),
        [[0, 2], [1], [3]] if grouped else [[0], [1], [2], [3]],
    )[0].mean(axis=0)
    options = {"sample_weight": counts, "groups": [["a", "b"]] if grouped else None}
    result = en.shapley_importance(forest, X, y, n_repeats=600, random_state=0, **options)
    noise = result.importances_std / np.sqrt(600)
    assert noise.max() < 0.03 * exact.max()
    assert (np.abs(result.importances_mean - exact) <= 4 * noise + 1e-12).all()
    assert result["idle"] == 0


def test_threads_change_no_bit_and_the_baseline_is_the_loss():
    forest, X, y = problem(n_rows=3000)
    one, two = (en.shapley_importance(forest, X, y, random_state=0, n_jobs=n) for n in (1, 2))
    np.testing.assert_array_equal(one.importances, two.importances)
    np.testing.assert_array_equal(one.standard_error, two.standard_error)
    assert one.baseline == pytest.approx(np.mean((forest.predict(X) - y) ** 2))


def test_standard_errors_match_the_spread_over_samples_of_rows():
    forest, X, y = problem(n_rows=12_000)
    results = [en.shapley_importance(forest, X[k::80], y[k::80], random_state=k) for k in range(80)]
    used = [0, 2, 3]
    spread = np.std([result.importances_mean[used] for result in results], axis=0, ddof=1)
    stated = np.mean([result.standard_error[used] for result in results], axis=0)
    np.testing.assert_allclose(stated, spread, rtol=0.25)


def test_bad_input_is_refused_with_its_cause():
    forest, X, y = problem()
    with pytest.raises(ValueError, match="different orders"):
        en.shapley_importance(forest, X, pd.Series(y, X.index)[::-1])
    with pytest.raises(ValueError, match="two rows"):
        en.shapley_importance(forest, X[:1], y[:1])
    with pytest.raises(ValueError, match="n_repeats"):
        en.shapley_importance(forest, X, y, n_repeats=0)
