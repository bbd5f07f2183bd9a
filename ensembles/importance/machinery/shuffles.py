"""The shuffles: which row each row takes a feature's value from.

Every feature gets the same shuffles. Scores then depend neither on the order of the columns nor on
which others are scored, and one walk through a tree serves them all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.sampling import stream_keys
from ensembles.importance.machinery.cells import Strata
from ensembles.importance.machinery.groups import Groups
from ensembles.inputs import parameters
from ensembles.kernels.analysing.donors import draw_donors, keep_within_cells
from ensembles.kernels.analysing.reroute import MOST_GROUPS, MOST_REPEATS

# Apart from the streams that grow a forest, which is often given the same seed.
_PURPOSE = 16
_CELLS_AT_ONCE = 1 << 22


def shuffle_keys(random_state: Any, n_members: int) -> Array:
    """A random stream for each member of an ensemble."""
    return frozen(stream_keys(parameters.seed(random_state), _PURPOSE, n_members))


def draw(keys: Array, repeat: int, rows: Array, firsts: Array, cells: Array | None = None) -> Array:
    """A donor for each entry of ``rows``, from the same run and, if given, the same cell."""
    donors = np.zeros(len(rows), np.uint32)
    draw_donors(keys, repeat, rows, firsts, donors)
    if cells is not None:
        last, donor_of = np.empty((2, len(cells)), np.uint32)
        keep_within_cells(cells, rows, firsts, last, donor_of, donors)
    return frozen(donors)


def shuffled_rows(seed: int, n_repeats: int, present: Array) -> Iterator[Array]:
    """The numbers of the rows that are ``present``, in one random order after another."""
    keys, rows = shuffle_keys(seed, 1), frozen(np.flatnonzero(present), np.uint32)
    return (draw(keys, repeat, rows, frozen([0, len(rows)])) for repeat in range(n_repeats))


def require_rearrangement(donors: Any, rows: Array, which: str) -> Array:
    """A user's shuffle, which must hold each of ``rows`` once."""
    donors = np.asarray(donors)
    if donors.shape != rows.shape or not np.array_equal(np.sort(donors), rows):
        listed = np.array2string(rows, threshold=20, separator=", ")
        raise ValueError(f"{which} must be a rearrangement of the row numbers {listed}.")
    return frozen(donors, np.uint32)


@dataclass(frozen=True)
class Batch:
    """Groups that share no feature and get the same donors, so that one pass scores them."""

    positions: list[int]
    columns: list[list[int]]
    cells: Array | None

    def group_of(self, n_features: int) -> Array:
        """Each feature's group within the batch; one past the last for a feature in none."""
        group_of = np.full(n_features, len(self.columns), np.uint32)
        sizes = [len(columns) for columns in self.columns]
        group_of[np.concatenate(self.columns)] = np.repeat(np.arange(len(sizes)), sizes)
        return frozen(group_of)


def batches(groups: Groups, size_per_group: int, strata: Strata) -> Iterator[Batch]:
    """Cut the groups into batches whose predictions fit in a bounded memory."""
    most = min(MOST_GROUPS, max(1, _CELLS_AT_ONCE // size_per_group))
    batch, used = Batch([], [], None), set[int]()
    for position, columns in enumerate(groups.columns):
        if (cells := strata(columns)) is not None:
            yield Batch([position], [columns], cells)
            continue
        if len(batch.positions) == most or not used.isdisjoint(columns):
            yield batch
            batch, used = Batch([], [], None), set()
        batch.positions.append(position)
        batch.columns.append(columns)
        used.update(columns)
    if batch.positions:
        yield batch


def rounds(n_repeats: int, size_per_repeat: int) -> list[range]:
    """Cut the repeats into runs that one pass can make within the same memory."""
    most = min(MOST_REPEATS, max(1, _CELLS_AT_ONCE // size_per_repeat))
    count = -(-n_repeats // most)
    return [range(n_repeats * k // count, n_repeats * (k + 1) // count) for k in range(count)]


def sklearn_shuffles(n_rows: int, n_repeats: int = 5, random_state: int = 0) -> Array:
    """The shuffles that scikit-learn's ``permutation_importance`` makes from the same seed.

    Pass them as ``shuffles=`` to reproduce its scores.

    Returns
    -------
    ndarray of shape (n_repeats, n_rows)
    """
    stream = np.random.RandomState(np.random.RandomState(random_state).randint(2**31))
    step, shuffles = np.arange(n_rows), [np.arange(n_rows)]
    for _ in range(parameters.integer("n_repeats", n_repeats, 1)):
        stream.shuffle(step)
        shuffles.append(shuffles[-1][step])
    return np.array(shuffles[1:])
