"""Every public function on seeded odd input: an answer, or an error that the library meant.

tests/kernels/test_bounds.py runs this again with every index checked. `FUZZ_SEEDS=5000` goes on.
"""

import inspect
import os
import pickle
import traceback
import warnings
from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import dummy, ensemble
from sklearn.base import is_classifier

import ensembles as en

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", "60")))
EXTREMES = [0.0, -0.0, 5e-324, 1e-300, 1.0, 1 + 2e-16, 1e39, 1.7e308, -1.7e308, np.inf, -np.inf]
NAMES = ["RandomForest", "ExtraTrees", "Bagging", "DecisionTree"]


def pick(random, *options):
    return options[random.integers(len(options))]


def draw_table(random, n):
    def numbers():
        values = pick(
            random,
            random.normal(size=n),
            random.normal(size=n),
            random.integers(0, 3, n) * 1.0,
            np.zeros(n),
            (random.random(n) < 0.03) * random.random(n),
            random.choice(EXTREMES, n),
        )
        return np.where(random.random(n) < pick(random, 0, 0, 0, 0.3, 1), np.nan, values)

    X = np.column_stack([numbers() for _ in range(pick(random, 1, 2, 3, 5, 34))])
    frame = pd.DataFrame(X).add_prefix("x")
    frame["level"] = pd.Categorical.from_codes(
        random.integers(-1, pick(random, 1, 3, 53, 54, 300), n), [f"level {k}" for k in range(300)]
    )
    return pick(random, X, X, np.asfortranarray(X)[::-1], frame, frame, sparse.csr_array(X))


def draw_model(random, n):
    task = pick(random, "Regressor", "Classifier")
    model = pick(
        random,
        *(getattr(en, name + task)() for name in NAMES),
        getattr(ensemble, pick(random, *NAMES[:2]) + task)(),
        getattr(en, "Bagging" + task)(getattr(dummy, "Dummy" + task)()),
        en.ReferenceForestRegressor(),
    )
    options = {
        "max_features": (1, None, 0.5),
        "max_depth": (1, 3, 2**70),
        "max_subset_levels": (2, None),
        "max_leaf_nodes": (2, 5),
        "min_samples_leaf": (2, 0.5, n, 2**70),
        "min_samples_split": (3, 1.0, 2**70),
        "min_weight_fraction_leaf": (0.1, 0.5),
        "max_samples": (1, 0.5, 1e-9),
        "bootstrap": (True, False),
        "oob_score": (True,),
        "split_selection": ("unbiased",),
        "splitter": ("random",),
        "voting": ("hard",),
        "balanced_draws": (True,),
        "class_weight": ("balanced", {0: 1e-300}, {0: 1e300}, {0: 0}),
        "criterion": ("entropy",) if is_classifier(model) else ("squared_error",),
    }
    if type(model).__module__ != "ensembles":
        options |= {"max_depth": (1, 3), "min_samples_leaf": (2,), "min_samples_split": (3,)}
    settings = {k: pick(random, *v) for k, v in options.items() if random.random() < 0.2}
    settings |= {"n_estimators": pick(random, 1, 2, 7), "random_state": 0, "n_jobs": 1}
    return model.set_params(**{k: v for k, v in settings.items() if k in model.get_params()})


def calls(model, X, y, other):
    """Each public function by name, ready to call. ``other`` may or may not suit the model."""
    seeded = {"random_state": 0}
    arguments = {
        "from_sklearn": [((), {})],
        "impurity_importance": [((), {})],
        "impute": [((X,), {})],
        "outlier_scores": [((X,), {}), ((X, y), {})],
        "proximities": [((X, other), {"n_nearest": 2}), ((X,), {"out_of_bag": True})],
        "forest_weights": [((X,), {}), ((X, other), {})],
        "effective_neighbours": [((X,), {}), ((X, other), {})],
        "forest_quantiles": [((X, y), {}), ((X, y, other), {"levels": [0, 1]})],
        "permutation_importance": [((X, y), seeded | {"n_repeats": 9})],
        "oob_permutation_importance": [
            ((X, y), seeded | {"averaging": each}) for each in ("per_tree", "pooled", "forest")
        ],
        "drop_column_importance": [((X, y), seeded | {"groups": {"first": [0]}})],
        "sobol_importance": [((X, y), {})],
        "select_features": [((X, y), seeded | {"alpha": 0.5, "n_rounds": 2, "minimal": True})],
        "prediction_intervals": [((X, y, other), {"coverage": 0.5})],
        "prediction_standard_errors": [((X, other), {})],
        "partial_dependence": [((X, 0), {"grid": 5}), ((other, 0), {"individual": True})],
        "accumulated_effects": [((X, 0), {"grid": 5})],
        "interaction_strength": [((X,), seeded | {"max_rows": 9, "top": 2})],
        "shapley_values": [((other,), {}), ((X, other), {})],
        "shapley_importance": [((X, y), seeded | {"n_repeats": 1})],
        "importance_test": [((X, y), seeded | {"n_permutations": 2})],
    }
    for name in ("corrected_impurity_importance", "partial_permutation_importance"):
        arguments[name] = [((X, y), seeded | {"n_repeats": 2})]
    for name in ("error_curve", "oob_error_curve", "margins", "oob_margins"):
        arguments[name] = [((X, y), {}), ((other, y), {})]
    found = {
        name: [partial(getattr(en, name), model, *given, **named) for given, named in each]
        for name, each in arguments.items()
    }
    return found | {"correlated_groups": [partial(en.correlated_groups, X)]}


