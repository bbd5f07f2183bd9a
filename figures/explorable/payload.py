"""Write an explorable figure as the JSON that theme/assets/explorable.js draws."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from ensembles.publishing import style
from figures.explorable.parts import Axis, By, Explorable, Readout, Slider

_ON_DARK = dict(style.HUES.values())


def payload(explorable: Explorable) -> str:
    """Return JSON that is safe inside a script element."""
    text = json.dumps(_plain(explorable), separators=(",", ":"), allow_nan=False)
    return text.replace("<", r"\u003c")


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        record = {field.name: getattr(value, field.name) for field in fields(value)}
        record |= _derived(value)
        if "colour" in record:
            record["colour"] = f"light-dark({record['colour']}, {_ON_DARK[record['colour']]})"
        return {name: _plain(item) for name, item in record.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        # Four digits place a mark to well within a pixel.
        rounded = float(f"{value:.4g}")
        return int(rounded) if rounded.is_integer() else rounded
    return value


def _derived(part: Any) -> dict[str, Any]:
    """Format every printed value here, so that the browser prints the package's own digits."""
    match part:
        case Slider():
            return {"start": part.start_index, "steps": part.steps}
        case Axis():
            return {"labels": part.tick_labels}
        case Readout():
            digits = np.vectorize(lambda x: format(x, "z" + part.format).replace("-", "−"))
            return {"value": By(part.value.controls, digits(part.value.values))}
    return {"kind": type(part).__name__}
