"""Which rows and features each member of an ensemble gets."""

from dataclasses import dataclass

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.threads import run_spans
from ensembles.kernels.support.streams import derive_keys, draw_samples

COUNT = np.uint16
_ROWS, _FEATURES, _MEMBERS = range(3)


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


def _draw(keys: Array, eligible: Array, size: int, replace: bool, n_jobs: int | None) -> Array:
    counts = np.zeros((len(keys), len(eligible)), COUNT)
    pool = np.flatnonzero(eligible).astype(np.uint32)
    if size == len(pool) and not replace:
        counts[:] = eligible
    else:
        run_spans(
            lambda span: draw_samples(keys[span], pool, size, replace, counts[span]),
            len(keys),
            2 * counts.size,
            n_jobs,
        )
    return frozen(counts)


def draw(
    seed: int,
    n_members: int,
    eligible: Array,
    n_drawn: int,
    bootstrap: bool,
    n_features: int,
    n_features_drawn: int,
    n_jobs: int | None,
) -> Samples:
    """Draw ``n_drawn`` of the ``eligible`` rows and ``n_features_drawn`` features for each member.

    A member's draws depend on the seed and its position alone, so a larger ensemble extends a
    smaller one.
    """
    every_feature = np.ones(n_features, bool)
    return Samples(
        _draw(stream_keys(seed, _ROWS, n_members), eligible, n_drawn, bootstrap, n_jobs),
        _draw(
            stream_keys(seed, _FEATURES, n_members), every_feature, n_features_drawn, False, n_jobs
        ),
        stream_keys(seed, _MEMBERS, n_members),
    )
