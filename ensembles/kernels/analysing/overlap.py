"""The product of two leaf matrices, and the sums of its squares without forming it."""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.vectors import lowest_one, prefetch

_ONE = np.uint64(1)


class Compressed(NamedTuple):
    """A sparse matrix: line ``i`` owns the entries from ``starts[i]`` to ``starts[i + 1]``."""

    starts: Array
    places: Array
    values: Array


@inline
def _entries(matrix: Compressed, line: int) -> range:
    return range(np.uint64(matrix.starts[line]), np.uint64(matrix.starts[line + 1]))


def allocate(n_residents: int) -> tuple[Array, ...]:
    """For one row of a product: its sums, a bit for each that is set, and one for each word."""
    return np.zeros(n_residents), *(np.zeros((n_residents >> k) + 1, np.uint64) for k in (6, 12))


@kernel
def multiply(
    queries: Compressed,
    residents_by_leaf: Compressed,
    first: int,
    work: tuple[Array, Array, Array],
    out: Compressed,
) -> None:
    """Write the rows of the product from ``first`` on, each with its places in order."""
    sums, bits, summary_bits = work
    count = out.starts[0] = 0
    for i in range(len(out.starts) - 1):
        for k in _entries(queries, first + i):
            prefetch(residents_by_leaf.places, residents_by_leaf.starts[queries.places[k]])
            prefetch(residents_by_leaf.values, residents_by_leaf.starts[queries.places[k]])
        for k in _entries(queries, first + i):
            share = queries.values[k]
            for entry in _entries(residents_by_leaf, queries.places[k]):
                row = np.uint32(residents_by_leaf.places[entry])
                sums[row] += share * residents_by_leaf.values[entry]
                bits[np.uint64(row >> 6)] |= _ONE << np.uint64(row & 63)
                summary_bits[np.uint64(row >> 12)] |= _ONE << np.uint64(row >> 6 & 63)
        for group in range(len(summary_bits)):
            occupied, summary_bits[group] = summary_bits[group], 0
            while occupied:
                word = 64 * group + lowest_one(occupied)
                found, bits[np.uint64(word)] = bits[np.uint64(word)], 0
                while found:
                    place = np.uint64(64 * word + lowest_one(found))
                    out.places[np.uint64(count)], out.values[np.uint64(count)] = place, sums[place]
                    count += sums[place] != 0
                    sums[place] = 0.0
                    found &= found - _ONE
                occupied &= occupied - _ONE
        out.starts[i + 1] = count


@kernel
def leaf_terms(
    queries: Compressed,
    queries_by_leaf: Compressed,
    residents: Compressed,
    residents_by_leaf: Compressed,
    first: int,
    stop: int,
    overlap: Array,
    terms: Array,
) -> None:
    """For each query in each leaf from ``first`` to ``stop``, that leaf's part of its sum.

    The sum of squares is a sum over pairs of a query's leaves, of the residents that they have in
    common. ``overlap`` holds that for one leaf against all others, and is zero before and after.
    """
    for leaf in range(first, stop):
        asked = _entries(queries_by_leaf, leaf)
        if len(asked) == 0:
            continue
        living = _entries(residents_by_leaf, leaf)
        for entry in living:
            row, share = residents_by_leaf.places[entry], residents_by_leaf.values[entry]
            for k in _entries(residents, row):
                overlap[np.uint64(residents.places[k])] += share * residents.values[k]
        for entry in asked:
            row, total = queries_by_leaf.places[entry], 0.0
            for k in _entries(queries, row):
                total += queries.values[k] * overlap[np.uint64(queries.places[k])]
            terms[entry] = queries_by_leaf.values[entry] * total
        for entry in living:
            row = residents_by_leaf.places[entry]
            for k in _entries(residents, row):
                overlap[np.uint64(residents.places[k])] = 0.0