def attempt(call):
    """The answer, or None after an error that a `raise` in the library or scikit-learn meant."""
    try:
        return call()
    except (ValueError, TypeError) as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        package = "ensembles" in last.filename or "sklearn" in last.filename
        if not (package and last.line.startswith("raise ")):
            raise
        return None


def test_no_public_function_is_left_out():
    assert calls(*[None] * 4).keys() == {name for name in en.__all__ if name.islower()}


@pytest.mark.parametrize("seed", SEEDS)
def test_odd_input_gets_an_answer_or_a_meant_error(seed):
    warnings.simplefilter("ignore")
    random = np.random.default_rng(seed)
    n = pick(random, 1, 2, 3, 9, 33, 65, 130, 600)
    X, model = draw_table(random, n), draw_model(random, n)
    y = random.integers(0, pick(random, 1, 2, 2, 3, 11), n)
    if not is_classifier(model):
        y = pick(random, y, random.normal(size=n)) * pick(random, 1, 1, 1, 1e-320, 1e150, 1e307)
    spread = 10.0 ** random.integers(-320, 308, n), random.integers(0, 3, n), np.full(n, 1e308)
    is_ours = type(model).__module__ == "ensembles"
    given = {"sample_weight": pick(random, None, None, None, *spread[is_ours ^ 1 : 2 + is_ours])}
    if is_ours:
        given["clusters"] = pick(
            random, None, None, None, random.geometric(pick(random, 0.3, 0.9), n)
        )
        fitted = attempt(partial(model.fit, X, y, **given))
    else:
        X, fitted = X.drop(columns="level") if isinstance(X, pd.DataFrame) else X, None
        with suppress(ValueError, OverflowError):  # scikit-learn's own affair
            fitted = model.fit(X, y, **given)
    if fitted is None:
        return
    other = pick(random, X[: n // 2 + 1], draw_table(random, 70))
    if is_ours and not getattr(model, "estimator", None):
        model = pickle.loads(pickle.dumps(model))
        if is_classifier(model):
            assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
        else:
            slack = 1e-9 * np.abs(y).max() + 1e-322
            assert y.min() - slack <= model.predict(X).min() <= model.predict(X).max()
            assert model.predict(X).max() <= y.max() + slack
        assert np.isfinite(model.feature_importances_).all()
        assert getattr(model, "estimators_", [model])[0].get_depth() < n
        for method in ("predict", "predict_members", "apply", "predict_oob"):
            attempt(partial(getattr(model, method, model.predict), other))
    for each in calls(model, X, y, other).values():
        for call in each:
            repr(attempt(call))


JUNK = [None, -1, 0, 0.5, np.nan, True, "", [], [-1], [10**6], [[0, 10**6]], {"a": [99]}]
JUNK += [np.full(40, -1), np.full(40, 2**32), np.zeros((5, 40), int), [np.arange(99)] * 3]


@pytest.mark.parametrize("name", [name for name in en.__all__ if name.islower()])
def test_junk_in_any_argument_gets_an_answer_or_a_plain_error(name):
    warnings.simplefilter("ignore")
    X = np.random.default_rng(0).normal(size=(40, 3))
    kind = en.RandomForestClassifier if "margins" in name else en.RandomForestRegressor
    kind = ensemble.RandomForestRegressor if name == "from_sklearn" else kind
    y = (X[:, 0] > 0) * 1
    call = calls(kind(3, random_state=0).fit(X, y), X, y, X)[name][0]
    signature = inspect.signature(call.func)
    given = signature.bind(*call.args, **call.keywords).arguments
    assert call() is not None
    for parameter, junk in product(signature.parameters, JUNK):
        with suppress(ValueError, TypeError):
            call.func(**given | {parameter: junk})
