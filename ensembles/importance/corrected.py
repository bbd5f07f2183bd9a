"""Impurity importance measured against a shuffled copy of each feature, its shadow.

A shadow has the values of its feature, and so the same number of chances to fit noise.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.importance.machinery.shadows import Contest
from ensembles.importance.machinery.uncertainty import replicate_error
from ensembles.importance.result import Importance
from ensembles.inputs import parameters
from ensembles.views import Predictor


def corrected_impurity_importance(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    n_repeats: int = 5,
    groups: Any = None,
    sample_weight: Any = None,
    clusters: Any = None,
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
    clusters : array-like of shape (n_rows,), optional
        Labels of related rows, which the forests draw and the copies move together. The default
        is those of the forest's own fit.
    random_state : int, generator or None

    Returns
    -------
    Importance
        With one replicate for each forest. The standard error is how far chance moves the score
        of a useless feature, judged by its copies. For a useful one it is too small.
    """
    contest = Contest(forest, X, y, groups, sample_weight, clusters, random_state)
    gaps = np.subtract(*contest.play(parameters.integer("n_repeats", n_repeats, 1)))
    result = _result(gaps, "corrected impurity importance", "raw", contest)
    # A useless feature is one more shuffle, whose luck is the same in every forest.
    return replace(
        result,
        standard_error=result.standard_error * np.sqrt(len(gaps) + 1),
        degrees_of_freedom=max(1, len(gaps) - 1),
        error_covers="the luck of a useless feature",
    )


def partial_permutation_importance(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    share: float = 0.2,
    n_repeats: int = 50,
    groups: Any = None,
    sample_weight: Any = None,
    clusters: Any = None,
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
    forest, X, y, groups, sample_weight, clusters, random_state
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
    contest = Contest(forest, X, y, groups, sample_weight, clusters, random_state)
    gaps = np.subtract(*contest.play(parameters.integer("n_repeats", n_repeats, 1), share))
    return _result(np.sign(gaps), "partial permutation importance", "wins less losses", contest)


def _result(values: Array, measure: str, scaling: str, contest: Contest) -> Importance:
    return Importance(
        importances_mean=values.mean(axis=0),
        standard_error=replicate_error(values),
        error_covers="the shuffles and the trees",
        importances=values.T,
        replicates="refits",
        measure=measure,
        averaging="per_tree",
        scaling=scaling,
        feature_names=contest.groups.names,
        loss=contest.criterion,
    )
