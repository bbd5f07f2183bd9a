"""How a printed value is written in prose, in mathematics and as a marked span."""

import re

_SCIENTIFIC = re.compile(r"e\+?(-?)0*(\d+)$")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Markdown(str):
    """A string that Quarto and Jupyter insert into the page unescaped."""

    def _repr_markdown_(self) -> str:
        return str(self)


class TeX(Markdown):
    """Digits for use inside mathematics, with the key of the number that they print."""

    key = ""


def span(text: str, css_class: str, **data: str) -> Markdown:
    """Mark `text` as a Pandoc span with a class and the non-empty `data-` attributes."""
    attributes = "".join(f' data-{name}="{value}"' for name, value in data.items() if value)
    return Markdown(f"[{text}]{{.{css_class}{attributes}}}")


def as_prose(digits: str) -> str:
    """Typeset Python's formatted `digits` with a real minus sign and power of ten."""
    digits = _SCIENTIFIC.sub(lambda e: " × 10" + (e[1] + e[2]).translate(_SUPERSCRIPTS), digits)
    return digits.replace("-", "−")


def as_tex(digits: str, key: str = "") -> TeX:
    """Typeset Python's formatted `digits` for use between dollar signs."""
    digits = digits.replace(",", "{,}").replace("%", r"\%")
    tex = TeX(_SCIENTIFIC.sub(r" \\times 10^{\1\2}", digits))
    tex.key = key
    return tex
