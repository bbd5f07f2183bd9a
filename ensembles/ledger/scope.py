"""How far a claim reaches, in words.

An experiment names its design in ``SETTING``. ``WIDER`` maps a description of each other design to
the keyword arguments with which ``run`` carries it out.
"""

from typing import Any

from ensembles.ledger.claim import Claim


def wider_designs(experiment: Any) -> dict[str, dict[str, Any]]:
    """Return the other designs of an experiment's module."""
    return getattr(experiment, "WIDER", {})


def scope_of(claim: Claim, experiment: Any) -> str:
    """Say where a claim of this experiment's module is known to hold."""
    if claim.reach == "proved":
        return "Proved or true by definition, and checked here on an example."
    setting = getattr(experiment, "SETTING", "this experiment")
    if claim.reach == "general":
        others = " and ".join(wider_designs(experiment))
        return f"General. Seen in {setting}. It also holds {others}."
    return f"Seen in {'one draw of ' * claim.is_draw}{setting}. Other designs may differ."
