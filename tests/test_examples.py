"""Every example in the manual and in the package's docstrings runs as it is written."""

import doctest
import importlib
import pkgutil

import pytest

import ensembles
from tools.checking.examples import examples, manual_pages


def docstring_examples():
    found = pkgutil.walk_packages(ensembles.__path__, "ensembles.")
    names = ["ensembles", *(info.name for info in found if not info.name.endswith("__main__"))]
    finder = doctest.DocTestFinder()
    return [t for name in names for t in finder.find(importlib.import_module(name)) if t.examples]


@pytest.mark.parametrize("example", docstring_examples(), ids=lambda example: example.name)
def test_docstring_example_prints_what_it_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    results = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    assert not results.failed, "".join(report)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", list(filter(examples, manual_pages())), ids=lambda page: page.name)
def test_manual_page_runs_from_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for code in examples(page):
        exec(compile(code, page, "exec"), names)
