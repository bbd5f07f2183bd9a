"""p-values for importance scores, by fitting the forest to shuffled responses."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.estimators.training import Encoded
from ensembles.importance.impurity import impurity_importance
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.p_values import CORRECTIONS, each_alone
from ensembles.importance.machinery.shuffles import moved_rows
from ensembles.importance.out_of_bag import oob_permutation_importance
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters, targets
from ensembles.inputs.schema import Schema
from ensembles.losses import read_loss
from ensembles.progress import progress
from ensembles.views import Predictor, Recipe, clusters_for, tables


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
    clusters: Any = None,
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
    clusters : array-like of shape (n_rows,), optional
        Labels of related rows; the default is those of the forest's own fit. Each cluster takes
        the responses of another, repeated to its size. The test is then exact if the response is
        constant within clusters, or if they are equal in size and their rows in no special order.
    random_state : int, generator or None
        Seeds the shuffles, and the forest if it has no seed.

    Returns
    -------
    Importance
        The measure's result, with `p_values`, `adjusted_p_values` and `null_importances`.
    """
    n_permutations = parameters.integer("n_permutations", n_permutations, 1)
    adjust = CORRECTIONS[parameters.option("correction", correction, CORRECTIONS)]
    seed = parameters.seed(random_state)
    recipe = Recipe.of_members(forest, seed)
    alignment.require_same_order(X=X, y=y, sample_weight=sample_weight, clusters=clusters)
    X, names = tables.read_table(X, recipe.feature_names)
    encoded = Encoded.read(X)
    encoded = replace(encoded, schema=_named(encoded.schema, names))
    classes = targets.read_labels(y, X.shape[0])[0] if recipe.is_classifier else None
    labels = read_loss(None, classes, y, X.shape[0], None).labels
    weights = targets.read_weights(sample_weight, X.shape[0])
    clusters = clusters_for(forest, X, clusters)
    if callable(measure):
        if groups is not None:
            raise ValueError("With a measure of your own, give the groups to that measure.")
    else:
        if groups is not None:
            scored = read_groups(groups, names, X)
            groups = scored.by_name(names)
        measure = _measure(measure, groups, seed)

    def score(rows: Array) -> Importance:
        refitted = recipe.fit(encoded, labels[rows], weights[rows], clusters=clusters)
        with alignment.already_warned(refitted.feature_names, X):
            return measure(refitted.model, X, labels[rows])

    with progress(n_permutations, "Refitting") as bar:
        observed = score(np.arange(len(labels)))
        scores = [observed.importances_mean]
        for rows in moved_rows(seed, n_permutations, weights > 0, clusters):
            scores.append(score(rows).importances_mean)
            bar.update()
    table = np.array(scores)
    return replace(
        observed,
        p_values=each_alone(table),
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
