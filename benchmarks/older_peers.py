"""Time one peer that needs an older Python, on one case, and print the numbers on one line.

That Python cannot import `ensembles`, so nothing that this module imports may do so.
"""

import importlib
import sys
import warnings
from dataclasses import astuple

import numpy as np

from benchmarks.libraries import Timing, like_sklearn
from benchmarks.timing import best_ms
from benchmarks.workloads import (
    QUANTILE_FOREST,
    QUANTILE_LEVELS,
    QUANTILES,
    WORKLOADS,
    Workload,
    friedman,
)


def _onedal(workload: Workload) -> Timing:
    importlib.import_module("daal4py").daalinit(1)
    return like_sklearn("sklearnex.ensemble", workload)


def _snapml(workload: Workload) -> Timing:
    return like_sklearn("snapml", workload)


def _ydf(workload: Workload) -> Timing:
    ydf = importlib.import_module("ydf")
    ydf.verbose(0)
    X, y, X_test, y_test = workload.split()
    train, test = (
        {f"x{j}": column for j, column in enumerate(table.T.astype(np.float32, order="C"))}
        for table in (X, X_test)
    )
    learner = ydf.RandomForestLearner(
        label="y",
        task=ydf.Task.CLASSIFICATION if workload.classify else ydf.Task.REGRESSION,
        num_trees=workload.n_trees,
        # On one thread YDF tries one feature more than it is asked to.
        num_candidate_attributes=max(
            1, workload.max_features - (workload.max_features < len(train))
        ),
        max_depth=-1,
        min_examples=1,
        compute_oob_performances=False,
        num_threads=1,
    )
    models = []
    fit_ms = best_ms(lambda: models.append(learner.train(train | {"y": y})))
    model = models[-1]
    predict_ms = best_ms(lambda: model.predict(test, num_threads=1))
    predicted = model.predict_class(test).astype(int) if workload.classify else model.predict(test)
    return Timing(fit_ms, predict_ms, workload.error(y_test, predicted))


def _quantile_forest(n_rows: int, n_queries: int, n_trees: int, leaf: int) -> float:
    X, y = friedman(n_rows + n_queries)()
    forest = importlib.import_module("quantile_forest").RandomForestQuantileRegressor(
        n_trees, min_samples_leaf=leaf, max_samples_leaf=None, **QUANTILE_FOREST
    )
    forest.fit(X[:n_rows], y[:n_rows])
    return best_ms(lambda: forest.predict(X[n_rows:], QUANTILE_LEVELS))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' deprecation notices
    peer, case = sys.argv[1:]
    if peer == "quantile_forest":
        print(_quantile_forest(*QUANTILES[int(case)]))
    else:
        forests = {"oneDAL": _onedal, "Snap ML": _snapml, "YDF": _ydf}
        print(*astuple(forests[peer](WORKLOADS[case])))
