"""Find the faults that Quarto lets into a page without failing."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

_UNEVALUATED = ("an unevaluated inline expression", r"\{python\}")
_RAW_REPR = (
    "a raw Python or NumPy value",
    r"\bnp\.(?:\w+\d|True_|False_|str_)|\barray\(\[|<[\w. ]+ at 0x|<Figure size|<Axes"
    r"|\b(?:Number\(value|Claim\(words)=",
)
_IN_OUTPUT = [_RAW_REPR, ("a warning", r"\w*Warning: ")]
_IN_PROSE = [
    _UNEVALUATED,
    _RAW_REPR,
    ("an unrounded number", r"(?<![\w./])\d+\.\d{10,}"),
    ("garbled mathematics", r"\$(?!\s?[\d−]|$|[\s),.])|\\[a-zA-Z]{2,}"),
    ("markup that was not understood", r"\]\{\.|:::|\{#[\w-]+\}"),
]
_IN_TEX = [
    _UNEVALUATED,
    _RAW_REPR,
    ("garbled mathematics (use .plain)", r"\\\.\d|\{\.(?:num|claim)\b|\.\d{10,}"),
]


def faults(page: BeautifulSoup, *, is_whole_site: bool) -> Iterator[str]:
    """Describe each fault of a page whose mathematics is still TeX.

    References to other pages can be judged only when the whole site has been rendered.
    """
    main = page.main
    assert main is not None
    if is_whole_site:
        for reference in main.select(".quarto-unresolved-ref"):
            yield f"an unresolved reference: {reference.get_text()}"
        for strong in main.find_all("strong"):
            if strong.get_text().startswith("?@"):
                yield f"an unresolved reference: {strong.get_text()}"
    for citation in main.select(".citation strong"):
        yield f"an unresolved citation: {citation.get_text()}"
    for output in main.select(".cell-output-stderr, .cell-output-error"):
        yield f"a warning or error printed into the page: {output.get_text().strip()[:200]}"
    for image in main.find_all("img"):
        if not str(image.get("alt", "")).strip():
            yield f"a figure without alt text: {image['src']}"
        yield from _matches(str(image.get("alt", "")), [_UNEVALUATED, _RAW_REPR])
    for text in main.find_all(string=True):
        # Comments, scripts and styles are subclasses.
        if type(text) is NavigableString and text.strip():
            yield from _matches(text, _patterns_for(text))


def _patterns_for(text: NavigableString) -> list[tuple[str, str]]:
    parents: list[Tag] = list(text.parents)
    classes = {name for parent in parents for name in parent.get_attribute_list("class")}
    names = {parent.name for parent in parents}
    if "literal" in classes:
        return []
    if "tex" in classes:
        return _IN_TEX
    if "pre" in names:
        return _IN_OUTPUT if "cell-output" in classes and "sourceCode" not in classes else []
    return [_UNEVALUATED] if "code" in names else _IN_PROSE


def _matches(text: str, patterns: list[tuple[str, str]]) -> Iterator[str]:
    for fault, pattern in patterns:
        if found := re.search(pattern, text):
            excerpt = text[max(found.start() - 40, 0) : found.end() + 40]
            yield f"{fault}: {' '.join(excerpt.split())}"
