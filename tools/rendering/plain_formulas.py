"""Formulas as plain text for the search index, read off the MathML that KaTeX wrote."""

import re
import unicodedata
from xml.etree import ElementTree

_RAISED = dict(zip("0123456789+−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ", strict=True)) | {"∗": "*", "′": "′"}
_LOWERED = dict(zip("0123456789+−()ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ᵢⱼₖₘₙₜ", strict=True))
_ACCENTS = {"^": "\u0302", "ˉ": "\u0304", "‾": "\u0304", "~": "\u0303"}
_SPACED = set("=≈≠<>≤≥∈∉∼→+−×⋅±")
# Inside brackets, before punctuation, and after a minus that is a sign.
_NEEDLESS_SPACE = re.compile(r"(?<=[(\[]) | (?=[)\],.])|(?<=^−) |(?<=[=≈(,] −) ")


def plain_formula(typeset: str) -> str:
    """The text of the first formula in some HTML."""
    mathml = re.search(r"<math\b.*?</math>", typeset, re.DOTALL)
    if mathml is None:
        return typeset
    *parts, _tex = ElementTree.fromstring(mathml[0])[0]
    return _tidy("".join(map(_plain, parts)))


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
