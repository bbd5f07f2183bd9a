"""The values that a project's sources print, and how closely ours must agree with each.

They stand in a folder of their own, one TOML file a topic, and no command rewrites them.
"""

import tomllib
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal, get_args

from ensembles.ledger.compare import Change
from ensembles.ledger.entries import NumberEntry, Record
from ensembles.ledger.errors import LedgerError
from ensembles.ledger.number import last_place

DEVIATIONS = 3

Agreement = Literal["exact", "reconstructed", "different"]


@dataclass(frozen=True)
class SourceValue:
    """One value of a source, beside the key of ours.

    Attributes
    ----------
    topic, source : str
        What the file's values are about, and who published them.
    key : str
        The ledger key of our value.
    quantity, protocol : str
        What the value measures, and a line on how ours is obtained.
    printed : str
        The source's digits, such as "0.130", "63.2%", "21,500" or "1/12".
    kind : {"exact", "reconstructed", "different"}
        An exact value must round to the source's digits. A reconstructed one must do that or
        meet its rule, which is one of the next three. A different one must do neither.
    standard_error : float, optional
        The source's standard error: ours may lie three of them away.
    spread : str, optional
        The key of our standard deviation of single draws: ours may lie three of them away.
    tolerance : float, optional
        The distance at which ours may lie; zero allows rounding alone.
    """

    topic: str
    source: str
    key: str
    quantity: str
    printed: str
    kind: Agreement
    protocol: str
    standard_error: float | None = None
    spread: str | None = None
    tolerance: float | None = None

    def __post_init__(self) -> None:
        if self.kind not in get_args(Agreement):
            raise ValueError(f"{self.key}: kind must be one of {get_args(Agreement)}")
        if not isinstance(self.printed, str):
            raise ValueError(f"{self.key}: printed must be in quotes, to keep its digits")
        self.value  # noqa: B018 - fails here, where the file is known, on unreadable digits
        rules = sum(rule is not None for rule in (self.standard_error, self.spread, self.tolerance))
        if rules not in {"exact": [0], "reconstructed": [1], "different": [0, 1]}[self.kind]:
            raise ValueError(
                f"{self.key}: a reconstructed value needs one of standard_error, spread and "
                "tolerance, and an exact value takes none"
            )

    @property
    def experiment(self) -> str:
        """The name of the experiment that computes our value."""
        return self.key.partition(".")[0]

    @property
    def value(self) -> float:
        """The source's value."""
        digits = self.printed.replace(",", "")
        return float(Fraction(digits.removesuffix("%")) / (100 if digits.endswith("%") else 1))

    def allowance(self, record: Record) -> float:
        """Return how far our value in `record` may lie from the source's and still agree."""
        rounding = 0 if "/" in self.printed else last_place(self.printed) / 2
        deviation = self._ours(record, self.spread).value if self.spread else self.standard_error
        rule = self.tolerance or DEVIATIONS * (deviation or 0)
        return max(rounding, rule) + 1e-7 * abs(self.value)

    def disagreement(self, record: Record) -> Change | None:
        """Return how our value in `record` breaks this entry, if it does."""
        ours, allowance = self._ours(record, self.key), self.allowance(record)
        agrees = abs(ours.value - self.value) <= allowance
        if agrees != (self.kind == "different"):
            return None
        note = (
            "listed as different from the source, yet it agrees"
            if agrees
            else f"{ours.value:.6g} is more than {allowance:.2g} from the source's value"
        )
        return Change(self.key, record.chapter, f"{self.printed} in the source", str(ours), note)

    def _ours(self, record: Record, key: str) -> NumberEntry:
        entry = record.entries.get(key)
        if not isinstance(entry, NumberEntry):
            raise LedgerError(
                f"The sources' topic {self.topic!r} names {key}, "
                f"which is not a Number of {self.experiment}."
            )
        return entry


def read(folder: Path) -> list[SourceValue]:
    """Read every source value in `folder`, in the order of the files' names."""
    values = []
    for path in sorted(folder.glob("*.toml")):
        try:
            shared = tomllib.loads(path.read_text("utf-8"))
            entries = shared.pop("value")
            values += [SourceValue(**shared | entry) for entry in entries]
        except (OSError, ValueError, KeyError, TypeError, ArithmeticError) as error:
            raise LedgerError(f"{path} is damaged ({type(error).__name__}: {error}).") from error
    return values


def disagreements(values: list[SourceValue], name: str, record: Record) -> list[Change]:
    """List the `values` of the experiment `name` that `record` breaks."""
    found = (value.disagreement(record) for value in values if value.experiment == name)
    return [change for change in found if change]
