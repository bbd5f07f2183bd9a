"""Which rows and features each member of an ensemble gets.

A member's draws depend on the seed and its position alone, so a larger ensemble extends a smaller.
"""

from dataclasses import dataclass

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.threads import run_spans
from ensembles.kernels.support.streams import derive_keys, draw_samples, thin_samples

COUNT = np.uint16
_ROWS, _FEATURES, _MEMBERS, _THINNING = range(4)
_FIRST_CLASS = 1 << 16


@dataclass(frozen=True)
class Samples:
    """One row of each array for each member."""

    rows: Array  # how often each training row was drawn
    features: Array  # 1 for the features that the member may use
    keys: Array  # the member's own random stream


def stream_keys(seed: int, purpose: int, n_members: int) -> Array:
    """A random stream for each member, unrelated to those for any other purpose."""
    keys = np.empty(n_members, np.uint64)
    derive_keys(np.uint64(seed), purpose, keys)
    return keys


@dataclass(frozen=True)
class Sampler:
    """Draws for every member at once. Counts are members × rows."""

    seed: int
    n_members: int
    n_jobs: int | None

    def rows(self, eligible: Array, size: int, replace: bool) -> Array:
        """The counts of ``size`` draws among the ``eligible`` rows, or clusters."""
        return self._draw(_ROWS, eligible, size, replace, self._zeros(len(eligible)))

    def rows_by_class(self, eligible: Array, classes: Array, size: int, replace: bool) -> Array:
        """The counts of ``size`` draws from each class."""
        counts = self._zeros(len(eligible))
        for number, label in enumerate(np.unique(classes[eligible])):
            self._draw(_FIRST_CLASS + number, eligible & (classes == label), size, replace, counts)
        return counts

    def thin(self, counts: Array, eligible: Array, chances: Array) -> None:
        """Let each drawn row stay in its sample with its chance."""
        keys, pool = stream_keys(self.seed, _THINNING, self.n_members), _numbers(eligible)
        own = chances[pool]
        run_spans(
            lambda span: thin_samples(keys[span], pool, own, counts[span]),
            len(keys),
            4 * counts.size,
            self.n_jobs,
        )

    def samples(self, counts: Array, n_features: int, n_features_drawn: int) -> Samples:
        """Give each member its features and its random stream, to go with these rows."""
        every, features = np.ones(n_features, bool), self._zeros(n_features)
        self._draw(_FEATURES, every, n_features_drawn, False, features)
        keys = stream_keys(self.seed, _MEMBERS, self.n_members)
        return Samples(frozen(counts), frozen(features), keys)

    def _zeros(self, length: int) -> Array:
        return np.zeros((self.n_members, length), COUNT)

    def _draw(
        self, purpose: int, eligible: Array, size: int, replace: bool, counts: Array
    ) -> Array:
        keys, pool = stream_keys(self.seed, purpose, self.n_members), _numbers(eligible)
        if size == len(pool) and not replace:
            counts |= eligible
        else:
            run_spans(
                lambda span: draw_samples(keys[span], pool, size, replace, counts[span]),
                len(keys),
                2 * len(keys) * len(pool),
                self.n_jobs,
            )
        return counts


def _numbers(eligible: Array) -> Array:
    return np.flatnonzero(eligible).astype(np.uint32)
