"""Each fault of faults.toml, planted alone in a scratch copy, fails a published-number check."""

import contextlib
import functools
import os
import re
import sys
import tomllib
from pathlib import Path

import pytest

from ensembles.publishing.paths import TOOLS

FAULTS = tomllib.loads(Path(__file__).with_name("faults.toml").read_text("utf-8"))


def check(run, folder, caught_by, target):
    """Run one check in `folder`. Returns the finished process, and the mark of a real catch."""
    run = functools.partial(run, cwd=folder, PYTHONPATH=str(folder), PYTHONDONTWRITEBYTECODE="1")
    python = functools.partial(run, sys.executable, "-m", check=False)
    match caught_by:
        case "ledger":
            return python("ensembles.ledger", "check", target), r"\d+ changes? in 1 experiment"
        case "typed":
            return python("tools.checking.typed_numbers", target), r":\d+: .* is typed"
        case "figure":
            return python("pytest", "tests/published/test_figure_data.py", "-k", target), "changed"
        case "page":
            run(TOOLS / "bin/quarto", "render", target, "--to", "html")
            test = f"test_page_numbers.py::test_page_agrees_with_the_ledger[{Path(target).stem}]"
            return python("pytest", "-m", "site", f"tests/published/{test}"), "is not (a N|pub)"
    raise ValueError(f"No check is called {caught_by}.")


@pytest.fixture(scope="session")
def folder(copy_checkout):
    """One copy serves every fault, because numba compiles the kernels again in each new folder."""
    return copy_checkout()


@pytest.fixture(scope="session")
def unspoilt(folder, run):
    return functools.cache(functools.partial(check, run, folder))


@contextlib.contextmanager
def planted(path, old, new):
    text, status = path.read_text("utf-8"), path.stat()
    assert text.count(old) == 1, f"{path.name} has changed: update faults.toml."
    path.write_text(text.replace(old, new), "utf-8")
    try:
        yield
    finally:
        path.write_text(text, "utf-8")
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_caught(name, folder, run, unspoilt):
    fault = FAULTS[name]
    before, _ = unspoilt(fault["caught_by"], fault["target"])
    assert before.returncode == 0, f"The check fails even without the fault:\n{before.stdout}"
    with planted(folder / fault["file"], fault["old"], fault["new"]):
        after, mark = check(run, folder, fault["caught_by"], fault["target"])
    assert after.returncode == 1, f"The fault went unnoticed:\n{after.stdout}"
    assert re.search(mark, after.stdout), f"The fault only made the code crash:\n{after.stdout}"
