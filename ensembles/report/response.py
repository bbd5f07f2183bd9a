"""The column to predict, as numbers or as classes."""

import numpy as np
import pandas as pd

from ensembles.inputs.text import MARKERS
from ensembles.report import columns
from ensembles.report.errors import TableError

MOST_CLASSES = 50
SMALLEST_CLASS = 5
_YES = ("1", "true", "yes")


def read_response(cells: pd.Series, as_levels: bool) -> pd.Series:
    """Floats, or a categorical. Two distinct numbers are two classes."""
    response = columns.typed(cells, as_levels)
    kind, name = columns.kind_of(response), cells.name
    if kind == "levels" and not as_levels:
        # "None" is too often a true answer to be taken for a gap.
        gaps = [level for level in response.cat.categories if level.lower() in MARKERS - {"none"}]
        response = response.cat.remove_categories(gaps)
        if pair := columns.respellings(response):
            raise TableError(
                f"The target has both {pair[0]!r} and {pair[1]!r}. Spell them alike or, if they "
                f"are two classes, say --categories {name!r}."
            )
    if response.nunique() < 2:
        raise TableError(f"The target {name!r} does not vary, so there is nothing to predict.")
    if kind == "dates":
        raise TableError(f"The target {name!r} holds dates. Turn it into a number, such as days.")
    if kind == "numbers":
        columns.refuse_totals(response)
        return columns.typed(response, as_levels=True) if response.nunique() == 2 else response
    if response.nunique() > MOST_CLASSES:
        raise TableError(
            f"The target {name!r} has {response.nunique():,} different values that are not numbers,"
            f" and a report takes at most {MOST_CLASSES} classes. Merge them, or choose another."
        )
    return response


def in_rare_class(response: pd.Series) -> np.ndarray:
    """Which rows belong to a class too small to both learn and test."""
    if columns.kind_of(response) != "levels":
        return np.zeros(len(response), bool)
    counts = response.value_counts()
    return response.isin(counts.index[counts < SMALLEST_CLASS]).to_numpy()


def number_classes(response: pd.Series) -> tuple[list[str], np.ndarray]:
    """The classes, and each row's. Of two, the second is the event: a yes, or else the rarer."""
    counts = response.value_counts(sort=False)
    classes = list(counts.index[counts > 0])
    if len(classes) < 2:
        raise TableError(
            f"The target {response.name!r} needs two classes of {SMALLEST_CLASS} rows or more."
        )
    if len(classes) == 2:
        classes.sort(key=lambda name: (name.lower() in _YES, -counts[name]))
    return classes, response.cat.set_categories(classes).cat.codes.to_numpy(np.intp)
