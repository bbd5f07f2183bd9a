"""The outcome of an experiment, which names the numbers and claims inside it."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np

from ensembles.ledger.claim import Claim
from ensembles.ledger.number import Number

Item = Number | Claim | np.ndarray


@dataclass(frozen=True)
class Result:
    """Base of an experiment's frozen dataclass of numbers, claims and arrays for figures.

    Each `Number` and `Claim` gets its key from the experiment's module and its own path through
    fields, dicts, tuples and nested dataclasses: ``coin_tosses.by_size.10``.
    """

    def __post_init__(self) -> None:
        for name, value in _children(self).items():
            object.__setattr__(self, name, _keyed(value, _join(_experiment(self), name)))


def items_of(result: Result) -> dict[str, Item]:
    """Return the numbers, claims and numeric arrays of `result` by key, in order."""
    items: dict[str, Item] = {}
    for key, item in _walk(result, _experiment(result)):
        if key in items:
            raise ValueError(f"Two entries share the key {key}: give their dict plainer keys.")
        items[key] = item
    return items


def _experiment(result: Result) -> str:
    return type(result).__module__.rpartition(".")[2]


def _join(path: str, step: object) -> str:
    """Extend a key, keeping it safe in an HTML attribute, a link and a command line."""
    name = "_".join(map(str, step)) if isinstance(step, tuple) else str(step)
    return path + "." + re.sub(r"[^\w.-]+", "_", name).strip("_")


def _children(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, tuple | list):
        return dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return {}


def _walk(value: Any, path: str) -> Iterator[tuple[str, Item]]:
    if isinstance(value, Number | Claim) or (
        isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
    ):
        yield path, value
    else:
        for step, child in _children(value).items():
            yield from _walk(child, _join(path, step))


def _keyed(value: Any, path: str) -> Any:
    """Copy `value` with keys filled in, so that one Number may stand in several places."""
    if isinstance(value, Number | Claim):
        return replace(value, key=path)
    children = {step: _keyed(child, _join(path, step)) for step, child in _children(value).items()}
    if not children:
        return value
    if isinstance(value, dict):
        return children
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(children.values())
    value = copy.copy(value)
    for name, child in children.items():
        object.__setattr__(value, name, child)
    return value
