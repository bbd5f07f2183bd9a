"""Each row's largest proximities where leaves are large, and listing every pair is quadratic."""

import numpy as np
from scipy import sparse

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.kernels.analysing.nearest import LAST_ROW, ROW_BITS, RUN, Index, find_nearest

_MOST_NEAREST = 256
# A search that rules nothing out compares this many leaves in the time that listing takes for one.
_GAIN = 32


def is_worth_searching(queries: sparse.csr_array, residents: sparse.csr_array, count: int) -> bool:
    """Whether `shared_leaves` beats the product of these two results of `leaves.membership`."""
    pairs = np.bincount(residents.indices, minlength=queries.shape[1])[queries.indices].sum()
    return count <= _MOST_NEAREST and _GAIN * int(pairs) > queries.nnz * residents.shape[0]


def shared_leaves(
    queries: sparse.csr_array, residents: sparse.csr_array, count: int, n_jobs: int | None
) -> sparse.csr_array:
    """The ``count`` largest entries in each row of ``queries @ residents.T``; earlier ones win."""
    asked, living = (
        frozen(each.indices.reshape(each.shape[0], -1), np.uint32) for each in (queries, residents)
    )
    index, scores = _index(living), np.full((len(asked), count), LAST_ROW, np.int64)
    threads.run_spans(
        lambda span: find_nearest(index, asked[span], np.empty((64, 2), np.int64), scores[span]),
        len(asked),
        asked.size * len(living) / _GAIN,
        n_jobs,
    )
    rows, places = np.nonzero(shared := scores >> ROW_BITS)
    columns = LAST_ROW - (scores[rows, places] & LAST_ROW)
    entries = shared[rows, places].astype(float), (rows, columns)
    return sparse.csr_array(entries, (len(asked), len(living)))


def _index(leaves: Array) -> Index:
    rows = np.lexsort(leaves.T)
    leaves, starts = leaves[rows], np.arange(0, len(rows), RUN)
    width = 1 << (len(starts) - 1).bit_length()
    reached = np.zeros((2 * width, leaves.shape[1]), np.uint32)
    earliest, runs = np.full(2 * width, LAST_ROW, np.int64), slice(width, width + len(starts))
    reached[runs] = np.bitwise_or.reduceat(np.uint32(1) << (leaves & np.uint32(31)), starts)
    earliest[runs] = np.minimum.reduceat(rows, starts)
    while width > 1:
        parents = slice(width // 2, width)
        left, right = slice(width, 2 * width, 2), slice(width + 1, 2 * width, 2)
        reached[parents] = reached[left] | reached[right]
        earliest[parents] = np.minimum(earliest[left], earliest[right])
        width //= 2
    return Index(*map(frozen, (leaves, rows, reached, earliest)))
