"""Threads, latency, memory, growth and start-up: `python -m benchmarks.scaling`."""

import os
import pickle
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from operator import call
from timeit import timeit
from typing import Any

import numpy as np

import ensembles
from benchmarks.libraries import forest_from
from benchmarks.timing import best_ms, print_header, print_row, rounded
from benchmarks.workloads import WORKLOADS, friedman
from ensembles.engine import threads
from ensembles.views import view

_FEWEST_TURNS, _SECONDS_OF_TURNS = 15, 4.0
_FIRST_FIT = """
import time, numpy as np, ensembles
X = np.random.default_rng(0).random((500, 10))
ensembles.RandomForestRegressor().fit(X, X[:, 0])
print(time.time())
"""


def _node_bytes(saved: Any, forest: Any) -> float:
    return len(pickle.dumps(saved)) / sum(tree.tree_.node_count for tree in forest.estimators_)


def _speed_up(one: Callable[[], Any], two: Callable[[], Any]) -> float:
    """Taking turns keeps a machine's changing speed out of the ratio."""
    times: list[list[float]] = []
    while len(times) < _FEWEST_TURNS or np.sum(times) < _SECONDS_OF_TURNS:
        times.append([timeit(each, number=1) for each in (one, two)])
    first, second = np.min(times, axis=0)
    return first / second


def per_workload() -> None:
    columns = [
        "Fit on two threads",
        "Predict on two",
        "Two separate fits",
        "One row, µs",
        "Bytes a node",
        "With in-bag counts",
        "scikit-learn's",
    ]
    print_header("Threads, latency and size", ["Workload", *columns])
    for workload in WORKLOADS.values():
        X, y, X_test, _ = workload.split()
        one, two = (forest_from("ensembles", workload, n_jobs=n) for n in (1, 2))
        fit = _speed_up(partial(one.fit, X, y), partial(two.fit, X, y))
        predict = _speed_up(partial(one.predict, X_test), partial(two.predict, X_test))
        fits = [partial(forest_from("ensembles", workload).fit, X, y) for _ in range(2)]
        ceiling = 2 * _speed_up(fits[0], partial(threads.run, call, fits, 2))
        latency = 1e3 * best_ms(lambda: [two.predict(row[None]) for row in X_test[:200]]) / 200  # noqa: B023
        theirs = forest_from("sklearn.ensemble", workload, n_jobs=-1).fit(X, y)
        sizes = [
            _node_bytes(view(one).of_members().trees.packed, one),
            _node_bytes(one, one),
            _node_bytes(theirs, theirs),
        ]
        print_row(
            [
                workload.name,
                f"{fit:.2f}×",
                f"{predict:.2f}×",
                f"{ceiling:.2f}×",
                *map(rounded, [latency, *sizes]),
            ]
        )


def growth() -> None:
    print_header(
        "Growth: Friedman 1, m=3, 4 trees, one thread", ["Rows", "Fit, ms", "Peak memory, MB"]
    )
    for n_rows in (10_000, 100_000, 1_000_000):
        fit = partial(ensembles.RandomForestRegressor(4, n_jobs=1).fit, *friedman(n_rows)())
        tracemalloc.start()
        fit()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print_row([f"{n_rows:,}", rounded(best_ms(fit)), rounded(peak)])


def start_up() -> None:
    print_header(
        "Import and fit in a new process, s", ["Process", "Until fitted", "Until it exits"]
    )
    with tempfile.TemporaryDirectory() as cache:

        def seconds() -> tuple[float, float]:
            command, start = [sys.executable, "-c", _FIRST_FIT], time.time()
            fitted = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache})
            return float(fitted) - start, time.time() - start

        for name, runs in (("The first, which compiles", 1), ("A later one", 3)):
            print_row([name, *(f"{each:.1f}" for each in min(seconds() for _ in range(runs)))])


if __name__ == "__main__":
    per_workload()
    growth()
    start_up()
