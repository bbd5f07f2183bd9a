"""Permutation importance on each member's out-of-bag rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.estimators.draws import Draws
from ensembles.importance.aggregation import LOSS_SCALINGS
from ensembles.importance.machinery.averagings import score_forest, score_members
from ensembles.importance.machinery.cells import read_conditional
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.member_changes import OutOfBag, left_out, scored_rows
from ensembles.importance.machinery.scores import summarise, with_classes
from ensembles.importance.machinery.shuffles import (
    batches,
    draw,
    require_rearrangement,
    shuffle_keys,
)
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters
from ensembles.losses import default_for_importance, read_loss
from ensembles.progress import progress
from ensembles.views import Predictor, tables, view


def oob_permutation_importance(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    loss: Any = None,
    averaging: str | None = None,
    scaling: str = "raw",
    n_repeats: int = 1,
    groups: Any = None,
    conditional: bool | float = False,
    by_class: bool = False,
    shuffles: Any = None,
    random_state: Any = None,
    n_jobs: int | None = -1,
) -> Importance:
    """Shuffle a feature among the rows that each tree did not see, and score the forest again.

    Rows keep the weights and the clusters that they had in the fit.

    Parameters
    ----------
    forest : estimator
        A fitted forest or bagged ensemble of ours, or a scikit-learn forest.
    X, y : table and array-like
        The training rows, in their order.
    loss : str or callable, optional
        As in `permutation_importance`. Single trees are scored by squared error or
        misclassification unless this says otherwise.
    groups, conditional, by_class, random_state, n_jobs
        As in `permutation_importance`.
    averaging : {"forest", "per_tree", "pooled"}, optional
        Take the increase in the loss of the forest's out-of-bag predictions; average the trees'
        own increases equally, as Breiman did; or weigh those by their numbers of out-of-bag rows.
        The last two give useless features high scores if they are correlated. The default is
        "forest", or "per_tree" for the two scalings by a spread.
    scaling : {"raw", "sd", "standard_error", "ratio"}, default="raw"
        Divide by nothing; by the standard deviation of the trees' increases; by their standard
        error, much as R's randomForest does, which grows with the forest and is no z-score;
        or by the loss before shuffling, tree by tree if ``averaging="per_tree"``. With
        ``averaging="forest"`` the spread is that over the repeats.
    n_repeats : int, default=1
        The number of shuffles for each tree.
    shuffles : list of array-like, optional
        One shuffle for each tree, in place of random ones: its out-of-bag rows, in ascending
        order, take their values from the training rows listed. See `oob_shuffles`.

    Returns
    -------
    Importance
        With one replicate for each tree that left out a row, or for each repeat if
        ``averaging="forest"``. The standard error of a raw score treats the rows as a test set.
        For the forest it is √2 times that, because the same rows also shaped the trees.
    """
    model = view(forest).of_members()
    draws = model.draws
    draws.require_left_out()
    if averaging is None:
        averaging = "per_tree" if scaling in ("sd", "standard_error") else "forest"
    parameters.option("averaging", averaging, ("forest", "per_tree", "pooled"))
    parameters.option("scaling", scaling, LOSS_SCALINGS)
    n_repeats = parameters.integer("n_repeats", n_repeats, 1)
    alignment.require_same_order(X=X, y=y)
    X, names = tables.read_table(X, model.feature_names)
    encoded = model.encode(X)
    if len(encoded) != draws.counts.shape[1]:
        model.require_training_rows(encoded)
    judge = read_loss(loss, model.classes, y, len(encoded), draws.sample_weights, draws.clusters)
    model.require_training_rows(encoded, judge.truth)
    if averaging == "forest":
        judge = judge.on(scored_rows(draws))
    if loss is None and averaging == "forest":
        judge = default_for_importance(judge)
    losses, labels = with_classes(judge, by_class)
    scored = read_groups(groups, names, X)
    ensemble = OutOfBag(
        model,
        model.fit.for_members(X, encoded),
        shuffle_keys(random_state, len(draws.counts)),
        None if shuffles is None else _read_shuffles(shuffles, draws, n_repeats),
        parameters.jobs(n_jobs),
    )
    strata = read_conditional(conditional, X, shuffles)
    plan = batches(scored, len(encoded) * ensemble.width, strata)
    score = score_forest if averaging == "forest" else score_members
    with progress(len(scored) * n_repeats * len(draws.counts), "Shuffling") as bar:
        outcomes = score(ensemble, losses, len(scored), plan, n_repeats, bar.update)
    if averaging == "per_tree":
        outcomes = [replace(each, pooling=None) for each in outcomes]
    elif averaging == "pooled":
        outcomes = [
            replace(each, original=np.average(each.original, weights=each.pooling))
            for each in outcomes
        ]
    return summarise(
        scored,
        outcomes,
        labels,
        scaling,
        measure="conditional " * bool(conditional) + "out-of-bag permutation importance",
        loss=judge.name,
        averaging=averaging,
    )


def oob_shuffles(forest: Predictor, random_state: Any = None) -> list[Array]:
    """The shuffles that `oob_permutation_importance` makes first from the same integer seed.

    Returns
    -------
    list of ndarray
        For each tree, the training rows from which its out-of-bag rows, in ascending order, take
        the shuffled feature's values. After a weighted fit, heavy rows lend more than once.
    """
    draws = view(forest).of_members().draws
    draws.require_left_out()
    _, rows, firsts = left_out(draws, slice(0, None))
    keys = shuffle_keys(random_state, len(draws.counts))
    donors = draw(keys, 0, rows, firsts, weights=draws.sample_weights)
    return np.split(donors.astype(np.intp), firsts[1:-1])


def _read_shuffles(shuffles: Any, draws: Draws, n_repeats: int) -> list[Array]:
    if len(shuffles) != len(draws.counts) or n_repeats != 1:
        raise ValueError(
            f"shuffles must hold one shuffle for each of the {len(draws.counts)} trees, with "
            "n_repeats=1."
        )
    weighted = draws.sample_weights is not None
    return [
        require_rearrangement(
            donors, left_out(draws, slice(b, b + 1))[1], f"shuffles[{b}]", weighted
        )
        for b, donors in enumerate(shuffles)
    ]
