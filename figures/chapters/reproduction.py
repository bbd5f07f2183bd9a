"""Set the sources' values beside ours, as the chapters computed them earlier in the build."""

import functools
import json
import re
from itertools import groupby
from string import ascii_lowercase
from typing import Any

from ensembles.experiments import BOOK
from ensembles.ledger import Claim, Number
from ensembles.ledger.catalogue import load_experiment, run_experiment
from ensembles.ledger.entries import NumberEntry, Record
from ensembles.ledger.errors import LedgerError
from ensembles.ledger.markup import Markdown, as_prose, span
from ensembles.ledger.source_values import DEVIATIONS, SourceValue
from ensembles.publishing import page


@functools.cache
def _computed(name: str) -> dict[str, Any]:
    """What `page.source` recorded of an experiment, which runs only if that is absent or stale."""
    path = page.GENERATED / f"experiments/{name}.json"
    edited = max(file.stat().st_mtime for file in BOOK.root.parent.rglob("*.py"))
    if not path.exists() or path.stat().st_mtime < edited:
        page.source(run_experiment(BOOK, name).result)
    return json.loads(path.read_text(encoding="utf-8"))["entries"]


def _entry(key: str) -> dict[str, Any]:
    name = key.partition(".")[0]
    if key not in _computed(name):
        raise LedgerError(f"The experiment {name} has no number or claim {key}.")
    return _computed(name)[key]


def ours(key: str) -> Number:
    """The number with this key, from whichever chapter presents it."""
    entry = _entry(key)
    is_draw = entry["kind"] == "draw"
    return Number(
        entry["value"], entry["format"], entry["standard_error"], is_draw=is_draw, key=key
    )


def finding(key: str) -> Claim:
    """The claim with this key, from whichever chapter presents it."""
    entry = _entry(key)
    return Claim(entry["text"], entry["holds"], key=key)


def theirs(key: str) -> Markdown:
    """The digits that a source prints for our number with this key."""
    return _given(as_prose(_value(key).printed))


def agreement(key: str) -> str:
    """How our number with this key stands to the source's: exact, reconstructed or different."""
    return _marked(_confirmed(_value(key)))


def tally(kind: str) -> Markdown:
    """How many of the sources' values are of this kind."""
    return _given(str(sum(value.kind == kind for value in BOOK.source_values())))


def chapter_tables() -> Markdown:
    """A table for each topic that a chapter presents, in the book's order, with its protocols."""
    sources = BOOK.source_values()
    names = {value.experiment for value in sources}
    chapters = {name: load_experiment(BOOK, name).CHAPTER for name in names}
    topics = [list(values) for _, values in groupby(sources, lambda value: value.topic)]
    topics.sort(key=lambda values: chapters[values[0].experiment])
    return Markdown(
        "\n\n".join(
            _topic(values, chapter)
            for values in topics
            if (chapter := chapters[values[0].experiment]).startswith("chapters/")
        )
    )


def _topic(values: list[SourceValue], chapter: str) -> str:
    protocols = dict.fromkeys(value.protocol for value in values)
    marks = dict(zip(protocols, ascii_lowercase[: len(protocols)], strict=True))
    rows: list[list[Any]] = []
    for value in values:
        number, kind, leeway = ours(value.key), _confirmed(value), _leeway(value)
        rows.append(
            [
                _given(value.quantity),
                _given(as_prose(value.printed)),
                number.with_error if number.kind == "estimate" else number,
                _marked(kind) + f"^{marks[value.protocol]}^" + (f" ({leeway})" if leeway else ""),
            ]
        )
    header = ["Quantity", "Source", "Ours", "Agreement"]
    section = re.findall(r"\{#(sec-[\w-]+)", (BOOK.root.parents[1] / chapter).read_text("utf-8"))[0]
    credits = "; ".join(dict.fromkeys(value.source for value in values))
    return "\n\n".join(
        [
            f"### {_given(values[0].topic)} {{.unnumbered}}",
            f"See @{section} (source: {_given(credits)}).",
            page.table(header, rows),
            "::: {.small}",
            "\\\n".join(f"^{mark}^ {_given(protocol)}" for protocol, mark in marks.items()),
            ":::",
        ]
    )


def _marked(kind: str) -> str:
    return f"**{kind}**" if kind == "different" else kind


def _leeway(value: SourceValue) -> str:
    times = _given(str(DEVIATIONS)) + "\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}"
    if value.spread:
        return times + ours(value.spread).markdown
    if value.standard_error:
        return times + _given(f"{value.standard_error:g}")
    return _given(f"{value.tolerance:g}") if value.tolerance else ""


def _value(key: str) -> SourceValue:
    return {value.key: value for value in BOOK.source_values()}[key]


def _confirmed(value: SourceValue) -> str:
    """The kind of agreement that the entry declares, once today's number has borne it out."""
    numbers = [ours(key) for key in (value.key, value.spread) if key]
    record = Record("", {n.key: NumberEntry(n.digits, n.kind, n.value) for n in numbers})
    if change := value.disagreement(record):
        raise LedgerError(str(change))
    return value.kind


def _given(text: str) -> Markdown:
    return span(re.sub(r"([\\`*_\[\]<>$^~@|])", r"\\\1", text), "given")
