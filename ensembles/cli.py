"""The `ensembles` command, which works on the book wherever it finds no other project."""

import argparse
import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ensembles.experiments import BOOK
from ensembles.ledger import commands
from ensembles.ledger.errors import LedgerError

_COLUMN: dict[str, Any] = {"metavar": "COLUMN"}
_COLUMNS: dict[str, Any] = {"metavar": "COLUMN", "action": "append"}
# Each becomes the keyword argument of the same name, of `Study` or of `read_table`.
_OF_THE_COLUMNS: dict[str, dict[str, Any]] = {
    "target": {"help": "the column to predict", "required": True, **_COLUMN},
    "clusters": {"help": "rows that share this value are related: test on new values", **_COLUMN},
    "time": {"help": "test on the latest rows by this column", **_COLUMN},
    "drop": {"help": "leave a column out; repeat for more", **_COLUMNS},
    "keep": {"help": "use a column although it looks like an ID", **_COLUMNS},
    "categories": {"help": "read a column as levels, whatever it looks like", **_COLUMNS},
}
_OF_THE_FILE: dict[str, dict[str, Any]] = {
    "encoding": {"help": "of a text file, such as cp1252 or utf-16 (default: utf-8)"},
    "delimiter": {"help": "between the cells of a text file", "metavar": "CHARACTER"},
    "decimal": {"help": "the decimal mark; the other one groups thousands", "choices": [".", ","]},
    "dates": {"help": "how dates are written, such as %%d/%%m/%%Y", "metavar": "FORMAT"},
    "missing": {"help": "one more spelling of a gap", "metavar": "TEXT", "action": "append"},
    "skip": {"help": "lines above the header", "metavar": "N", "type": int},
    "footer": {"help": "rows at the end to leave out", "metavar": "N", "type": int},
    "sheet": {"help": "of a workbook", "metavar": "NAME"},
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    return commands.main(arguments, BOOK, _add_commands)


def _add_commands(subparsers: Any) -> None:
    report = subparsers.add_parser(
        "report",
        help="write a reproducible report on your own table",
        description="Write a small Quarto project about a table, accept its numbers and build its "
        "site. The table never leaves this machine.",
    )
    report.set_defaults(run=_report)
    report.add_argument("table", type=Path, help="a CSV, TSV, Parquet or xlsx file")
    report.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="a new folder")
    report.add_argument(
        "--show-rows", action="store_true", help="print the values of the rows that are explained"
    )
    for title, options in {"the columns": _OF_THE_COLUMNS, "the file": _OF_THE_FILE}.items():
        group = report.add_argument_group(title)
        for name, settings in options.items():
            group.add_argument(f"--{name}", **settings)
    render = subparsers.add_parser("render", help="run quarto render, installing Quarto if need be")
    render.set_defaults(run=_render)


def _report(options: argparse.Namespace) -> int:
    with _needing_the_extra():
        from ensembles.report.project import create

    file, columns = (
        {name: value for name in names if (value := getattr(options, name)) is not None}
        for names in (_OF_THE_FILE, _OF_THE_COLUMNS)
    )
    create(options.table, options.out, file, columns, options.show_rows)
    print(
        f"Open {options.out / '_site/index.html'}\n"
        f"The project has its own copy of the table, in {options.out / 'data'}, which git ignores. "
        "Its README says how to rebuild and check it."
    )
    return commands.OK


def _render(options: argparse.Namespace) -> int:
    with _needing_the_extra():
        from ensembles.publishing.toolchain import render

    if not Path("_quarto.yml").exists():
        raise LedgerError("There is no _quarto.yml here. Run this in the folder of a project.")
    render(Path.cwd())
    return commands.OK


@contextlib.contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise LedgerError(
            f"This command needs {error.name}. In a copy of the repository, run: "
            'pip install ".[report]"'
        ) from error
