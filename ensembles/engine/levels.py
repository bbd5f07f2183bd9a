"""Prepare the categorical features that have too many levels for a search of their subsets."""

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.workspace import Ordered

# The share of rows that are alone in their level is also the chance that a new row's level is new.
_MOST_ALONE = 0.25


def group_levels(columns: Array, n_levels: Array, present: Array, most_searched: float) -> Ordered:
    """Replace the levels of those features in ``columns`` by groups, most of one level each.

    Group 0 has the levels that no row has, new ones included. If many rows are alone in their
    levels, little that is learnt of those will be used again, and they join it. An ID column
    is then constant.
    """
    n_groups, first = np.zeros((2, len(columns)), np.int64)
    groups, used = [np.empty(0, np.uint32)], 0
    for feature in np.flatnonzero(n_levels > most_searched):
        codes = columns[feature].astype(np.intp)
        sizes = np.bincount(codes[present], minlength=n_levels[feature] + 1)
        if np.count_nonzero(sizes) <= most_searched:
            continue
        pools = np.count_nonzero(sizes == 1) > _MOST_ALONE * sizes.sum()
        apart = sizes > (1 if pools else 0)
        group_of = np.cumsum(apart, dtype=np.uint32) * apart
        columns[feature] = group_of[codes]
        n_groups[feature], first[feature] = group_of.max() + 1, used
        groups.append(group_of)
        used += len(group_of)
    return Ordered(n_groups, first, np.concatenate(groups))
