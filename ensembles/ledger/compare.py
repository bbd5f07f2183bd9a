"""Decide what has moved between a published record and a new run."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from scipy.special import stdtrit

from ensembles.ledger.entries import ClaimEntry, Entry, NumberEntry, Record
from ensembles.ledger.fingerprint import Fingerprint
from ensembles.ledger.number import last_place

# The chance that a run on another seed flags any of its honest estimates.
FALSE_ALARM_RATE = 0.01
# Standard errors are estimates too, from no fewer than about twenty replications in each run.
_DEGREES_OF_FREEDOM = 40


@dataclass(frozen=True)
class Change:
    """One disagreement, in the words of a report."""

    key: str
    chapter: str
    published: str
    now: str
    note: str

    @property
    def description(self) -> str:
        """What happened to the entry."""
        values = [("published", self.published), ("now", self.now)]
        return ", ".join(f"{when} {value}" for when, value in values if value) + f" ({self.note})"

    def __str__(self) -> str:
        return f"{self.key} in {self.chapter}: {self.description}"


def changes(published: Record, now: Record, limit: float | None = None) -> list[Change]:
    """List what differs.

    Without `limit`, `now` ran on the published seed and everything must agree. With it, `now` ran
    on another: estimates may move by `limit` standard errors, and particular draws are ignored.
    """
    found = []
    if published.chapter != now.chapter:
        found.append(Change("CHAPTER", now.chapter, published.chapter, now.chapter, "moved"))
    for key in published.entries | now.entries:
        old, new = published.entries.get(key), now.entries.get(key)
        note = _difference(old, new) if limit is None else _difference_by_seed(old, new, limit)
        if note:
            found.append(Change(key, now.chapter, str(old or ""), str(new or ""), note))
    return found


def seed_limit(records: Iterable[Record]) -> float:
    """Return the standard errors that an estimate may move, given how many there are to compare."""
    n_estimates = sum(
        isinstance(entry, NumberEntry) and entry.kind == "estimate"
        for record in records
        for entry in record.entries.values()
    )
    return float(-stdtrit(_DEGREES_OF_FREEDOM, FALSE_ALARM_RATE / 2 / max(n_estimates, 1)))


def _difference(old: Entry | None, new: Entry | None) -> str | None:
    if isinstance(new, ClaimEntry) and not new.holds:
        return "the claim is false"
    if old is None or new is None:
        return "new" if old is None else "gone"
    if isinstance(old, NumberEntry) and isinstance(new, NumberEntry):
        return _number_difference(old, new)
    if isinstance(old, Fingerprint) and isinstance(new, Fingerprint):
        return None if old.matches(new) else "the data changed"
    if isinstance(old, ClaimEntry) and isinstance(new, ClaimEntry) and old.reach != new.reach:
        return f"its reach was {old.reach}, now {new.reach}"
    return None if old == new else "reworded"


def _number_difference(old: NumberEntry, new: NumberEntry) -> str | None:
    if old.kind != new.kind:
        return f"was {old.kind}, now {new.kind}"
    shift = new.value - old.value
    # One digit beyond those printed shows a changed experiment whose rounding happens to agree.
    if str(old) == str(new) and abs(shift) <= last_place(old.printed) / 10 + 2e-7 * abs(old.value):
        return None
    if old.standard_error:
        return f"{shift / old.standard_error:+.2f} standard errors"
    return f"{shift:+.3g}"


def _difference_by_seed(old: Entry | None, new: Entry | None, limit: float) -> str | None:
    if all(_belongs_to_one_draw(entry) for entry in (old, new) if entry is not None):
        return None
    if isinstance(old, NumberEntry) and isinstance(new, NumberEntry) and old.kind == new.kind:
        if old.kind == "exact":
            return _difference(old, new) and "exact, yet it depends on the seed"
        error = math.hypot(old.standard_error or 0, new.standard_error or 0)
        shift = new.value - old.value
        if old.printed == new.printed or abs(shift) <= limit * error:
            return None
        if error:
            return f"{shift / error:+.1f} standard errors of the difference, limit {limit:.1f}"
    return _difference(old, new)


def _belongs_to_one_draw(entry: Entry) -> bool:
    if isinstance(entry, NumberEntry):
        return entry.kind == "draw"
    return isinstance(entry, Fingerprint) or entry.is_draw
