"""Fitted trees, and what they predict."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.threads import run_spans
from ensembles.kernels.predicting import steps, walk
from ensembles.kernels.predicting.nodes import add_decreases, describe_nodes
from ensembles.kernels.support.layout import SPLIT, SUMMARY, Packed
from ensembles.kernels.support.leaves import width

_NO_BAG = frozen(np.empty((0, 0), np.uint16))
_NO_LEAVES, _NO_SUMS = np.empty((0, 0), np.uint32), np.empty((0, 0))
_STEPS_PER_WALK = 30


def empty_nodes(count: int) -> tuple[Array, Array]:
    """Room for the splits and summaries of ``count`` nodes."""
    return np.empty(count, SPLIT), np.empty(count, SUMMARY)


def join(
    blocks: Sequence[Packed], n_jobs: int | None = 1, within: tuple[Array, Array] | None = None
) -> Packed:
    """Lay blocks of trees end to end, leaving out any room to spare behind them.

    Nothing is copied if they were grown side by side ``within`` arrays that they fill.
    """

    def firsts(name: str) -> Array:
        runs = [getattr(block, name) for block in blocks]
        if len(runs) == 1:
            return runs[0]
        return np.concatenate([[0], *map(np.diff, runs)]).cumsum()

    nodes = list(accumulate((int(block.first_node[-1]) for block in blocks), initial=0))

    def copy(span: slice) -> None:
        for block, start, stop in zip(blocks[span], nodes[span], nodes[1:][span], strict=True):
            # As plain numbers, records are copied in one sweep and without the GIL.
            splits[start:stop].view(np.uint64)[:] = block.splits[: stop - start].view(np.uint64)
            summaries[start:stop].view(float)[:] = block.summaries[: stop - start].view(float)

    if within is not None and len(within[0]) == nodes[-1]:
        splits, summaries = within
    else:
        splits, summaries = empty_nodes(nodes[-1])
        run_spans(copy, len(blocks), 10 * nodes[-1], n_jobs)
    pool = np.concatenate([block.pool[: block.first_pooled[-1]] for block in blocks])
    return Packed(splits, summaries, pool, firsts("first_node"), firsts("first_pooled"))


class Nodes(NamedTuple):
    """One entry for each node of some trees, in the order of their records. Kernels can take it."""

    weights: Array  # of the training rows that reached the node
    means: Array  # nodes × `Trees.width`: what the leaves below predict for those rows
    depths: Array


class Trees:
    """The trees of one model. Methods take ``X`` as a read-only, C-ordered array of floats.

    Predictions have one column for a regressor and one for each class for a classifier.
    """

    def __init__(
        self, packed: Packed, n_classes: int, has_categories: bool, impurity_unit: float = 1.0
    ) -> None:
        self.packed = Packed(*map(frozen, packed))
        self.n_classes = n_classes
        self.has_categories = has_categories
        self.impurity_unit = impurity_unit

    def __len__(self) -> int:
        return len(self.packed.first_node) - 1

    def __getitem__(self, span: slice) -> Trees:
        """A run of consecutive trees, sharing this one's memory."""
        start, stop, _ = span.indices(len(self))
        splits, summaries, pool, nodes, pooled = self.packed
        nodes, pooled = nodes[start : stop + 1], pooled[start : stop + 1]
        own = slice(nodes[0], nodes[-1])
        packed = Packed(
            splits[own],
            summaries[own],
            pool[pooled[0] : pooled[-1]],
            nodes - nodes[0],
            pooled - pooled[0],
        )
        return Trees(packed, self.n_classes, self.has_categories, self.impurity_unit)

    @property
    def width(self) -> int:
        """The numbers that a kernel keeps for one prediction; two classes need only one."""
        return width(self.n_classes)

    def step_for(self, X: Array) -> np.uint8:
        """The simplest kind of step that takes the rows of ``X`` down these trees."""
        return np.uint8(steps.step_for(self.has_categories, X))

    def widen(self, predictions: Array) -> Array:
        """Restore the share of the first class, which kernels omit for one or two classes."""
        if self.n_classes not in (1, 2):
            return predictions
        return np.concatenate([1 - predictions, predictions][: self.n_classes], axis=-1)

    def leaves(self, X: Array, n_jobs: int | None = 1, skipped: Array | None = None) -> Array:
        """The leaf that each row reaches in each tree, or 0 where ``skipped``: trees × rows."""
        leaves = (np.empty if skipped is None else np.zeros)((len(self), len(X)), np.uint32)
        self._walk(
            X,
            _NO_BAG if skipped is None else frozen(skipped, np.uint16),
            n_jobs,
            leaves,
            False,
            _NO_SUMS,
        )
        return leaves

    def read(self, leaves: Array, vote: bool = False) -> Array:
        """What the given leaves (trees × rows) predict: trees × rows × columns."""
        predictions = np.zeros((*leaves.shape, self.width))
        walk.read_leaves(self.packed, frozen(leaves, np.uint32), vote, predictions)
        return self.widen(predictions)

    def each(self, X: Array, vote: bool, n_jobs: int | None, skipped: Array | None = None) -> Array:
        """Every tree's predictions: trees × rows × columns. Any ``skipped`` are arbitrary."""
        leaves = self.leaves(X, n_jobs, skipped)
        if skipped is not None:
            # Only leaves may be read, and a tree's last node is one.
            last = (np.diff(self.packed.first_node) - 1).astype(np.uint32)
            leaves += (skipped != 0) * last[:, None]
        return self.read(leaves, vote)

    def average(
        self, X: Array, vote: bool, n_jobs: int | None, in_bag: Array | None = None
    ) -> Array:
        """The mean prediction; given ``in_bag``, over those that left the row out, or NaN."""
        sums = np.zeros((len(X), self.width))
        bag = _NO_BAG if in_bag is None else frozen(in_bag)
        self._walk(X, bag, n_jobs, _NO_LEAVES, vote, sums)
        n_trees: Any = len(self)
        if in_bag is not None:
            n_trees = len(self) - np.count_nonzero(in_bag, axis=0)
            n_trees = np.where(n_trees, n_trees, np.nan)[:, None]
        if not self.n_classes and np.isinf(sums).any():
            # The sum of huge responses overflows although their mean does not.
            unit, sums = 2.0 ** len(self).bit_length(), np.zeros_like(sums)
            self._in_units_of(unit)._walk(X, bag, n_jobs, _NO_LEAVES, vote, sums)
            n_trees = n_trees / unit
        sums /= n_trees
        return self.widen(sums)

    def nodes(self, vote: bool = False) -> Nodes:
        """The weight, mean prediction and depth of every node."""
        weights = self.packed.summaries["weight"]
        means, depths = np.zeros((len(weights), self.width)), np.zeros(len(weights), np.intp)
        describe_nodes(self.packed, vote, means, depths)
        return Nodes(frozen(weights), frozen(means), frozen(depths))

    def decreases(self, n_features: int) -> Array:
        """Each feature's summed impurity decreases, in ``impurity_unit``: trees × features.

        A split's decrease is weighted by the share of the tree's rows that reach it.
        """
        totals = np.zeros((len(self), n_features))
        add_decreases(self.packed, totals)
        return totals / self.packed.summaries["weight"][self.packed.first_node[:-1], None]

    def _in_units_of(self, unit: float) -> Trees:
        summaries = self.packed.summaries.copy()
        summaries["value"] /= unit
        return Trees(self.packed._replace(summaries=summaries), self.n_classes, self.has_categories)

    def _walk(
        self, X: Array, in_bag: Array, n_jobs: int | None, leaves: Array, vote: bool, sums: Array
    ) -> None:
        def run(rows: slice) -> None:
            given = self.packed, self.has_categories, X, in_bag, rows.start, rows.stop
            walk.reach_leaves(*given, *walk.scratch(), leaves, vote, sums)

        run_spans(run, len(X), _STEPS_PER_WALK * len(self) * len(X) + X.size, n_jobs)
