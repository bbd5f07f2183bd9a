"""The library's tests and the ledger, with the oldest dependencies allowed and with the newest."""

import tomllib

import pytest

from tools.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LIBRARY, BOOK = PROJECT["dependencies"], PROJECT["optional-dependencies"]["book"]
TEST_TOOLS = ["hypothesis", "polars", "pyarrow", "pytest"]
OF_THE_BOOK = [
    "experiments",
    "figures",
    "published",
    "publishing",
    "report",
    "site",
    "tools",
    "test_examples.py",
]


@pytest.fixture(params=["oldest", "newest"])
def environment_for(request, install, wheel):
    """Install requirements at one end of their ranges."""

    def environment_for(requirements, *tools):
        if request.param == "newest":
            return install("--upgrade", wheel, *requirements, *tools)
        bounds = dict(requirement.split(">=") for requirement in requirements)
        return install(wheel, *map("==".join, bounds.items()), *tools)

    return environment_for


def test_the_library(environment_for, copy_checkout, run):
    python = environment_for(LIBRARY + BOOK, *TEST_TOOLS) / "bin/python"
    ignored = [f"--ignore=tests/{name}" for name in OF_THE_BOOK]
    run(python, "-m", "pytest", "-q", "--tb=short", *ignored, cwd=copy_checkout())


def test_the_ledger(environment_for, run, experiments, tmp_path):
    run(environment_for(LIBRARY + BOOK) / "bin/ensembles", "check", *experiments, cwd=tmp_path)
