"""What each member of an ensemble predicts for its out-of-bag rows, before and after a shuffle."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.estimators.draws import Draws
from ensembles.importance.machinery.model_changes import STEPS_PER_ROW
from ensembles.importance.machinery.shuffles import Batch, draw
from ensembles.kernels.analysing import reroute
from ensembles.views import MemberView, tables

_CELLS_IN_A_BLOCK = 1 << 19
_ENTRIES_IN_A_BLOCK = 1 << 15


@dataclass(frozen=True)
class Block:
    """One shuffle of some members. An entry is a member and one of its out-of-bag rows."""

    span: slice
    firsts: Array  # each member's first entry
    members: Array  # for each entry: its member,
    rows: Array  # its row,
    donors: Array  # the row that lends it values,
    before: Array  # and its prediction
    entries: Array  # for each prediction that changes: its entry,
    groups: Array  # the group that was shuffled,
    after: Array  # and the new prediction


class OutOfBag:
    """An ensemble with its training rows: encoded for trees, as given for other learners."""

    def __init__(
        self, model: MemberView, X: Any, keys: Array, given: list[Array] | None, n_jobs: int | None
    ) -> None:
        self.model, self.members, self.vote, self.draws = (
            model,
            model.members,
            model.vote,
            model.draws,
        )
        self.X, self.keys, self.given, self.n_jobs = X, keys, given, n_jobs
        self.walked, self.width = model.has_trees, model.width
        self.kind = model.trees.step_for(X) if self.walked else None

    def blocks(self, batch: Batch, repeat: int) -> Iterator[Block]:
        """The blocks in the members' order, only a few of which are held at a time."""
        n_members, n_rows = self.draws.counts.shape
        cells = n_rows * len(batch.columns) * self.width
        size = max(1, min(_CELLS_IN_A_BLOCK // cells, _ENTRIES_IN_A_BLOCK // n_rows))
        size = size if self.walked else 1
        spans = [slice(b, min(b + size, n_members)) for b in range(0, n_members, size)]
        work = self.walked * STEPS_PER_ROW * n_members * n_rows // 3
        n_threads = threads.count_threads(self.n_jobs, work)
        group_of = batch.group_of(self.X.shape[1])
        wave = 1 if n_threads == 1 else 4 * n_threads
        for first in range(0, len(spans), wave):
            yield from threads.run(
                lambda span: self._block(span, batch, group_of, repeat),
                spans[first : first + wave],
                n_threads,
            )

    def _block(self, span: slice, batch: Batch, group_of: Array, repeat: int) -> Block:
        members, rows, firsts = left_out(self.draws, span)
        if self.given is None:
            donors = draw(self.keys[span], repeat, rows, firsts, batch.cells)
        else:
            donors = frozen(np.concatenate(self.given[span]), np.uint32)
        if self.walked:
            changes = self._walk(span, len(batch.columns), group_of, rows, donors, firsts)
        else:
            changes = self._predict(span, batch, rows, donors)
        return Block(span, firsts, members, rows, donors, *changes)

    def _walk(
        self, span: slice, n_groups: int, group_of: Array, rows: Array, donors: Array, firsts: Array
    ) -> tuple[Array, ...]:
        trees = self.model.trees[span]
        before = np.zeros((len(rows), trees.width))
        entries, groups = np.empty((2, len(rows) * n_groups), np.uint32)
        after = np.empty((len(entries), trees.width))
        model = trees.packed, self.X.reshape(-1), self.kind, self.vote
        shuffle = group_of, rows, donors.reshape(-1, 1), firsts
        count = reroute.list_changes(
            *model, *shuffle, reroute.allocate(n_groups, 1), before, entries, groups, after
        )
        return trees.widen(before), entries[:count], groups[:count], trees.widen(after[:count])

    def _predict(self, span: slice, batch: Batch, rows: Array, donors: Array) -> tuple[Array, ...]:
        learner, n_groups = self.members[span], len(batch.columns)
        predictions = np.empty((1 + n_groups, len(rows), self.width))
        if len(rows):
            own = tables.take_rows(self.X, rows)
            predictions[0] = learner.each(own, self.vote, 1)[0]
            for after, columns in zip(predictions[1:], batch.columns, strict=True):
                after[:] = learner.each(tables.mix(own, columns, self.X, donors), self.vote, 1)[0]
        groups, entries = np.indices((n_groups, len(rows)), np.uint32).reshape(2, -1)
        return predictions[0], entries, groups, predictions[1:].reshape(-1, self.width)


def left_out(draws: Draws, span: slice) -> tuple[Array, Array, Array]:
    """The member and the row of each entry in ``span``, and where each member's entries start."""
    is_out = draws.seen[span] == 0
    if draws.sample_weights is not None:
        is_out &= draws.sample_weights > 0
    found, starts = np.flatnonzero(is_out), np.arange(len(is_out) + 1) * is_out.shape[1]
    firsts = np.searchsorted(found, starts)
    members = np.repeat(np.arange(len(is_out)), np.diff(firsts))
    rows = found - members * is_out.shape[1]
    return frozen(members + span.start, np.uint32), frozen(rows, np.uint32), frozen(firsts)
