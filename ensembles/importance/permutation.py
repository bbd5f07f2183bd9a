"""Permutation importance of any fitted model, on any rows."""

from itertools import islice
from typing import Any

import numpy as np

from ensembles.arrays import frozen
from ensembles.importance.aggregation import LOSS_SCALINGS
from ensembles.importance.machinery import model_changes
from ensembles.importance.machinery.cells import read_conditional
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.scores import Comparison, summarise
from ensembles.importance.machinery.shuffles import (
    batches,
    draw,
    require_rearrangement,
    rounds,
    shuffle_keys,
)
from ensembles.importance.machinery.uncertainty import row_error, without_double_count
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters
from ensembles.losses import read_loss
from ensembles.progress import progress
from ensembles.views import Predictor, tables, view


def permutation_importance(
    model: Predictor,
    X: Any,
    y: Any,
    *,
    loss: Any = None,
    n_repeats: int = 5,
    groups: Any = None,
    conditional: bool | float = False,
    scaling: str = "raw",
    sample_weight: Any = None,
    shuffles: Any = None,
    random_state: Any = None,
    n_jobs: int | None = -1,
) -> Importance:
    """How much a fitted model's loss rises when a feature's values are shuffled among the rows.

    Parameters
    ----------
    model : estimator
        Any fitted regressor, classifier or pipeline. Trees and forests take a much faster route.
    X, y : table and array-like
        The rows to measure on. Held-out rows show what the model's accuracy depends on; training
        rows also credit features through which it memorised noise.
    loss : str or callable, optional
        "squared_error" (the default) or "absolute_error" for a regressor; "misclassification"
        (the default), "brier" or "log_loss" for a classifier. Or ``loss(y, predicted)``, lower
        being better, which returns one value for each row or one in all; a classifier passes it
        probabilities, with a column for each of ``classes_``.
    n_repeats : int, default=5
        The number of shuffles.
    groups : dict or list, optional
        Features to shuffle together, by name or position: ``{"size": ["height", "weight"]}`` or
        ``[["height", "weight"], "age"]``. Only these are scored, unless the list ends in ``...``,
        which stands for every other feature on its own. Groups may overlap. A number that
        names a column means that column, not the position.
        "auto" means ``correlated_groups(X)``.
    conditional : bool or float, default=False
        Shuffle a feature only among rows that are alike in the features associated with it, to
        measure what it adds to them. A number sets the least association that counts; True is 0.2.
    scaling : {"raw", "sd", "standard_error", "ratio"}, default="raw"
        Divide the increase by nothing, by its standard deviation or standard error over the
        shuffles, or by the loss before shuffling.
    sample_weight : array-like of shape (n_rows,), optional
        Weighs each row's loss. A row of weight 0 is treated as absent.
    shuffles : array-like of shape (n_repeats, n_rows), optional
        Use these in place of random ones: row ``i`` takes its value from row ``shuffles[r][i]``.
    random_state : int, generator or None
    n_jobs : int or None, default=-1
        Threads for walking trees. The result does not depend on it.

    Returns
    -------
    Importance
        With one replicate for each shuffle. The standard error of a raw score covers the choice
        of rows as well as the shuffles, but not the fitting of the model.
    """
    fitted, n_jobs = view(model), parameters.jobs(n_jobs)
    parameters.option("scaling", scaling, LOSS_SCALINGS)
    alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
    X, names = tables.read_table(X, fitted.feature_names)
    scored = read_groups(groups, names, X)
    judge = read_loss(loss, fitted.classes, y, X.shape[0], sample_weight)
    if judge.weights is not None and not judge.weights.all():
        if shuffles is not None:
            raise ValueError("With shuffles=, leave out the rows of weight 0 yourself.")
        present = np.flatnonzero(judge.weights)
        X, judge = tables.take_rows(X, present), judge.on(present)
    if X.shape[0] < 2:
        raise ValueError("Shuffling needs at least two rows.")

    rows, firsts = frozen(np.arange(X.shape[0]), np.uint32), frozen([0, X.shape[0]])
    if shuffles is not None:
        shuffles = [require_rearrangement(each, rows, "Each of shuffles") for each in shuffles]
    n_repeats = parameters.integer("n_repeats", n_repeats if shuffles is None else len(shuffles), 1)
    strata = read_conditional(conditional, X, shuffles)
    keys = shuffle_keys(random_state, 1)
    predictor = (
        model_changes.Forest(fitted.of_members(), X, n_jobs)
        if fitted.has_trees
        else model_changes.AnyModel(fitted, X, judge)
    )
    comparison = Comparison(judge, predictor.baseline)
    increases, error = np.empty((n_repeats, len(scored))), np.empty(len(scored))
    with progress(increases.size, "Shuffling") as bar:
        for batch in batches(scored, predictor.baseline.size, strata):
            credits = np.zeros((len(batch.positions), len(rows)))
            for repeats in rounds(n_repeats, len(batch.positions) * predictor.baseline.size):
                drawn = [
                    shuffles[r] if shuffles else draw(keys, r, rows, firsts, batch.cells)
                    for r in repeats
                ]
                predictions = predictor.predictions(batch, drawn, bar.update)
                for repeat, donors in zip(repeats, drawn, strict=True):
                    parts = comparison.parts(islice(predictions, len(batch.positions)))
                    increases[repeat, batch.positions] = parts.sum(axis=1)
                    credits += parts
                    credits[:, donors] += parts
            error[batch.positions] = row_error(
                credits / n_repeats, comparison.shares + 1 / len(rows)
            )
    return summarise(
        scored,
        increases,
        without_double_count(error, increases) if comparison.by_row else None,
        replicates="shuffles",
        scaling=scaling,
        original=comparison.baseline,
        measure="conditional " * bool(conditional) + "permutation importance",
        loss=judge.name,
        averaging="whole model",
    )
