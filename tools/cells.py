"""Read the Python cells of the book's pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.paths import ROOT

_CELL = re.compile(r"^```\{python\}\n(.*?)^```$", re.DOTALL | re.MULTILINE)
_INLINE = re.compile(r"`\{python\} ([^`]+)`")


@dataclass(frozen=True)
class Cell:
    code: str
    line: int

    @property
    def is_listing(self) -> bool:
        """Whether readers see the code."""
        return "#| echo: true" in self.code


def pages() -> list[Path]:
    return [
        ROOT / "index.qmd",
        *sorted(ROOT.glob("chapters/*.qmd")),
        *sorted(ROOT.glob("appendices/*.qmd")),
    ]


def cells(text: str) -> list[Cell]:
    return [
        Cell(found[1], text.count("\n", 0, found.start(1)) + 1) for found in _CELL.finditer(text)
    ]


def code_in_order(text: str) -> Iterator[re.Match[str]]:
    """Each cell, as group 1, and each inline expression, as group 2."""
    return re.finditer(f"{_CELL.pattern}|{_INLINE.pattern}", text, _CELL.flags)


def inline_expressions(text: str) -> list[str]:
    return _INLINE.findall(text)
