"""Every chapter asks its reader to write some code."""

import re

import pytest

from tools.paths import ROOT


@pytest.mark.parametrize("page", sorted(ROOT.glob("chapters/*.qmd")), ids=lambda page: page.stem)
def test_chapter_has_an_exercise_with_code(page):
    assert re.search(r"^::: \{#exr-[\w-]+ \.coding\}$", page.read_text("utf-8"), re.MULTILINE)
