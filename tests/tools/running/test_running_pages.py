"""Running a page's Python, and what may be reused of it."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tools.paths import ROOT
from tools.running import reuse
from tools.running.page import filled, outputs

PAGE = Path("a.qmd")
TEXT = """# Title

```{python}
from ensembles.ledger import Number
share = Number(0.5, ".2f", key="a.share")
```

It is `{python} share`, so $p = `{python} share.plain`$.

```{python}
#| echo: true
#| lst-label: lst-a
#| lst-cap: A "listing".
print(share)
```
"""


def test_cells_and_expressions_share_their_names():
    expected = r"""# Title
        It is [0.50]{.num data-key="a.share"}, so $p = \traced{a.share}{0.50}$.
        ::: {.cell} ``` {#lst-a .python .cell-code lst-cap="A \"listing\"."} print(share) ```
        ::: {.cell-output .cell-output-stdout} ``` 0.50 ``` ::: :::"""
    assert filled(TEXT, outputs(PAGE, TEXT)).split() == expected.split()


@pytest.mark.parametrize(("old", "line"), [("print(share)", 14), ("share.plain", 8)])
def test_an_error_names_its_line(old, line):
    with pytest.raises(NameError) as caught:
        outputs(PAGE, TEXT.replace(old, "nothing"))
    assert (caught.traceback[-1].path, caught.traceback[-1].lineno + 1) == ("a.qmd", line)


def test_an_option_that_would_be_ignored_is_refused():
    with pytest.raises(ValueError, match="no option eval"):
        outputs(PAGE, TEXT.replace("echo: true", "eval: false"))


def test_outputs_are_recalled_on_request_and_for_the_same_code(tmp_path, monkeypatch):
    monkeypatch.setattr(reuse, "GENERATED", tmp_path)
    monkeypatch.setenv("BOOK_REUSE", "")
    reuse.keep(PAGE, TEXT, "sources", ["kept"])
    assert reuse.recall(PAGE, TEXT, "sources") is None
    monkeypatch.setenv("BOOK_REUSE", "1")
    assert reuse.recall(PAGE, TEXT.replace("It is", "That is"), "sources") == ["kept"]
    assert reuse.recall(PAGE, TEXT, "other sources") is None
    for old, new in [("0.5,", "0.6,"), ("share.plain", "share.error"), ('A "', 'The "')]:
        assert reuse.recall(PAGE, TEXT.replace(old, new), "sources") is None


def test_no_edit_to_the_package_the_figures_or_the_lock_is_missed(tmp_path, monkeypatch):
    watched = ["ensembles", "figures", "tools", "pyproject.toml", "requirements.lock"]
    listed = subprocess.check_output(["git", "ls-files", "-z", *watched], cwd=ROOT, text=True)
    # One file of each kind from each folder.
    names = {(name.parent, name.suffix): name for name in map(Path, listed.split("\0")[:-1])}
    for name in names.values():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    monkeypatch.setattr(reuse, "ROOT", tmp_path)
    keys = [reuse.sources_key()]
    for path in (tmp_path / name for name in names.values()):
        path.write_bytes(path.read_bytes() + b" ")
        keys.append(reuse.sources_key())
    (tmp_path / "figures/new.py").touch()
    keys.append(reuse.sources_key())
    (tmp_path / "figures/new.py").rename(tmp_path / "figures/newer.py")
    keys.append(reuse.sources_key())
    assert len(set(keys)) == len(keys) > 50
