"""Lay a training set out by feature, and rank its values."""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.support.compiler import kernel
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.sorting import sort_by
from ensembles.kernels.support.streams import draw

_ROWS_AT_ONCE = 64
_COMMON_SHARE = 0.6
_SIGN = np.uint64(1 << 63)


@inline
def _canonical_bits(value: float) -> np.uint64:
    """The bits of a float, the same for all NaNs and for both zeros."""
    return np.float64(value + 0.0 if value == value else np.nan).view(np.uint64)


@kernel
def transpose(X: Array, first: int, columns: Array) -> None:
    """Copy the features from ``first`` on into the rows of ``columns``."""
    for start in range(0, len(X), _ROWS_AT_ONCE):
        for feature in range(len(columns)):
            for row in range(start, min(start + _ROWS_AT_ONCE, len(X))):
                value = X[np.uint64(row), np.uint64(first + feature)]
                columns[feature, np.uint64(row)] = value


@kernel
def pack_rows(columns: Array, row_bits: np.uint64, packed: Array) -> None:
    """Integers that sort as the values do, NaN last, with the row's number in their low bits.

    Sorting these is several times faster than finding the order of the values themselves.
    """
    for feature in range(len(columns)):
        for row in range(columns.shape[1]):
            bits = _canonical_bits(columns[feature, row])
            ordered = bits ^ (np.uint64(np.int64(bits) >> 63) | _SIGN)
            packed[feature, row] = ordered & ~row_bits | np.uint64(row)


@kernel
def write_ranks(
    columns: Array,
    row_bits: np.uint64,
    packed: Array,
    ranks: Array,
    missing_rank: Array,
    common_rank: Array,
) -> None:
    """Number each feature's distinct values from 1, given its sorted ``pack_rows``."""
    for feature in range(len(columns)):
        column, order, ranked = columns[feature], packed[feature], ranks[feature]
        rank = start = 0
        while start < len(order):
            stop, head = start + 1, order[np.uint64(start)]
            while stop < len(order) and order[np.uint64(stop)] ^ head <= row_bits:
                stop += 1
            rank += 1
            ranked[head & row_bits] = rank
            if stop > start + 1:
                rank = _rank_run(column, order[start:stop], row_bits, rank, ranked)
            if stop - start > _COMMON_SHARE * len(order):
                common_rank[feature] = rank
            start = stop
        missing_rank[feature] = rank + (not np.isnan(column[order[-1] & row_bits]))


@inline
def _rank_run(column: Array, rows: Array, row_bits: np.uint64, rank: int, ranked: Array) -> int:
    """Rank values that differ at most in the bits given up to the row number. Returns the last."""
    first, distinct = column[rows[0] & row_bits], False
    for i in range(len(rows)):
        rows[i] &= row_bits
        ranked[rows[i]] = rank
        distinct |= column[rows[i]] != first
    if distinct and not np.isnan(first):
        sort_by(rows, len(rows), column)
        for i in range(1, len(rows)):
            rank += column[rows[i]] != column[rows[i - 1]]
            ranked[rows[i]] = rank
    return rank


@kernel
def checksum(values: Array) -> np.uint64:
    """A 64-bit digest that changes with any value or its position."""
    digest = np.uint64(0)
    for i in range(len(values)):
        digest += draw(_canonical_bits(values[i]), i)
    return digest
