"""Replace the TeX in Quarto's search index by plain text, read off the MathML that KaTeX wrote."""

import json
import re
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

_RAISED = dict(zip("0123456789+−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ", strict=True)) | {"∗": "*", "′": "′"}
_LOWERED = dict(zip("0123456789+−()ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ᵢⱼₖₘₙₜ", strict=True))
_ACCENTS = {"^": "\u0302", "ˉ": "\u0304", "‾": "\u0304", "~": "\u0303"}
_SPACED = set("=≈≠<>≤≥∈∉∼→+−×⋅±")
# Inside brackets, before punctuation, and after a minus that is a sign.
_NEEDLESS_SPACE = re.compile(r"(?<=[(\[]) | (?=[)\],.])|(?<=^−) |(?<=[=≈(,] −) ")
# The index is inserted into the page as HTML, and Quarto escapes only these two.
_ESCAPES = str.maketrans({"<": "&lt;", ">": "&gt;"})


def spell_out_formulas(site: Path, paths: list[Path]) -> None:
    """Rewrite the index's entries for the finished pages at `paths`."""
    index = site / "search.json"
    # Quarto writes no index the first time that it renders a single page into a folder.
    if not paths or not index.exists():
        return
    entries = json.loads(index.read_text("utf-8"))
    for path in paths:
        formulas = _formulas(path.read_text("utf-8"))
        if not formulas:
            continue
        longest_first = "|".join(map(re.escape, sorted(formulas, key=len, reverse=True)))
        # A name in code, such as n_estimators, may begin like a formula.
        pattern = re.compile(rf"(?<!\w)(?:{longest_first})(?:(?<=\W)|(?!\w))")
        for entry in entries:
            if site / entry["href"].partition("#")[0] == path:
                for field in ("section", "text"):
                    entry[field] = _replaced(entry[field], pattern, formulas)
    index.write_text(json.dumps(entries, ensure_ascii=False), encoding="utf-8")


def _replaced(text: str, pattern: re.Pattern[str], formulas: dict[str, str]) -> str:
    return pattern.sub(lambda tex: formulas[tex[0]], text)


def _formulas(html: str) -> dict[str, str]:
    """Map the TeX of each formula on a page to its plain text, unless it is plain already."""
    formulas = {}
    for mathml in set(re.findall(r"<math\b.*?</math>", html, re.DOTALL)):
        *typeset, tex = ElementTree.fromstring(mathml)[0]
        if tex.text and re.search(r"[\\^_{]", tex.text):
            text = _tidy("".join(map(_plain, typeset)))
            formulas[tex.text.strip().translate(_ESCAPES)] = text.translate(_ESCAPES)
    return formulas


def _tidy(text: str) -> str:
    # KaTeX follows a function's name with an invisible mark: a space, unless a bracket comes next.
    text = re.sub(r"\N{FUNCTION APPLICATION}(?=[(\[])", "", text)
    text = " ".join(text.replace("\N{FUNCTION APPLICATION}", " ").split())
    return _NEEDLESS_SPACE.sub("", unicodedata.normalize("NFC", text))


def _plain(element: ElementTree.Element) -> str:
    parts = [_plain(child) for child in element]
    text = element.text or ""
    match element.tag.rpartition("}")[2], parts:
        case "mo", _:
            return f" {text} " if text in _SPACED else text + " " * (text in (",", ";"))
        case "mfrac", [above, below]:
            return f" {_grouped(above)}/{_grouped(below)} "
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mover", [base, mark] if mark in _ACCENTS:
            return base + _ACCENTS[mark]
        case "munder", [base, "⏟"]:
            return base
        case (("msup" | "mover"), [base, above]):
            return base + _script(above, _RAISED, "^")
        case "munder", [base, label] if element[0].tag.endswith("munder"):
            return f"{base} [{label}] "
        case (("msub" | "munder"), [base, below]):
            return base.rstrip("\N{FUNCTION APPLICATION}") + _script(below, _LOWERED, "_")
        case (("msubsup" | "munderover"), [base, below, above]):
            return base + _script(below, _LOWERED, "_") + _script(above, _RAISED, "^") + " "
        case (("mtd" | "mspace"), _):
            return "".join(parts) + " "
    return text + "".join(parts)


def _script(text: str, small: dict[str, str], mark: str) -> str:
    text = "".join(text.split())
    return "".join(small[c] for c in text) if set(text) <= set(small) else mark + _grouped(text)


def _grouped(text: str) -> str:
    text = text.strip()
    return f"({text})" if re.search(r"[ +−=/]", text) else text
