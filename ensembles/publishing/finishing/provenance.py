"""Tie each printed number to its experiment: its details, its row in the index, and the code."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import PreformattedString
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ensembles.publishing.paths import GENERATED

Experiments = dict[str, dict[str, Any]]

KINDS = {"exact": "exact", "estimate": "estimate", "draw": "one draw", "claim": "claim"}


def experiments(pages: Iterable[Path]) -> Experiments:
    """Read what `page.source` recorded of each experiment, in the order of these pages' sources."""
    paths = sorted(GENERATED.glob("experiments/*.json"))
    records = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in paths}
    return {
        name: record
        for page in pages
        for name, record in records.items()
        if Path(record["chapter"]).resolve() == page.resolve() and Path(record["file"]).exists()
    }


def describe_numbers(page: BeautifulSoup, known: Experiments) -> Iterator[str]:
    """Give each number and claim the details for its pop-over, and name those that have none."""
    for span in page.select("main .num, main .claim"):
        key = str(span.get("data-key", ""))
        name = key.partition(".")[0]
        entry = known.get(name, {}).get("entries", {}).get(key)
        if not key:
            yield f"{span.get_text()} belongs to no experiment's result"
        elif entry is None:
            yield f"the experiment {name} is not folded out with source()"
        else:
            # An empty span quotes a later chapter, whose experiment need not run twice.
            if not span.contents:
                span.string = entry["text"]
            span.attrs |= details(key, known)
            if span.get("data-part") != "error":
                entry.setdefault("printed", {entry["text"]: None})[span.get_text()] = None


def details(key: str, known: Experiments) -> dict[str, str]:
    """The attributes that a pop-over shows; none if the key is unknown."""
    record = known.get(key.partition(".")[0], {})
    if (entry := record.get("entries", {}).get(key)) is None:
        return {}
    facts = {"kind": entry["kind"], "seed": record["seed"], **_fuller(entry)}
    facts |= {"scope": entry["scope"]} if "scope" in entry else {}
    return {f"data-{field}": str(value) for field, value in facts.items()}


def fold_in_sources(page: BeautifulSoup) -> None:
    for fold_out in page.select("details.source"):
        code = Path(str(fold_out["data-file"])).read_text(encoding="utf-8")
        marked = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
        # Names, operators and spaces keep the colour of text, and are most of the markup.
        marked = re.sub(r'<span class="(?:n|nn|o|p|w)">([^<]*)</span>', r"\1", marked)
        fold_out.append(
            PreformattedString(f'<div class="sourceCode"><pre><code>{marked}</code></pre></div>')
        )


def fill_index(page: BeautifulSoup, known: Experiments, to_root: str) -> None:
    """Write a folded table for each experiment into the index of numbers, if this is that page."""
    if index := page.select_one("#all-numbers"):
        index.append(BeautifulSoup("".join(_index(page, known, to_root)), "html.parser"))


def _index(page: BeautifulSoup, known: Experiments, to_root: str) -> Iterator[str]:
    chapter = None
    for name, record in known.items():
        address = to_root + record["chapter"].replace(".qmd", ".html")
        if record["chapter"] != chapter and len(known) > 1:
            chapter = record["chapter"]
            link = page.select_one(f'#quarto-sidebar a[href="{address}"]')
            yield f"<h2>{html.escape(link.get_text().strip() if link else chapter)}</h2>"
        yield (
            f'<details class="entries" id="{name}"><summary><code>{name}</code> '
            f"{html.escape(record['question'])}</summary>"
            f'<table class="table"><thead><tr><td colspan="5">Seed {record["seed"]}. Code: '
            f'<a href="{address}#source-{name}"><code>{record["file"]}</code></a></td></tr>'
            "<tr><th>Key</th><th>Printed</th><th>In full</th><th>Standard error</th><th>Kind</th>"
            "</tr></thead><tbody>"
        )
        yield from (_row(key, entry) for key, entry in record["entries"].items())
        yield "</tbody></table></details>"


def _row(key: str, entry: dict[str, Any]) -> str:
    text = html.escape(entry["text"])
    if entry["kind"] == "claim":
        text = re.sub(r"\$(.+?)\$", r'<span class="tex inline">\1</span>', text)
        text = re.sub(r"`(.+?)`", r"<code>\1</code>", text)
        scope = f"<small>{html.escape(entry['scope'])}</small>"
        cells = f'<td colspan="3" class="words">{text}<br>{scope}</td>'
    else:
        fuller, text = (
            _fuller(entry),
            html.escape(" or ".join(entry.get("printed", [entry["text"]]))),
        )
        cells = f"<td>{text}</td><td>{fuller['value']}</td><td>{fuller.get('error', '')}</td>"
    field = re.sub("[._]", r"\g<0><wbr>", key.partition(".")[2])
    return f'<tr id="{key}"><td>{field}</td>{cells}<td>{KINDS[entry["kind"]]}</td></tr>'


def _fuller(entry: dict[str, Any]) -> dict[str, str]:
    """Give six digits of the value and two of its standard error, in the units of the page."""
    value, error = entry.get("value"), entry.get("standard_error")
    scale, unit = (100, "%") if entry.get("format", "").endswith("%") else (1, "")
    fuller = {}
    if value is not None:
        value *= scale
        fuller["value"] = f"{value:,}" if isinstance(value, int) else _significant(value, ".6g")
    if error is not None:
        fuller["error"] = _significant(error * scale, "#.2g")
    return {name: re.sub("^-", "−", digits) + unit for name, digits in fuller.items()}


def _significant(value: float, spec: str) -> str:
    """Write `value` without an exponent, and rounding noise around zero as zero."""
    return format(Decimal(f"{round(value, 12):z{spec}}"), ",f")
