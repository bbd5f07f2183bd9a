"""Score out-of-bag shuffles: average the members' predictions, or average their losses."""

from collections.abc import Iterable

import numpy as np

from ensembles.arrays import Array
from ensembles.importance.aggregation import loss_increases
from ensembles.importance.machinery.member_changes import Block, OutOfBag, scored_rows
from ensembles.importance.machinery.model_changes import Advance, settled, shifted
from ensembles.importance.machinery.scores import Comparison, Outcome
from ensembles.importance.machinery.shuffles import Batch
from ensembles.importance.machinery.uncertainty import REUSED_ROWS
from ensembles.kernels.analysing.reroute import add_steps, tally
from ensembles.losses import Loss
from ensembles.row_errors import row_error


def score_forest(
    ensemble: OutOfBag,
    losses: list[Loss],
    n_groups: int,
    plan: Iterable[Batch],
    n_repeats: int,
    advance: Advance,
) -> list[Outcome]:
    """The increase in the loss of the out-of-bag predictions, each member shuffled on its own.

    The losses are those of the `scored_rows`.
    """
    seen, scored = ensemble.draws.seen, scored_rows(ensemble.draws)
    times_out = (len(seen) - np.count_nonzero(seen, axis=0))[scored, None]
    average = ensemble.members.average(ensemble.X, ensemble.vote, ensemble.n_jobs, seen)
    intact = average[scored]
    baseline = settled(intact, losses[0])
    comparisons = [Comparison(loss, baseline, n_repeats, n_groups) for loss in losses]
    for batch in plan:
        for repeat in range(n_repeats):
            changes = np.zeros((len(batch.columns), *average.shape))
            for block in ensemble.blocks(batch, repeat):
                listed = block.entries, block.groups, block.after
                add_steps(*listed, block.before, block.rows, changes)
                advance((block.span.stop - block.span.start) * len(batch.columns))
            shuffled = [
                settled(shifted(intact, change[scored] / times_out), losses[0])
                for change in changes
            ]
            if losses[0].is_joint and len(batch.columns[0]) == ensemble.X.shape[1]:
                # All that is left is the mean of the other rows, which falls as a row's own rises.
                shuffled = [np.zeros_like(baseline)]
            # A prediction averages over many donors, whose own small part in the error is left out.
            for comparison in comparisons:
                comparison.add(repeat, batch.positions, shuffled)
        for comparison in comparisons:
            comparison.close(batch.positions)
    return [comparison.outcome("shuffles", REUSED_ROWS) for comparison in comparisons]


def score_members(
    ensemble: OutOfBag,
    losses: list[Loss],
    n_groups: int,
    plan: Iterable[Batch],
    n_repeats: int,
    advance: Advance,
) -> list[Outcome]:
    """Each member's increase in its own loss."""
    tallies = [_Members(ensemble, loss, n_repeats, n_groups) for loss in losses]
    for batch in plan:
        for each in tallies:
            each.open(len(batch.columns))
        for repeat in range(n_repeats):
            for block in ensemble.blocks(batch, repeat):
                advance((block.span.stop - block.span.start) * len(batch.columns))
                for each in tallies:
                    each.add(block, repeat)
        for each in tallies:
            each.close(batch.positions)
    return [each.outcome() for each in tallies]


class _Members:
    """One loss of every member, summed over its out-of-bag rows, a batch of groups at a time."""

    def __init__(self, ensemble: OutOfBag, loss: Loss, n_repeats: int, n_groups: int) -> None:
        n_members, n_rows = ensemble.draws.counts.shape
        self.loss, self.n_repeats, self.by_row = loss, n_repeats, True
        self.weights = np.ones(n_rows) if loss.weights is None else loss.weights
        lent = ensemble.draws.sample_weights
        self.lent = np.full(n_rows, 1 / n_rows) if lent is None else lent / lent.sum()
        self.original, self.sizes = np.zeros((2, n_members))
        self.summed, self.error = np.empty((n_members, n_groups)), np.empty(n_groups)

    def open(self, n_groups: int) -> None:
        self.totals = np.zeros((len(self.sizes), n_groups))
        self.credits = np.zeros((n_groups, len(self.weights)))
        self.times_out = np.zeros(len(self.weights))

    def add(self, block: Block, repeat: int) -> None:
        if not len(block.rows):
            return
        weights = self.weights[block.rows]
        before = None if self.loss.is_joint else self.loss(block.before, block.rows)
        if before is not None and before.ndim:
            self._add_rows(block, before, weights)
        else:
            before = self._add_members(block, weights)
        if repeat == 0:
            position, count = block.members - block.span.start, len(block.firsts) - 1
            self.original[block.span] = np.bincount(position, before * weights, count)
            self.sizes[block.span] = np.bincount(position, weights, count)
            self.times_out += np.bincount(block.rows, minlength=len(self.weights))

    def close(self, positions: list[int]) -> None:
        if not self.sizes.any():
            raise ValueError(
                f"No member left out rows on which the loss {self.loss.name!r} has a value."
            )
        self.summed[:, positions] = self.totals / self.n_repeats
        # A row is credited as a row and as a donor, each time that it is out of bag.
        expected = self.times_out * (self.weights / self.weights.sum() + self.lent)
        credits = self.credits / (self.n_repeats * self.sizes.sum())
        self.error[positions] = row_error(credits, expected, self.loss.clusters)

    def outcome(self) -> Outcome:
        scored = self.sizes > 0
        original, summed, sizes = self.original[scored], self.summed[scored], self.sizes[scored]
        return Outcome(
            loss_increases(original, original[:, None] + summed, sizes),
            "trees",
            original / sizes,
            self.error if self.by_row else None,
            self.loss.degrees_of_freedom(),
            sizes,
        )

    def _add_rows(self, block: Block, before: Array, weights: Array) -> None:
        if len(block.entries):
            entries = block.entries.astype(np.intp)
            rows = block.rows.astype(np.intp)[entries]
            increases = self.loss(block.after, rows) - before[entries]
            if self.loss.weights is not None:
                increases *= weights[entries]
            pairs = block.members, block.rows, block.donors
            tally(block.entries, block.groups, increases, *pairs, self.totals, self.credits)

    def _add_members(self, block: Block, weights: Array) -> Array:
        """For a loss of all a member's rows at once: call it for each member and group in turn.

        A member on whose rows it has no value is passed over, by setting its ``weights`` to 0.
        """
        before, self.by_row = np.zeros(len(block.rows)), self.loss.is_joint
        for member in np.flatnonzero(np.diff(block.firsts)):
            own = slice(*block.firsts[member : member + 2])
            rows = block.rows[own]
            if not self.loss.is_defined(rows):
                weights[own] = 0
                continue
            before[own] = self.loss(block.before[own], rows)
            changes = np.flatnonzero((block.entries >= own.start) & (block.entries < own.stop))
            for group in np.unique(block.groups[changes]):
                changed, after = changes[block.groups[changes] == group], block.before[own].copy()
                after[block.entries[changed] - own.start] = block.after[changed]
                parts = (self.loss(after, rows) - before[own]) * weights[own]
                self.totals[block.span.start + member, group] += parts.sum()
                self.credits[group, rows] += parts
                np.add.at(self.credits[group], block.donors[own], parts)
        return before
