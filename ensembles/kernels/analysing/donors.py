"""Choose, for each row, the donor whose value it takes in a shuffle."""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.streams import below, draw


@kernel
def draw_donors(keys: Array, repeat: int, rows: Array, firsts: Array, donors: Array) -> None:
    """Fill ``donors`` with each run ``rows[firsts[k]:firsts[k + 1]]`` in a random order."""
    for run in range(len(keys)):
        key, own, drawn = draw(keys[run], repeat), rows[firsts[run] :], donors[firsts[run] :]
        for i in range(firsts[run + 1] - firsts[run]):
            j = np.uint64(below(key, i, i + 1))
            drawn[i] = drawn[j]
            drawn[j] = own[i]


@kernel
def keep_within_cells(
    cells: Array, rows: Array, firsts: Array, last: Array, donor_of: Array, donors: Array
) -> None:
    """Turn each run's random order into one cycle through each cell.

    A row then takes its value from another row of its cell, unless it is alone there.
    """
    for run in range(len(firsts) - 1):
        order = donors[firsts[run] : firsts[run + 1]]
        for row in order:
            last[cells[row]] = row
        for row in order:
            donor_of[row] = last[cells[row]]
            last[cells[row]] = row
        for i in range(firsts[run], firsts[run + 1]):
            donors[i] = donor_of[rows[i]]
