"""Exact partial dependence beside scikit-learn's, on one thread: `python -m benchmarks.effects`.

Both explain the same scikit-learn forest, on its training rows and at the same points. We are timed
on the imported forest, and again with the import. The feature is the one that the forest relies on
most, where a row reaches the most leaves and we gain least, or the median one.
"""

import sys
import time
from functools import partial

import numpy as np
from sklearn import ensemble, inspection

import ensembles
from benchmarks.timing import best_ms, print_header, print_row, rounded
from benchmarks.workloads import WORKLOADS, Workload

POINTS = 100  # scikit-learn's default
_ONCE_IS_ENOUGH = 5  # seconds


def compare(workload: Workload) -> None:
    X, y, _, _ = workload.split()
    kind = ensemble.RandomForestClassifier if workload.classify else ensemble.RandomForestRegressor
    forest = kind(workload.n_trees, max_features=workload.max_features, random_state=0, n_jobs=-1)
    forest.fit(X, y).set_params(n_jobs=1)
    imported = ensembles.from_sklearn(forest)
    ranked = np.argsort(-forest.feature_importances_).tolist()
    for feature, rank in {ranked[len(ranked) // 2]: "median", ranked[0]: "top"}.items():
        ours = partial(ensembles.partial_dependence, X=X, feature=feature, grid=POINTS, n_jobs=1)
        effect = ours(imported)
        theirs = partial(
            inspection.partial_dependence,
            forest,
            X,
            [feature],
            custom_values={feature: effect.grid},
            method="brute",
        )
        start = time.perf_counter()
        expected = theirs()["average"].T
        seconds = time.perf_counter() - start
        found = effect.average.reshape(len(expected), -1)[:, -expected.shape[1] :]
        np.testing.assert_allclose(found, expected, atol=1e-9)
        slow = 1e3 * seconds if seconds > _ONCE_IS_ENOUGH else best_ms(theirs)
        fast, whole = best_ms(partial(ours, imported)), best_ms(partial(ours, forest))
        figures = slow, fast, slow / fast, whole, slow / whole
        print_row([workload.name, rank, len(expected), *map(rounded, figures)])


def main() -> None:
    columns = ["Workload", "Feature", "Points", "scikit-learn, brute", "ensembles", "Ratio"]
    print_header("Partial dependence, ms", [*columns, "With the import", "Ratio"])
    for name in sys.argv[1:] or WORKLOADS:
        compare(WORKLOADS[name])


if __name__ == "__main__":
    main()
