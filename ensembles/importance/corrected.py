"""Impurity importance measured against a shuffled copy of each feature, its shadow.

A shadow has the values of its feature, and so the same number of chances to fit noise.
"""

from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.estimators.training import Encoded
from ensembles.importance.aggregation import average_decreases
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.shuffles import shuffled_rows
from ensembles.importance.machinery.uncertainty import replicate_error
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters, targets
from ensembles.inputs.schema import Schema
from ensembles.progress import progress
from ensembles.views import Predictor, Recipe, tables


def corrected_impurity_importance(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    n_repeats: int = 5,
    groups: Any = None,
    sample_weight: Any = None,
    random_state: Any = None,
) -> Importance:
    """A feature's decrease in impurity, less that of a copy with its rows shuffled.

    This is the measure of Nembrini, König and Wright (2018). It is centred on zero for noise,
    however many values the noise has. The forests that compete with copies are thrown away.

    Parameters
    ----------
    forest : estimator
        A tree or forest whose settings to use. It is left as it is, and need not be fitted
        unless it is scikit-learn's.
    X, y : table and array-like
        The rows to fit on.
    n_repeats : int, default=5
        The number of forests, each with a new shuffle.
    groups : dict, list or "auto", optional
        Features whose scores are added up, as in `permutation_importance`.
    sample_weight : array-like of shape (n_rows,), optional
    random_state : int, generator or None

    Returns
    -------
    Importance
        With one replicate for each forest. The standard error does not cover the rows.
    """
    gaps, about = _against_shadows(
        forest, X, y, 1.0, n_repeats, groups, sample_weight, random_state
    )
    return _result(gaps, "corrected impurity importance", "raw", about)


def partial_permutation_importance(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    share: float = 0.2,
    n_repeats: int = 50,
    groups: Any = None,
    sample_weight: Any = None,
    random_state: Any = None,
) -> Importance:
    """How reliably a feature beats, in impurity, a copy with some of its rows shuffled.

    The score is the share of the forests in which the feature wins, less the share in which its
    copy does: from −1 to 1, and centred on zero for noise. Every clearly useful feature scores 1,
    so it does not rank those.

    Deng, Runger and Tuv (2011) proposed a partial permutation test, pForest, against the bias
    towards many-valued features. The contest, its score and the defaults here are this library's
    own choices. They have not been checked against that paper's algorithm, and may differ from it.

    Parameters
    ----------
    forest, X, y, groups, sample_weight, random_state
        As in `corrected_impurity_importance`.
    share : float, default=0.2
        The share of the rows that are shuffled among themselves in the copies.
    n_repeats : int, default=50
        The number of forests, each with a new choice of rows.

    Returns
    -------
    Importance
        With one replicate for each forest. The standard error does not cover the rows.
    """
    if not 0 < share <= 1:
        raise ValueError(f"share must lie in (0, 1]; got {share!r}.")
    gaps, about = _against_shadows(
        forest, X, y, share, n_repeats, groups, sample_weight, random_state
    )
    return _result(np.sign(gaps), "partial permutation importance", "wins less losses", about)


def _against_shadows(
    forest: Predictor,
    X: Any,
    y: Any,
    share: float,
    n_repeats: int,
    groups: Any,
    sample_weight: Any,
    random_state: Any,
) -> tuple[Array, dict[str, Any]]:
    """Each group's decrease less its shadow's (repeats × groups), and the names that go with it."""
    seed, n_repeats = parameters.seed(random_state), parameters.integer("n_repeats", n_repeats, 1)
    recipe = Recipe.of_members(forest, seed)
    alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
    X, names = tables.read_table(X, recipe.feature_names)
    scored, table, d = read_groups(groups, names, X), Encoded.read(X), len(names)
    recipe = recipe.with_candidates_for(d).with_columns_twice()
    encodings = {j + shift: e for j, e in table.schema.encodings.items() for shift in (0, d)}
    present = targets.read_weights(sample_weight, X.shape[0]) > 0
    gaps = np.empty((n_repeats, d))
    with progress(n_repeats, "Refitting") as bar:
        for repeat, order in enumerate(shuffled_rows(seed, n_repeats, present)):
            moved = order[: max(2, round(share * len(order)))]
            doubled = np.hstack([table.values, table.values])
            doubled[np.sort(moved), d:] = table.values[moved]
            both = Encoded(doubled, Schema(2 * d, None, encodings), frozen(doubled))
            model = recipe.fit(both, y, sample_weight, (seed + repeat) % 2**63).of_members()
            scores = average_decreases(model.trees.decreases(2 * d)) * model.trees.impurity_unit
            gaps[repeat] = scores[:d] - scores[d:]
            bar.update()
    return scored.total(gaps), {"feature_names": scored.names, "loss": model.criterion}


def _result(values: Array, measure: str, scaling: str, about: dict[str, Any]) -> Importance:
    return Importance(
        importances_mean=values.mean(axis=0),
        standard_error=replicate_error(values),
        error_covers="the shuffles and the trees",
        importances=values.T,
        replicates="refits",
        measure=measure,
        averaging="per_tree",
        scaling=scaling,
        **about,
    )
