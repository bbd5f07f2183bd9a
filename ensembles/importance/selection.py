"""Choose the features that are related to the response, or a small set that predicts as well."""

import math
from numbers import Real
from typing import Any

import numpy as np

from ensembles.importance.machinery.elimination import eliminate
from ensembles.importance.machinery.p_values import against_the_largest
from ensembles.importance.machinery.shadows import Contest
from ensembles.importance.selection_result import Selection
from ensembles.inputs import parameters
from ensembles.views import Predictor


def select_features(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    minimal: bool = False,
    alpha: float = 0.05,
    n_rounds: int | None = None,
    groups: Any = None,
    sample_weight: Any = None,
    clusters: Any = None,
    random_state: Any = None,
) -> Selection:
    """Select the features whose splits gain more than those of the luckiest shuffled copy.

    As in Boruta (Kursa and Rudnicki, 2010), forests are fitted to the table beside a copy with its
    rows shuffled. Here each score is first standardised by its own copies', which removes the
    advantage of many values. A feature must then beat the best copy in a share ``1 - alpha`` of the
    rounds, where Boruta asks for over half, so that noise alone seldom selects anything.

    A feature that only stands in for a useful one is related to the response, and is selected. The
    rows that made a selection flatter it: test on others, or select afresh in each fold.

    Parameters
    ----------
    forest : estimator
        A forest whose settings to use. It is left as it is, and need not be fitted unless it is
        scikit-learn's.
    X, y : table and array-like
        The rows to fit on.
    minimal : bool, default=False
        Go on to drop the least important of the selected features, again and again, and keep the
        smallest set whose out-of-bag loss is within a standard error of the best set's.
    alpha : float, default=0.05
        The chance of selecting anything when no feature is related to the response, at most.
    n_rounds : int, optional
        The number of forests; by default the fewest that ``alpha`` allows, ``1 / alpha - 1``. More
        find weaker features, and make the result steadier.
    groups : dict, list or "auto", optional
        Features that are selected together, as in `permutation_importance`.
    sample_weight, clusters, random_state
        As in `corrected_impurity_importance`.

    Returns
    -------
    Selection
    """
    if not isinstance(alpha, Real) or not 0.001 <= alpha < 1:
        raise ValueError(f"alpha must be at least 0.001 and below 1, such as 0.05; got {alpha!r}.")
    fewest = max(2, math.ceil(1 / alpha - 1e-9) - 1)
    n_rounds = parameters.integer("n_rounds", fewest if n_rounds is None else n_rounds, fewest)
    minimal = parameters.flag("minimal", minimal)
    contest = Contest(forest, X, y, groups, sample_weight, clusters, random_state)
    if minimal and not contest.recipe.leaves_rows_out:
        raise ValueError("minimal=True compares out-of-bag losses, so it needs bootstrap=True.")
    real, shadows = contest.play(n_rounds)
    # Chance gains are skewed like a chi-squared variable, whose cube root is nearly normal.
    scores = np.cbrt(np.vstack([real.mean(axis=0), shadows]))
    p_values = against_the_largest(scores)
    relevant = np.flatnonzero(p_values <= alpha + 1e-12).tolist()
    kept, path = eliminate(contest, relevant) if minimal and relevant else (relevant, [])
    names, gains = contest.groups.names, (real - shadows).mean(axis=0)
    best_first = np.argsort(-gains, kind="stable")
    return Selection(
        selected=[names[j] for j in best_first if j in kept],
        relevant=[names[j] for j in best_first if j in relevant],
        feature_names=names,
        importances=real.mean(axis=0),
        shadow_importances=shadows.T,
        p_values=p_values,
        alpha=float(alpha),
        path=path,
    )
