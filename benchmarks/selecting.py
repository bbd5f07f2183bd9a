"""Sobol importance and feature selection, on one thread: `python -m benchmarks.selecting`.

BorutaPy runs until it has decided on every feature, or for 100 rounds. Ours takes a fixed number of
rounds, so the two are also compared for each forest that they fit.
"""

import time
from functools import partial

import numpy as np
from boruta import BorutaPy
from sklearn import ensemble

import ensembles
from benchmarks.timing import best_ms, print_header, print_row, rounded
from benchmarks.workloads import friedman

N_TREES, N_FEATURES = 100, 20


def compare_with_dropping(n_rows: int, leaf: int) -> None:
    X, y = friedman(n_rows, N_FEATURES)()
    forest = ensembles.RandomForestRegressor(N_TREES, min_samples_leaf=leaf, random_state=0)
    forest.set_params(n_jobs=1).fit(X, y)
    slow = best_ms(partial(ensembles.drop_column_importance, forest, X, y))
    fast = best_ms(partial(ensembles.sobol_importance, forest, X, y, n_jobs=1))
    print_row([f"{n_rows:,}", leaf, *map(rounded, (slow, fast, slow / fast))])


def compare_with_boruta(n_rows: int, depth: int | None) -> None:
    X, y = friedman(n_rows, N_FEATURES)()
    settings = {"max_depth": depth, "max_features": 1 / 3, "random_state": 0, "n_jobs": 1}
    boruta = BorutaPy(ensemble.RandomForestRegressor(**settings), N_TREES, random_state=0)
    start = time.perf_counter()
    boruta.fit(X, y)
    slow = 1e3 * (time.perf_counter() - start)
    forest = ensembles.RandomForestRegressor(N_TREES).set_params(**settings)
    select = partial(ensembles.select_features, forest, X, y, random_state=0)
    fast, ours = best_ms(select), select()
    # The first line of BorutaPy's history is empty.
    rounds = len(boruta.importance_history_) - 1, ours.shadow_importances.shape[1]
    cells = [
        f"{rounded(ms)} ({n_rounds}, {np.count_nonzero(support)})"
        for ms, n_rounds, support in zip(
            (slow, fast), rounds, (boruta.support_, ours.support), strict=True
        )
    ]
    ratios = slow / fast, slow / fast * rounds[1] / rounds[0]
    print_row([f"{n_rows:,}", depth or "Full", *cells, *map(rounded, ratios)])


def main() -> None:
    problem = f"Friedman 1, d={N_FEATURES}, {N_TREES} trees"
    print_header(
        f"Sobol importance, ms: {problem}", ["Rows", "Leaves", "Drop-column", "Sobol", "Ratio"]
    )
    for n_rows, leaf in [(500, 1), (5000, 1), (5000, 5)]:
        compare_with_dropping(n_rows, leaf)
    print_header(
        f"Selection, ms (forests, features selected): {problem}",
        ["Rows", "Depth", "BorutaPy", "ensembles", "Ratio", "For each forest"],
    )
    for n_rows, depth in [(300, None), (2000, 5)]:
        compare_with_boruta(n_rows, depth)


if __name__ == "__main__":
    main()
