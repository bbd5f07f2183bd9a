"""Margins against their definitions, written out pair by pair and row by row."""

import math
from collections import Counter

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from ensembles import (
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
    margins,
    oob_margins,
)
from ensembles.datasets import Threenorm, Twonorm, Waveform
from ensembles.diagnostics.machinery import scoring


def raw_margins(model, X, y, counted):
    votes = np.array([member.predict(X) for member in model.estimators_])
    raw = np.full(votes.shape, np.nan)
    for i, label in enumerate(y):
        cast = votes[counted[:, i], i]
        rival = max((k for k in model.classes_ if k != label), key=Counter(cast).__getitem__)
        raw[counted[:, i], i] = 1.0 * (cast == label) - (cast == rival)
    return raw


@pytest.mark.parametrize("problem", [Threenorm(), Waveform()])
@pytest.mark.parametrize(
    "model", [RandomForestClassifier(min_samples_leaf=4), BaggingClassifier(GaussianNB())]
)
def test_against_the_definitions(problem, model, monkeypatch):
    monkeypatch.setattr(scoring, "_CELLS_AT_ONCE", 1)
    (X, y), (X_test, y_test) = problem.sample(150, 0), problem.sample(200, 1)
    model.set_params(n_estimators=25, random_state=0).fit(X, y)

    raw = raw_margins(model, X_test, y_test, np.ones((25, 200), bool))
    found, pair_weights = margins(model, X_test, y_test), np.outer(*[raw.std(axis=1)] * 2)
    np.testing.assert_allclose(found.values, raw.mean(axis=0))
    assert found.strength == pytest.approx(raw.mean())
    assert found.correlation == pytest.approx(np.average(np.corrcoef(raw), weights=pair_weights))

    raw, found = raw_margins(model, X, y, model.inbag_counts_ == 0), oob_margins(model, X, y)
    values = np.nanmean(raw, axis=0)
    np.testing.assert_allclose(found.values, values)
    assert found.correlation == pytest.approx(values.var() / np.nanstd(raw, axis=1).mean() ** 2)


@pytest.mark.parametrize("seed", range(20))
def test_the_bounds_hold_on_any_test_rows(seed):
    rng = np.random.default_rng(seed)
    problem = [Twonorm(), Threenorm(), Waveform()][seed % 3]
    forest = RandomForestClassifier(int(rng.integers(1, 30)), random_state=seed)
    found = margins(forest.fit(*problem.sample(60, rng)), *problem.sample(50, rng))
    assert found.error <= found.chebyshev_bound <= found.bound * (1 + 1e-12)


def test_error_is_that_of_the_vote_and_weights_act_as_repeats():
    forest = RandomForestClassifier(21, voting="hard", random_state=0)
    forest.fit(*Twonorm().sample(60, 0))
    X, y = Twonorm().sample(200, 1)
    repeats = np.random.default_rng(2).integers(3, size=200)
    found = margins(forest, X, y, sample_weight=repeats)
    repeated = margins(forest, X.repeat(repeats, axis=0), y.repeat(repeats))
    assert found.error == pytest.approx(1 - forest.score(X, y, repeats))
    assert found.bound == pytest.approx(repeated.bound)


def test_identical_trees_have_correlation_one():
    forest = RandomForestClassifier(5, max_features=None, bootstrap=False, max_depth=1)
    forest.fit(*Twonorm(2).sample(200, 0))
    assert margins(forest, *Twonorm(2).sample(500, 1)).correlation == pytest.approx(1)


def test_unanimous_forests_and_rows_never_left_out():
    y = np.arange(60) % 2
    X = y[:, None]
    forest = RandomForestClassifier(2, random_state=0).fit(X, y)
    found = oob_margins(forest, X, y)
    assert (found.strength, found.error, found.bound) == (1, 0, 0)
    assert np.array_equal(np.isnan(found.values), forest.inbag_counts_.all(axis=0))
    assert margins(forest, X, 1 - y).bound == math.inf
    assert margins(forest, X[:2], [0, 7]).values.tolist() == [1, -1]
    assert margins(forest.fit(X, 0 * y), X, 0 * y).strength == 1


def test_bad_input_is_named():
    X, y = Twonorm().sample(40, 0)
    with pytest.raises(TypeError, match="has no classes"):
        margins(RandomForestRegressor(3).fit(X, y), X, y)
    with pytest.raises(ValueError, match="no out-of-bag rows"):
        oob_margins(ExtraTreesClassifier(3).fit(X, y), X, y)
    with pytest.raises(ValueError, match="y differs"):
        oob_margins(RandomForestClassifier(3).fit(X, y), X, 1 - y)
