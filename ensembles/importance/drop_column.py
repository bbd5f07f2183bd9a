"""Drop-column importance: fit the model again without a feature."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.scores import Comparison, predictions_for, summarise
from ensembles.importance.machinery.uncertainty import row_error
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters, targets
from ensembles.losses import Loss, read_loss
from ensembles.progress import progress
from ensembles.views import Predictor, Recipe, View, tables

_FOLDS = 5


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
    sample_weight: Any = None,
    test_weight: Any = None,
    random_state: Any = None,
) -> Importance:
    """How much the loss rises when the model is fitted again without a feature.

    It measures what no other feature can supply, at the cost of one fit for each feature.

    Parameters
    ----------
    model : estimator
        Any regressor, classifier or pipeline, fitted or not. Only copies are fitted. A pipeline
        may pick its columns by name, so there the feature is held constant instead of removed.
        A forest keeps the number of candidates at each split that it has with every feature.
    X, y : table and array-like
        The rows to fit on.
    X_test, y_test : table and array-like, optional
        The rows to measure on. Without them, one of our ensembles is measured out of bag if it
        has such rows, and any other model by five-fold cross-validation.
    loss, groups
        As in `permutation_importance`.
    cv : int, splitter or list of splits, optional
        Cross-validate in this way. An integer means that many shuffled folds.
    sample_weight, test_weight : array-like, optional
        The weights of the rows of ``X`` and of ``X_test``.
    random_state : int, generator or None
        Seeds the folds, and the model if it has no seed. All fits share one seed.

    Returns
    -------
    Importance
        The standard error covers the rows measured on, but not the fitting of the models.
    """
    if (X_test is None) != (y_test is None) or (X_test is None and test_weight is not None):
        raise ValueError("Pass both X_test and y_test, or neither and no test_weight.")
    if X_test is not None and cv is not None:
        raise ValueError("Pass either test rows or cv, not both.")
    seed = parameters.seed(random_state)
    recipe = Recipe.of(model, seed)
    alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
    alignment.require_same_order(X_test=X_test, y_test=y_test, test_weight=test_weight)
    X, names = tables.read_table(X, recipe.feature_names)
    recipe, scored = recipe.with_candidates_for(len(names)), read_groups(groups, names, X)
    classes = targets.read_labels(y, X.shape[0])[0] if recipe.is_classifier else None
    judge = read_loss(loss, classes, y, X.shape[0], sample_weight)
    fits = _Fits(recipe, X, judge)
    predict: Callable[[list[int]], Array]
    if X_test is not None:
        X_test = tables.align(X_test, X, names)
        judge = read_loss(loss, classes, y_test, X_test.shape[0], test_weight)
        predict, averaging = lambda columns: fits.on_test(columns, X_test), "test rows"
    elif cv is None and recipe.leaves_rows_out:
        predict, averaging = fits.out_of_bag, "out of bag"
    else:
        cv = _FOLDS if cv is None else cv
        from sklearn.model_selection import KFold, check_cv  # slow to import, and seldom needed

        cv = KFold(cv, shuffle=True, random_state=seed % 2**31) if isinstance(cv, int) else cv
        folds = list(check_cv(cv).split(X, judge.labels))
        judge = judge.on(np.concatenate([test for _, test in folds]))
        predict, averaging = lambda columns: fits.across(columns, folds), "cross-validation"

    increases, error = np.empty((2, len(scored)))
    with progress(len(scored) + 1, "Refitting") as bar:
        baseline = predict([])
        rows = np.flatnonzero(~np.isnan(baseline[:, 0]))
        comparison = Comparison(judge.on(rows), baseline[rows])
        for position, columns in enumerate(scored.columns):
            bar.update()
            parts = comparison.parts([predict(columns)[rows]])
            increases[position], error[position] = (
                parts.sum(),
                row_error(parts, comparison.shares)[0],
            )
    return summarise(
        scored,
        increases[None],
        error if comparison.by_row else None,
        replicates="refits",
        scaling="raw",
        original=comparison.baseline,
        measure="drop-column importance",
        loss=judge.name,
        averaging=averaging,
    )


class _Fits:
    """Predictions from copies of a model fitted without some columns."""

    def __init__(self, recipe: Recipe, X: Any, training: Loss) -> None:
        self.recipe, self.X, self.training = recipe, X, training

    def on_test(self, columns: list[int], X_test: Any) -> Array:
        model = self._fit(self._without(self.X, columns), self.training)
        return predictions_for(self.training, model, self._without(X_test, columns))

    def out_of_bag(self, columns: list[int]) -> Array:
        X = self._without(self.X, columns)
        model = self._fit(X, self.training).of_members()
        model.draws.require_left_out()
        return model.predict_out_of_bag(X)

    def across(self, columns: list[int], folds: list[tuple[Array, Array]]) -> Array:
        X, predictions = self._without(self.X, columns), []
        for train, test in folds:
            model = self._fit(tables.take_rows(X, train), self.training.on(train))
            predictions.append(predictions_for(self.training, model, tables.take_rows(X, test)))
        return np.concatenate(predictions)

    def _fit(self, X: Any, rows: Loss) -> View:
        return self.recipe.fit(X, rows.labels, rows.weights)

    def _without(self, X: Any, columns: list[int]) -> Any:
        if not columns:
            return X
        if self.recipe.may_pick_columns or len(columns) == X.shape[1]:
            return tables.mix(X, columns, self.X, np.zeros(X.shape[0], np.intp))
        return tables.take_columns(X, np.delete(np.arange(X.shape[1]), columns))
