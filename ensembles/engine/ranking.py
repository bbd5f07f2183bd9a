"""Sort each feature once for a whole fit."""

import numpy as np

from ensembles.arrays import Array
from ensembles.engine.threads import run_spans
from ensembles.kernels.growing.ranks import pack_rows, transpose, write_ranks

_CELLS_AT_ONCE = 1 << 19


def by_feature(X: Array, with_ranks: bool, n_jobs: int | None) -> tuple[Array, Array, Array, Array]:
    """The columns of ``X``, their ranks, and the missing and the common rank of each.

    Without ranks, the third array only says which columns have a missing value.
    """
    n_rows, n_features = X.shape
    columns = np.empty((n_features, n_rows))
    ranks = np.empty((n_features, n_rows if with_ranks else 0), np.uint32)
    missing_rank = np.empty(n_features, np.int64)
    common_rank = np.full(n_features, -1, np.int64)
    row_bits = np.uint64(2 ** n_rows.bit_length() - 1)

    def prepare(span: slice) -> None:
        transpose(X, span.start, columns[span])
        if with_ranks:
            packed = np.empty(columns[span].shape, np.uint64)
            pack_rows(columns[span], row_bits, packed)
            packed.sort(axis=1)
            write_ranks(
                columns[span], row_bits, packed, ranks[span], missing_rank[span], common_rank[span]
            )
        else:
            missing_rank[span] = np.isnan(columns[span]).any(axis=1)

    run_spans(prepare, n_features, 15 * X.size, n_jobs, most=max(1, _CELLS_AT_ONCE // n_rows))
    return columns, ranks, missing_rank, common_rank
