"""What the grower is given, and the buffers that one thread reuses for every node."""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.vectors import LANES

SQUARED_ERROR, GINI, ENTROPY = range(3)
NO_KEY = np.uint32(2**32 - 1)
MAX_BUCKETS = 512
CELLS_PER_POINT = 8  # the most that a table of classes by buckets may have
ROWS_PER_CANDIDATE = 3  # the most for which a shortlist of searched cuts pays
# Vector loops run past the last row, so every buffer has room to spare.
PADDING = 32
# A later candidate must win by this share of the node's impurity; anything less is rounding.
TIE = 1e-10


class Table(NamedTuple):
    """The training set, one feature to a row of ``columns`` and ``ranks``."""

    columns: Array
    ranks: Array  # 1, 2, ... for the distinct values; one more for a missing value
    missing_rank: Array
    common_rank: Array  # of a value that most rows have, or -1
    n_levels: Array  # 0 for a numeric feature
    response: Array  # the class number, for a classifier
    weights: Array
    first_score: Array  # in `Orders`, if the levels are ordered once for each tree; else -1


class Rules(NamedTuple):
    """How trees are grown."""

    criterion: int
    n_classes: int
    max_features: int
    max_depth: int
    min_leaf: int
    min_split: int
    min_leaf_share: float  # of the tree's weight
    random_cuts: bool
    select_by_test: bool


class Node(NamedTuple):
    """Totals over the rows of the node being split."""

    size: int
    weight: float
    impurity: float  # times weight; the sum of squares if `n_classes` is 0
    mean: float
    lowest: float  # the extreme deviations from the mean
    highest: float
    n_classes: int  # classes present; 0 where a sum of squares can stand in for the criterion
    min_leaf: int
    min_leaf_weight: float


class Points(NamedTuple):
    """Rows, or merged runs of rows, to be cut in two by their keys."""

    keys: Array
    weight: Array
    moment: Array  # weight times deviation from the node's mean
    tally: Array  # rows


class Slots(NamedTuple):
    """Points placed in ascending order of key, equal keys sharing a slot."""

    of_point: Array
    bits: Array
    summary_bits: Array
    ones_before: Array


class Cuts(NamedTuple):
    """Candidate cuts: the points with a key up to ``keys[i]`` go left, and have these sums."""

    keys: Array
    gain: Array
    weight: Array
    moment: Array
    tally: Array
    rise: Array  # the sum of the positive moments
    cells: Array  # the four sums of each slot, side by side
    is_open: Array  # for the screen: whether the bucket after each cut may hold the winner


class Classes(NamedTuple):
    """The classes of a node, renumbered from 0 in order of appearance."""

    of_point: Array
    of_merged: Array
    table: Array  # classes × buckets of keys
    number: Array  # of each original class that is present
    by_label: Array  # its weight while it is counted, else 0
    original: Array
    total: Array
    left: Array
    slot_end: Array
    order: Array
    on_left: Array  # for each cut, how concentrated the classes are on either side
    on_right: Array
    xlogx: Array


class Groups(NamedTuple):
    """A node's rows by level or by quartile, for the test that selects a feature."""

    of_point: Array
    of_slot: Array
    total: Array
    size: Array


class Levels(NamedTuple):
    """The levels of a categorical feature that occur in a node."""

    present: Array
    weight: Array  # this and the rest are indexed by level
    score: Array
    key: Array
    is_listed: Array


class Orders(NamedTuple):
    """The current tree's order of the levels of each many-valued feature, and then a new level."""

    score: Array
    rank: Array
    written: Array  # for each feature, where its scores stand in the tree's pool, or -1
    group_of: Array  # this and the rest are for one feature at a time
    weight: Array
    square: Array
    mean: Array
    sorted: Array


class Lanes(NamedTuple):
    """The candidate features of a shortlist, one to a lane."""

    values: Array  # a vector for each row: ranks, or values for a random cut
    starts: Array  # of their columns in the table
    kinds: Array  # their numbers of levels; -1 in a spare lane
    missing: Array  # the rank of a missing value, or for a random cut its side
    cuts: Array


class Workspace(NamedTuple):
    """All the buffers of one thread."""

    rows: Array  # the tree's rows, each node's contiguous
    row_weight: Array
    node_rows: Array  # a copy of the current node's
    labels: Array  # their responses
    values: Array  # their values of one feature
    features: Array  # those that the tree may use
    swaps: Array  # the steps by which the node has shuffled them
    stack: Array  # the nodes still to be split
    neighbours: Array  # for each node, the rows on either side of its cut
    spare_keys: Array  # takes turns with `points.keys` at holding the best candidate's
    points: Points
    merged: Points
    kept: Array  # the points that go into `merged` as they are
    slots: Slots
    cuts: Cuts
    classes: Classes
    groups: Groups
    levels: Levels
    orders: Orders
    lanes: Lanes


PENDING = np.dtype([(name, "i8") for name in ("node", "start", "stop", "depth")] + [("key", "u8")])


