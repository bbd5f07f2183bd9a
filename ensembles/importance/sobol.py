"""Total Sobol indices, estimated by projecting the trees (Sobol-MDA)."""

from dataclasses import replace
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.member_changes import scored_rows
from ensembles.importance.machinery.scores import Comparison, summarise
from ensembles.importance.machinery.uncertainty import REUSED_ROWS
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters
from ensembles.kernels.analysing import projection
from ensembles.losses import read_loss
from ensembles.progress import progress
from ensembles.views import MemberView, Predictor, tables, view

_CELLS_AT_ONCE = 1 << 24
_STEPS_PER_ROW = 400  # for one tree


def sobol_importance(
    forest: Predictor, X: Any, y: Any, *, groups: Any = None, n_jobs: int | None = -1
) -> Importance:
    """The share of the response's variance that only this feature explains, without refitting.

    This is the Sobol-MDA of Bénard, Da Veiga and Scornet (2022). Each tree predicts its out-of-bag
    rows as if it could not see the feature, and the score is the rise in the forest's squared error
    over the variance of ``y``. It has the target of `drop_column_importance`, so features that can
    replace each other all score low. For a classifier, the Brier score takes the place of both.

    Rows keep the weights and the clusters that they had in the fit.

    Parameters
    ----------
    forest : estimator
        A fitted forest or bag of trees, ours or scikit-learn's.
    X, y : table and array-like
        The training rows, in their order.
    groups : dict, list or "auto", optional
        Features to hide together, as in `permutation_importance`. They must not overlap.
    n_jobs : int or None, default=-1
        Threads. The result does not depend on it.

    Returns
    -------
    Importance
        ``baseline`` is the share that the forest leaves unexplained. The standard error covers the
        rows, times √2 because they also shaped the trees.
    """
    model, n_jobs = view(forest).of_members(), parameters.jobs(n_jobs)
    trees, draws = model.trees, model.draws
    draws.require_left_out()
    draws.require_means()
    alignment.require_same_order(X=X, y=y)
    X, names = tables.read_table(X, model.feature_names)
    scored, encoded = read_groups(groups, names, X), model.encode(X)
    if len(encoded) != draws.counts.shape[1]:
        model.require_training_rows(encoded)
    name = "squared_error" if model.classes is None else "brier"
    loss = read_loss(name, model.classes, y, len(encoded), draws.sample_weights, draws.clusters)
    model.require_training_rows(encoded, loss.truth)
    group_of = scored.positions(names)
    targets = loss.truth[:, None] if model.classes is None else np.eye(model.width)[loss.truth]

    rows = scored_rows(draws)
    loss, n_trees = loss.on(rows), np.count_nonzero(draws.seen[:, rows] == 0, axis=0)[:, None]
    if np.ptp(loss.truth) == 0:
        raise ValueError("y is the same in every out-of-bag row, so it has no variance to share.")
    intact = trees.average(encoded, False, n_jobs, draws.seen)[rows]
    comparison = Comparison(loss, intact, 1, len(scored))
    hide = _Projection(model, encoded, targets[:, -trees.width :], group_of, n_jobs)
    with progress(len(scored) * len(trees), "Projecting") as bar:
        for batch in hide.batches(len(scored)):
            # Of two classes the kernel follows the second, and the first moves the other way.
            changes = hide(batch, bar.update)[:, rows] / n_trees
            changes = trees.widen(changes) - trees.widen(np.zeros(trees.width))
            comparison.add(0, list(batch), (intact + each for each in changes))
            comparison.close(list(batch))

    constant = np.average(targets[rows], axis=0, weights=loss.weights)
    variance = loss.mean(loss(np.tile(constant, (len(rows), 1))))
    outcome = comparison.outcome("projections", REUSED_ROWS / variance)
    shares = replace(
        outcome, increases=outcome.increases / variance, original=outcome.original / variance
    )
    result = summarise(
        scored, [shares], [], "raw", measure="Sobol importance", loss=name, averaging="forest"
    )
    return replace(result, scaling="share of variance", error_covers="the evaluation rows")


class _Projection:
    """Sums over the trees what hiding each of some groups does to the out-of-bag predictions."""

    def __init__(
        self, model: MemberView, X: Array, targets: Array, group_of: Array, n_jobs: int | None
    ) -> None:
        self.trees, self.draws, self.X, self.group_of = model.trees, model.draws, X, group_of
        self.columns, self.targets = frozen(X.T), frozen(targets, float)
        self.kind, self.work = self.trees.step_for(X), _STEPS_PER_ROW * len(X) * len(self.trees)
        self.n_threads = threads.count_threads(n_jobs, self.work)

    def batches(self, n_groups: int) -> list[range]:
        size = max(self.n_threads, _CELLS_AT_ONCE // self.targets.size)
        return [range(n_groups)[start : start + size] for start in range(0, n_groups, size)]

    def __call__(self, batch: range, advance: Any) -> Array:
        """Groups × rows × columns. Each thread has groups of its own, so sums keep their order."""
        changes = np.zeros((len(batch), *self.targets.shape))
        slots, among = self.group_of - batch.start, np.isin(self.group_of, batch)
        n_tasks = min(self.n_threads, len(batch))
        tasks = [
            frozen(np.where(among & (slots % n_tasks == k), slots, -1)) for k in range(n_tasks)
        ]
        for span in threads.spans(len(self.trees), self.work, 1):
            trees = self.trees[span]
            sample = projection.Sample(
                self.columns,
                self.targets,
                frozen(self.draws.weighted_counts(span), float),
                frozen(self.draws.seen[span] == 0),
                frozen(trees.leaves(self.X, self.n_threads)),
            )

            def add(own: Array, packed: Any = trees.packed, sample: Any = sample) -> None:
                work = projection.allocate(packed, sample, len(batch))
                projection.add_changes(packed, self.kind, sample, own, work, changes)

            threads.run(add, tasks, self.n_threads)
            advance(len(batch) * len(trees))
        return changes
