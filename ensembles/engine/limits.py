"""The largest problems that the library takes. docs/estimators.md gives the reasons."""

from ensembles.kernels.support.layout import FEATURE_BITS

# A tree has fewer than two nodes for each row, and kernels number both in 32 bits.
MOST_ROWS = 2**31 - 1
MOST_FEATURES = FEATURE_BITS
MOST_CELLS = 2**35
MOST_MEMBERS = 2**24
MOST_DRAWS = 2**34


def require_table_within(n_rows: int, n_features: int) -> None:
    """Raise if a table of this shape is too large."""
    _require(n_rows, MOST_ROWS, "X has {} rows")
    _require(n_features, MOST_FEATURES, "X has {} features")
    _require(n_rows * n_features, MOST_CELLS, "X has {} cells")


def require_ensemble_within(n_members: int, n_rows: int, n_features: int) -> None:
    """Raise if an ensemble's record of its draws would be too large."""
    _require(n_members, MOST_MEMBERS, "n_estimators is {}")
    _require(n_members * n_rows, MOST_DRAWS, "n_estimators × rows is {}")
    _require(n_members * n_features, MOST_DRAWS, "n_estimators × features is {}")


def _require(size: int, most: int, fact: str) -> None:
    if size > most:
        raise ValueError(f"{fact.format(f'{size:,}')}, but the limit is {most:,}.")
