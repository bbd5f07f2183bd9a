"""Read the examples out of the manual's pages."""

import re
import textwrap
from pathlib import Path

from tools.paths import ROOT

_BLOCK = re.compile(r"^( *)```(\S+)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)


def manual_pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def examples(page: Path, language: str = "python") -> list[str]:
    """Return the blocks of `page` in `language`, padded so that their lines keep their numbers."""
    # A longer fence only quotes the blocks inside it.
    text = re.sub(r"(?m)^ *````.*", "", page.read_text("utf-8"))
    return [
        "\n" * text.count("\n", 0, block.start(3)) + textwrap.dedent(block[3])
        for block in _BLOCK.finditer(text)
        if block[2] == language
    ]
