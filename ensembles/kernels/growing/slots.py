"""Put a node's points in order of their integer keys, without a comparison sort."""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.workspace import Slots
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.vectors import (
    LANES,
    count_ones,
    exceeds,
    load,
    load16,
    lowest_one,
    store,
    where,
)

_MOST_COUNTED = 128
_ONE = np.uint64(1)


@inline
def assign_slots(keys: Array, size: int, low: int, high: int, slots: Slots) -> int:
    """Give each point a slot that grows with its key. Returns the number of slots, some empty."""
    of_point = slots.of_point
    if high - low < size + LANES:
        for i in range(0, size, LANES):
            store(of_point, i, load(keys, i) - low)
        return high - low + 1
    if size <= _MOST_COUNTED:
        for i in range(0, size, 16):
            own = load16(keys, i)
            smaller = own - own
            for j in range(size):
                smaller = where(exceeds(own, keys[j]), smaller + 1, smaller)
            store(of_point, i, smaller)
        return size
    return _slots_from_bits(keys, size, low, high, slots)


@subroutine
def _slots_from_bits(keys: Array, size: int, low: int, high: int, slots: Slots) -> int:
    """Set one bit for each key; a key's slot is the number of set bits below its own."""
    of_point, bits, summary_bits, ones_before = slots
    for i in range(size):
        word = np.uint64(keys[i] >> 6)
        bits[word] |= _ONE << np.uint64(keys[i] & 63)
        summary_bits[word >> np.uint64(6)] |= _ONE << (word & np.uint64(63))
    n_slots = 0
    for group in range(low >> 12, (high >> 12) + 1):
        occupied = summary_bits[group]
        summary_bits[group] = 0
        while occupied:
            word = np.uint64(64 * group + lowest_one(occupied))
            ones_before[word] = n_slots
            n_slots += count_ones(bits[word])
            occupied &= occupied - _ONE
    for i in range(size):
        word = np.uint64(keys[i] >> 6)
        lower = bits[word] & ((_ONE << np.uint64(keys[i] & 63)) - _ONE)
        of_point[i] = ones_before[word] + count_ones(lower)
    for i in range(size):
        bits[np.uint64(keys[i] >> 6)] = 0
    return n_slots
