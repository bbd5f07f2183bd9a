"""Random numbers as a pure function of a key and a counter (SplitMix64).

Every tree and every node has a key of its own, derived from its parent's. What a node draws
therefore depends neither on the thread that grows it nor on the order in which nodes are visited.
"""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@inline
def draw(key: np.uint64, counter: int) -> np.uint64:
    """64 random bits, also fit to be the key of a further stream."""
    bits = key + np.uint64(counter + 1) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline
def uniform(key: np.uint64, counter: int) -> float:
    """A float in [0, 1)."""
    return float(np.int64(draw(key, counter) >> np.uint64(11))) * 2.0**-53


@inline
def below(key: np.uint64, counter: int, bound: int) -> np.int64:
    """An integer in [0, bound)."""
    return np.int64(uniform(key, counter) * bound)


@kernel
def draw_samples(keys: Array, pool: Array, size: int, replace: bool, counts: Array) -> None:
    """For each key, count how often each item is among ``size`` draws from ``pool``."""
    for sample in range(len(keys)):
        key, drawn = keys[sample], counts[sample]
        if replace:
            for i in range(size):
                drawn[pool[np.uint64(below(key, i, len(pool)))]] += 1
        else:
            wanted = size
            for i in range(len(pool)):
                taken = below(key, i, len(pool) - i) < wanted
                drawn[pool[i]] = taken
                wanted -= taken


@kernel
def thin_samples(keys: Array, pool: Array, chances: Array, counts: Array) -> None:
    """For each key, keep item ``pool[i]`` with ``chances[i]``, unless none would be left."""
    for sample in range(len(keys)):
        key, drawn, n_kept = keys[sample], counts[sample], 0
        for i in range(len(pool)):
            n_kept += drawn[pool[i]] * (uniform(key, i) < chances[i])
        for i in range(len(pool) if n_kept else 0):
            drawn[pool[i]] *= uniform(key, i) < chances[i]


@kernel
def derive_keys(seed: np.uint64, purpose: int, keys: Array) -> None:
    """Fill ``keys`` with the first keys of the stream that ``seed`` keeps for ``purpose``."""
    stream = draw(draw(seed, 0), purpose)
    for i in range(len(keys)):
        keys[i] = draw(stream, i)
