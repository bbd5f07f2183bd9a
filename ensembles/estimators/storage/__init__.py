"""The stored form of an estimator: numbered plain data, which names none of our classes.

To change what is stored, raise `FORMAT`, add a module that upgrades the state of the format before,
and save a set of specimens for tests/estimators/test_storage.py.
"""

from typing import Any

from ensembles.estimators.fitted import Fit
from ensembles.estimators.storage import format1
from ensembles.estimators.storage.checking import require_sound
from ensembles.estimators.storage.plain import fit_as_data, fit_from_data

FORMAT = 2
_UPGRADES = {1: format1.upgrade}


def save(settings: dict[str, Any], fit: Fit | None) -> dict[str, Any]:
    """The state of an estimator with this fit; ``settings`` is all else that it holds."""
    return {"format": FORMAT, "settings": settings, "fit": fit and fit_as_data(fit)}


def load(state: dict[str, Any]) -> tuple[dict[str, Any], Fit | None]:
    """The parameters and the fit in a state of this or any earlier format."""
    version = state.get("format", 1)
    if version > FORMAT:
        raise ValueError("This model was saved by a later version of ensembles. Upgrade it.")
    for earlier in range(version, FORMAT):
        state = _UPGRADES[earlier](state)
    fit = state["fit"] and fit_from_data(state["fit"])
    if fit:
        require_sound(fit)
    return dict(state["settings"]), fit
