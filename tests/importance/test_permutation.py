"""Permutation importance against scikit-learn, a slow loop and population values."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import ensemble, inspection, metrics
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

import ensembles as en
from ensembles.importance import sklearn_shuffles
from ensembles.importance.machinery import shuffles as shuffling


def problem(n_classes, n=150, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, 5))
    y = 2 * X[:, 0] + X[:, 1] * X[:, 2] + rng.standard_normal(n)
    if n_classes:
        y = np.array(list("abcd"))[np.argsort(np.argsort(y)) * n_classes // n]
    return X, y


def messy(n=200, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(n) < 0.2, np.nan, rng.normal(size=n)),
            "town": rng.choice(list("pqrst"), n),
            "noise": rng.normal(size=n),
        },
        index=rng.permutation(n),
    )
    return frame, (frame["size"].fillna(2) + 3 * frame["town"].isin(["p", "s"])).to_numpy()


class Opaque:
    """Hides a forest, so that it is predicted afresh."""

    def __init__(self, model):
        self.predict = model.predict
        if hasattr(model, "classes_"):
            self.classes_, self.predict_proba = model.classes_, model.predict_proba


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("n_classes", "loss", "scoring"),
    [
        (0, "squared_error", "neg_mean_squared_error"),
        (0, "absolute_error", "neg_mean_absolute_error"),
        (0, metrics.mean_absolute_error, "neg_mean_absolute_error"),
        (2, "misclassification", "accuracy"),
        (4, "misclassification", "accuracy"),
        (2, "log_loss", "neg_log_loss"),
        (4, "log_loss", "neg_log_loss"),
        (4, metrics.log_loss, "neg_log_loss"),
    ],
)
def test_equals_scikit_learn_on_the_same_trees(n_classes, loss, scoring, weighted):
    kind = ensemble.RandomForestClassifier if n_classes else ensemble.RandomForestRegressor
    leaf = 1 if scoring == "accuracy" else 3
    theirs = kind(10, min_samples_leaf=leaf, random_state=0).fit(*problem(n_classes))
    X, y = problem(n_classes, seed=1)
    weights = np.random.default_rng(0).random(len(y)) if weighted else None
    expected = inspection.permutation_importance(
        theirs, X, y, scoring=scoring, n_repeats=3, random_state=4, sample_weight=weights
    )
    for model in (theirs, en.from_sklearn(theirs), Opaque(theirs)):
        result = en.permutation_importance(
            model, X, y, loss=loss, shuffles=sklearn_shuffles(len(y), 3, 4), sample_weight=weights
        )
        np.testing.assert_allclose(result.importances, expected.importances, atol=1e-9)
        np.testing.assert_allclose(result.importances_std, expected.importances_std, atol=1e-9)


def test_brier_is_the_squared_error_of_one_probability():
    X, y = problem(2)
    model = LogisticRegression().fit(X, y)
    result = en.permutation_importance(model, X, y, loss="brier")
    assert result.baseline == pytest.approx(
        np.mean((model.predict_proba(X)[:, 1] - (y == "b")) ** 2)
    )


@pytest.mark.parametrize("voting", [None, "soft", "hard"])
def test_detours_equal_predicting_afresh_on_a_messy_table(voting, monkeypatch):
    frame, y = messy()
    model = en.RandomForestRegressor(20, random_state=0)
    if voting:
        y = np.digitize(y, [0, 2, 3])
        model = en.RandomForestClassifier(20, voting=voting, min_samples_leaf=4, random_state=0)
    model.fit(frame, y)
    options = {"groups": [["size", "town"], ["town", 2], "size", "noise"], "random_state": 1}
    options |= {"loss": "brier" if voting else None, "n_repeats": 16}
    slow = en.permutation_importance(Opaque(model), frame, y, **options)
    fast = en.permutation_importance(model, frame[frame.columns[::-1]], y, **options)
    assert fast.feature_names == ["size + town", "town + noise", "size", "noise"]
    np.testing.assert_allclose(fast.importances, slow.importances, atol=1e-11)
    monkeypatch.setattr(shuffling, "_CELLS_AT_ONCE", 1)
    one_by_one = en.permutation_importance(model, frame, y, **options)
    np.testing.assert_array_equal(one_by_one.importances, fast.importances)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_pipeline_gets_one_score_for_a_text_column(library):
    frame, y = messy()
    frame = library.DataFrame(frame.fillna({"size": 2}).to_dict("list"))
    encoder = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
    model = make_pipeline(encoder, LinearRegression()).fit(frame, y)
    for measure in (en.permutation_importance, en.drop_column_importance):
        result = measure(model, frame, y, random_state=0)
        assert result.ranking == ["town", "size", "noise"]
        assert abs(result["noise"]) < 1e-12


@pytest.mark.parametrize("form", [np.ndarray.tolist, sparse.csr_matrix, pd.DataFrame])
def test_the_form_of_the_table_does_not_matter(form):
    X, y = problem(0)
    for model in (LinearRegression().fit(X, y), en.RandomForestRegressor(5).fit(X, y)):
        np.testing.assert_allclose(
            en.permutation_importance(model, form(X), y, random_state=0).importances,
            en.permutation_importance(model, X, y, random_state=0).importances,
        )


def test_intervals_cover_the_population_values_at_their_level():
    class Truth:
        def predict(self, X):
            return X @ [2.0, 1.0]

    rng, covered = np.random.default_rng(0), []
    for _ in range(600):
        X = rng.normal(size=(400, 2))
        y = Truth().predict(X) + 0.5 * rng.normal(size=400)
        result = en.permutation_importance(Truth(), X, y, loss="squared_error", random_state=rng)
        low, high = result.interval(0.9)
        covered.append((low < [8, 2]) & (high > [8, 2]))
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.9, atol=0.04)


def test_the_copied_feature_listing():
    rng = np.random.default_rng(1)
    Z = rng.standard_normal((2000, 3))
    y = 2 * Z[:, 0] + Z[:, 1] + 0.5 * rng.standard_normal(2000)
    copied = np.column_stack([Z[:, 0], Z[:, 0] + 0.1 * rng.normal(size=2000), Z[:, 1:]])
    printed = []
    for X in (Z, copied):
        train, test = (X[:1000], y[:1000]), (X[1000:], y[1000:])
        forest = en.ReferenceForestRegressor(n_estimators=200, min_samples_leaf=5).fit(*train)
        shuffled = en.permutation_importance(
            forest, *test, loss="squared_error", shuffles=sklearn_shuffles(1000, 10)
        )
        values = [
            shuffled.baseline,
            *en.impurity_importance(forest, scaling="normalised_by_tree").importances_mean,
            *shuffled.importances_mean,
            en.drop_column_importance(forest, *train, *test, loss="squared_error", groups=[0])[
                "x0"
            ],
        ]
        printed.append(" ".join(f"{round(value, 2) + 0.0:.2f}" for value in values))
    assert printed == [
        "0.33 0.82 0.18 0.00 8.19 1.75 0.00 4.42",
        "0.33 0.67 0.15 0.17 0.00 5.35 0.46 1.73 0.00 0.03",
    ]


def test_rows_of_weight_zero_are_absent():
    X, y = problem(0)
    forest, kept = en.RandomForestRegressor(5).fit(X, y), np.arange(len(y)) % 3 > 0
    weighted = en.permutation_importance(forest, X, y, sample_weight=kept, random_state=0)
    plain = en.permutation_importance(forest, X[kept], y[kept], random_state=0)
    np.testing.assert_allclose(weighted.importances, plain.importances)


@pytest.mark.parametrize("measure", [en.permutation_importance, en.oob_permutation_importance])
def test_threads_change_no_bit(measure):
    X, y = problem(0, n=1500)
    forest = en.RandomForestRegressor(60, random_state=0).fit(X, y)
    one, three = (measure(forest, X, y, random_state=0, n_jobs=n_jobs) for n_jobs in (1, 3))
    np.testing.assert_array_equal(one.importances, three.importances)
    np.testing.assert_array_equal(one.standard_error, three.standard_error)


@pytest.mark.parametrize("kind", [en.RandomForestRegressor, en.RandomForestClassifier])
def test_a_constant_response_scores_zero(kind):
    X, y = problem(0)[0], np.ones(150)
    forest = kind(5).fit(X, y)
    results = [en.drop_column_importance(forest, X, y)]
    results += [
        en.impurity_importance(forest, scaling=s) for s in ("normalised", "normalised_by_tree")
    ]
    for scaling in ("raw", "sd", "standard_error", "ratio"):
        results.append(en.permutation_importance(forest, X, y, scaling=scaling))
        results.append(en.oob_permutation_importance(forest, X, y, scaling=scaling, n_repeats=2))
    for result in results:
        assert not result.importances_mean.any() and not result.standard_error.any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loss": "brier"}, "does not suit a regressor"),
        ({"loss": lambda y, p: np.ones(3)}, "one for each"),
        ({"groups": {"g": ["x0", "age"]}}, "Unknown feature 'age'"),
        ({"groups": [[0, 5]]}, "Unknown feature 5"),
        ({"groups": {"g": []}}, "no features"),
        ({"groups": [0, 0]}, "repeat"),
        ({"n_repeats": 0}, "n_repeats"),
        ({"scaling": "z"}, "scaling"),
        ({"scaling": "sd", "n_repeats": 1}, "at least two"),
        ({"shuffles": [np.zeros(150, int)]}, "rearrangement"),
        ({"sample_weight": -np.ones(150)}, "negative"),
    ],
)
def test_bad_options_are_named(options, message):
    X, y = problem(0)
    with pytest.raises(ValueError, match=message):
        en.permutation_importance(en.RandomForestRegressor(3).fit(X, y), X, y, **options)


def test_a_classifier_refuses_what_it_cannot_score():
    X, y = problem(2)
    model = LinearSVC().fit(X, y)
    assert en.permutation_importance(model, X, y).ranking[0] == "x0"
    with pytest.raises(ValueError, match="not fitted"):
        en.permutation_importance(LinearSVC(), X, y)
    with pytest.raises(ValueError, match="needs probabilities"):
        en.permutation_importance(model, X, y, loss="log_loss")
    with pytest.raises(ValueError, match="does not suit a classifier"):
        en.permutation_importance(model, X, y, loss="squared_error")
    with pytest.raises(ValueError, match="none of the model's classes"):
        en.permutation_importance(model, X, y == "a")
