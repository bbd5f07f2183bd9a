"""The problems on which the libraries are compared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray as Array
from sklearn import datasets


@dataclass(frozen=True)
class Workload:
    """Fully grown bootstrap trees; the rows after the first ``n_train`` are the test set."""

    name: str
    make: Callable[[], tuple[Array, Array]]
    n_train: int
    max_features: int
    n_trees: int
    classify: bool = False

    def split(self) -> tuple[Array, Array, Array, Array]:
        X, y = self.make()
        X, n = np.ascontiguousarray(X), self.n_train
        return X[:n], y[:n], X[n:], y[n:]

    def error(self, y: Array, predicted: Array) -> float:
        return float(np.mean(y != predicted if self.classify else (y - predicted) ** 2))


def _sine() -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    x = rng.random(300)
    return x[:, None], np.sin(14.2 * x + 0.2) + 1.05 * (x > 0.24) + rng.normal(0, 0.35, 300)


def friedman(n_rows: int, n_features: int = 10) -> Callable[[], tuple[Array, Array]]:
    return lambda: datasets.make_friedman1(n_rows, n_features, noise=1, random_state=0)


def _two_classes(n_rows: int, n_features: int) -> Callable[[], tuple[Array, Array]]:
    return lambda: datasets.make_classification(
        n_rows, n_features, n_informative=10, n_redundant=n_features // 25, random_state=0
    )


def _six_classes() -> tuple[Array, Array]:
    return datasets.make_classification(80_000, 20, n_informative=10, n_classes=6, random_state=0)


def _digits() -> tuple[Array, Array]:
    X, y = datasets.load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    return X[order], y[order]


WORKLOADS = {
    "sine": Workload("1-D, n=100, 50 trees", _sine, 100, 1, 50),
    "small": Workload("Friedman 1, n=500, m=10, 200 trees", friedman(2500), 500, 10, 200),
    "third": Workload("Friedman 1, n=20,000, m=3, 20 trees", friedman(40_000), 20_000, 3, 20),
    "all": Workload("Friedman 1, n=20,000, m=10, 20 trees", friedman(40_000), 20_000, 10, 20),
    "tall": Workload(
        "2 classes, n=100,000, d=50, m=7, 10 trees", _two_classes(120_000, 50), 100_000, 7, 10, True
    ),
    "wide": Workload(
        "2 classes, n=500, d=5,000, m=70, 100 trees", _two_classes(1500, 5000), 500, 70, 100, True
    ),
    "classes": Workload(
        "6 classes, n=40,000, d=20, m=4, 10 trees", _six_classes, 40_000, 4, 10, True
    ),
    "columns": Workload(
        "Friedman 1, n=5,000, d=600, m=24, 20 trees", friedman(15_000, 600), 5000, 24, 20
    ),
    "digits": Workload("Digits, n=898, m=8, 100 trees", _digits, 898, 8, 100, True),
}
# Training rows, queries, trees and the least size of a leaf.
QUANTILES = [(10_000, 2000, 50, 5), (1000, 1000, 200, 1), (50_000, 5000, 20, 20)]
QUANTILE_LEVELS = [0.05, 0.95]
QUANTILE_FOREST: dict[str, Any] = {"max_features": 3, "random_state": 0, "n_jobs": 1}
IMPORTANCE = Workload("Friedman 1, n=2,000, d=20, 200 trees", friedman(4000, 20), 2000, 6, 200)
