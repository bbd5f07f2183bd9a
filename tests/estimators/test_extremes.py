"""Numbers and sizes at the edge of what a machine holds, and stored models that are damaged."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, dummy

import ensembles as en

X, Y = datasets.make_friedman1(120, 5, noise=1, random_state=0)


def test_the_reference_grower_refuses_what_float32_cannot_hold():
    with pytest.raises(ValueError, match="float32"):
        en.ReferenceForestRegressor(3).fit(np.where(X > 0.99, 1e39, X), Y)


def test_a_row_drawn_65536_times_is_in_bag():
    model = en.ReferenceForestRegressor(samples=[np.r_[np.zeros(65536, int), 1, 2]]).fit(X, Y)
    assert model.inbag_counts_[0, :4].tolist() == [65536, 1, 1, 0]
    assert np.isnan(model.predict_oob(X)[:4]).tolist() == [True, True, True, False]


def test_the_reference_forest_takes_the_seeds_of_refits():
    model = en.ReferenceForestRegressor(5).fit(X, Y)
    scores = en.corrected_impurity_importance(model, X, Y, n_repeats=3, random_state=2**40)
    assert scores.importances_mean.argmax() == 3


@pytest.mark.parametrize("kind", [en.RandomForestRegressor, en.RandomForestClassifier])
def test_tiny_weights_beside_a_huge_one_still_count(kind):
    x, y = np.arange(6.0)[:, None], np.arange(6) % 3
    extreme, mild = (
        kind(10, random_state=0).fit(x, y, [weight] + [1 / weight] * 5) for weight in (1e300, 1e30)
    )
    assert extreme.predict_members(x) == pytest.approx(mild.predict_members(x))
    assert en.forest_weights(extreme, x, x).sum(axis=1) == pytest.approx(1)


def test_weights_that_overflow_with_the_class_weights_are_refused():
    model = en.RandomForestClassifier(3, class_weight={True: 1e10})
    with pytest.raises(ValueError, match="overflows"), np.errstate(over="ignore"):
        model.fit(X, Y > 14, np.full(len(Y), 1e300))


@pytest.mark.parametrize(
    "model",
    [
        en.RandomForestRegressor(random_state=0),
        en.BaggingRegressor(dummy.DummyRegressor(strategy="quantile", quantile=1), random_state=0),
    ],
)
def test_the_mean_of_huge_responses_is_finite(model):
    unit = 2.0**1018
    expected = model.fit(X, Y).predict(X), model.predict_oob(X)
    with np.errstate(over="ignore"):
        model.fit(X, Y * unit)
    np.testing.assert_allclose([model.predict(X) / unit, model.predict_oob(X) / unit], expected)


@pytest.mark.parametrize(
    ("n_trees", "shape", "message"),
    [
        (1, (2**31, 1), "2,147,483,648 rows"),
        (1, (1, 2**30), "1,073,741,824 features"),
        (1, (2**20, 2**20), "cells"),
        (10**12, (5, 1), "n_estimators is"),
        (10**6, (10**5, 1), "n_estimators × rows"),
        (10**6, (2, 10**5), "n_estimators × features"),
    ],
)
def test_sizes_beyond_the_limits_are_refused(n_trees, shape, message):
    with pytest.raises(ValueError, match=f"{message}.* the limit is"):
        en.RandomForestRegressor(n_trees).fit(
            np.broadcast_to(0.0, shape), np.broadcast_to(0.0, shape[0])
        )


def test_a_thread_that_outlives_the_main_one_can_fit():
    program = """
import threading
import ensembles as en
from ensembles.datasets import Friedman1

def fit():
    threading.main_thread().join()
    print(len(en.RandomForestRegressor(30, n_jobs=2).fit(*Friedman1().sample(5000, 0)).estimators_))

threading.Thread(target=fit).start()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "30\n", done.stderr


@pytest.fixture(scope="module", params=[None, 8], ids=["listed levels", "scored levels"])
def stored(request):
    table = pd.DataFrame({"x": X[:, 0], "level": pd.Categorical(np.arange(len(X)) % 60)})
    labels = np.arange(len(X)) % 60 % 4
    model = en.RandomForestClassifier(3, max_depth=2, max_features=None, random_state=0)
    model.set_params(max_subset_levels=request.param)
    return table, pickle.dumps(model.fit(table, labels).__getstate__())


def opened(state):
    model = en.RandomForestClassifier()
    model.__setstate__(state)
    return model


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("trees.packed.splits", lambda splits: splits[:-1]),
        ("trees.packed.pool", lambda pool: pool[:-1]),
        ("trees.packed.first_node", lambda firsts: firsts + 1),
        ("trees.packed.first_pooled", np.zeros_like),
        ("trees.n_classes", lambda _: 3),
        ("trees.has_categories", lambda _: False),
        ("classes", lambda classes: classes[:2]),
        ("draws.counts", lambda counts: counts[:2]),
        ("draws.weights", lambda _: np.ones(3)),
    ],
)
def test_a_stored_model_whose_parts_disagree_is_refused(stored, path, change):
    state = pickle.loads(stored[1])
    *parents, name = path.split(".")
    part = state["fit"]
    for parent in parents:
        part = part[parent]
    part[name] = change(part[name])
    with pytest.raises(ValueError, match="damaged"):
        opened(state)


def test_a_flipped_bit_is_refused_or_keeps_every_walk_inside_its_tree(stored):
    """tests/kernels/test_bounds.py runs this again with every index checked."""
    random, n_refused = np.random.default_rng(0), 0
    for _ in range(1500):
        state = pickle.loads(stored[1])
        packed = state["fit"]["trees"]["packed"]
        name = random.choice(list(packed))
        packed[name] = packed[name].copy()
        packed[name].view(np.uint8)[random.integers(packed[name].nbytes)] ^= 1 << random.integers(8)
        try:
            model = opened(state)
        except ValueError:
            n_refused += 1
            continue
        assert (model.apply(stored[0]) < np.diff(packed["first_node"])).all()
        assert model.predict_proba(stored[0]).shape == (len(X), 4)
    assert 0 < n_refused < 1500
