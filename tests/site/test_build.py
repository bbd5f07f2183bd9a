"""Render small books with the real toolchain, and see that none goes wrong silently."""

import os
import shutil
import subprocess

import pytest
import yaml

from ensembles.publishing.paths import LAUNCHER
from tools.paths import ROOT

pytestmark = pytest.mark.site

CELL = "```{{python}}\n{}\n```\n\n"
FAULTS = {
    "an unresolved reference": "See @fig-nowhere.",
    "an unresolved citation": "As @nobody1900 says.",
    "an unevaluated inline expression": "It is `{python}x`.",
    "a raw Python or NumPy value": CELL.format("import numpy as np\nnp.float64(0.632)"),
    "a warning": CELL.format("import warnings\nwarnings.warn('careful')"),
    "garbled mathematics (use .plain)": CELL.format("x = '0.632'") + "So $p = `{python} x`$.",
    "garbled mathematics: ": r"So $\nonsense{x}$.",
    "a figure without alt text": "![](/picture.svg)",
    "a broken link": "See [this](../index.qmd#nowhere).",
    "the experiment lost is not folded out": '[0.5]{.num data-key="lost.value"}',
}


def small_book(folder, chapters):
    """Copy the project with other chapters. It shares the installed environment."""
    for name in ("ensembles", "figures", "theme", "tools"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Makefile", "pyproject.toml", "requirements.lock", "references.bib"):
        shutil.copy2(ROOT / name, folder)
    (folder / ".venv").symlink_to(ROOT / ".venv")
    (folder / "picture.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    (folder / "index.qmd").write_text("# Preface\n")
    (folder / "chapters").mkdir()
    for name, text in chapters.items():
        (folder / name).write_text(f"# Chapter\n\n{text}\n")
    settings = yaml.safe_load((ROOT / "_quarto.yml").read_text())
    settings["book"] |= {"chapters": ["index.qmd", *chapters], "appendices": []}
    (folder / "_quarto.yml").write_text(yaml.safe_dump(settings))


def make_book(folder, *goal):
    return subprocess.run(
        ["make", *(goal or ["book"])],
        cwd=folder,
        env=os.environ | {"NUMBA_CACHE_DIR": str(folder / ".numba")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty") / "with a space"
    small_book(folder, {f"chapters/{i}.qmd": text for i, text in enumerate(FAULTS.values())})
    (folder / "_book").mkdir()
    (folder / "_book/index.html").write_text("the last good site")
    return folder, make_book(folder)


@pytest.mark.parametrize(("number", "fault"), list(enumerate(FAULTS)))
def test_fault_fails_the_render_and_names_its_page(faulty, number, fault):
    _, run = faulty
    assert run.returncode != 0
    assert f"chapters/{number}.qmd: {fault}" in run.stdout


def test_failed_build_leaves_the_last_site(faulty):
    folder, run = faulty
    assert "index.qmd: " not in run.stdout
    assert (folder / "_book/index.html").read_text() == "the last good site"


def test_false_claim_fails_the_render(tmp_path):
    claim = CELL.format("from ensembles.ledger import Claim\nclaim = Claim('pigs fly', False)")
    small_book(tmp_path, {"chapters/claim.qmd": claim + "So `{python} claim`."})
    run = make_book(tmp_path)
    assert run.returncode != 0
    assert "it is not true that pigs fly" in run.stdout


def test_editing_a_kernels_callee_shows_in_the_next_render(tmp_path):
    page = CELL.format("from ensembles.kernels.caller import answer\nprint('answer', answer())")
    small_book(tmp_path, {"chapters/kernel.qmd": page})
    kernels = tmp_path / "ensembles/kernels"
    (kernels / "caller.py").write_text(
        "from .callee import value\nfrom .support.compiler import kernel\n"
        "@kernel\ndef answer():\n    return value()\n"
    )
    for value in (41, 42):
        (kernels / "callee.py").write_text(
            f"from .support.fragments import inline\n@inline\ndef value():\n    return {value}\n"
        )
        run = make_book(tmp_path)
        assert run.returncode == 0, run.stdout
        assert f"answer {value}" in (tmp_path / "_book/chapters/kernel.html").read_text()
        assert list((tmp_path / ".numba").rglob("caller.answer*.nbc")), "nothing was cached"


def test_only_make_page_reuses_outputs_and_only_for_an_edit_to_prose(tmp_path):
    counted = "with open('runs', 'a') as file:\n    file.write('.')\nword = 'a*b*'"
    small_book(tmp_path, {"chapters/a.qmd": CELL.format(counted) + "Frist, `{python} word`."})
    page, goal = tmp_path / "chapters/a.qmd", ("page", "PAGE=chapters/a.qmd")
    assert make_book(tmp_path).returncode == 0
    page.write_text(page.read_text().replace("Frist", "First"))
    assert make_book(tmp_path, *goal).returncode == 0
    assert "First, a*b*." in (tmp_path / "_book.page/chapters/a.html").read_text()
    assert (tmp_path / "runs").read_text() == "."
    assert make_book(tmp_path).returncode == 0
    assert (tmp_path / "runs").read_text() == ".."


def test_quarto_without_the_environment_says_what_to_run(tmp_path):
    small_book(tmp_path, {"chapters/a.qmd": CELL.format("print(1)")})
    lines = LAUNCHER.read_text().splitlines()
    script = "\n".join(line for line in lines if "PYTHON=" not in line and " PATH=" not in line)
    command = ["bash", "-c", script, "quarto", "render"]
    run = subprocess.run(
        command,
        cwd=tmp_path,
        env={"PATH": os.defpath, "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode != 0
    assert "Run `make book`" in run.stderr
