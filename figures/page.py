"""What a chapter's cells call to put a figure, a table or an experiment's source on the page."""

import hashlib
import html
import inspect
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from matplotlib.figure import Figure
from tabulate import tabulate

from ensembles.ledger import Claim, Number, Result
from ensembles.ledger.markup import Markdown
from ensembles.ledger.result import items_of
from ensembles.ledger.scope import scope_of
from figures import process, svg
from figures.explorable.parts import Explorable
from figures.explorable.payload import payload
from figures.explorable.still import still

R = TypeVar("R", bound=Result)
T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[1]
GENERATED = ROOT / "generated"
# Below this window width the stacked layout is easier to read than the shrunken wide one.
PHONE = "(max-width: 560px)"

process.prepare()


def show(function: Callable[[R], Figure], result: R, *, alt: str) -> Markdown:
    """Put `function(result)` on the page: wide and narrow, light and dark, and for print.

    `alt` tells a reader who cannot see the figure what it shows.
    """
    return _both_formats(*_pictures(function.__name__, function, result, alt))


def explore(function: Callable[[R], Explorable], result: R, *, alt: str) -> Markdown:
    """Put an explorable figure on the page, with a still picture for print and for no scripts."""
    explorable = function(result)
    pictures, image = _pictures(function.__name__, still, explorable, alt)
    return _both_formats(
        f'<div class="explorable" data-figure="{function.__module__}.{function.__name__}">'
        f'<div class="still">{pictures}</div>'
        f'<script type="application/json">{payload(explorable)}</script></div>',
        image,
    )


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Markdown:
    """Lay out Numbers, Claims and Markdown strings, with columns of numbers set flush right."""
    body = [[_cell(value) for value in row] for row in rows]
    if not body or any(len(row) != len(header) for row in body):
        raise ValueError(f"A table needs rows of {len(header)} cells, one for each heading.")
    alignments = [
        "right"
        if index and any("{.num" in cell or "{.given" in cell for cell in column)
        else "left"
        for index, column in enumerate(zip(*body, strict=True))
    ]
    headings = [_cell(value) for value in header]
    return Markdown(tabulate(body, headings, "pipe", disable_numparse=True, colalign=alignments))


def source(result: Result) -> Markdown:
    """Fold out the module that produced `result`, and enter its numbers in the book's index."""
    module = inspect.getmodule(type(result))
    assert module is not None
    name = module.__name__.rpartition(".")[2]
    file = f"{module.__name__.replace('.', '/')}.py"
    record = {
        "question": (inspect.getdoc(module) or "").partition("\n")[0],
        "chapter": module.CHAPTER,
        "file": file,
        "seed": inspect.signature(module.run).parameters["seed"].default,
        "entries": {
            key: _entry(item, module)
            for key, item in items_of(result).items()
            if isinstance(item, Number | Claim)
        },
    }
    _write(f"experiments/{name}.json", json.dumps(record))
    return Markdown(f'::: {{#source-{name} .source file="{file}"}}\n:::\n')


def _pictures(name: str, function: Callable[[T], Figure], subject: T, alt: str) -> tuple[str, str]:
    """Draw and save a figure, and return the HTML and the Typst that show it."""
    alt = " ".join(alt.split())
    wide, narrow = (svg.draw(function, subject, narrow=narrow) for narrow in (False, True))
    pictures = "".join(
        f'<picture class="drawing {scheme}-content">'
        f'<source media="{PHONE}" srcset="{_saved(name, getattr(narrow, scheme))}" '
        f'width="{narrow.width}" height="{narrow.height}">'
        f'<img src="{_saved(name, getattr(wide, scheme))}" alt="{html.escape(alt)}" '
        f'width="{wide.width}" height="{wide.height}" loading="lazy"></picture>'
        for scheme in ("light", "dark")
    )
    quoted = json.dumps(alt, ensure_ascii=False)
    return pictures, f'#image("{_saved(name, wide.light)}", width: 100%, alt: {quoted})'


def _both_formats(site: str, print_: str) -> Markdown:
    return Markdown(f"```{{=html}}\n{site}\n```\n\n```{{=typst}}\n{print_}\n```\n")


def _cell(value: object) -> str:
    if isinstance(value, Number | Claim):
        return value.markdown
    if isinstance(value, str):
        return value
    raise TypeError(f"A table holds Numbers, Claims and strings, not the bare value {value!r}.")


def _entry(item: Number | Claim, experiment: object) -> dict[str, object]:
    if isinstance(item, Claim):
        scope = scope_of(item, experiment)
        return {"kind": "claim", "text": item.words, "holds": item.holds, "scope": scope}
    return {
        "kind": item.kind,
        "text": str(item),
        "value": item.value,
        "format": item.format,
        "standard_error": item.standard_error,
    }


def _saved(name: str, drawing: str) -> str:
    """Save a drawing under a name that changes with it, so that no browser shows a stale one."""
    return _write(f"figures/{name}-{hashlib.sha256(drawing.encode()).hexdigest()[:8]}.svg", drawing)


def _write(name: str, text: str) -> str:
    path = GENERATED / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return f"/{path.relative_to(ROOT)}"
