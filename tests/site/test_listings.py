"""Each listing and each notebook runs after the install that its page names, and no other."""

import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup

from tools.cells import cells, pages
from tools.paths import ROOT
from tools.rendering.notebooks import INSTALL

pytestmark = pytest.mark.site

CHAPTERS = [page for page in pages() if page.parent.name == "chapters"]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An environment with just that install, at the locked versions."""
    folder, uv = tmp_path_factory.mktemp("reader"), [sys.executable, "-m", "uv", "--quiet"]
    shutil.copytree(ROOT / "ensembles", folder / "clone/ensembles")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder / "clone")
    subprocess.run([*uv, "venv", "--python", sys.executable, folder / "venv"], check=True)
    options = ["--python", folder / "venv", "--constraints", ROOT / "requirements.lock"]
    subprocess.run([*uv, *shlex.split(INSTALL), *options], cwd=folder / "clone", check=True)
    return folder / "venv/bin/python"


def test_only_chapters_have_listings():
    others = [page for page in pages() if page not in CHAPTERS]
    assert not [
        cell for page in others for cell in cells(page.read_text("utf-8")) if cell.is_listing
    ]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda page: page.stem)
def test_the_notebook_holds_the_listings_and_they_print_what_the_page_shows(
    site, chapter, python, tmp_path
):
    built = site / "chapters" / f"{chapter.stem}.html"
    page, source = (
        BeautifulSoup(built.read_text("utf-8"), "html.parser"),
        chapter.read_text("utf-8"),
    )
    assert page.select_one(".notebook code").text == INSTALL
    notebook = nbformat.read(built.with_name(page.select_one(".notebook a")["href"]), 4)
    nbformat.validate(notebook)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    assert code.count("") == source.count(".coding}") > 0
    opening, *listings = filter(None, code)

    shown = page.select(".cell:has(.cell-code)")
    assert len(listings) == len(shown) == sum(cell.is_listing for cell in cells(source))
    for listing, cell in zip(listings, shown, strict=True):
        assert listing == cell.select_one(".cell-code pre code, pre.cell-code code").get_text()
        # The listing runs first, so it cannot lean on the notebook's opening cell.
        command = [python, "-I", "-c", f"{listing}\n{opening}"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert (run.returncode, run.stderr) == (0, "")
        assert (
            run.stdout.split()
            == " ".join(o.get_text() for o in cell.select(".cell-output")).split()
        )
