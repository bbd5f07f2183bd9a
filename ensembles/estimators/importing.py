"""Turn fitted scikit-learn trees and forests into ours."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ensembles.arrays import Array, frozen
from ensembles.engine.sampling import COUNT
from ensembles.engine.trees import Trees, join
from ensembles.estimators import forest, tree
from ensembles.estimators.base import Model
from ensembles.estimators.draws import Draws
from ensembles.estimators.fitted import Fit
from ensembles.inputs import parameters
from ensembles.inputs.schema import Schema
from ensembles.kernels.support.layout import DEFAULT_RIGHT, SPLIT, SUMMARY, Packed
from ensembles.kernels.support.leaves import width, write_leaves

IMPORTABLE = {
    kind.__name__: kind
    for kind in (
        tree.DecisionTreeRegressor,
        tree.DecisionTreeClassifier,
        forest.RandomForestRegressor,
        forest.RandomForestClassifier,
        forest.ExtraTreesRegressor,
        forest.ExtraTreesClassifier,
    )
}


def for_unrounded_values(thresholds: Array) -> Array:
    """Thresholds that route a float64 as the given ones route it once rounded to float32."""
    below = thresholds.astype(np.float32)
    below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
    with np.errstate(over="ignore"):
        halfway = (
            below.astype(float) / 2 + np.nextafter(below, np.float32(np.inf)).astype(float) / 2
        )
        return np.where(halfway.astype(np.float32) > below, np.nextafter(halfway, -np.inf), halfway)


def _pack(source: Any, n_classes: int) -> Packed:
    """Renumber one tree so that siblings are neighbours."""
    left, right = source.children_left, source.children_right
    inner, leaves = np.flatnonzero(left >= 0), np.flatnonzero(left < 0)
    number = np.zeros(source.node_count, np.intp)
    number[left[inner]] = 1 + 2 * np.arange(len(inner))
    number[right[inner]] = number[left[inner]] + 1

    splits, summaries = np.zeros(len(number), SPLIT), np.empty(len(number), SUMMARY)
    splits["threshold"][number[inner]] = for_unrounded_values(source.threshold[inner])
    splits["left"][number[inner]] = number[left[inner]]
    flags = np.where(source.missing_go_to_left[inner], 0, DEFAULT_RIGHT)
    splits["feature"][number[inner]] = source.feature[inner] | flags
    weights = source.weighted_n_node_samples
    mass = weights * source.impurity
    summaries["weight"][number[inner]] = weights[inner]
    summaries["value"][number[inner]] = mass[inner] - mass[left[inner]] - mass[right[inner]]

    predictions = source.value[leaves, 0, -width(n_classes) :] * (n_classes != 1)
    pool = np.empty(predictions.size)
    packed = Packed(splits, summaries, pool, np.array([0, len(number)]), np.zeros(2, np.int64))
    packed.first_pooled[1] = write_leaves(
        packed, frozen(number[leaves]), frozen(weights[leaves]), frozen(predictions)
    )
    return packed


def _inbag_counts(fitted: Any, n_rows: int) -> Array:
    samples = fitted.estimators_samples_
    # The number of rows is public only by these routes.
    out_of_bag = getattr(fitted, "oob_prediction_", getattr(fitted, "oob_decision_function_", ()))
    n_rows = max(n_rows, len(out_of_bag), max(int(sample.max()) + 1 for sample in samples))
    if fitted.max_samples is None:
        n_rows = max(n_rows, len(samples[0]))
    counts = np.stack([np.bincount(sample, minlength=n_rows) for sample in samples])
    return frozen(counts, COUNT if counts.max() <= np.iinfo(COUNT).max else None)


def from_sklearn(fitted: Any, *, n_rows: int = 0) -> Model:
    """Import a fitted scikit-learn tree or forest, with its predictions and in-bag counts.

    Parameters
    ----------
    fitted : estimator
        A decision tree, random forest or extra-trees model with a single output.
    n_rows : int, optional
        The number of training rows, which scikit-learn does not publish. Needed only if
        ``max_samples`` was so small that no tree drew the last row.

    Returns
    -------
    estimator
        Our estimator of the same name, fitted. It works with every out-of-bag measure, forest
        weights and proximities. Fitting it again uses our grower and the parameters we share.
    """
    names = [
        base.__name__ for base in type(fitted).__mro__ if base.__module__.startswith("sklearn.")
    ]
    kind: Any = next((IMPORTABLE[name] for name in names if name in IMPORTABLE), None)
    if kind is None:
        raise TypeError(
            f"Expected scikit-learn's {', '.join(IMPORTABLE)}; got {type(fitted).__name__}."
        )
    check_is_fitted(fitted)
    if fitted.n_outputs_ != 1:
        raise ValueError(f"The model has {fitted.n_outputs_} outputs; only one is supported.")
    model = kind()
    model.set_params(**{k: v for k, v in fitted.get_params().items() if k in vars(model)})
    classes = getattr(fitted, "classes_", None)
    n_classes = 0 if classes is None else len(classes)
    members = getattr(fitted, "estimators_", [fitted])
    packed = join([_pack(member.tree_, n_classes) for member in members])
    draws = None
    if isinstance(model, forest.Forest):
        means = fitted.criterion != "absolute_error" and fitted.monotonic_cst is None
        counts = _inbag_counts(fitted, parameters.integer("n_rows", n_rows, 0))
        draws = Draws(counts, None, leaves_are_means=means)
    schema = Schema(fitted.n_features_in_, tuple(getattr(fitted, "feature_names_in_", ())) or None)
    model._replace_fit(Fit(schema, classes, Trees(packed, n_classes, has_categories=False), draws))
    return model
