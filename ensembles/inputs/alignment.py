"""Check that rows and columns, where they are paired by position, are the ones meant."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from typing import Any

import narwhals.stable.v2 as nw

from ensembles.inputs.source import has_names

_UNNAMED = "X does not have valid feature names"


def require_same_order(**arguments: Any) -> None:
    """Refuse pandas objects whose indexes hold the same labels in different orders.

    Rows are paired by position. Unrelated indexes, and arguments without one, say nothing against
    that. Call it with the user's names: ``require_same_order(X=X, y=y, clusters=clusters)``.
    """
    indexes = [
        (name, value.index)
        for name, value in arguments.items()
        if hasattr(value, "index")  # which spares arrays the slower tests
        and (nw.dependencies.is_pandas_dataframe(value) or nw.dependencies.is_pandas_series(value))
    ]
    for (first, own), (second, other) in combinations(indexes, 2):
        if len(own) != len(other) or own.nlevels != other.nlevels or own.equals(other):
            continue
        # equals() also tells some types of the same labels apart.
        labels, others = own.tolist(), other.tolist()
        if labels != others and Counter(labels) == Counter(others):
            raise ValueError(
                f"{first} and {second} have the same index in different orders, and rows are "
                f"paired by position. Pass {second}.loc[{first}.index] to pair them by label, or "
                f"{second}.to_numpy() if the positions are right."
            )


def warn_if_unnamed(fitted: tuple[str, ...] | None, model: str, *tables: Any) -> None:
    """scikit-learn's warning for a table without the ``fitted`` names, once in a user's call."""
    if fitted and not all(X is None or has_names(X) for X in tables):
        warnings.warn(f"{_UNNAMED}, but {model} was fitted with feature names", stacklevel=3)


@contextmanager
def already_warned(fitted: tuple[str, ...] | None, X: Any) -> Iterator[None]:
    """Keep the models that ``X`` is passed on to from repeating that warning."""
    # Filters are shared by all threads, so they are left alone unless there is a need.
    if not fitted or has_names(X):
        yield
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", _UNNAMED)
        yield
