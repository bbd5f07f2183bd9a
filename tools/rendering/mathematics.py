"""Typeset formulas with KaTeX at build time, so that readers need no script for them."""

import html
import json
import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from bs4 import BeautifulSoup
from bs4.element import PreformattedString

from ensembles.publishing.paths import CONDA
from tools.paths import KATEX

# A computed number stands in a formula as \traced{key}{digits}.
_TRACED = re.compile(r"\\traced\{([^}]*)\}")


def untraced(tex: str) -> str:
    """The formula as its author would have typed it."""
    return re.sub(_TRACED.pattern + r"\{((?:[^{}]|\{[^{}]*\})*)\}", r"\2", tex)


def typeset(
    pages: dict[Path, BeautifulSoup], details_of: Callable[[str], dict[str, str]]
) -> Iterator[tuple[Path, str]]:
    """Replace the marked TeX by HTML, and yield what KaTeX could not read with its page.

    `details_of` gives the attributes of the pop-over for a number's key.
    """
    spans = [
        (path, span) for path, page in pages.items() for span in page.find_all("span", class_="tex")
    ]
    formulas = [
        (_TRACED.sub(r"\\htmlData{key=\1}", span.get_text()), "display" in span["class"])
        for _, span in spans
    ]
    katex = subprocess.run(
        [CONDA / "bin/node", Path(__file__).with_name("typeset.js"), KATEX],
        input=json.dumps(formulas),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )

    def described(number: re.Match[str]) -> str:
        details = details_of(number[2]).items()
        attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in details)
        return f'class="{number[1]} traced" data-key="{number[2]}"{attributes}'

    for (path, span), outcome in zip(spans, json.loads(katex.stdout), strict=True):
        tex = untraced(span.get_text())
        if "error" in outcome:
            yield path, f"garbled mathematics: {tex.strip()} ({outcome['error']})"
            continue
        markup = re.sub(
            r'class="([^"]*enclosing[^"]*)" data-key="([^"]*)"', described, outcome["html"]
        )
        before, opening, rest = markup.partition('<annotation encoding="application/x-tex">')
        after = rest[rest.index("</annotation>") :]
        span.clear()
        span.append(PreformattedString(before + opening + html.escape(tex, quote=False) + after))
