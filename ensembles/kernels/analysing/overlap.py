"""Sum the squares of a product of two leaf matrices without forming it."""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel


class Compressed(NamedTuple):
    """A sparse matrix: line ``i`` owns the entries from ``starts[i]`` to ``starts[i + 1]``."""

    starts: Array
    places: Array
    values: Array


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
        asked = range(queries_by_leaf.starts[leaf], queries_by_leaf.starts[leaf + 1])
        if len(asked) == 0:
            continue
        living = range(residents_by_leaf.starts[leaf], residents_by_leaf.starts[leaf + 1])
        for entry in living:
            row, share = residents_by_leaf.places[entry], residents_by_leaf.values[entry]
            for k in range(np.uint64(residents.starts[row]), np.uint64(residents.starts[row + 1])):
                overlap[np.uint64(residents.places[k])] += share * residents.values[k]
        for entry in asked:
            row, total = queries_by_leaf.places[entry], 0.0
            for k in range(np.uint64(queries.starts[row]), np.uint64(queries.starts[row + 1])):
                total += queries.values[k] * overlap[np.uint64(queries.places[k])]
            terms[entry] = queries_by_leaf.values[entry] * total
        for entry in living:
            row = residents_by_leaf.places[entry]
            for k in range(np.uint64(residents.starts[row]), np.uint64(residents.starts[row + 1])):
                overlap[np.uint64(residents.places[k])] = 0.0
