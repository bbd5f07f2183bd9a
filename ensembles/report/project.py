"""Write a report's project from the template, accept its numbers and build its site."""

import contextlib
import re
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ensembles.ledger import store
from ensembles.ledger.catalogue import run_experiment
from ensembles.ledger.errors import LedgerError
from ensembles.ledger.project import Project
from ensembles.ledger.workers import workers
from ensembles.publishing import toolchain
from ensembles.publishing.paths import THEME
from ensembles.report.errors import TableError
from ensembles.report.requirements import write_requirements

_TEMPLATE = Path(__file__).with_name("template")
# Hidden names would be left out of the package, and act on it.
_HIDDEN = ("gitignore", "github")


def create(
    table: Path, out: Path, file: dict[str, Any], columns: dict[str, Any], show_rows: bool
) -> None:
    """Make the project `out`, whole or not at all.

    `file` and `columns` are the keyword arguments of `read_table` and of `Study`.
    """
    _require_new(out)
    if not table.is_file():
        raise TableError(f"There is no file {table}.")
    try:
        with _unfinished(out) as folder:
            write_project(folder, table, file, columns, show_rows)
            # In a process of its own, which gives its memory back before the site needs it.
            with _stage("Analysing the table"), workers(1) as submit:
                submit(_accept, folder).result()
            with _stage("Building the site"):
                toolchain.render(folder, quietly=True)
            # These hold the folder's present name.
            for cache in (folder / ".quarto", *folder.rglob("__pycache__")):
                shutil.rmtree(cache, ignore_errors=True)
            _require_new(out)
            folder.rename(out)
    except OSError as error:
        raise LedgerError(f"Cannot make {out}: {error}") from None


def write_project(
    folder: Path, table: Path, file: dict[str, Any], columns: dict[str, Any], show_rows: bool
) -> None:
    """Write a project's sources and its copy of the table."""
    for source in filter(Path.is_file, _TEMPLATE.rglob("*")):
        if "__pycache__" not in source.parts:
            top, *rest = source.relative_to(_TEMPLATE).parts
            _copy(source, folder.joinpath("." * (top in _HIDDEN) + top, *rest))
    for source in filter(Path.is_file, THEME.iterdir()):
        _copy(source, folder / "theme" / source.name)
    _copy(table, folder / "data" / table.name)
    settings = {
        "TABLE": f"data/{table.name}",
        "FILE": file,
        "COLUMNS": columns,
        "SHOW_ROWS": show_rows,
    }
    _rewrite(
        folder / "experiments/analysis.py",
        rf"^({'|'.join(settings)})(\b.* = ).*$",
        lambda line: line[1] + line[2] + repr(settings[line[1]]),
    )
    python = "{}.{}".format(*sys.version_info)
    for name in ("README.md", ".github/workflows/report.yml"):
        _rewrite(folder / name, "PYTHON_VERSION", lambda _: python)
    write_requirements(folder)


def _require_new(out: Path) -> None:
    if out.exists() or out.is_symlink():
        raise LedgerError(f"{out} exists already, and is left as it is. Give --out a new name.")
    if not out.parent.is_dir():
        raise LedgerError(f"There is no folder {out.parent} to put {out.name} in.")


@contextlib.contextmanager
def _unfinished(out: Path) -> Iterator[Path]:
    """A place beside `out` that is cleared away however the work ends."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="unfinished-report-", dir=out.parent) as scratch:
            yield Path(scratch).resolve() / "project"
    finally:
        signal.signal(signal.SIGTERM, previous)


@contextlib.contextmanager
def _stage(name: str) -> Iterator[None]:
    print(f"{name}…", file=sys.stderr, flush=True)
    start = time.perf_counter()
    yield
    print(f"  done in {time.perf_counter() - start:.0f} s", file=sys.stderr)


def _accept(folder: Path) -> None:
    project = Project.load(folder)
    with contextlib.chdir(folder):
        store.save(project.path_of("analysis"), run_experiment(project, "analysis").record)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _rewrite(path: Path, pattern: str, replacement: Any) -> None:
    text = re.sub(pattern, replacement, path.read_text("utf-8"), flags=re.MULTILINE)
    path.write_text(text, encoding="utf-8")
