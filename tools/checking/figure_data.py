"""Keep a record of what each figure plots, beside the ledger of numbers.

``python -m tools.checking.figure_data [EXPERIMENT…]`` accepts the figures as they are now drawn.
"""

import importlib
import inspect
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints
from unittest import mock

import numpy as np
from matplotlib.figure import Figure

import figures
from ensembles.experiments import BOOK
from ensembles.ledger import Claim, Number, Result, report, store
from ensembles.ledger.catalogue import Outcome, run_experiment, select
from ensembles.ledger.compare import Change, changes
from ensembles.ledger.entries import ClaimEntry, Entry, Record
from ensembles.ledger.errors import LedgerError
from ensembles.ledger.fingerprint import Fingerprint
from ensembles.publishing import style
from figures.explorable.parts import Explorable
from figures.explorable.still import still
from tools.checking.plotted import plotted

FOLDER = BOOK.root / "published/figures"

_DRAWN = (Figure, Explorable)
Drawer = Callable[[Any], Figure | Explorable]


def figure_functions() -> dict[str, tuple[Drawer, str]]:
    """Find each function that turns a result into a figure, with its experiment's name."""
    found: dict[str, tuple[Drawer, str]] = {}
    for info in pkgutil.walk_packages(figures.__path__, "figures."):
        module = importlib.import_module(info.name)
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if name.startswith("_") or function.__module__ != info.name:
                continue
            match list(get_type_hints(function).values()):
                case [type() as result, drawn] if issubclass(result, Result) and drawn in _DRAWN:
                    key = f"{info.name.removeprefix('figures.chapters.')}.{name}"
                    found[key] = (function, result.__module__.rpartition(".")[2])
    return found


def path_of(figure: str) -> Path:
    return FOLDER / f"{figure}.json"


def record_of(function: Drawer, outcome: Outcome) -> Record:
    with style.drawing():
        drawn = function(outcome.result)
        if isinstance(drawn, Explorable):
            readouts = {f"readout.{r.label}": np.asarray(r.value.values) for r in drawn.readouts}
            found = plotted(still(drawn)) | readouts
        else:
            found = plotted(drawn)
    entries: dict[str, Entry] = {
        key: ClaimEntry(value) if isinstance(value, str) else Fingerprint.of(value)
        for key, value in found.items()
    }
    return Record(outcome.record.chapter, entries)


def figure_changes(figure: str, now: Record) -> list[Change]:
    path = path_of(figure)
    return changes(store.load(path) if path.exists() else Record(now.chapter, {}), now)


def keys_drawn(function: Drawer, result: Result) -> set[str]:
    """Return the keys of the numbers and claims that a figure function reads."""
    keys = set()

    def noting(item: object, name: str) -> Any:
        keys.add(object.__getattribute__(item, "key"))
        return object.__getattribute__(item, name)

    with (
        mock.patch.object(Number, "__getattribute__", noting),
        mock.patch.object(Claim, "__getattribute__", noting),
        style.drawing(),
    ):
        function(result)
    return keys


def accept(experiments: list[str]) -> None:
    functions = figure_functions()
    for name in experiments:
        drawers = {key: function for key, (function, owner) in functions.items() if owner == name}
        if not drawers:
            continue
        outcome = run_experiment(BOOK, name)
        for figure, function in drawers.items():
            record = record_of(function, outcome)
            if found := figure_changes(figure, record):
                print(
                    f"{figure} in {report.as_text(found)}" if path_of(figure).exists() else figure
                )
                store.save(path_of(figure), record)
    for path in FOLDER.glob("*.json"):
        if path.stem not in functions:
            print(f"{path.stem} is gone")
            path.unlink()


if __name__ == "__main__":
    try:
        accept(select(BOOK, sys.argv[1:]))
    except LedgerError as error:
        sys.exit(str(error))
