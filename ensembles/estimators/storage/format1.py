"""Open format 1: an estimator's attributes as they were, internal classes included.

Such a pickle rebuilds each object from its class's name and its attributes, so all that is needed
of a class is that its name resolves. Only the attributes are read here.
"""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

from ensembles.estimators.storage.plain import schema_as_data

# Names that format 1 holds and the package no longer has. pickle looks in `sys.modules` first.
_GONE = {"ensembles.estimators.bag": ["Bag"]}
for _module, _classes in _GONE.items():
    sys.modules[_module] = ModuleType(_module)
    vars(sys.modules[_module]).update(dict.fromkeys(_classes, SimpleNamespace))

_EXTRAS = ("oob_score_", "oob_prediction_", "oob_decision_function_", "estimators_features_")
_DERIVED = ("n_features_in_", "feature_names_in_", "n_classes_")
_FITTED = {"members_", "schema_", "bag_", "classes_", *_EXTRAS, *_DERIVED}


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """The same estimator in format 2."""
    settings = {name: value for name, value in state.items() if name not in _FITTED}
    if "min_weight_fraction_leaf" in settings:
        settings["max_subset_levels"] = None
    if "voting" in settings:
        settings["balanced_draws"] = False
    return {"settings": settings, "fit": _fit(state) if "members_" in state else None}


def _fit(state: dict[str, Any]) -> dict[str, Any]:
    members = vars(state["members_"])
    fit = {
        "schema": schema_as_data(state["schema_"]),
        "classes": state.get("classes_"),
        "draws": _draws(vars(state["bag_"])) if "bag_" in state else None,
        "extras": {name: state[name] for name in _EXTRAS if name in state},
    }
    if "packed" in members:
        return fit | {"trees": {name: value for name, value in members.items() if name != "format"}}
    return fit | {"learners": members["learners"], "features": members["features"]}


def _draws(bag: dict[str, Any]) -> dict[str, Any]:
    # Class weights cannot be told from sample weights here, so rows are still scored with both.
    return bag | {"sample_weights": bag["weights"]}
