"""What the ledger keeps of a number, a claim and an array."""

from dataclasses import dataclass

from ensembles.ledger.claim import Claim, Reach
from ensembles.ledger.fingerprint import Fingerprint, rounded
from ensembles.ledger.number import Kind, Number
from ensembles.ledger.result import Item, Result, items_of


@dataclass(frozen=True)
class NumberEntry:
    """A number's printed digits, with its fuller value."""

    printed: str
    kind: Kind
    value: float
    printed_error: str | None = None
    standard_error: float | None = None

    def __str__(self) -> str:
        return self.printed + (f" ± {self.printed_error}" if self.printed_error else "")


@dataclass(frozen=True)
class ClaimEntry:
    """A claim's words. Only one that holds is ever published."""

    claim: str
    holds: bool = True
    is_draw: bool = False
    reach: Reach = "setting"

    def __str__(self) -> str:
        return self.claim if self.holds else "false"


Entry = NumberEntry | ClaimEntry | Fingerprint


@dataclass(frozen=True)
class Record:
    """An experiment's entries by key, and the page that presents them."""

    chapter: str
    entries: dict[str, Entry]

    def general_claims(self) -> dict[str, ClaimEntry]:
        """The claims that must hold in the wider designs too."""
        return {
            key: entry
            for key, entry in self.entries.items()
            if isinstance(entry, ClaimEntry) and entry.reach == "general"
        }


def entries_of(result: Result) -> dict[str, Entry]:
    """Return what the ledger would keep of `result`."""
    return {key: _entry(item) for key, item in items_of(result).items()}


def _entry(item: Item) -> Entry:
    if isinstance(item, Claim):
        return ClaimEntry(item.words, bool(item.holds), item.is_draw, item.reach)
    if not isinstance(item, Number):
        return Fingerprint.of(item)
    if item.standard_error is None:
        return NumberEntry(item.digits, item.kind, rounded(item.value))
    return NumberEntry(
        item.digits, item.kind, rounded(item.value), item.error.digits, rounded(item.standard_error)
    )
