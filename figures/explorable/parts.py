"""Describe an explorable figure, with what to draw at every position of its controls.

The browser (theme/assets/explorable.js) and the still picture only look values up and draw them.
Any field of a mark may be a `By`. Sizes are in CSS pixels, and text is plain.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ensembles.publishing import style


@dataclass(frozen=True)
class By:
    """A value that follows the named controls: `values[i][j]` at their positions i and j."""

    controls: tuple[str, ...]
    values: Any


@dataclass(frozen=True)
class Slider:
    """A choice among `values`. With `button`, a button also steps through them."""

    name: str
    label: str
    values: Any
    start: float
    format: str = "g"
    button: str = ""
    names: Sequence[str] = ()  # printed in place of the values

    @property
    def start_index(self) -> int:
        return min(range(len(self.values)), key=lambda i: abs(self.values[i] - self.start))

    @property
    def steps(self) -> list[str]:
        return list(self.names) or [format(value, self.format) for value in self.values]

    def each(self, values: Any = None) -> By:
        """Follow this slider alone, through `values` or else through its own."""
        return By((self.name,), self.values if values is None else values)


@dataclass(frozen=True)
class Lines:
    """A line, or one for each row of `y`, of which only the `first` few may be shown."""

    x: Any
    y: Any
    colour: str
    width: float = 2.4
    opacity: Any = 1
    dashed: bool = False
    first: Any = None


@dataclass(frozen=True)
class Points:
    """Discs, or rings if `hollow`; only the `first` few may be shown."""

    x: Any
    y: Any
    colour: str
    radius: Any = 4.5
    opacity: float = 1
    hollow: bool = False
    first: Any = None


@dataclass(frozen=True)
class Bars:
    """Upright bars from zero, with their `width` in the units of x."""

    x: Any
    y: Any
    colour: str
    width: Any = 0.7


@dataclass(frozen=True)
class Label:
    """Text `offset` right of and above a data point, and aligned away from it."""

    x: Any
    y: Any
    colour: str
    text: Any
    offset: tuple[float, float] = (0, 6)


Mark = Lines | Points | Bars | Label


@dataclass(frozen=True)
class Axis:
    """An axis. A pointer on the panel moves the slider that it `steers`."""

    label: str
    limits: tuple[float, float]
    ticks: Sequence[float] = ()
    format: str = "g"
    log: bool = False
    steers: str = ""

    @property
    def tick_labels(self) -> list[str]:
        return [format(tick, self.format).replace("-", "−") for tick in self.ticks]


@dataclass(frozen=True)
class Panel:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    square: bool = False


@dataclass(frozen=True)
class Readout:
    """A value printed under the panels."""

    label: str
    value: By
    format: str
    colour: str = style.INK


@dataclass(frozen=True)
class Explorable:
    """Panels, the sliders that steer them, and a `prompt` that says what to try."""

    prompt: str
    sliders: Sequence[Slider]
    panels: Sequence[Panel]
    readouts: Sequence[Readout]
    height: int = 270

    def at_start(self, value: Any) -> Any:
        """Look `value` up at the sliders' starting positions."""
        if not isinstance(value, By):
            return value
        start = {slider.name: slider.start_index for slider in self.sliders}
        found = value.values
        for name in value.controls:
            found = found[start[name]]
        return found