def _aligned_zeros(count: int, length: int, dtype: type) -> Array:
    """Buffers that start on cache lines: a vector stored across two is slow to read back."""
    block: Array = np.zeros(count * length + 16, dtype)
    skip = -block.__array_interface__["data"][0] % 64 // block.itemsize
    return block[skip : skip + count * length].reshape(count, length)


class Sizes(NamedTuple):
    """All that a workspace depends on."""

    n_features: int
    n_rows: int
    n_classes: int
    by_entropy: bool
    n_shortlisted: int  # the most rows of a node whose candidates are shortlisted
    n_levels: int  # the most of a feature whose levels are ordered in each node
    n_groups: int  # and in each tree, with a new level
    n_scores: int


def sizes_for(table: Table, rules: Rules) -> Sizes:
    """The sizes of the buffers for growing trees on ``table``."""
    levels = 0, 0, 0
    if table.n_levels.any():
        scored = table.n_levels[table.first_score >= 0] + 1
        searched = table.n_levels[table.first_score < 0]
        levels = searched.max(initial=0), scored.max(initial=0), scored.sum()
    n_features, n_rows = table.columns.shape
    shortlisted = n_rows if rules.random_cuts else ROWS_PER_CANDIDATE * LANES
    by_entropy = rules.criterion == ENTROPY
    return Sizes(n_features, n_rows, rules.n_classes, by_entropy, shortlisted, *levels)


def allocate(sizes: Sizes) -> Workspace:
    """Make the buffers. The grower leaves them fit for any table of the same sizes."""
    n_features, n_rows, n_classes, by_entropy, n_shortlisted, n_levels, n_groups, n_scores = sizes
    n_cells = CELLS_PER_POINT * n_rows * (n_classes > 2)
    n_levels, n_classes = n_levels + PADDING, n_classes + PADDING
    length = max(n_rows, MAX_BUCKETS) + PADDING
    # Rows of one array a multiple of 4 KiB apart would compete for the same cache sets.
    length += (80 - length) % 1024
    floats = iter(_aligned_zeros(13, length, float))
    integers = iter(_aligned_zeros(12, length, np.uint32))
    n_words = n_rows // 64 + 2
    whole = np.arange(2 * n_rows * by_entropy, dtype=float)
    points, merged = (
        Points(keys=next(integers), weight=next(floats), moment=next(floats), tally=next(floats))
        for _ in range(2)
    )
    points.tally[:] = 1
    # Buffers that are never in use together share memory, which keeps more of them in the cache.
    labels = values = next(floats)
    kept = slot_of_point = next(integers)
    cut_keys = is_open = next(integers)
    slot_end = group_of_slot = next(integers)
    cut_moment = on_left = group_total = next(floats)
    cut_rise = on_right = group_size = next(floats)
    return Workspace(
        rows=next(integers),
        row_weight=next(floats),
        node_rows=next(integers),
        labels=labels,
        values=values,
        features=np.empty(n_features, np.uint32),
        swaps=np.empty(n_features, np.uint32),
        stack=np.empty(n_rows + 1, PENDING),
        neighbours=np.empty((2 * n_rows, 2), np.uint32),
        spare_keys=next(integers),
        points=points,
        merged=merged,
        kept=kept,
        slots=Slots(
            of_point=slot_of_point,
            bits=np.zeros(n_words, np.uint64),
            summary_bits=np.zeros(n_words // 64 + 1, np.uint64),
            ones_before=np.empty(n_words, np.uint32),
        ),
        cuts=Cuts(
            keys=cut_keys,
            gain=next(floats),
            weight=next(floats),
            moment=cut_moment,
            tally=next(floats),
            rise=cut_rise,
            cells=_aligned_zeros(1, 4 * length, float)[0],
            is_open=is_open,
        ),
        classes=Classes(
            of_point=next(integers),
            of_merged=next(integers),
            table=_aligned_zeros(1, n_cells, float)[0],
            number=np.empty(n_classes, np.uint32),
            by_label=np.zeros(n_classes),
            original=np.empty(n_classes, np.uint32),
            total=np.zeros(n_classes),
            left=_aligned_zeros(1, n_classes * LANES, float)[0],
            slot_end=slot_end,
            order=next(integers),
            on_left=on_left,
            on_right=on_right,
            xlogx=whole * np.log2(np.maximum(whole, 1)),
        ),
        groups=Groups(
            of_point=merged.keys, of_slot=group_of_slot, total=group_total, size=group_size
        ),
        levels=Levels(
            present=next(integers),
            weight=np.zeros(n_levels),
            score=np.zeros(n_levels),
            key=np.zeros(n_levels, np.uint32),
            is_listed=np.zeros(n_levels, bool),
        ),
        orders=Orders(
            score=np.empty(n_scores),
            rank=np.empty(n_scores, np.uint32),
            written=np.empty(n_features, np.int64),
            group_of=np.empty(n_groups, np.uint32),
            weight=np.empty(n_groups),
            square=np.empty(n_groups),
            mean=np.empty(n_groups),
            sorted=np.empty(n_groups, np.uint32),
        ),
        lanes=Lanes(
            _aligned_zeros(1, LANES * n_shortlisted, float)[0],
            np.zeros(LANES, np.int64),
            *_aligned_zeros(3, LANES, float),
        ),
    )
