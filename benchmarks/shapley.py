"""Shapley values beside every installed peer, on one thread: `python -m benchmarks.shapley`.

All explain the same scikit-learn forest, except XGBoost, which explains a forest of its own with
the same settings. Times are therefore given for each row and node. Arguments name the workloads.
"""

import contextlib
import importlib
import io
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from threadpoolctl import threadpool_limits

import ensembles
from benchmarks import libraries
from benchmarks.timing import print_header, print_row, rounded
from benchmarks.workloads import WORKLOADS, Workload, friedman
from ensembles.arrays import Array

_BACKGROUND_ROWS = 100
# For the peers that take one row at a time, and so gain nothing from more.
_FEW_ROWS = 100
_AGREEMENT = 1e-4  # some peers keep single precision


def _two_classes() -> tuple[Array, Array]:
    return datasets.make_classification(5000, 50, n_informative=10, random_state=0)


def _friedman_2() -> tuple[Array, Array]:
    return datasets.make_friedman2(4000, noise=100, random_state=0)


def _linear() -> tuple[Array, Array]:
    return datasets.make_regression(13_000, 15, noise=20, random_state=0)


# Each with its limit on depth. The rows that were not trained on are explained.
CASES = {
    "full": (Workload("Friedman 1, n=2,000, d=10", friedman(3000), 2000, 3, 5), None),
    "large": (Workload("Friedman 1, n=10,000, d=30", friedman(11_000, 30), 10_000, 10, 1), None),
    "shallow": (Workload("Friedman 1, d=20, depth 6", friedman(7000, 20), 5000, 6, 50), 6),
    "narrow": (Workload("Friedman 2, n=3,000, d=4", _friedman_2, 3000, 1, 3), None),
    "classes": (Workload("2 classes, n=4,000, d=50", _two_classes, 4000, 7, 10, True), None),
    "many": (Workload("Linear, d=15, depth 8, 10,000 rows", _linear, 3000, 5, 10), 8),
    "digits": (Workload("Digits, 10 classes", WORKLOADS["digits"].make, 898, 8, 10, True), None),
}


@dataclass(frozen=True)
class Case:
    """A fitted forest, the rows to explain and, for interventional values, a background."""

    workload: Workload
    forest: Any
    X: Array
    background: Array | None

    @property
    def n_nodes(self) -> int:
        return sum(tree.tree_.node_count for tree in self.forest.estimators_)


# A call that returns values, and its rows × nodes; None if a library has no such method. Whatever
# a peer can prepare without the rows is left out of its time.
Prepared = tuple[Callable[[], Any], int] | None


def _ours(case: Case) -> Prepared:
    def explain() -> Array:
        return ensembles.shapley_values(model, case.X, case.background, n_jobs=1).values

    model = ensembles.from_sklearn(case.forest)
    return explain, len(case.X) * case.n_nodes


def _shap(case: Case) -> Prepared:
    explainer = importlib.import_module("shap").TreeExplainer(case.forest, case.background)
    X = case.X[:_FEW_ROWS]
    return lambda: explainer.shap_values(X, check_additivity=False), len(X) * case.n_nodes


def _shapiq(case: Case) -> Prepared:
    mode = "pathdependent" if case.background is None else "interventional"
    explainer = importlib.import_module("shapiq").TreeExplainer(
        case.forest, mode=mode, reference_dataset=case.background, backend="shapiq"
    )
    X = case.X[:_FEW_ROWS]
    explainer.explain(X[0])
    features = [(j,) for j in range(X.shape[1])]

    def explain() -> Array:
        return np.array([[*map(explainer.explain(row).__getitem__, features)] for row in X])

    return explain, len(X) * case.n_nodes


def _woodelf(case: Case) -> Prepared:
    background = None if case.background is None else pd.DataFrame(case.background).add_prefix("x")
    explainer = importlib.import_module("woodelf").WoodelfExplainer(case.forest, background)
    X = pd.DataFrame(case.X).add_prefix("x")
    return lambda: explainer.shap_values(X, verbose=False), len(X) * case.n_nodes


