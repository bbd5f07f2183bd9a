"""Each library, set up to grow the same kind of forest on one thread."""

import importlib
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import best_ms
from benchmarks.workloads import WORKLOADS, Workload

OLDER_PYTHON = Path(".venv-older-peers/bin/python")


@dataclass(frozen=True)
class Timing:
    fit_ms: float
    predict_ms: float
    error: float


def forest_from(module: str, workload: Workload, **settings: Any) -> Any:
    """An unfitted forest from a module with scikit-learn's names."""
    task = "Classifier" if workload.classify else "Regressor"
    return getattr(importlib.import_module(module), f"RandomForest{task}")(
        n_estimators=workload.n_trees,
        max_features=workload.max_features,
        **{"max_depth": None, "random_state": 0, "n_jobs": 1} | settings,
    )


def like_sklearn(module: str, workload: Workload) -> Timing:
    X, y, X_test, y_test = workload.split()
    model = forest_from(module, workload)
    fit_ms = best_ms(lambda: model.fit(X, y))
    predict_ms = best_ms(lambda: model.predict(X_test))
    return Timing(fit_ms, predict_ms, workload.error(y_test, model.predict(X_test)))


def run_older(peer: str, case: str | int) -> list[float]:
    """The numbers that older_peers.py prints; it does its own timing."""
    command = [str(OLDER_PYTHON), "-m", "benchmarks.older_peers", peer, str(case)]
    return list(map(float, subprocess.check_output(command).splitlines()[-1].split()))


def _older(peer: str, workload: Workload) -> Timing:
    (key,) = (key for key, each in WORKLOADS.items() if each is workload)
    return Timing(*run_older(peer, key))


def run_ranger(workload: Workload, mode: str) -> list[float]:
    """The numbers that ranger.R prints; it does its own timing."""
    X, y, X_test, y_test = workload.split()
    with tempfile.NamedTemporaryFile() as data:
        np.column_stack([np.vstack([X, X_test]), np.append(y, y_test)]).T.tofile(data.name)
        sizes = len(X), X.shape[1], len(X_test), workload.max_features, workload.n_trees
        script = Path(__file__).with_name("ranger.R")
        command = ["Rscript", script, data.name, mode, *sizes, int(workload.classify)]
        return list(map(float, subprocess.check_output(list(map(str, command))).split()))


def has_ranger() -> bool:
    probe = ["Rscript", "-e", "library(ranger)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode
    )


def installed() -> dict[str, Callable[[Workload], Timing]]:
    """The libraries that can be measured here, ours first."""
    found: dict[str, Callable[[Workload], Timing]] = {
        "ensembles": partial(like_sklearn, "ensembles"),
        "scikit-learn": partial(like_sklearn, "sklearn.ensemble"),
    }
    if OLDER_PYTHON.exists():
        found |= {name: partial(_older, name) for name in ("oneDAL", "Snap ML", "YDF")}
    else:
        print(f"Left out, for want of {OLDER_PYTHON}: oneDAL, Snap ML and YDF.")
    if has_ranger():
        found["ranger"] = lambda workload: Timing(*run_ranger(workload, "forest"))
    else:
        print("Left out, as Rscript does not have it: ranger.")
    return found
