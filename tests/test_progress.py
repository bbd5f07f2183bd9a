"""The progress bar is for people watching, not for pipes or the book."""

import io
import sys

import pytest

import ensembles as en
from ensembles import progress
from ensembles.datasets import Friedman1


@pytest.mark.parametrize(
    ("terminal", "notebook", "quarto", "shown"),
    [
        (True, False, False, True),
        (False, True, False, True),
        (False, False, False, False),
        (False, True, True, False),
    ],
)
def test_where_the_bar_appears(terminal, notebook, quarto, shown, monkeypatch):
    class Stream(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream := Stream())
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.delenv("QUARTO_DOCUMENT_PATH", raising=False)
    if notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    if quarto:
        monkeypatch.setenv("QUARTO_DOCUMENT_PATH", "chapters")
    X, y = Friedman1().sample(30, 0)
    en.permutation_importance(en.RandomForestRegressor(2).fit(X, y), X, y)
    assert ("Shuffling" in stream.getvalue()) == shown