def _xgboost(case: Case) -> Prepared:
    if case.background is not None:
        return None
    xgboost, (X, y, _, _) = importlib.import_module("xgboost"), case.workload.split()
    settings = {
        "num_parallel_tree": case.workload.n_trees,
        "max_depth": case.forest.max_depth or 0,
        "colsample_bynode": case.workload.max_features / X.shape[1],
        "subsample": 0.632,
        "learning_rate": 1,
        "reg_lambda": 0,
        "nthread": 1,
    }
    forest = xgboost.train(settings, xgboost.DMatrix(X, y), 1)
    n_nodes = sum(tree.count("\n") for tree in forest.get_dump())
    rows = xgboost.DMatrix(case.X, nthread=1)
    return lambda: forest.predict(rows, pred_contribs=True), len(case.X) * n_nodes


PEERS = {"xgboost": _xgboost, "shapiq": _shapiq, "woodelf": _woodelf, "shap": _shap}


def _measure(call: Callable[[], Any], size: int) -> tuple[float, Array]:
    """The least processor time in ns for each row and node, of up to five runs; and the values."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            values = call()
        times.append(time.process_time() - start)
    return 1e9 * min(times) / size, np.asarray(values)


def _agrees(theirs: Array, ours: Array) -> bool:
    """Whether a peer's values are ours, for all classes or for the only one that it explains."""
    ours = ours[: len(theirs)]
    forms = [ours] if ours.ndim == theirs.ndim else np.moveaxis(ours, -1, 0)
    return any(np.abs(theirs - form).max() <= _AGREEMENT * np.abs(form).max() for form in forms)


def _compare(case: Case, peers: list[str]) -> list[str]:
    prepared = _ours(case)
    assert prepared is not None
    prepared[0]()
    own, values = _measure(*prepared)
    cells, times = [], []
    for name in PEERS:
        if name not in peers or (prepared := PEERS[name](case)) is None:
            cells.append("—")
            continue
        taken, theirs = _measure(*prepared)
        notes = "†" * (theirs.ndim < values.ndim and values.shape[2] > 2)
        notes += "‡" * (name != "xgboost" and not _agrees(theirs, values))
        cells.append(rounded(taken) + notes)
        times += [taken] * ("†" not in notes)
    return [rounded(own), *cells, f"{min(times) / own:.1f}×" if times else "—"]


def _installed() -> list[str]:
    distributions, found = metadata.packages_distributions(), []
    for name in PEERS:
        if name in distributions:
            found.append(name)
        print(name, metadata.version(distributions[name][0]) if name in found else "is missing")
    return found


def main(keys: list[str]) -> None:
    if unknown := set(keys) - set(CASES):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(CASES)}.")
    warnings.simplefilter("ignore")  # the peers' deprecation notices
    peers = _installed()
    for kind, n_background in (("Path-dependent", 0), ("Interventional", _BACKGROUND_ROWS)):
        print_header(f"{kind}, ns for each row and node", ["Workload", "ensembles", *PEERS, "Lead"])
        for workload, depth in map(CASES.__getitem__, keys):
            X, y, rows, _ = workload.split()
            # Rounded as scikit-learn rounds them, so that every peer takes the same branches.
            X, rows = (table.astype(np.float32).astype(float) for table in (X, rows))
            forest = libraries.forest_from("sklearn.ensemble", workload).set_params(max_depth=depth)
            case = Case(
                workload, forest.fit(X, y), rows, X[:n_background] if n_background else None
            )
            with threadpool_limits(1):
                print_row([workload.name, *_compare(case, peers)])
    print("\n† For one class only, so not counted in the lead. ‡ Its values differ from ours.")


if __name__ == "__main__":
    main(sys.argv[1:] or [*CASES])
