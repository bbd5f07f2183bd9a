"""Compare the numbers and claims on a built page with the ledger."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from ensembles.ledger.entries import ClaimEntry, Entry, NumberEntry
from ensembles.ledger.markup import as_prose
from ensembles.ledger.number import last_place
from tools.cells import cells
from tools.checking.typed_numbers import (
    NUMBER,
    givens_in_mathematics,
    numbers_in_mathematics,
    numbers_in_prose,
)

# Copies of what is checked in another place: the index of numbers, and the gathered solutions.
_REPEATED = "#all-numbers, .gathered"
_NOT_RESULTS = (
    ".given, .citation, #refs, .quarto-xref, .header-section-number, .chapter-number, "
    ".theorem-title, .footnote-ref, .quarto-title-meta, nav, details.source, script, style, "
    "section.entry"  # docstrings
)
_CAPTION_NUMBER = re.compile(r"^\s*(Figure|Table|Listing)\s\w+(\.\d+)?")


@dataclass
class Audit:
    """What is wrong on a page, and the keys that it prints."""

    faults: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)


def audit(html: str, source: str, ledger: dict[str, Entry]) -> Audit:
    """Check the page `html`, built from `source`, against the entries of the whole `ledger`.

    Marked spans are checked by key. Mathematics and a listing's output carry no keys, so their
    numbers are looked up among those of the experiments that the page imports.
    """
    main = BeautifulSoup(html, "html.parser").main
    if main is None:
        return Audit(["the page was not rendered"])
    words = set(re.findall(r"\w+", source))
    nearby = {
        key: entry
        for key, entry in ledger.items()
        if isinstance(entry, NumberEntry) and _experiment(key) in words
    }
    found = Audit()
    _take(main, _REPEATED)
    for label in main.select("tr > td:first-child"):
        keys = [str(span["data-key"]) for span in (label.parent or label).select("[data-key]")]
        # The label of a row such as by_size.10 is part of the keys that are checked.
        if not label.select(".num") and any(f".{label.get_text()}." in f"{key}." for key in keys):
            label.clear()
    for span in _take(main, ".num, .claim"):
        _check_span(span, ledger, found)
    _take(main, _NOT_RESULTS)
    formulas = [tex.get_text() for math in _take(main, ".tex") for tex in math("annotation")]
    _check_mathematics(" ".join(formulas), source, nearby, found)
    for output in _take(main, ".cell-output > pre"):
        _check_output(output.get_text(), source, nearby, found)
    _take(main, "code")
    for text in main.strings:
        found.faults += [
            f"{number[0]} is not a Number: {' '.join(text.split())[:100]}"
            for number in numbers_in_prose(_CAPTION_NUMBER.sub("", text))
        ]
    return found


def _take(main: Tag, selector: str) -> list[Tag]:
    return [element.extract() for element in main.select(selector)]


def _check_span(span: Tag, ledger: dict[str, Entry], found: Audit) -> None:
    key = str(span.get("data-key", ""))
    entry = ledger.get(key)
    found.used.add(key)
    _take(span, ".tex")
    text = span.get_text()
    if isinstance(entry, NumberEntry) and span.get("data-part") == "fuller":
        published = f"{entry.value} ± {entry.printed_error}"
        agrees = _matches_its_error(text.replace("−", "-"), entry)
    elif isinstance(entry, NumberEntry):
        digits = entry.printed_error if span.get("data-part") == "error" else entry.printed
        published = as_prose(digits or "none")
        agrees = text.split() == published.split()
    elif isinstance(entry, ClaimEntry):
        published = entry.claim
        agrees = _letters(text) == _letters(re.sub(r"\$.*?\$", "", published))
    else:
        published, agrees = "nothing", False
    if not agrees:
        found.faults.append(f"{key or 'no key'}: the page has {text}, the ledger has {published}")


def _matches_its_error(digits: str, entry: NumberEntry) -> bool:
    """Say whether `digits` are the entry's value, rounded to the last place of its error."""
    place = last_place(digits)
    # The ledger keeps only so many digits, so a value on a tie may have gone either way.
    is_near = abs(_value(digits) - entry.value) <= place / 2 + 2e-7 * abs(entry.value)
    return is_near and place == last_place(entry.printed_error or entry.printed)


def _check_mathematics(tex: str, source: str, nearby: dict[str, NumberEntry], found: Audit) -> None:
    tex = re.sub(r"\\tag\{.*?\}|\\times 10\^\{.*?\}", "", tex)
    known = {_bare(digits) for digits in givens_in_mathematics(source)}
    present = {_bare(digits) for digits in NUMBER.findall(re.sub(r"\\[a-zA-Z]+", " ", tex))}
    words = set(re.findall(r"\w+", source))
    for key, entry in nearby.items():
        printed = {_bare(digits) for digits in (entry.printed, entry.printed_error) if digits}
        known |= printed
        # Equal digits may be chance, so the page must also name some step of the key.
        if printed & present and words.intersection(key.split(".")[1:]):
            found.used.add(key)
    found.faults += [
        f"{number[0]} in mathematics is neither published nor given"
        for number in numbers_in_mathematics(tex)
        if _bare(number[0]) not in known
    ]


def _check_output(text: str, source: str, nearby: dict[str, NumberEntry], found: Audit) -> None:
    code = "\n".join(cell.code for cell in cells(source) if cell.is_listing)
    settings = set(NUMBER.findall(re.sub(r"(?<=\d)_(?=\d)", "", code)))
    printed = [
        "-" * text[: number.start()].endswith(("-", "−")) + number[0]
        for number in numbers_in_prose(text)
    ]
    keys = {digits: set(_rounding_to(digits, nearby)) for digits in printed}
    results = [
        digits for digits in keys if len(_bare(digits)) > 1 and _bare(digits) not in settings
    ]

    def unexplained(experiment: str) -> list[str]:
        return [d for d in results if experiment not in map(_experiment, keys[d])]

    def shortfall(experiment: str) -> tuple[int, int]:
        unmatched = sum(experiment not in map(_experiment, matches) for matches in keys.values())
        return len(unexplained(experiment)), unmatched

    # One experiment must account for the whole output, or a wrong number could match by chance.
    best = min(sorted(set(map(_experiment, nearby))), key=shortfall, default="")
    found.used |= {key for matches in keys.values() for key in matches if _experiment(key) == best}
    found.faults += [
        f"{d} in a listing's output is not published by {best}" for d in unexplained(best)
    ]


def _experiment(key: str) -> str:
    return key.partition(".")[0]


def _rounding_to(digits: str, entries: dict[str, NumberEntry]) -> Iterator[str]:
    value = _value(digits)
    for key, entry in entries.items():
        # A listing may print fewer digits than the prose, but a whole number must be just that.
        slack = 0.500001 * last_place(digits if "." in digits or "%" in digits else entry.printed)
        if any(
            abs(value - ours) <= slack
            for ours in (entry.value, entry.standard_error)
            if ours is not None
        ):
            yield key


def _value(digits: str) -> float:
    return float(digits.replace(",", "").removesuffix("%")) / (100 if "%" in digits else 1)


def _bare(digits: str) -> str:
    return re.sub(r"e.*|[^\d.%]", "", digits)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
