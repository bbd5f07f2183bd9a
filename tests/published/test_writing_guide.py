"""The cells and figure functions of docs/writing.md work on the experiment that they name."""

import functools
import re

import pytest

from ensembles.experiments.bagging import sine_jump
from ensembles.publishing import page
from figures.explorable.page import explore
from tools.checking.examples import examples
from tools.paths import ROOT

GUIDE = ROOT / "docs/writing.md"


def run(language):
    names = {"__name__": "__main__"}
    for code in examples(GUIDE, language):
        exec(compile(code, GUIDE, "exec"), names)
    return names


@pytest.fixture
def sine(outcome_of, monkeypatch):
    """The result that the other tests share, with nothing left behind in `generated/`."""
    result = outcome_of("sine_jump").result
    monkeypatch.setattr(sine_jump, "run", functools.wraps(sine_jump.run)(lambda: result))
    monkeypatch.setattr(page, "_write", lambda name, text: name)
    return result


def test_cells_and_inline_expressions_run(sine):
    names = run("{python}")
    expressions = re.findall(r"`\{python\} (sine\.[^`]+)`", GUIDE.read_text("utf-8"))
    assert expressions
    for expression in expressions:
        assert eval(expression, names)._repr_markdown_()


def test_figure_functions_draw(sine):
    names = run("python")
    assert "<picture" in page.show(names["variance_by_size"], sine, alt="A curve.")
    assert 'class="explorable"' in explore(names["adding_members"], sine, alt="A dot.")
