"""Send rows down a small tree by showing every split to every row.

That is many more comparisons than a walk makes, but they run 64 rows at a time.
"""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.fragments import inline, subroutine
from ensembles.kernels.support.layout import FEATURE_BITS
from ensembles.kernels.support.leaves import is_leaf
from ensembles.kernels.support.vectors import load64, store, where

ROWS_AT_ONCE, MOST_ROWS = 64, 512
# With a cache line to spare, so that columns neither compete for lines nor straddle them.
COLUMN_LENGTH = MOST_ROWS + 8
MOST_NODES = 256  # a row's node is one byte


@inline
def _column_start(columns: Array, feature: int) -> int:
    return -np.int64(columns.ctypes.data) % 64 // 8 + feature * COLUMN_LENGTH  # type: ignore[return-value]


@inline
def copy_columns(X: Array, rows: range, columns: Array) -> None:
    """Lay the columns of some rows end to end."""
    for feature in range(X.shape[1]):
        start = _column_start(columns, feature)
        for i in range(len(rows)):
            columns[np.uint64(start + i)] = X[np.uint64(rows.start + i), feature]


@subroutine
def sweep(splits: Array, columns: Array, n_rows: int, listed: Array, nodes: Array) -> None:
    """Set ``nodes`` to the rows' leaves. All splits are numeric, and no value is missing."""
    n_splits = np.uint64(0)
    for node in range(len(splits)):
        listed[n_splits] = node
        n_splits += np.uint64(not is_leaf(splits[node], node))
    for first in range(0, n_rows, ROWS_AT_ONCE):
        store(nodes, first, load64(nodes, first) & 0)
    for k in range(n_splits):
        split = splits[listed[k]]
        column = _column_start(columns, split.feature & FEATURE_BITS)
        parent, threshold, left = listed[k], split.threshold, split.left
        for first in range(0, n_rows, ROWS_AT_ONCE):
            at = load64(nodes, first)
            child = where(load64(columns, column + first) > threshold, left + 1, (at & 0) + left)
            store(nodes, first, where(at == parent, child, at))
