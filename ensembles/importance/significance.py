"""p-values for importance scores, by fitting the forest to shuffled responses."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control

from ensembles.arrays import Array
from ensembles.estimators.training import Encoded
from ensembles.importance.impurity import impurity_importance
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.shuffles import shuffled_rows
from ensembles.importance.out_of_bag import oob_permutation_importance
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters, targets
from ensembles.inputs.schema import Schema
from ensembles.losses import read_loss
from ensembles.progress import progress
from ensembles.views import Predictor, Recipe, tables


def importance_test(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    measure: str | Callable[[Any, Any, Any], Importance] = "oob_permutation",
    n_permutations: int = 199,
    correction: str = "max",
    groups: Any = None,
    sample_weight: Any = None,
    random_state: Any = None,
) -> Importance:
    """Test each score against the scores of forests fitted to shuffled responses.

    This is the test of Altmann and others (2010). It is exact, for independent rows, when no
    feature matters. When some do, it is only a guide: it tends to miss weak features beside
    strong ones, and rejects for a feature that is merely correlated with a useful one.

    Parameters
    ----------
    forest : estimator
        A forest whose settings to use. It is left as it is, and need not be fitted unless it is
        scikit-learn's.
    X, y : table and array-like
        The rows to fit on.
    measure : {"oob_permutation", "impurity"} or callable, default="oob_permutation"
        The score to test, or a function of a fitted forest, ``X`` and ``y`` that returns an
        `Importance`. Impurity is quicker, but misses more features beside a strong one.
    n_permutations : int, default=199
        The number of shuffled responses. No p-value is below ``1 / (n_permutations + 1)``.
    correction : {"max", "holm", "fdr"}, default="max"
        How `adjusted_p_values` allow for testing many features. "max" compares each standardised
        score with the largest under each shuffle, stepping down (Westfall and Young), and "holm"
        is Holm's; both limit the chance of any false alarm. "fdr" is Benjamini and Hochberg's.
        The last two need many more permutations than there are features.
    groups : dict, list or "auto", optional
        As in `permutation_importance`.
    sample_weight : array-like of shape (n_rows,), optional
        A weight moves with its response.
    random_state : int, generator or None
        Seeds the shuffles, and the forest if it has no seed.

    Returns
    -------
    Importance
        The measure's result, with `p_values`, `adjusted_p_values` and `null_importances`.
    """
    n_permutations = parameters.integer("n_permutations", n_permutations, 1)
    adjust = _CORRECTIONS[parameters.option("correction", correction, _CORRECTIONS)]
    seed = parameters.seed(random_state)
    recipe = Recipe.of_members(forest, seed)
    alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
    X, names = tables.read_table(X, recipe.feature_names)
    encoded = Encoded.read(X)
    encoded = replace(encoded, schema=_named(encoded.schema, names))
    classes = targets.read_labels(y, X.shape[0])[0] if recipe.is_classifier else None
    labels = read_loss(None, classes, y, X.shape[0], None).labels
    weights = targets.read_weights(sample_weight, X.shape[0])
    if callable(measure):
        if groups is not None:
            raise ValueError("With a measure of your own, give the groups to that measure.")
    else:
        if groups is not None:
            scored = read_groups(groups, names, X)
            groups = scored.by_name(names)
        measure = _measure(measure, groups, seed)

    def score(rows: Array) -> Importance:
        refitted = recipe.fit(encoded, labels[rows], weights[rows])
        with alignment.already_warned(refitted.feature_names, X):
            return measure(refitted.model, X, labels[rows])

    rows, present = np.arange(len(labels)), weights > 0
    with progress(n_permutations, "Refitting") as bar:
        observed = score(rows)
        scores = [observed.importances_mean]
        for order in shuffled_rows(seed, n_permutations, present):
            rows[present] = order
            scores.append(score(rows).importances_mean)
            bar.update()
    table = np.array(scores)
    return replace(
        observed,
        p_values=_p_values(table),
        adjusted_p_values=adjust(table),
        null_importances=table[1:].T,
    )


def _named(schema: Schema, names: list[str]) -> Schema:
    """The schema with the names that the forest was fitted with, if the table has none."""
    return schema if schema.feature_names == names else replace(schema, names=tuple(names))


def _measure(name: str, groups: Any, seed: int) -> Callable[..., Importance]:
    if parameters.option("measure", name, ("impurity", "oob_permutation")) == "impurity":
        return lambda forest, X, y: impurity_importance(forest, groups=groups)
    return lambda forest, X, y: oob_permutation_importance(
        forest, X, y, groups=groups, random_state=seed, n_jobs=getattr(forest, "n_jobs", 1)
    )


def _p_values(scores: Array) -> Array:
    """The first row of ``scores`` is the observed one, and counts among the shuffles."""
    return (scores >= scores[0]).mean(axis=0)


def _stepping_down(p_values: Array, order: Array) -> Array:
    """Undo ``order``, letting no feature's p-value fall below that of one tested before it."""
    return np.minimum(np.maximum.accumulate(p_values), 1)[np.argsort(order)]


def _largest(scores: Array) -> Array:
    spread = scores.std(axis=0)
    standard = (scores - scores.mean(axis=0)) / np.where(spread > 0, spread, 1)
    order = np.argsort(-standard[0], kind="stable")
    largest_left = np.maximum.accumulate(standard[:, order[::-1]], axis=1)[:, ::-1]
    return _stepping_down((largest_left >= standard[0, order]).mean(axis=0), order)


def _holm(scores: Array) -> Array:
    p_values = _p_values(scores)
    order = np.argsort(p_values, kind="stable")
    return _stepping_down(p_values[order] * np.arange(len(order), 0, -1), order)


_CORRECTIONS: dict[str, Callable[[Array], Array]] = {
    "max": _largest,
    "holm": _holm,
    "fdr": lambda scores: false_discovery_control(_p_values(scores)),
}
