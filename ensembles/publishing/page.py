"""What a page's cells call to put a figure, a table or an experiment's source on the page."""

import hashlib
import html
import inspect
import json
import re
import string
from collections.abc import Callable, Iterable, Sequence

from matplotlib.figure import Figure
from tabulate import tabulate
lazy from IPython.display import display

from ensembles.ledger import Claim, Number, Result
from ensembles.ledger.markup import Markdown, span
from ensembles.ledger.result import items_of
from ensembles.ledger.scope import scope_of
from ensembles.publishing import process, svg
from ensembles.publishing.paths import GENERATED

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
# Below this window width the stacked layout is easier to read than the shrunken wide one.
PHONE = "(max-width: 560px)"

process.prepare()


def show[T](function: Callable[[T], Figure], result: T, *, alt: str) -> Markdown:
    """Put `function(result)` on the page: wide and narrow, light and dark, and for print.

    `alt` tells a reader who cannot see the figure what it shows.
    """
    return both_formats(*draw_for_both(function.__name__, function, result, alt))


def say(template: str, *values: object) -> None:
    """Add a passage of Markdown to the page, for wording that depends on the results.

    The `values` fill its `{}` fields. Numbers and Claims are marked, a list is joined with "and",
    and plain strings stay text whatever they hold.
    """
    display(Markdown(f"\n{phrase(template, *values)}\n"))


def phrase(template: str, *values: object) -> Markdown:
    """What `say` would add, for a cell of a table or a field of another passage."""
    return Markdown(_Passage().format(re.sub(r"\s+", " ", template), *values))


def text(words: str) -> Markdown:
    """Somebody's words, such as a column's name, safe from being read as any kind of markup."""
    return span(_PUNCTUATION.sub(r"\\\g<0>", " ".join(words.split())), "literal")


class _Passage(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, list | tuple):
            *first, last = (self.format_field(item, format_spec) for item in value)
            return f"{', '.join(first)} and {last}" if first else last
        is_plain = isinstance(value, str) and not isinstance(value, Markdown)
        return text(str(value)) if is_plain else _cell(value)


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
    """Fold out the module that produced `result`, and enter its numbers in the site's index."""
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
    # The code is filled in after the render, which keeps it out of the search index.
    return both_formats(
        f'<details class="source" id="source-{name}" data-file="{file}"><summary>'
        f"The experiment: <code>{file.replace('/', '/<wbr>')}</code></summary></details>",
        f'#experiment("{file}")',
    )


def draw_for_both[T](
    name: str, function: Callable[[T], Figure], subject: T, alt: str
) -> tuple[str, str]:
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


def both_formats(site: str, print_: str) -> Markdown:
    """Raw HTML for the site, and raw Typst for print."""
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
    return f"/generated/{name}"
