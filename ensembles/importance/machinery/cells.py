"""The cells within which a conditional shuffle moves a feature's values.

They are the leaves of a tree that predicts the feature from those associated with it. A feature
with no associates has no cells, and gets the ordinary shuffle.
"""

from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.estimators.tree import DecisionTreeClassifier, DecisionTreeRegressor
from ensembles.importance.machinery.association import Association
from ensembles.views.tables import take_columns

Strata = Callable[[list[int]], Array | None]

_LEAST_ASSOCIATION = 0.2
_CHANCE_OF_A_FALSE_ASSOCIATE = 0.05
# Enough that a row which is out of bag nearly always has company in its cell.
_SMALLEST_CELL = 8


def read_conditional(conditional: Any, X: Any, shuffles: Any) -> Strata:
    """Check a ``conditional=`` argument, and return what finds the cells of a group of columns."""
    if isinstance(conditional, bool | np.bool_):
        if not conditional:
            return lambda columns: None
        conditional = _LEAST_ASSOCIATION
    if not isinstance(conditional, Real) or not 0 < float(conditional) <= 1:
        raise ValueError(
            f"conditional must be True, False or an association in (0, 1]; got {conditional!r}."
        )
    if shuffles is not None:
        raise ValueError("Pass either shuffles or conditional, not both.")
    return partial(_cells, X, Association(X), float(conditional))


def _cells(X: Any, association: Association, least: float, columns: list[int]) -> Array | None:
    level = _CHANCE_OF_A_FALSE_ASSOCIATE / X.shape[1]
    strengths = np.array([association.strength(j) for j in columns])
    for column, own in zip(columns, strengths, strict=True):
        strong = np.flatnonzero(own >= least)
        own[strong] *= association.p_values(column, strong) < level
    strengths[:, columns] = 0
    associates = np.flatnonzero(strengths.max(axis=0) >= least)
    if not len(associates):
        return None
    # One tree has one response, so a group is stood for by its most entangled member.
    target = columns[strengths.max(axis=1).argmax()]
    kind, response = (
        (DecisionTreeClassifier, association.encoded[:, target])
        if association.categorical[target]
        else (DecisionTreeRegressor, association.ranks[:, target])
    )
    tree = kind(min_samples_leaf=max(_SMALLEST_CELL, round(X.shape[0] ** (1 / 3))), random_state=0)
    others = take_columns(X, associates)
    return frozen(
        np.unique(tree.fit(others, response).apply(others), return_inverse=True)[1], np.uint32
    )
