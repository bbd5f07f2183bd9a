"""The package works, and reproduces the book, once installed away from the checkout."""

import os
import shutil
import sys

import pytest
from sklearn.datasets import load_diabetes

from tools.paths import ROOT

USE_THE_LIBRARY = """
import importlib, importlib.util, pkgutil, sys
import ensembles
from ensembles.datasets import Friedman1

assert ensembles.__file__.startswith(sys.prefix), ensembles.__file__
assert not any(importlib.util.find_spec(name) for name in ("matplotlib", "pandas", "figures"))
for module in pkgutil.walk_packages(ensembles.__path__, "ensembles."):
    of_extras = ("ensembles.experiments.", "ensembles.publishing.", "ensembles.report.")
    if not module.name.startswith(of_extras) and "__main__" not in module.name:
        importlib.import_module(module.name)

X, y = Friedman1().sample(500, 0)
forest = ensembles.RandomForestRegressor(oob_score=True, random_state=0).fit(X, y)
assert forest.oob_score_ > 0.7
assert set(forest.feature_importances_.argsort()[-5:]) == {0, 1, 2, 3, 4}
"""


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_package(origin, wheel, install, run, experiments, tmp_path):
    url = wheel.as_uri() if origin == "wheel" else f"git+{ROOT.as_uri()}"
    environment = install("--link-mode", "copy", f"ensembles @ {url}")
    package = next(environment.glob("lib/*/site-packages/ensembles"))
    # Root may write anywhere, so the test also looks for what was written.
    quiet = {"cwd": tmp_path, "PYTHONDONTWRITEBYTECODE": "1"}

    def use_read_only(*command):
        before = contents(package)
        run("chmod", "-R", "a-w", package, cwd=tmp_path)
        try:
            run(*command, **quiet)
        finally:
            run("chmod", "-R", "u+w", package, cwd=tmp_path)
        assert contents(package) == before

    use_read_only(environment / "bin/python", "-c", USE_THE_LIBRARY)
    install("--link-mode", "copy", f"ensembles[book] @ {url}")
    use_read_only(environment / "bin/ensembles", "check", *experiments)
    before = contents(package)
    refusal = run(environment / "bin/ensembles", "accept", check=False, **quiet)
    assert refusal.returncode == 2
    assert "belongs to an installed package" in refusal.stdout
    assert contents(package) == before


def test_a_report_reproduces_from_its_own_requirements(wheel, install, run, tmp_path):
    environment = install(f"ensembles[report] @ {wheel.as_uri()}")
    load_diabetes(as_frame=True).frame.to_csv(tmp_path / "diabetes.csv", index=False)
    bare = {"PATH": os.defpath}  # with no Quarto on it
    arguments = ["report", "diabetes.csv", "--target", "target", "--out", "report"]
    made = run(environment / "bin/ensembles", *arguments, cwd=tmp_path, **bare)
    assert "Installing Quarto" in made.stdout

    shutil.rmtree(environment)
    project = tmp_path / "report"
    run(sys.executable, "-m", "venv", environment, cwd=project)
    run(environment / "bin/pip", "install", "-r", "requirements.txt", cwd=project)
    run(environment / "bin/ensembles", "check", cwd=project)
    published = (project / "_site/index.html").read_text()
    run(environment / "bin/ensembles", "render", cwd=project, **bare)
    assert (project / "_site/index.html").read_text() == published
