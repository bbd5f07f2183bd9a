"""The passages that the search box looks through: the text of each section and each fold-out."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from tools.rendering.plain_formulas import plain_formula

_UNREAD_TAGS = {"script", "style", "nav", "summary", "h1", "h2", "h3"}
# Hidden, or repeated from elsewhere.
_UNREAD_IDS = {"all-numbers", "title-block-header"}
_UNREAD_CLASSES = {"source", "gathered", "notebook", "footnote-back"}
_BLOCKS = {"p", "li", "dt", "dd", "td", "th", "div", "figcaption", "br"}


def write(site: Path, pages: dict[Path, BeautifulSoup]) -> None:
    passages = [
        passage
        for path, page in pages.items()
        for passage in passages_of(page, path.relative_to(site).as_posix())
    ]
    (site / "search.json").write_text(json.dumps(passages, ensure_ascii=False), "utf-8")


def passages_of(page: BeautifulSoup, address: str) -> list[dict[str, Any]]:
    """Fold-outs are given ids on the way, so that a result can open the one that matched."""
    assert page.main is not None and page.main.h1 is not None
    chapter, found = _heading(page.main.h1), []

    def add(root: Tag, anchor: str, title: str) -> None:
        found.append(passage := {"href": address + anchor, "chapter": chapter, "title": title})
        passage["text"] = " ".join("".join(read(root)).split())

    def read(parent: Tag) -> Iterator[str]:
        for child in parent.children:
            if not isinstance(child, Tag):
                yield child.text if type(child) is NavigableString else ""
            elif _is_unread(child):
                continue
            elif child.name == "section" and (heading := child.find(["h2", "h3"])):
                add(child, f"#{child['id']}", _heading(heading))
            elif child.name == "details" and child.summary:
                child["id"] = child.get("id") or f"fold-out-{len(found)}"
                label = _heading(child.summary)
                if "answer" in _classes(child) and (name := parent.find(class_="theorem-title")):
                    label = f"Solution to {_heading(name)}"
                add(child, f"#{child['id']}", label)
            else:
                yield _formula(child) if "tex" in _classes(child) else "".join(read(child))
                yield " " * (child.name in _BLOCKS)

    add(page.main, "", chapter)
    return [passage for passage in found if passage["text"]]


def _classes(tag: Tag) -> set[str]:
    return set(filter(None, tag.get_attribute_list("class")))


def _is_unread(tag: Tag) -> bool:
    is_hidden = "display: none" in str(tag.get("style", ""))
    is_listed = tag.name in _UNREAD_TAGS or tag.get("id") in _UNREAD_IDS
    return is_hidden or is_listed or bool(_classes(tag) & _UNREAD_CLASSES)


def _formula(span: Tag) -> str:
    return plain_formula("".join(map(str, span.contents)))


def _heading(tag: Tag) -> str:
    parts = (
        _formula(part) if isinstance(part, Tag) and "tex" in _classes(part) else part.text
        for part in tag.children
    )
    return " ".join("".join(parts).split())
