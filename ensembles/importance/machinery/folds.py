"""The folds across which a model is fitted and scored."""

from numbers import Integral
from typing import Any

import numpy as np
lazy from sklearn.model_selection import KFold, check_cv

from ensembles.arrays import Array
from ensembles.estimators.training import Encoded
from ensembles.importance.machinery.groups import Groups
from ensembles.inputs import parameters

_FOLDS = 5
# Such pairs cost an out-of-bag AUC at most half of their share.
_MANY_PAIRS = 0.002


def has_many_twins(X: Any, groups: Groups) -> bool:
    """Whether, without one of the groups, many pairs of rows are identical.

    Out of bag a row is predicted from its twins, so among them the positive rows rank lowest. A
    column that merely tells twins apart would then seem to improve the ranking.
    """
    rng, columns = np.random.default_rng(0), Encoded.read(X).values.T
    hashes = np.empty(columns.shape, np.uint64)
    for hashed, column in zip(hashes, columns, strict=True):
        levels, codes = np.unique(column, return_inverse=True)
        hashed[:] = rng.integers(2**64, size=len(levels), dtype=np.uint64)[codes]
    whole = hashes.sum(axis=0)
    for dropped in groups.columns:
        counts = np.unique(whole - hashes[dropped].sum(axis=0), return_counts=True)[1]
        if counts @ (counts - 1.0) > _MANY_PAIRS * len(whole) ** 2:
            return True
    return False


def read_folds(
    cv: Any, X: Any, labels: Array, clusters: Array | None, seed: int
) -> list[tuple[Array, Array]]:
    """Check a ``cv=`` argument, and return the training and the test rows of each fold."""
    rows = np.arange(len(labels))
    if cv is None or isinstance(cv, Integral):
        units = rows if clusters is None else clusters
        n_units = units.max() + 1
        n_folds = min(_FOLDS, n_units) if cv is None else parameters.integer("cv", cv, 2)
        if n_folds > n_units:
            kind = "rows" if clusters is None else "clusters"
            raise ValueError(f"cv={cv} asks for more folds than there are {kind}: {n_units}.")
        splits = KFold(n_folds, shuffle=True, random_state=seed % 2**31).split(np.arange(n_units))
        held = (np.isin(units, test) for _, test in splits)
        return [(rows[~is_held], rows[is_held]) for is_held in held]
    splitter = check_cv(cv)
    is_sklearns = type(splitter).__module__.startswith("sklearn.")
    asks = is_sklearns and splitter.get_metadata_routing().consumes("split", ["groups"])
    if asks and clusters is None:
        raise ValueError(
            f"{type(splitter).__name__} keeps related rows together. Pass their labels as "
            "clusters=; groups= here means groups of features."
        )
    # scikit-learn's other splitters warn if they are given groups.
    given = clusters if asks or not is_sklearns else None
    try:
        return [(rows[train], rows[test]) for train, test in splitter.split(X, labels, given)]
    except IndexError:
        raise ValueError(f"The splits of cv must list rows from 0 to {len(rows) - 1}.") from None
