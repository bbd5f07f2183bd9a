"""Check the labels that say which rows are related."""

from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.inputs.columns import from_array


def read_clusters(clusters: Any, n_rows: int) -> Array | None:
    """Number each row's cluster from 0 as it first appears, so that names do not matter."""
    if clusters is None:
        return None
    labels = np.asarray(clusters)
    if labels.shape != (n_rows,):
        raise ValueError(
            f"clusters must hold a label for each of the {n_rows} rows, such as table['subject'], "
            f"but it has shape {labels.shape}."
        )
    numbers: dict[Any, int] = {}
    values = from_array(labels, "clusters", as_categories=True).values
    codes = np.array([numbers.setdefault(value, len(numbers)) for value in values])
    if None in numbers:
        raise ValueError(
            f"clusters is missing in row {values.index(None)}. Give every row a label: one of its "
            "own if it is related to no other."
        )
    if len(numbers) < 2:
        raise ValueError("clusters must name at least two clusters, so that one can be left out.")
    return frozen(codes, np.intp)
