"""Which rows share leaves, as products of sparse matrices taken a block of rows at a time."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.kernels.analysing.overlap import Compressed, allocate, leaf_terms, multiply
from ensembles.views import MemberView

_ENTRIES_AT_ONCE = 1 << 20
_MOST_ENTRIES = 1 << 28


def membership(
    forest: MemberView, encoded: Array, entries: Array | None = None
) -> sparse.csr_array:
    """Rows × the nodes of all trees, with an entry at each leaf that a row reaches.

    The entries are ones, or those of ``entries`` (trees × rows), whose zeros are not stored.
    """
    trees = forest.trees
    first_node = trees.packed.first_node
    n_rows, n_trees = len(encoded), len(trees)
    index = sparse.get_index_dtype(maxval=max(first_node[-1], n_rows * n_trees))
    skipped = None if entries is None else entries == 0
    nodes = trees.leaves(encoded, forest.n_jobs, skipped).T.astype(index, order="C")
    nodes += first_node[:-1].astype(index)
    values = np.ones(nodes.shape) if entries is None else entries.T.astype(float, order="C")
    starts = np.arange(n_rows + 1, dtype=index) * n_trees
    matrix = sparse.csr_array((values.ravel(), nodes.ravel(), starts), (n_rows, first_node[-1]))
    matrix.eliminate_zeros()
    return matrix


def map_blocks[Outcome](
    function: Callable[[sparse.csr_array, slice], Outcome],
    queries: sparse.csr_array,
    residents: sparse.csr_array,
    n_jobs: int | None,
) -> Iterator[Outcome]:
    """Yield ``function(block, rows)`` for successive blocks of ``queries @ residents.T``.

    Each row's entries are in the order of their columns.
    """
    by_leaf = residents.T.tocsr()
    steps = np.append(0, np.cumsum(np.diff(by_leaf.indptr)[queries.indices]))[queries.indptr]
    most = np.cumsum(np.minimum(np.diff(steps), residents.shape[0]))
    cuts = np.flatnonzero(np.diff(most // _ENTRIES_AT_ONCE)) + 1
    blocks = [slice(*ends) for ends in pairwise([0, *cuts, len(most)])]
    n_threads = threads.count_threads(n_jobs, steps[-1])
    factors, n_residents = (_compressed(queries), _compressed(by_leaf)), residents.shape[0]

    def block(rows: slice) -> Outcome:
        room = most[rows.stop - 1] - (most[rows.start - 1] if rows.start else 0)
        starts = np.empty(rows.stop - rows.start + 1, np.int32)
        out = Compressed(starts, np.empty(room, np.int32), np.empty(room))
        multiply(*factors, rows.start, allocate(n_residents), out)
        entries = out.values[: starts[-1]].copy(), out.places[: starts[-1]].copy(), starts
        return function(sparse.csr_array(entries, (len(starts) - 1, n_residents)), rows)

    for first in range(0, len(blocks), 2 * n_threads):
        tasks = blocks[first : first + 2 * n_threads]
        yield from threads.run(block, tasks, n_threads)


def _compressed(matrix: sparse.csr_array | sparse.csc_array) -> Compressed:
    return Compressed(frozen(matrix.indptr, np.int64), frozen(matrix.indices), frozen(matrix.data))


def squared_lengths(
    queries: sparse.csr_array, residents: sparse.csr_array, n_jobs: int | None
) -> Array:
    """The sum of squares of each row of ``queries @ residents.T``.

    Forming the product takes a step for each row in each of a query's leaves. Where leaves are
    large, a step for each pair of its leaves is cheaper, and keeps the time linear in the rows.
    """
    by_rows = np.bincount(residents.indices, minlength=queries.shape[1])[queries.indices].sum()
    by_pairs = sum(np.sum(np.diff(each.indptr) ** 2.0) for each in (queries, residents))
    if by_pairs < by_rows:
        return _by_pairs(queries, residents, by_pairs, n_jobs)

    def squares(block: sparse.csr_array, _: slice) -> Array:
        return np.bincount(row_of_entry(block), block.data**2, block.shape[0])

    return np.concatenate(list(map_blocks(squares, queries, residents, n_jobs)))


def _by_pairs(
    queries: sparse.csr_array, residents: sparse.csr_array, work: float, n_jobs: int | None
) -> Array:
    asked, n_nodes = queries.tocsc(), queries.shape[1]
    matrices = list(map(_compressed, (queries, asked, residents, residents.tocsc())))
    terms = np.empty(asked.nnz)
    threads.run_spans(
        lambda span: leaf_terms(*matrices, span.start, span.stop, np.zeros(n_nodes), terms),
        n_nodes,
        3 * work,
        n_jobs,
    )
    return np.bincount(asked.indices, terms, queries.shape[0])


def stack(blocks: Iterator[sparse.csr_array], advice: str) -> sparse.csr_array:
    """Join blocks of rows, stopping before a matrix that is sparse in name only fills memory."""
    kept, n_entries = [], 0
    for block in blocks:
        n_entries += block.nnz
        if n_entries > _MOST_ENTRIES:
            raise MemoryError(
                f"The leaves are so large that the result has over {_MOST_ENTRIES:,} entries. "
                + advice
            )
        kept.append(block)
    return sparse.vstack(kept, format="csr")


def row_of_entry(matrix: sparse.csr_array) -> Array:
    """The row in which each stored entry stands."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
