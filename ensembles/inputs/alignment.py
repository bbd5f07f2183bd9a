"""Check that arguments with one value for each row list the rows in the same order."""

from collections import Counter
from itertools import combinations
from typing import Any

import narwhals.stable.v2 as nw


def require_same_order(**arguments: Any) -> None:
    """Refuse pandas objects whose indexes hold the same labels in different orders.

    Rows are paired by position. Unrelated indexes, and arguments without one, say nothing against
    that. Call it with the user's names: ``require_same_order(X=X, y=y, clusters=clusters)``.
    """
    indexes = [
        (name, value.index)
        for name, value in arguments.items()
        if nw.dependencies.is_pandas_dataframe(value) or nw.dependencies.is_pandas_series(value)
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
