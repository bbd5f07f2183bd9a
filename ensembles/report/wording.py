"""Numbers with sensible digits, and findings whose words follow the data."""

import math

from ensembles.ledger import Claim, Number


def digits_for(scale: float, sign: str = "") -> str:
    """A format that gives three significant digits to a value of this size."""
    power = math.floor(math.log10(abs(scale))) if scale else 0
    return f"{sign},.{max(2 - power, 0)}f" if -6 < power < 12 else f"{sign}.2e"


def estimate(mean: tuple[float, ...], form: str) -> Number:
    """What `Trial.mean` found, with its standard error."""
    return Number.draw(mean[0], form, mean[1])


def verdict(*cases: tuple[object, str]) -> Claim:
    """The words of the first case that holds. The ledger notices if another one ever does."""
    holds, words = next((case for case in cases if case[0]), cases[-1])
    return Claim.draw(words, bool(holds))
