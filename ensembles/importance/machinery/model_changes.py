"""What a whole model predicts when each group of features is shuffled in turn."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.importance.machinery.scores import predictions_for
from ensembles.importance.machinery.shuffles import Batch
from ensembles.kernels.analysing import reroute
from ensembles.losses import Loss
from ensembles.views import MemberView, View, tables

STEPS_PER_ROW = 100  # for one tree, detours included
_DECIMALS = 13
Advance = Callable[[float], Any]


class AnyModel:
    """Predicts again from a shuffled copy of the table."""

    def __init__(self, model: View, X: Any, loss: Loss) -> None:
        self.model, self.X, self.loss = model, X, loss
        self.baseline = predictions_for(loss, model, X)

    def predictions(self, batch: Batch, shuffles: list[Array], advance: Advance) -> Iterator[Array]:
        """For each shuffle, one array for each group."""
        for donors in shuffles:
            for columns in batch.columns:
                mixed = tables.mix(self.X, columns, self.X, donors)
                yield predictions_for(self.loss, self.model, mixed)
                advance(1)


class Forest:
    """Walks only the detours, and adds the change that they make."""

    def __init__(self, model: MemberView, X: Any, n_jobs: int | None) -> None:
        X = model.encode(X)
        self.trees, self.vote, self.X, self.n_jobs = model.trees, model.vote, X, n_jobs
        self.kind = self.trees.step_for(X)
        self.rows = frozen(np.arange(len(X)), np.uint32)
        self.baseline = self.trees.average(X, self.vote, n_jobs)

    def predictions(self, batch: Batch, shuffles: list[Array], advance: Advance) -> Iterator[Array]:
        """For each shuffle, one array for each group."""
        trees, n_groups, n_rows = self.trees, len(batch.columns), len(self.X)
        model = trees.packed, self.X.reshape(-1), self.kind, self.vote
        group_of, donors = batch.group_of(self.X.shape[1]), frozen(np.column_stack(shuffles))
        changes = np.zeros((n_rows, n_groups, len(shuffles), trees.width))

        def add(span: slice) -> None:
            work = reroute.allocate(n_groups, len(shuffles))
            before = np.empty((len(work.leaves), trees.width))
            shuffle = group_of, self.rows[span], donors[span]
            reroute.add_changes(*model, *shuffle, work, before, changes[span])
            advance(n_groups * len(shuffles) * (span.stop - span.start) / n_rows)

        # A tree that outgrows the cache is many times slower, and Ctrl-C must not wait for it.
        steps = np.clip(len(trees.packed.splits) / len(trees) / 50, STEPS_PER_ROW, 2000)
        work = float(steps) * len(trees) * donors.size
        threads.run_spans(add, n_rows, work, self.n_jobs)
        for repeat, group in np.ndindex(len(shuffles), n_groups):
            yield shifted(self.baseline, changes[:, group, repeat] / len(trees))


def shifted(baseline: Array, change: Array) -> Array:
    """Predictions after a change, which for two classes may be that of the second alone."""
    if baseline.shape[1] == 1:
        return baseline + change
    if change.shape[1] == 1:
        change = change * [-1.0, 1.0]
    # Adding a change rounds differently from averaging afresh, which would break tied votes.
    shares = np.round(baseline + change, _DECIMALS)
    return np.where(change.any(axis=1, keepdims=True), shares, baseline)
