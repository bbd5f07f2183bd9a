"""Every public function at two sizes, beside a baseline: `python -m benchmarks.functions`.

All runs on one thread. Arguments narrow it to the functions whose names hold one of them.
"""

import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from threadpoolctl import threadpool_limits

import ensembles
from benchmarks.baselines import baselines
from benchmarks.timing import best_ms, print_header, print_row, rounded
from ensembles.arrays import Array

SIZES = 2000, 20_000
SETTINGS: dict[str, Any] = {
    "n_estimators": 20,
    "min_samples_leaf": 3,
    "random_state": 0,
    "n_jobs": 1,
}


def problem(n_rows: int) -> tuple[Array, Array, Array]:
    """Twelve features in three correlated groups, a response, and three classes cut from it."""
    rng = np.random.default_rng(2)
    X = rng.normal(size=(n_rows, 12)) + rng.normal(size=(n_rows, 3)).repeat(4, axis=1)
    y = X[:, 0] * X[:, 4] + X[:, 8] + rng.normal(size=n_rows)
    return X, y, np.digitize(y, [-1, 1])


def calls(n_rows: int, as_frame: bool) -> dict[str, Callable[[], Any]]:
    """A frame has a text column and some missing values; an array has neither."""
    rng = np.random.default_rng(3)
    array, y, labels = problem(n_rows)
    X: Any = array
    if as_frame:
        X = pd.DataFrame(array).add_prefix("x").assign(x11=rng.choice(list("abcdef"), n_rows))
        X["x1"] = X["x1"].mask(rng.random(n_rows) < 0.1)
    forest = ensembles.RandomForestRegressor(**SETTINGS).fit(X, y)
    classifier = ensembles.RandomForestClassifier(**SETTINGS).fit(X, labels)
    foreign = ensemble.RandomForestRegressor(max_features=1, **SETTINGS).fit(array, y)
    e = ensembles
    return {
        "fit": lambda: forest.fit(X, y),
        "predict": lambda: forest.predict(X),
        "predict_proba": lambda: classifier.predict_proba(X),
        "predict_members": lambda: forest.predict_members(X),
        "predict_oob": lambda: forest.predict_oob(X),
        "apply": lambda: forest.apply(X),
        "from_sklearn": lambda: e.from_sklearn(foreign),
        "error_curve": lambda: e.error_curve(forest, X, y),
        "oob_error_curve": lambda: e.oob_error_curve(forest, X, y),
        "margins": lambda: e.margins(classifier, X, labels),
        "oob_margins": lambda: e.oob_margins(classifier, X, labels),
        "forest_weights": lambda: e.forest_weights(forest, X),
        "effective_neighbours": lambda: e.effective_neighbours(forest, X),
        "forest_quantiles": lambda: e.forest_quantiles(forest, X, y),
        "prediction_intervals": lambda: e.prediction_intervals(forest, X, y, X),
        "prediction_standard_errors": lambda: e.prediction_standard_errors(forest, X, X),
        "proximities": lambda: e.proximities(forest, X),
        "the same, a classifier": lambda: e.proximities(classifier, X),
        "outlier_scores": lambda: e.outlier_scores(forest, X),
        "impute": lambda: e.impute(forest, X),
        "correlated_groups": lambda: e.correlated_groups(X),
        "shapley_values, 100 rows": lambda: e.shapley_values(forest, X[:100], n_jobs=1),
        "shapley_importance, 100 rows": lambda: e.shapley_importance(
            forest, X[:100], y[:100], n_jobs=1
        ),
        "impurity_importance": lambda: e.impurity_importance(forest),
        "permutation_importance": lambda: e.permutation_importance(forest, X, y, n_jobs=1),
        "the same, 3 classes": lambda: e.permutation_importance(classifier, X, labels, n_jobs=1),
        "oob_permutation_importance": lambda: e.oob_permutation_importance(forest, X, y, n_jobs=1),
        "the same, conditional": lambda: e.oob_permutation_importance(
            forest, X, y, conditional=True, n_jobs=1
        ),
        "partial_dependence": lambda: e.partial_dependence(forest, X, 0, n_jobs=1),
        "the same, individual": lambda: e.partial_dependence(
            forest, X, 0, individual=True, n_jobs=1
        ),
        "the same, a pair": lambda: e.partial_dependence(forest, X, (0, 4), n_jobs=1),
        "accumulated_effects": lambda: e.accumulated_effects(forest, X, 0, n_jobs=1),
        "interaction_strength": lambda: e.interaction_strength(forest, X, random_state=0, n_jobs=1),
        "corrected_impurity_importance": lambda: e.corrected_impurity_importance(forest, X, y),
        "drop_column_importance": lambda: e.drop_column_importance(forest, X, y),
        "sobol_importance": lambda: e.sobol_importance(forest, X, y, n_jobs=1),
        "select_features": lambda: e.select_features(forest, X, y),
        "partial_permutation_importance, 5 repeats": lambda: e.partial_permutation_importance(
            forest, X, y, n_repeats=5
        ),
        "importance_test, 19 permutations": lambda: e.importance_test(
            forest, X, y, n_permutations=19
        ),
    }


def main(wanted: list[str]) -> None:
    warnings.filterwarnings("ignore", "With .* members")  # too few to use, enough to time
    arrays, frames = ([calls(n, as_frame) for n in SIZES] for as_frame in (False, True))
    direct = [baselines(*problem(n), SETTINGS) for n in SIZES]
    sizes = [f"{n:,} rows" for n in SIZES]
    print_header(
        "Every function, ms on an array / a frame: 12 features, 20 trees, leaves of 3",
        ["Function", *sizes, "Growth", "Baseline", *(f"Lead, {size}" for size in sizes)],
    )
    for name in (name for name in arrays[0] if any(part in name for part in wanted)):
        ours, framed = ([best_ms(at[name], 0.3) for at in form] for form in (arrays, frames))
        cells = [f"{rounded(a)} / {rounded(b)}" for a, b in zip(ours, framed, strict=True)]
        beside = ["See its own module", "", ""]
        if name in direct[0]:
            theirs = [best_ms(at[name].step, 0.3) * at[name].n_steps for at in direct]
            beside = [direct[0][name].name, *(f"{lead:.1f}×" for lead in np.divide(theirs, ours))]
        print_row([name, *cells, f"{ours[1] / ours[0]:.0f}×", *beside])


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:] or [""])
