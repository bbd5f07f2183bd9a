"""Run one page's cells and inline expressions, and write their outputs as Quarto's Markdown."""

import ast
import contextlib
import io
import re
import string
import warnings
from pathlib import Path
from typing import Any

from ensembles.ledger.markup import TeX
from tools.cells import code_in_order

_OPTION = re.compile(r"^#\| ([\w-]+): (.*)\n", re.MULTILINE)
_KNOWN_OPTIONS = {"echo", "lst-label", "lst-cap", "output"}


def outputs(page: Path, text: str) -> list[str]:
    """What takes the place of each piece of code in `text`, in order."""
    names: dict[str, Any] = {"__name__": "__main__"}
    found = []
    for piece in code_in_order(text):
        line = text.count("\n", 0, piece.start())
        # Each page sees a warning anew, whichever page this process ran before.
        with warnings.catch_warnings():
            if piece[2] is None:
                found.append(_cell(piece[1], str(page), line + 1, names))
            else:
                code = compile("\n" * line + piece[2], page, "eval")
                found.append(_inline(eval(code, names)))
    return found


def filled(text: str, found: list[str]) -> str:
    """`text` with each piece of code replaced by its output."""
    parts, end = [], 0
    for piece, output in zip(code_in_order(text), found, strict=True):
        parts += [text[end : piece.start()], output]
        end = piece.end()
    return "".join([*parts, text[end:]])


def _inline(value: Any) -> str:
    if isinstance(value, TeX) and value.key:
        return rf"\traced{{{value.key}}}{{{value}}}"
    if hasattr(value, "_repr_markdown_"):
        return value._repr_markdown_()
    words = value if type(value) is str else repr(value)
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", words)


def _cell(code: str, file: str, lines_above: int, names: dict[str, Any]) -> str:
    options = dict(_OPTION.findall(code))
    if unknown := options.keys() - _KNOWN_OPTIONS:
        raise ValueError(f"{file}:{lines_above}: the book's cells have no option {min(unknown)}.")
    statements = ast.parse("\n" * lines_above + code, file)
    last = statements.body[-1] if statements.body else None
    if isinstance(last, ast.Expr):
        statements.body.pop()
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as errors,
    ):
        exec(compile(statements, file, "exec"), names)
        value = None
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file, "eval"), names)

    blocks = []
    if options.get("echo") == "true":
        label = f"#{options['lst-label']} " if "lst-label" in options else ""
        caption = options.get("lst-cap", "").replace('"', '\\"')
        caption = f' lst-cap="{caption}"' if caption else ""
        blocks.append(f"``` {{{label}.python .cell-code{caption}}}\n{_OPTION.sub('', code)}```")
    is_markdown = options.get("output") == "asis"
    for stream, written in (("stdout", out.getvalue()), ("stderr", errors.getvalue())):
        if written and not (is_markdown and stream == "stdout"):
            blocks.append(_output(stream, f"```\n{written.rstrip()}\n```"))
    if hasattr(value, "_repr_markdown_"):
        blocks.append(_output("display .cell-output-markdown", _inline(value)))
    elif value is not None:
        blocks.append(_output("display", f"```\n{value!r}\n```"))
    cell = "\n::: {.cell}\n" + "\n\n".join(blocks) + "\n:::\n" if blocks else ""
    return cell + f"\n{out.getvalue()}\n" * is_markdown


def _output(kind: str, content: str) -> str:
    return f"::: {{.cell-output .cell-output-{kind}}}\n{content}\n:::"
