"""A small fit takes over the buffers of an earlier one, and nothing that was in them."""

import pickle

import numpy as np
import pandas as pd
import pytest

import ensembles
from ensembles.engine import growing


def problem(seed, n_classes, scale):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(scale * rng.normal(size=(400, 6))).mask(rng.random((400, 6)) < 0.1 * seed)
    X[0], X[1] = (pd.Categorical(rng.permutation(400) % k) for k in (5, 30))
    y = rng.integers(n_classes, size=400) if n_classes else scale * rng.normal(size=400)
    return X, y, scale * rng.uniform(0.1, 1, 400)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("kind", ["RandomForest", "ExtraTrees"])
def test_an_earlier_fit_leaves_no_trace(kind, n_classes):
    estimator = getattr(ensembles, kind + ("Classifier" if n_classes else "Regressor"))

    def trees(seed, scale):
        forest = estimator(5, max_features=4, random_state=seed, n_jobs=1)
        return pickle.dumps(forest.fit(*problem(seed, n_classes, scale)))

    growing._kept_workspace.cache_clear()
    in_new_buffers = trees(0, 1)
    trees(3, 1e15)

    assert trees(0, 1) == in_new_buffers
    assert growing._kept_workspace.cache_info().hits == 2
