"""A number that a page prints."""

import math
import numbers
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from ensembles.ledger.markup import Markdown, as_prose, as_tex, span

Kind = Literal["exact", "estimate", "draw"]


def last_place(digits: str) -> float:
    """Return the worth of the last printed digit: 0.001 for "0.130" and for "63.2%"."""
    exponent = int(Decimal(digits.replace(",", "").removesuffix("%")).as_tuple().exponent)
    return 10.0 ** (exponent - 2 * digits.endswith("%"))


def _digits(value: float, spec: str) -> str:
    digits = format(value, spec)
    if not re.search("[1-9]", digits):
        return digits.lstrip("+-")
    return digits


@dataclass(frozen=True)
class Number:
    """A value, the way it is printed, and what another seed would do to it.

    There are three kinds. ``Number(200)`` is *exact*: a setting or a closed form, the same for
    every seed. ``Number(value, ".3f", standard_error=se)`` and `Number.mean` give an *estimate*,
    which other seeds must reproduce within its error. `Number.draw` gives *one particular draw*,
    which other seeds are free to change.

    In a page the number itself is a marked span; use `plain` inside mathematics, `markdown` in a
    table that a cell builds, and ``str(number)`` or an f-string in a figure's label.

    Parameters
    ----------
    value : int or float
        A finite value.
    format : str, optional
        A Python format such as ``".3f"``, ``".1%"``, ``"+.2f"`` or ``",.0f"``. By default an
        integer has thousands separators and a float has up to six significant digits.
    standard_error : float, optional
        The Monte Carlo standard error of an estimate.
    is_draw : bool, default=False
        Whether the value belongs to one particular draw.
    key : str
        Its name in the ledger, filled in by the `Result` that holds it.

    Examples
    --------
    >>> print(Number(10_000), Number(0.6321, ".1%"), Number(-0.001, ".2f"))
    10,000 63.2% 0.00
    """

    value: float
    format: str = ""
    standard_error: float | None = None
    is_draw: bool = field(default=False, kw_only=True)
    key: str = field(default="", kw_only=True)
    _part: ClassVar[str] = ""

    def __post_init__(self) -> None:
        whole = isinstance(self.value, numbers.Integral)
        value = int(self.value) if whole else float(self.value)
        if not math.isfinite(value):
            raise ValueError(f"A Number must be finite, not {value}.")
        spec = self.format or (",d" if whole else ",g")
        if spec.endswith("d") and value == int(value):
            value = int(value)
        object.__setattr__(self, "value", value)
        object.__setattr__(self, "format", spec)
        try:
            last_place(self.digits)
        except ValueError, ArithmeticError:
            raise ValueError(f"The format {spec!r} cannot print {value} as a number.") from None
        if self.standard_error is not None:
            error = float(self.standard_error)
            if not 0 <= error < math.inf:
                raise ValueError(f"A standard error must be finite and not negative, not {error}.")
            object.__setattr__(self, "standard_error", error)

    @classmethod
    def mean(cls, samples: ArrayLike, format: str) -> Self:
        """Estimate a mean, with its standard error, from independent replications."""
        values = np.asarray(samples, dtype=float)
        if values.ndim != 1 or len(values) < 2:
            raise ValueError(
                "Number.mean needs one value from each of at least two replications, "
                f"not an array of shape {values.shape}."
            )
        return cls(values.mean(), format, values.std(ddof=1) / math.sqrt(len(values)))

    @classmethod
    def draw(cls, value: float, format: str = "", standard_error: float | None = None) -> Self:
        """Record the outcome of one particular draw, which another seed would change."""
        return cls(value, format, standard_error, is_draw=True)

    @property
    def kind(self) -> Kind:
        """Whether the number is exact, an estimate or one particular draw."""
        if self.is_draw:
            return "draw"
        return "exact" if self.standard_error is None else "estimate"

    @property
    def digits(self) -> str:
        """The printed value in ASCII, as the ledger records it."""
        return _digits(self.value, self.format)

    @property
    def markdown(self) -> Markdown:
        """The marked span, for a table or sentence that a cell puts together."""
        return span(str(self), "num", key=self.key, part=self._part)

    @property
    def plain(self) -> Markdown:
        """The printed value, for use inside mathematics."""
        return as_tex(self.digits, "" if self._part else self.key)

    @property
    def error(self) -> StandardError:
        """The standard error: to the value's last place, or to its own first digit if smaller."""
        if self.standard_error is None:
            raise ValueError(f"{self.key or self.digits} has no standard error.")
        percent = self.format.endswith("%")
        places = -round(math.log10(last_place(self.digits)))
        # Rounding noise in a quantity that never varies is not an error worth printing.
        if self.standard_error > 1e-6 * 10.0**-places:
            places = max(places, -Decimal(f"{self.standard_error:.0e}").adjusted())
        spec = f",.{max(places - 2, 0)}%" if percent else f",.{max(places, 0)}f"
        return StandardError(self.standard_error, spec, key=self.key)

    @property
    def fuller(self) -> Number:
        """The value, with more digits if it needs them to end where its standard error does.

        In 97% ± 0.6% the rounding could be as large as the error; in 97.3% ± 0.6% it cannot.
        """
        error = self.error
        if last_place(error.digits) >= last_place(self.digits):
            return self
        return FullerValue(
            self.value, "+" * self.format.startswith("+") + error.format, key=self.key
        )

    @property
    def with_error(self) -> Markdown:
        """The value and its standard error as marked spans that end in one place: 0.130 ± 0.002."""
        return Markdown(
            f"{self.fuller.markdown}\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}{self.error.markdown}"
        )

    def __float__(self) -> float:
        return float(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __str__(self) -> str:
        return as_prose(self.digits)

    def __format__(self, spec: str) -> str:
        """Pad or align the printed value; the digits are always the number's own."""
        return format(str(self), spec)

    def _repr_markdown_(self) -> str:
        return self.markdown


class StandardError(Number):
    """The standard error of the `Number` with the same key, printed as a number is."""

    _part = "error"


class FullerValue(Number):
    """The `Number` with the same key, printed to the last place of its standard error."""

    _part = "fuller"
