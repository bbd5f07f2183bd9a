"""Permutation importance on each member's out-of-bag rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.estimators.draws import Draws
from ensembles.importance.aggregation import LOSS_SCALINGS, loss_increases
from ensembles.importance.machinery.cells import read_conditional
from ensembles.importance.machinery.groups import Groups, read_groups
from ensembles.importance.machinery.member_changes import Block, OutOfBag, left_out
from ensembles.importance.machinery.model_changes import Advance, shifted
from ensembles.importance.machinery.scores import Comparison, summarise
from ensembles.importance.machinery.shuffles import (
    Batch,
    batches,
    draw,
    require_rearrangement,
    shuffle_keys,
)
from ensembles.importance.machinery.uncertainty import row_error
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters
from ensembles.kernels.analysing.reroute import tally
from ensembles.losses import Loss, read_loss
from ensembles.progress import progress
from ensembles.views import Predictor, tables, view


def oob_permutation_importance(
    forest: Predictor,
    X: Any,
    y: Any,
    *,
    loss: Any = None,
    averaging: str = "per_tree",
    scaling: str = "raw",
    n_repeats: int = 1,
    groups: Any = None,
    conditional: bool | float = False,
    shuffles: Any = None,
    random_state: Any = None,
    n_jobs: int | None = -1,
) -> Importance:
    """Breiman's importance: shuffle a feature among the rows that each tree did not see.

    Rows keep the weights that they had in the fit.

    Parameters
    ----------
    forest : estimator
        A fitted forest or bagged ensemble of ours, or a scikit-learn forest.
    X, y : table and array-like
        The training rows, in their order.
    loss, groups, conditional, random_state, n_jobs
        As in `permutation_importance`.
    averaging : {"per_tree", "pooled", "forest"}, default="per_tree"
        Average the trees' increases in loss equally; weigh them by their numbers of out-of-bag
        rows; or take the increase in the loss of the forest's out-of-bag predictions.
    scaling : {"raw", "sd", "standard_error", "ratio"}, default="raw"
        Divide by nothing; by the standard deviation of the trees' increases; by their standard
        error, as R's randomForest does, which grows with the number of trees and is no z-score;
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
        ``averaging="forest"``. The standard error of a raw score treats the rows as a test set;
        it leaves out that they also shaped the trees.
    """
    model = view(forest).of_members()
    draws = model.draws
    draws.require_left_out()
    parameters.option("averaging", averaging, ("per_tree", "pooled", "forest"))
    parameters.option("scaling", scaling, LOSS_SCALINGS)
    n_repeats = parameters.integer("n_repeats", n_repeats, 1)
    alignment.require_same_order(X=X, y=y)
    X, names = tables.read_table(X, model.feature_names)
    encoded = model.encode(X)
    if len(encoded) != draws.counts.shape[1]:
        model.require_training_rows(encoded)
    judge = read_loss(loss, model.classes, y, len(encoded), draws.sample_weights)
    model.require_training_rows(encoded, judge.truth)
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
    score = _score_forest if averaging == "forest" else _score_members
    with progress(len(scored) * n_repeats * len(draws.counts), "Shuffling") as bar:
        outcome = score(ensemble, judge, scored, plan, n_repeats, bar.update)
    if averaging == "per_tree":
        outcome["pooling"] = None
    elif averaging == "pooled":
        outcome["original"] = np.average(outcome["original"], weights=outcome["pooling"])
    return summarise(
        scored,
        **outcome,
        scaling=scaling,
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
        the shuffled feature's values.
    """
    draws = view(forest).of_members().draws
    draws.require_left_out()
    _, rows, firsts = left_out(draws, slice(0, None))
    donors = draw(shuffle_keys(random_state, len(draws.counts)), 0, rows, firsts)
    return np.split(donors.astype(np.intp), firsts[1:-1])


def _read_shuffles(shuffles: Any, draws: Draws, n_repeats: int) -> list[Array]:
    if len(shuffles) != len(draws.counts) or n_repeats != 1:
        raise ValueError(
            f"shuffles must hold one shuffle for each of the {len(draws.counts)} trees, with "
            "n_repeats=1."
        )
    return [
        require_rearrangement(donors, left_out(draws, slice(b, b + 1))[1], f"shuffles[{b}]")
        for b, donors in enumerate(shuffles)
    ]


def _expected_credit(loss: Loss, times_out: Array) -> Array:
    """The weight that each row carries, as a row and as a donor, over the times it is scored."""
    if loss.weights is None:
        return times_out
    return times_out * (loss.weights + loss.weights[loss.weights > 0].mean())


