"""Draw a node's candidate features, one at a time and without repeats."""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.streams import below, draw


@inline
def draw_position(key: np.uint64, n_drawn: int, n_features: int) -> int:
    """One step of a Fisher-Yates shuffle. Counters 0 and 1 are kept for the children's keys."""
    return n_drawn + below(key, 2 + n_drawn, n_features - n_drawn)


@inline
def draw_feature(
    key: np.uint64, n_drawn: int, n_features: int, features: Array, swaps: Array
) -> None:
    """Put the next candidate in ``features``, after the ``n_drawn`` others."""
    here, there = np.uint64(n_drawn), np.uint64(draw_position(key, n_drawn, n_features))
    features[there], features[here] = features[here], features[there]
    swaps[here] = there


@inline
def candidate_stream(key: np.uint64, n_drawn: int) -> np.uint64:
    """The random stream of the candidate that came after ``n_drawn`` others."""
    return draw(key, -2 - n_drawn)


@inline
def put_back(n_drawn: int, features: Array, swaps: Array) -> None:
    """Undo the draws, so that the next node's depend on its own key alone."""
    for i in range(n_drawn - 1, -1, -1):
        here, there = np.uint64(i), swaps[np.uint64(i)]
        features[here], features[there] = features[there], features[here]
