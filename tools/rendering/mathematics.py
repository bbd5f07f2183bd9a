"""Typeset a page's formulas with KaTeX at build time, so that readers need no script for them."""

import json
import subprocess
from pathlib import Path

from bs4 import BeautifulSoup
from bs4.element import PreformattedString

from ensembles.publishing.paths import CONDA
from tools.paths import KATEX


def typeset(page: BeautifulSoup) -> list[str]:
    """Replace the marked TeX in `page` by HTML, and return what KaTeX could not read."""
    spans = page.select("span.tex")
    if not spans:
        return []
    formulas = [(span.get_text(), "display" in span["class"]) for span in spans]
    katex = subprocess.run(
        [CONDA / "bin/node", Path(__file__).with_name("typeset.js"), KATEX],
        input=json.dumps(formulas),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    problems = []
    for span, (tex, _), outcome in zip(spans, formulas, json.loads(katex.stdout), strict=True):
        if "error" in outcome:
            problems.append(f"garbled mathematics: {tex.strip()} ({outcome['error']})")
        else:
            span.clear()
            span.append(PreformattedString(outcome["html"]))
    return problems
