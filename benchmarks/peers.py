"""Fit, prediction and importance beside every installed peer: `python -m benchmarks.peers`.

Arguments name the workloads to run; the default is all, with "importance" and "quantiles".
"""

import sys
import warnings
from functools import partial

from sklearn import inspection

import ensembles
from benchmarks import libraries
from benchmarks.timing import best_ms, print_header, print_row, rounded
from benchmarks.workloads import (
    IMPORTANCE,
    QUANTILE_FOREST,
    QUANTILE_LEVELS,
    QUANTILES,
    WORKLOADS,
    friedman,
)

_ALL = [*WORKLOADS, "importance", "quantiles"]


def _lead(times: list[float]) -> str:
    return f"{min(times[1:]) / times[0]:.1f}×"


def compare_forests(keys: list[str]) -> None:
    runners = libraries.installed()
    results = {
        WORKLOADS[key].name: [run(WORKLOADS[key]) for run in runners.values()] for key in keys
    }
    print_header("Fit, ms (test error)", ["Workload", *runners, "Lead"])
    for name, timings in results.items():
        cells = [f"{rounded(timing.fit_ms)} ({timing.error:.3g})" for timing in timings]
        print_row([name, *cells, _lead([timing.fit_ms for timing in timings])])
    print_header("Predict the test rows, ms", ["Workload", *runners, "Lead"])
    for name, timings in results.items():
        times = [timing.predict_ms for timing in timings]
        print_row([name, *map(rounded, times), _lead(times)])


def compare_importance() -> None:
    X, y, X_test, y_test = IMPORTANCE.split()
    theirs = libraries.forest_from("sklearn.ensemble", IMPORTANCE).fit(X, y)
    ours = libraries.forest_from("ensembles", IMPORTANCE).fit(X, y)
    print_header(
        f"Permutation importance, ms: {IMPORTANCE.name}", ["Rows", "ensembles", "Peer", "Lead"]
    )
    held_out = [
        best_ms(lambda f=f, model=model: f(model, X_test, y_test, n_repeats=5, n_jobs=1))  # type: ignore[misc]
        for f, model in [
            (ensembles.permutation_importance, ours),
            (inspection.permutation_importance, theirs),
        ]
    ]
    print_row(["Held out, 5 shuffles; scikit-learn", *map(rounded, held_out), _lead(held_out)])
    if libraries.has_ranger():
        times = [best_ms(lambda: ensembles.oob_permutation_importance(ours, X, y, n_jobs=1))]
        times += libraries.run_ranger(IMPORTANCE, "importance")
        print_row(["Out of bag; ranger", *map(rounded, times), _lead(times)])


def compare_quantiles() -> None:
    print_header(
        "Two quantiles of each query, ms", ["Workload", "ensembles", "quantile-forest", "Lead"]
    )
    for case, (n_rows, n_queries, n_trees, leaf) in enumerate(QUANTILES):
        X, y = friedman(n_rows + n_queries)()
        old, new = (X[:n_rows], y[:n_rows]), X[n_rows:]
        ours = ensembles.RandomForestRegressor(
            n_trees, min_samples_leaf=leaf, **QUANTILE_FOREST
        ).fit(*old)
        times = [
            best_ms(partial(ensembles.forest_quantiles, ours, *old, new, levels=QUANTILE_LEVELS)),
            *libraries.run_older("quantile_forest", case),
        ]
        name = f"n={n_rows:,}, {n_queries:,} queries, {n_trees} trees, leaves of {leaf}"
        print_row([name, *map(rounded, times), _lead(times)])


def main(keys: list[str]) -> None:
    if unknown := set(keys) - set(_ALL):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(_ALL)}.")
    warnings.simplefilter("ignore")  # the peers' deprecation notices
    if forests := [key for key in keys if key in WORKLOADS]:
        compare_forests(forests)
    if "importance" in keys:
        compare_importance()
    if "quantiles" in keys and libraries.OLDER_PYTHON.exists():
        compare_quantiles()
    elif "quantiles" in keys:
        print(f"Left out, for want of {libraries.OLDER_PYTHON}: quantiles.")


if __name__ == "__main__":
    main(sys.argv[1:] or _ALL)
