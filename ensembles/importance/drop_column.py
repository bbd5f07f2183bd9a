"""Drop-column importance: fit the model again without a feature."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.importance.machinery.folds import has_many_twins, read_folds
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.scores import (
    Comparison,
    predictions_for,
    summarise,
    with_classes,
)
from ensembles.importance.machinery.uncertainty import REUSED_ROWS
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters, targets
from ensembles.inputs.clusters import read_clusters
from ensembles.losses import Loss, default_for_importance, read_loss
from ensembles.progress import progress
from ensembles.views import Predictor, Recipe, View, clusters_for, tables


def drop_column_importance(
    model: Predictor,
    X: Any,
    y: Any,
    X_test: Any = None,
    y_test: Any = None,
    *,
    loss: Any = None,
    groups: Any = None,
    cv: Any = None,
    by_class: bool = False,
    sample_weight: Any = None,
    test_weight: Any = None,
    clusters: Any = None,
    test_clusters: Any = None,
    random_state: Any = None,
) -> Importance:
    """How much the loss rises when the model is fitted again without a feature.

    It measures what no other feature can supply, at the cost of one fit for each feature.

    Parameters
    ----------
    model : estimator
        Any regressor, classifier or pipeline, fitted or not. Only copies are fitted. A pipeline
        may pick its columns by name, so there the feature is held constant instead of removed.
        A forest keeps the number of candidates at each split that it has with every feature; for
        that, the feature is also held constant if the forest is inside another model.
    X, y : table and array-like
        The rows to fit on.
    X_test, y_test : table and array-like, optional
        The rows to measure on. Without them, one of our ensembles is measured out of bag if it
        has such rows, and any other model by five-fold cross-validation. So is an ensemble under
        AUC or average precision if dropping a feature would leave many rows identical.
    loss, groups, by_class
        As in `permutation_importance`.
    cv : int, splitter or list of splits, optional
        Cross-validate in this way. An integer means that many shuffled folds, of whole clusters if
        there are any. The folds' predictions are scored together. Test folds may overlap, or leave
        rows out as ``TimeSeriesSplit`` does.
    sample_weight, test_weight : array-like, optional
        The weights of the rows of ``X`` and of ``X_test``.
    clusters, test_clusters : array-like, optional
        Labels of related rows in ``X`` and in ``X_test``. The fits, the folds and the standard
        errors keep them together, and a splitter gets them as its ``groups``. The default for
        ``clusters`` is those of the model's own fit, if it was fitted on ``X``.
    random_state : int, generator or None
        Seeds the folds, and the model if it has no seed. All fits share one seed.

    Returns
    -------
    Importance
        The standard error covers the rows measured on, but not the fitting of the models. Without
        test rows it is √2 times that, because the same rows also shaped the models.
    """
    about_test = test_weight is not None or test_clusters is not None
    if (X_test is None) != (y_test is None) or (X_test is None and about_test):
        raise ValueError(
            "Pass both X_test and y_test, or neither and no test_weight or test_clusters."
        )
    if X_test is not None and cv is not None:
        raise ValueError("Pass either test rows or cv, not both.")
    seed = parameters.seed(random_state)
    recipe = Recipe.of(model, seed)
    alignment.require_same_order(X=X, y=y, sample_weight=sample_weight, clusters=clusters)
    alignment.require_same_order(
        X_test=X_test, y_test=y_test, test_weight=test_weight, test_clusters=test_clusters
    )
    X, names = tables.read_table(X, recipe.feature_names)
    recipe, scored = recipe.with_candidates_for(len(names)), read_groups(groups, names, X)
    classes = targets.read_labels(y, X.shape[0])[0] if recipe.is_classifier else None
    judge = training = read_loss(
        loss, classes, y, X.shape[0], sample_weight, clusters_for(model, X, clusters)
    )
    rows = np.arange(X.shape[0])
    ranks_rows = recipe.is_classifier and (loss is None or judge.is_joint)
    predict: Callable[[list[int]], Array]
    if X_test is not None:
        X_test = tables.align(X_test, X, names)
        rows = np.arange(X_test.shape[0])
        test_clusters = read_clusters(test_clusters, len(rows))
        judge = read_loss(loss, classes, y_test, len(rows), test_weight, test_clusters)
        predict, averaging = lambda columns: fits.on_test(columns, X_test), "test rows"
    elif cv is None and recipe.leaves_rows_out and not (ranks_rows and has_many_twins(X, scored)):
        predict, averaging = lambda columns: fits.out_of_bag(columns), "out of bag"
    else:
        folds = read_folds(cv, X, judge.labels, judge.clusters, seed)
        rows = np.concatenate([test for _, test in folds])
        predict, averaging = lambda columns: fits.across(columns, folds), "cross-validation"
    judge = judge.on(rows)
    judge = default_for_importance(judge) if loss is None else judge
    fits = _Fits(recipe, X, training, judge)

    with progress(len(scored) + 1, "Refitting") as bar:
        baseline = predict([])
        kept = np.flatnonzero(~np.isnan(baseline[:, 0]))
        losses, labels = with_classes(judge.on(kept), by_class)
        comparisons = [Comparison(each, baseline[kept], 1, len(scored)) for each in losses]
        for position, columns in enumerate(scored.columns):
            bar.update()
            without = predict(columns)[kept]
            for comparison in comparisons:
                is_floored = X_test is None and judge.is_joint
                own = _floored(without, baseline[kept], comparison.loss) if is_floored else without
                comparison.add(0, [position], [own])
                comparison.close([position], units=rows[kept])
    inflation = REUSED_ROWS if X_test is None else 1.0
    return summarise(
        scored,
        [comparison.outcome("refits", inflation) for comparison in comparisons],
        labels,
        "raw",
        measure="drop-column importance",
        loss=judge.name,
        averaging=averaging,
    )


def _floored(without: Array, baseline: Array, loss: Loss) -> Array:
    """``without``, or if it is worse than both a constant and the baseline, the worse of those.

    A model with little to go on predicts the mean of the other rows, which is low where a row's
    own response is high. A joint loss would take that for a large loss of information.
    """

    def mean_loss(predictions: Array) -> float:
        return loss.mean(loss(predictions))

    return min(without, max(np.zeros_like(baseline), baseline, key=mean_loss), key=mean_loss)


class _Fits:
    """Predictions from copies of a model fitted without some columns."""

    def __init__(self, recipe: Recipe, X: Any, training: Loss, judge: Loss) -> None:
        self.recipe, self.X, self.training, self.judge = recipe, X, training, judge

    def on_test(self, columns: list[int], X_test: Any) -> Array:
        model = self._fit(self._without(self.X, columns), self.training)
        return predictions_for(self.judge, model, self._without(X_test, columns))

    def out_of_bag(self, columns: list[int]) -> Array:
        X = self._without(self.X, columns)
        model = self._fit(X, self.training).of_members()
        model.draws.require_left_out()
        return model.predict_out_of_bag(X)

    def across(self, columns: list[int], folds: list[tuple[Array, Array]]) -> Array:
        X, predictions = self._without(self.X, columns), []
        for train, test in folds:
            model = self._fit(tables.take_rows(X, train), self.training.on(train))
            predictions.append(predictions_for(self.judge, model, tables.take_rows(X, test)))
        return np.concatenate(predictions)

    def _fit(self, X: Any, rows: Loss) -> View:
        return self.recipe.fit(X, rows.labels, rows.weights, clusters=rows.clusters)

    def _without(self, X: Any, columns: list[int]) -> Any:
        if not columns:
            return X
        if self.recipe.needs_every_column or len(columns) == X.shape[1]:
            return tables.mix(X, columns, self.X, np.zeros(X.shape[0], np.intp))
        return tables.take_columns(X, np.delete(np.arange(X.shape[1]), columns))
