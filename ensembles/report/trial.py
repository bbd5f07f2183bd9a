"""Fit a forest and two baselines in each fold, and keep what they predict for the rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import stdtrit
from sklearn.base import clone

import ensembles as en
from ensembles.arrays import Array
from ensembles.progress import progress
from ensembles.report import linear
from ensembles.report.splitting import Fold, codes
from ensembles.report.study import Study
from ensembles.row_errors import degrees_of_freedom, row_error

COVERAGE = 0.9
_TRIAL_BUDGET = 6_000_000  # cells × trees, for each size of leaf
_MOST_ROWS_FOR_LEAVES = 50_000


class Trial:
    """A forest put to the test.

    Parameters
    ----------
    study : Study
    forest : estimator
        An unfitted forest of ours.
    leaves : list of int
        The values of `min_samples_leaf` among which each fold chooses, out of bag.

    Attributes
    ----------
    truth : ndarray of shape (tested rows, 1 or classes)
        The responses, or the indicators of their classes.
    predicted : dict of ndarray
        The same as the "forest", the "linear" model and a "constant" predicted them.
    intervals : ndarray of shape (2, tested rows) or None
    forest, rows : estimator and ndarray
        The forest to interpret and its training rows: all of them, if there are several folds.
    """

    def __init__(self, study: Study, forest: Any, leaves: Sequence[int] = (1, 5, 25)) -> None:
        self.study, self._template, self._leaves = study, forest, leaves
        width, n_folds = len(study.classes), len(study.folds)
        self.targets = np.eye(width)[study.y] if width else study.y[:, None]
        self.truth = self.targets[study.tested]
        outcomes = []
        with progress(n_folds + (n_folds > 1), "Fitting") as bar:
            for fold in study.folds:
                self.forest, self.rows = self._fit(fold.train), fold.train
                outcomes.append(self._test(fold))
                bar.update()
            self.held_out = self.forest, study.folds[-1]
            if n_folds > 1:
                self.rows = np.arange(len(study.y))
                self.forest = self._fit(self.rows)
        self.predicted = {
            name: np.concatenate([each[name] for each in outcomes]) for name in outcomes[0]
        }
        self.intervals = None if width else self.predicted.pop("intervals").T

    def _fit(self, rows: Array) -> Any:
        few = self._some(rows, _MOST_ROWS_FOR_LEAVES)
        X, y, related = self.study.X.iloc[few], self.study.y[few], self.study.related(few)
        loss = "brier" if self.study.classes else "squared_error"

        n_trees = int(np.clip(_TRIAL_BUDGET // X.size, 40, 200))

        def error(leaf: int) -> float:
            forest = clone(self._template).set_params(n_estimators=n_trees, min_samples_leaf=leaf)
            return en.oob_error_curve(forest.fit(X, y, clusters=related), X, y, loss=loss).error

        forest = clone(self._template).set_params(min_samples_leaf=min(self._leaves, key=error))
        X, y = self.study.X.iloc[rows], self.study.y[rows]
        return forest.fit(X, y, clusters=self.study.related(rows))

    def _test(self, fold: Fold) -> dict[str, Array]:
        X, y, width = self.study.X, self.study.y, len(self.study.classes)
        new, few = X.iloc[fold.test], self._some(fold.train, linear.MOST_ROWS)
        outcome = {
            "forest": self.predict(self.forest, new),
            "linear": linear.predict(X.iloc[few], y[few], new, width).reshape(len(new), -1),
            "constant": np.tile(self.targets[fold.train].mean(axis=0), (len(new), 1)),
        }
        if not width:
            old = X.iloc[fold.train], y[fold.train]
            ends = en.prediction_intervals(self.forest, *old, new, COVERAGE)
            outcome["intervals"] = np.column_stack(ends)
        return outcome

    def _some(self, rows: Array, most: int) -> Array:
        """At most about this many of the rows, and some of every class."""
        if len(rows) <= most:
            return rows
        drawn = np.random.default_rng(self.study.seed).choice(rows, most, replace=False)
        if self.study.classes:
            drawn = np.append(drawn, rows[np.unique(self.study.y[rows], return_index=True)[1]])
        return np.unique(drawn)

    def predict(self, forest: Any, X: Any) -> Array:
        """In the form of `truth`, even if the forest's training rows lacked a class."""
        if not self.study.classes:
            return forest.predict(X)[:, None]
        probabilities = np.zeros((len(X), len(self.study.classes)))
        probabilities[:, forest.classes_] = forest.predict_proba(X)
        return probabilities

    def mean(self, values: Array, among: Any = slice(None)) -> tuple[float, float, float]:
        """The mean of a value of each tested row, its standard error, and its 95% margin.

        The error is the largest of those over rows, over clusters and over blocks of time.
        """
        values, rows = values[among].astype(float), self.study.tested[among]
        weights = np.ones(len(values))
        spreads: list[tuple[float, float]] = []
        groupings = [each for each in (self.study.clusters, self.study.blocks) if each is not None]
        for labels in (np.arange(len(rows)), *(codes(each[rows]) for each in groupings)):
            if labels.max() >= 4 or not spreads:
                error = row_error(values[None] / len(values), weights, labels)[0]
                spreads.append((stdtrit(degrees_of_freedom(weights, labels), 0.975) * error, error))
        margin, error = max(spreads)
        return values.mean(), error, margin
