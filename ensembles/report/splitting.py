"""Which rows a model learns from, and which it is tested on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensembles.arrays import Array
from ensembles.report.errors import TableError

N_FOLDS = 5
TEST_SHARE = 0.25
FEWEST_UNITS = 10
_FEW_ROWS, _FEW_CELLS = 6000, 250_000
_N_BLOCKS = 48


@dataclass(frozen=True)
class Fold:
    train: Array
    test: Array


def at_random(
    strata: Array, n_columns: int, clusters: Array | None, rng: np.random.Generator
) -> list[Fold]:
    """Folds of a small table, or one test set of a large one. Clusters stay whole."""
    is_small = len(strata) <= max(_FEW_ROWS, _FEW_CELLS // max(n_columns, 15))
    n_parts = N_FOLDS if is_small else round(1 / TEST_SHARE)
    if clusters is None:
        parts = np.lexsort([rng.random(len(strata)), strata]).argsort() % n_parts
    else:
        parts = rng.permutation(clusters.max() + 1)[clusters] % n_parts
    # A quarter of a few clusters would be a poor test, however many rows they have.
    has_few = clusters is not None and clusters.max() < 100
    tested = range(n_parts if is_small or has_few else 1)
    return [Fold(np.flatnonzero(parts != k), np.flatnonzero(parts == k)) for k in tested]


def by_time(times: Array) -> tuple[list[Fold], Array]:
    """The latest rows as a test set, and each row's block of time. Equal times stay together."""
    moments, moment_of, counts = np.unique(times, return_inverse=True, return_counts=True)
    if len(moments) < 2:
        raise TableError("The --time column is the same in every row, so no rows are the latest.")
    before = (counts.cumsum() - counts) / len(times)
    first_tested = 1 + np.abs(before[1:] - (1 - TEST_SHARE)).argmin()
    is_tested = moment_of >= first_tested
    blocks = 2 * (before * _N_BLOCKS).astype(int)[moment_of] + is_tested
    return [Fold(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))], codes(blocks)


def twins(X: pd.DataFrame, rng: np.random.Generator) -> Array | None:
    """A label that identical rows share, if they are many and chance cannot explain them."""
    labels = codes(pd.util.hash_pandas_object(X, index=False))
    n_repeats = len(X) - 1 - labels.max()
    if n_repeats < 0.01 * len(X) or labels.max() < FEWEST_UNITS:
        return None
    apart = X.apply(lambda column: column.take(rng.permutation(len(X))).set_axis(X.index))
    by_chance = pd.util.hash_pandas_object(apart, index=False).duplicated().sum()
    return labels if by_chance < n_repeats / 4 else None


def codes(labels: object) -> Array:
    """Labels as 0, 1, 2, … in the order in which they first appear."""
    return pd.factorize(labels)[0]
