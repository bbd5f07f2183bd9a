"""An ensemble's record of its training rows, which every out-of-bag measure relies on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.trees import Trees
from ensembles.estimators.training import TrainingSet
from ensembles.kernels.growing.ranks import checksum

_LEAVES_AT_ONCE = 1 << 16
_ADVICE = "Out-of-bag measures need the rows that the model was fitted on, in the same order."


def fingerprint(values: Array) -> int:
    """A digest of an array of floats."""
    return int(checksum(frozen(values, float).reshape(-1)))


@dataclass(frozen=True)
class Draws:
    """Which rows each member drew, and how to recognise those rows without keeping them."""

    counts: Array  # members × rows
    weights: Array | None  # by which members count rows, class weights included; None if all are 1
    # A model fitted elsewhere has no fingerprints; its rows are recognised by its leaves.
    X_fingerprint: int | None = None
    y_fingerprint: int | None = None
    leaves_are_means: bool = True
    sample_weights: Array | None = None  # by which rows are scored; None if all are 1
    clusters: Array | None = None  # each row's, numbered from 0
    holds_out: bool = True  # False without resampling, even if some rows were passed over
    obstacle: str = ""  # why an imported forest's counts cannot be relied on, if they cannot

    @classmethod
    def of(cls, counts: Array, data: TrainingSet, holds_out: bool = True) -> Draws:
        """The record of members fitted to these counts of these rows."""
        weights, sample_weights = (
            None if (each == 1).all() else frozen(each)
            for each in (data.weights, data.sample_weights)
        )
        fingerprints = fingerprint(data.X), fingerprint(data.response)
        return cls(
            frozen(counts), weights, *fingerprints, True, sample_weights, data.clusters, holds_out
        )

    @cached_property
    def seen(self) -> Array:
        """Members × rows: 0 where the row is out of bag, as it is if its whole cluster is."""
        if self.clusters is None or self.weights is None:
            return self.counts
        order = np.argsort(self.clusters, kind="stable")
        firsts = np.flatnonzero(np.diff(self.clusters[order], prepend=-1))
        by_cluster = np.maximum.reduceat(self.counts[:, order], firsts, axis=1)
        return frozen(np.take(by_cluster, self.clusters, axis=1))

    def weighted_counts(self, members: slice = slice(None)) -> Array:
        """Members × rows: each row's say in a member's leaves, up to a common factor."""
        counts = self.counts[members]
        return counts if self.weights is None else counts * (self.weights / self.weights.max())

    def require_means(self) -> None:
        """Raise unless a leaf predicts the weighted mean of its rows."""
        if not self.leaves_are_means:
            raise ValueError(
                "The leaves of this forest are not means, so no weights reproduce them."
            )

    def require_left_out(self) -> None:
        """Raise unless some member left out some row."""
        seen = self.seen if self.weights is None else self.seen[:, self.weights > 0]
        if seen.all() or not self.holds_out:
            raise ValueError(
                "There are no out-of-bag rows: every member was offered every row. Use "
                "bootstrap=True, or a max_samples below the number of rows."
            )

    def require_training_rows(self, members: Any, X: Array, response: Array | None = None) -> None:
        """Raise unless the encoded ``X`` and ``response`` are those of the fit."""
        if self.obstacle:
            raise ValueError(f"{self.obstacle} So this measure needs a forest fitted by ensembles.")
        if len(X) != self.counts.shape[1]:
            hint = " If they are, pass n_rows to from_sklearn." * (self.X_fingerprint is None)
            raise ValueError(f"X has {len(X)} rows, not {self.counts.shape[1]}. {_ADVICE}{hint}")
        if self.X_fingerprint is None:
            # Every tree is replayed, since those of a merged forest may have had other rows.
            starts = range(0, len(members), step := max(1, _LEAVES_AT_ONCE // len(X)))
            found = [self._replay(members, slice(b, b + step), X, response) for b in starts]
            same_X, same_y = np.all(found, axis=0)
        else:
            same_X = fingerprint(X) == self.X_fingerprint
            same_y = response is None or fingerprint(response) == self.y_fingerprint
        if not (same_X and same_y):
            hint = " The trees of a merged forest must all have had the same."
            raise ValueError(
                f"{'y' if same_X else 'X'} differs from the training set. {_ADVICE}"
                + hint * (self.X_fingerprint is None)
            )

    def _replay(
        self, members: Trees, span: slice, X: Array, response: Array | None
    ) -> tuple[bool, bool]:
        """Whether the rows refill the trees' leaves with the recorded weights, and values."""
        trees = members[span]
        leaves = trees.leaves(X)
        drawn = self.counts[span] * (1.0 if self.weights is None else self.weights)
        nodes = (leaves + trees.packed.first_node[:-1, None]).ravel()
        recorded = trees.packed.summaries["weight"]
        if not np.allclose(drawn.sum(axis=1), recorded[trees.packed.first_node[:-1]], atol=0):
            raise ValueError(
                "The imported trees were fitted with row or class weights that scikit-learn does "
                "not keep, so their training rows cannot be recognised. Refit with ensembles."
            )
        same_X = np.allclose(np.bincount(nodes, drawn.ravel())[nodes], recorded[nodes], atol=0)
        if response is None or not (same_X and self.leaves_are_means):
            return same_X, True
        values = trees.read(leaves)
        means = values @ np.arange(trees.n_classes) if trees.n_classes else values[..., 0]
        residuals = np.bincount(nodes, (drawn * (response - means)).ravel())[nodes]
        return True, bool(
            (np.abs(residuals) <= 1e-9 * np.abs(response).max() * recorded[nodes]).all()
        )
