"""Sort a scikit-learn model's settings into those that we share, lack, or cannot follow."""

from numbers import Integral
from typing import Any

import numpy as np
import sklearn.ensemble
import sklearn.tree

from ensembles.estimators.base import Model
from ensembles.estimators.importing.errors import NotImportableError

# They shape the trees, but not how a fitted tree is read.
_OF_GROWTH = ("max_leaf_nodes", "min_impurity_decrease", "ccp_alpha", "monotonic_cst")
# `categorical_features` is judged by the columns that it selected.
_IDLE = ("verbose", "warm_start", "categorical_features")


def counterpart(model: Model) -> Any:
    """scikit-learn's class of the same name as our ``model``."""
    name = type(model).__name__
    return getattr(sklearn.tree if name.startswith("DecisionTree") else sklearn.ensemble, name)


def adopt_settings(model: Model, fitted: Any, n_rows: int) -> None:
    """Give ``model`` the settings of ``fitted``, and those that only scikit-learn can refit by."""
    defaults = counterpart(model)().get_params()
    settings = {name: getattr(fitted, name, default) for name, default in defaults.items()}
    shared = {name: value for name, value in settings.items() if name in vars(model)}
    model.set_params(**shared)
    lacking = {}
    for name, value in settings.items():
        if name in shared or name in _IDLE:
            continue
        changed = not np.array_equal(np.asarray(value, object), np.asarray(defaults[name], object))
        if changed and name not in _OF_GROWTH:
            raise NotImportableError.of(
                fitted, f"this version of ensembles does not know its setting {name}={value!r}"
            )
        # An unknown setting may shape the trees even at its default.
        if changed or name not in _OF_GROWTH:
            lacking[name] = value
    if lacking or not _can_grow(model, shared, n_rows):
        model._sklearn_settings = lacking


def _can_grow(model: Model, shared: dict[str, Any], n_rows: int) -> bool:
    """Whether our grower takes these values of the settings that it has."""
    size, class_weight = shared.get("max_samples") or 1, shared.get("class_weight")
    return (
        shared["criterion"] in model.criteria
        and size <= (n_rows if isinstance(size, Integral) else 1)
        and (isinstance(class_weight, dict) or class_weight in (None, "balanced"))
    )
