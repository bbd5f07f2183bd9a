"""Scratch copies and clean environments for the slow checks, which `make test` leaves out."""

import os
import shutil
import subprocess
import sys

import pytest

from tools.paths import ROOT


def _run(*command, cwd, check=True, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | variables
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if check and done.returncode:
        pytest.fail(f"{' '.join(done.args)}\n{done.stdout[-8000:]}", pytrace=False)
    return done


@pytest.fixture(scope="session")
def run():
    """Run a command with extra environment variables, failing the test with its output."""
    return _run


@pytest.fixture(scope="session")
def experiments():
    """The experiments named in $EXPERIMENTS. None means all."""
    return os.environ.get("EXPERIMENTS", "").split()


@pytest.fixture(scope="session")
def copy_checkout(tmp_path_factory):
    """Copy the working tree, without what git ignores, to a new folder."""

    def copy():
        folder = tmp_path_factory.mktemp("checkout")
        names = _run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).stdout
        for name in names.split("\0"):
            if (ROOT / name).is_file():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, folder / name)
        return folder

    return copy


@pytest.fixture(scope="session")
def wheel(copy_checkout):
    folder = copy_checkout()
    _run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=folder)
    return next(folder.glob("dist/*.whl"))


@pytest.fixture
def install(tmp_path):
    """Install into a clean environment outside the checkout, and return its folder."""
    folder = tmp_path / "environment"

    def install(*arguments):
        uv = [sys.executable, "-m", "uv", "--no-python-downloads"]
        if not folder.exists():
            _run(*uv, "venv", "--python", sys.executable, folder, cwd=tmp_path)
        _run(*uv, "pip", "install", "--python", folder, *arguments, cwd=tmp_path)
        return folder

    yield install
    shutil.rmtree(folder, ignore_errors=True)
