"""Refuse a number typed into a page, unless it is marked as a constant or an exercise's given.

Run as ``python -m tools.checking.typed_numbers [PAGE…]``.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.cells import Cell, cells, pages

NUMBER = re.compile(r"(?<![\w.])(?:\d+(?:(?:,|\{,\})\d{3})*(?:\.\d+)?|\.\d+)(?:e-?\d+)?(?:\\?%)?")
# Digits that name something instead of measuring it.
NAMES = re.compile(
    r"\b(?:Python 3\.\d+|Friedman\s+#?\d(?:(?:,|\s+and|\s+or)\s+\d\b)*"
    r"|(?i:chapter|table|figure|section|step|tree|row|class|node|feature|seed)\s+\d{1,2})"
    r"\b(?![.,]\d|%)"
)
_MATHEMATICS = re.compile(
    r"(?<!\\)(?:\$\$.+?\$\$|\$(?!\s)(?:[^$\n]|\n(?!\n))+?\$(?!\d))", re.DOTALL
)
_GIVEN = r"\\given\{(?:[^{}]|\{[^{}]*\})*\}"
_EXEMPT = [
    r"\A---\n.*?\n---\n",  # front matter
    r"^ *(`{3,}).*?^ *\1$",  # cells and code blocks
    r"<!--.*?-->",
    r"`[^`]+`",  # code and inline expressions
    r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]\{\.given\}",
    _GIVEN,
]
_MARKUP = [
    r"^:::[^\n]*?title=|^:::[^\n]*|\{[#.][a-z][^{}]*\}|\{\{<.*?>\}\}",  # attributes
    r"\[[^\[\]]*@[^\[\]]*\]|@[\w-]+",  # citations and references
    r"\]\([^)]*\)|</?[a-z][^<>\n]*>|https?://\S+",  # links and tags
    r"^ *\d+\. ",  # numbered lists
]


def numbers_in_prose(text: str) -> Iterator[re.Match[str]]:
    """Find the numbers in plain text, apart from digits in names."""
    return NUMBER.finditer(_blank(NAMES, text))


def numbers_in_mathematics(tex: str) -> Iterator[re.Match[str]]:
    """Find the numbers in TeX, apart from subscripts and whole numbers below ten."""
    tex = _blank(r"\\[dt]?frac\d\d|\\[a-zA-Z]+|_\{[\d,]+\}|\\\\\[.*?\]", tex)
    return (found for found in NUMBER.finditer(tex) if len(found[0]) > 1)


def givens_in_mathematics(text: str) -> set[str]:
    """Return the marked numbers in the formulas of a page's source."""
    return {number for given in re.findall(_GIVEN, text) for number in NUMBER.findall(given)}


def typed_numbers(text: str) -> list[tuple[int, str]]:
    """Return the line and the digits of each unmarked number in a page's source."""
    return sorted(_in_markdown(text) + [found for cell in cells(text) for found in _in_cell(cell)])


def _in_markdown(text: str, first_line: int = 1) -> list[tuple[int, str]]:
    for pattern in _EXEMPT:
        # Not a space, which would stop a dollar sign before it from opening a formula.
        text = _blank(pattern, text, fill="~")
    found = [
        (formula.start() + number.start(), number[0])
        for formula in _MATHEMATICS.finditer(text)
        for number in numbers_in_mathematics(formula[0])
    ]
    text = _blank(_MATHEMATICS, text)
    for pattern in _MARKUP:
        text = _blank(pattern, text)
    found += [(number.start(), number[0]) for number in numbers_in_prose(text)]
    return [(first_line + text.count("\n", 0, start), digits) for start, digits in found]


def _in_cell(cell: Cell) -> Iterator[tuple[int, str]]:
    """Search what a cell can put on the page: captions, and a hidden cell's strings and Numbers."""
    for offset, line in enumerate(cell.code.splitlines()):
        if re.match(r"#\| [\w-]*(cap|alt):", line):
            yield from _in_markdown(line, cell.line + offset)
    if cell.is_listing:
        # A listing's own numbers are settings, but a comment can hold a stale result.
        for comment in re.finditer(r"#(?!\|).*?(\d+\.\d+)", cell.code):
            yield cell.line + cell.code.count("\n", 0, comment.start()), comment[1]
        return
    tree = ast.parse(cell.code)
    unprinted = {
        inner
        for node in ast.walk(tree)
        for part in (getattr(node, "slice", None), getattr(node, "format_spec", None))
        if part is not None
        for inner in ast.walk(part)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in unprinted:
            # Alt text cannot carry a mark, so strings share the allowance of mathematics.
            typed = _in_markdown(node.value, cell.line + node.lineno - 1)
            yield from ((line, digits) for line, digits in typed if len(digits) > 1)
        elif isinstance(node, ast.Call) and re.match(r"(Number|Claim)\b", ast.unparse(node.func)):
            yield cell.line + node.lineno - 1, ast.unparse(node)


def _blank(pattern: str | re.Pattern[str], text: str, fill: str = " ") -> str:
    """Overwrite each match, keeping every other character at its line and column."""
    if isinstance(pattern, str):
        pattern = re.compile(pattern, re.DOTALL | re.MULTILINE)
    return pattern.sub(lambda found: re.sub(r"[^\n]", fill, found[0]), text)


def main(paths: list[Path]) -> int:
    faults = [
        f"{path}:{line}: {digits} is typed"
        for path in paths
        for line, digits in typed_numbers(path.read_text("utf-8"))
    ]
    if faults:
        advice = r"Print a Number, or mark a constant as [0.3]{.given} or \given{0.3}."
        print(*faults, advice, sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]] or pages()))