def _score_members(
    ensemble: OutOfBag,
    loss: Loss,
    groups: Groups,
    plan: Iterable[Batch],
    n_repeats: int,
    advance: Advance,
) -> dict[str, Any]:
    """Each member's increase in its own loss."""
    n_members, n_rows = ensemble.draws.counts.shape
    weights = np.ones(n_rows) if loss.weights is None else loss.weights
    original, sizes = np.zeros((2, n_members))
    summed, error = np.empty((n_members, len(groups))), np.empty(len(groups))
    by_row = True
    for batch in plan:
        totals = np.zeros((n_members, len(batch.columns)))
        credits, times_out = np.zeros((len(batch.columns), n_rows)), np.zeros(n_rows)
        for repeat in range(n_repeats):
            for block in ensemble.blocks(batch, repeat):
                advance((block.span.stop - block.span.start) * len(batch.columns))
                if not len(block.rows):
                    continue
                own = weights[block.rows]
                before = loss(block.before, block.rows)
                if by_row := before.ndim == 1:
                    _add_row_losses(block, loss, before, own, totals, credits)
                else:
                    before = _add_mean_losses(block, loss, own, totals)
                if repeat == 0:
                    position, count = block.members - block.span.start, len(block.firsts) - 1
                    original[block.span] = np.bincount(position, before * own, count)
                    sizes[block.span] = np.bincount(position, own, count)
                    times_out += np.bincount(block.rows, minlength=n_rows)
        summed[:, batch.positions] = totals / n_repeats
        expected = _expected_credit(loss, times_out)
        error[batch.positions] = row_error(credits / (n_repeats * sizes.sum()), expected)
    original, summed, sizes = original[sizes > 0], summed[sizes > 0], sizes[sizes > 0]
    return {
        "increases": loss_increases(original, original[:, None] + summed, sizes),
        "error": error if by_row else None,
        "original": original / sizes,
        "pooling": sizes,
        "replicates": "trees",
    }


def _add_row_losses(
    block: Block, loss: Loss, before: Array, weights: Array, totals: Array, credits: Array
) -> None:
    if len(block.entries):
        entries = block.entries.astype(np.intp)
        increases = loss(block.after, block.rows.astype(np.intp)[entries]) - before[entries]
        if loss.weights is not None:
            increases *= weights[entries]
        pairs = block.members, block.rows, block.donors
        tally(block.entries, block.groups, increases, *pairs, totals, credits)


def _add_mean_losses(block: Block, loss: Loss, weights: Array, totals: Array) -> Array:
    """For a loss that only gives a mean: call it for each member and group in turn."""
    before = np.empty(len(block.rows))
    for member in np.flatnonzero(np.diff(block.firsts)):
        own = slice(*block.firsts[member : member + 2])
        before[own] = baseline = loss(block.before[own], block.rows[own])
        changes = np.flatnonzero((block.entries >= own.start) & (block.entries < own.stop))
        for group in np.unique(block.groups[changes]):
            changed, after = changes[block.groups[changes] == group], block.before[own].copy()
            after[block.entries[changed] - own.start] = block.after[changed]
            increase = loss(after, block.rows[own]) - baseline
            totals[block.span.start + member, group] += increase * weights[own].sum()
    return before


def _score_forest(
    ensemble: OutOfBag,
    loss: Loss,
    groups: Groups,
    plan: Iterable[Batch],
    n_repeats: int,
    advance: Advance,
) -> dict[str, Any]:
    """The increase in the loss of the out-of-bag predictions, each member shuffled on its own."""
    counts = ensemble.draws.seen
    times_out = len(counts) - np.count_nonzero(counts, axis=0)
    scored = np.flatnonzero(times_out * (1 if loss.weights is None else loss.weights))
    baseline = ensemble.members.average(ensemble.X, ensemble.vote, ensemble.n_jobs, counts)[scored]
    comparison = Comparison(loss.on(scored), baseline)
    increases, error = np.empty((n_repeats, len(groups))), np.empty(len(groups))
    for batch in plan:
        credits = np.zeros((len(batch.columns), len(scored)))
        for repeat in range(n_repeats):
            changes = np.zeros((ensemble.width, len(batch.columns), len(times_out)))
            for block in ensemble.blocks(batch, repeat):
                cells = block.groups.astype(np.intp) * len(times_out) + block.rows[block.entries]
                steps = block.after - block.before[block.entries]
                for change, step in zip(changes, steps.T, strict=True):
                    np.add.at(change.reshape(-1), cells, step)
                advance((block.span.stop - block.span.start) * len(batch.columns))
            means = (changes[:, :, scored] / times_out[scored]).transpose(1, 2, 0)
            parts = comparison.parts(shifted(baseline, change) for change in means)
            increases[repeat, batch.positions] = parts.sum(axis=1)
            credits += parts
        # A prediction averages over many donors, whose own small part in the error is left out.
        error[batch.positions] = row_error(credits / n_repeats, comparison.shares)
    return {
        "increases": increases,
        "error": error if comparison.by_row else None,
        "original": comparison.baseline,
        "replicates": "shuffles",
    }
