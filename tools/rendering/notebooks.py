"""A notebook for each chapter, made of its listings and its coding exercises."""

import copy
import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from tools.rendering.mathematics import untraced

INSTALL = 'pip install ".[book]"'


def write_and_link(page: BeautifulSoup, path: Path) -> None:
    """Write the notebook beside the page at `path`, whose formulas must still be TeX."""
    assert page.main is not None and page.main.h1 is not None
    title = " ".join(page.main.h1.get_text().split())
    opening = (
        f"# {title}\n\nThe listings and coding exercises of this chapter of *Bagging, Forests and "
        f"Importance*. They need one install, in a copy of the book's repository:\n\n    {INSTALL}"
    )
    cells = [("markdown", opening), ("code", "import numpy as np\n\nimport ensembles as en")]
    for part in page.main.select(".listing, .coding"):
        if code := part.select_one("pre.python"):
            cells += [("markdown", _prose(part.figcaption)), ("code", code.get_text())]
        else:
            cells += [("markdown", _prose(part)), ("code", "")]
    notebook = {
        "cells": [_cell(number, *cell) for number, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    file = path.with_suffix(".ipynb")
    file.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), "utf-8")
    link = (
        f'<p class="notebook"><a href="{file.name}" download>Notebook</a> of the code in this '
        f"chapter. To run it: <code>{INSTALL}</code> in a copy of the repository.</p>"
    )
    page.main.select("#title-block-header")[0].append(BeautifulSoup(link, "html.parser"))


def _prose(part: Tag | None) -> str:
    """As Markdown, without the solution or the links, which lead nowhere from a notebook."""
    assert part is not None
    part = copy.copy(part)
    for solution in part.select("details"):
        solution.decompose()
    for selector, mark in {
        ".tex.display": "$$",
        ".tex": "$",
        "code": "`",
        "strong": "**",
        "em": "*",
    }.items():
        for tag in part.select(selector):
            tag.replace_with(mark + untraced(tag.get_text()).strip() + mark)
    return "\n\n".join(" ".join(p.get_text().split()) for p in part.select("p, li") or [part])


def _cell(number: int, kind: str, source: str) -> dict[str, Any]:
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": source} | unrun
