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


def draw(
    keys: Array,
    repeat: int,
    rows: Array,
    firsts: Array,
    cells: Array | None = None,
    weights: Array | None = None,
) -> Array:
    """A donor for each entry of ``rows``, from the same run and, if given, the same cell.

    A row lends once, or with unequal ``weights`` about as often as its weight says.
    """
    donors = np.zeros(len(rows), np.uint32)
    draw_donors(keys, repeat, rows, firsts, donors)
    if cells is not None:
        last, donor_of = np.empty((2, len(cells)), np.uint32)
        keep_within_cells(cells, rows, firsts, last, donor_of, donors)
    if weights is not None and len(rows) and np.ptp(weights[rows]):
        for key, run in zip(keys, np.split(donors, firsts[1:-1]), strict=True):
            if len(run):
                offset = np.random.default_rng([int(key), repeat]).random()
                _follow_weights(run, cells, weights, offset)
    return frozen(donors)


def _follow_weights(donors: Array, cells: Array | None, weights: Array, offset: float) -> None:
    """Replace each cell's donors by those at equal steps round a circle of their weights."""
    own = np.zeros(len(donors), np.intp) if cells is None else cells[donors]
    order = np.argsort(own, kind="stable")
    lenders = donors[order]
    if not np.ptp(weights[lenders]):
        return
    _, firsts, sizes = np.unique(own[order], return_index=True, return_counts=True)
    first, size = firsts.repeat(sizes), sizes.repeat(sizes)
    edges = np.concatenate([[0], weights[lenders].cumsum()])
    along = ((np.arange(len(order)) - first) / size + offset) % 1
    points = edges[first] + along * (edges[first + size] - edges[first])
    chosen = np.searchsorted(edges, points, "right") - 1
    donors[order] = lenders[np.clip(chosen, first, first + size - 1)]


def moved_rows(
    seed: int, n_repeats: int, present: Array, clusters: Array | None, share: float = 1.0
) -> Iterator[Array]:
    """Each row's donor in one shuffle after another of a ``share`` of the rows, or of the clusters.

    A cluster takes its donor's rows in their order, from a random start and round again as far as
    it needs. Neighbours then stay alike, but a row's place in its cluster says nothing of its
    donor's. Rows that are not ``present`` stay as they are.
    """
    rows = np.flatnonzero(present)
    units = np.unique(rows if clusters is None else clusters[rows], return_inverse=True)[1]
    rows, sizes = rows[np.argsort(units, kind="stable")], np.bincount(units)
    firsts, unit = sizes.cumsum() - sizes, np.sort(units)
    keys, numbers = shuffle_keys(seed, 1), frozen(np.arange(len(sizes)), np.uint32)
    for repeat in range(n_repeats):
        order = draw(keys, repeat, numbers, frozen([0, len(sizes)]))
        moved, lender = order[: max(2, round(share * len(order)))], np.arange(len(sizes))
        lender[np.sort(moved)] = moved
        start = np.zeros(len(sizes), np.intp)
        if clusters is not None:
            start[moved] = np.random.default_rng([seed, repeat]).integers(sizes[lender[moved]])
        place = (np.arange(len(rows)) - firsts[unit] + start[unit]) % sizes[lender[unit]]
        donors = np.arange(len(present))
        donors[rows] = rows[firsts[lender[unit]] + place]
        yield donors


def require_rearrangement(donors: Any, rows: Array, which: str, weighted: bool = False) -> Array:
    """A user's shuffle, which must hold each of ``rows`` once; if ``weighted``, any of them."""
    donors = np.asarray(donors)
    if donors.shape != rows.shape or not (
        np.isin(donors, rows).all() if weighted else np.array_equal(np.sort(donors), rows)
    ):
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
