"""A toy project, made for each test, and the `ensembles` command to run in it."""

import os
import subprocess
import sys

import pytest

from ensembles.cli import main
from ensembles.ledger.project import Project
from tools.paths import ROOT

EXPERIMENT = """
from dataclasses import dataclass
import numpy as np
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/coins.qmd"

@dataclass(frozen=True)
class Coins(Result):
    n: Number
    share: Number
    spread: Number
    first: Number
    fair: Claim
    tosses: np.ndarray

def run(seed=0):
    luck = np.random.default_rng(seed).random(400)
    tosses = luck < 0.5
    return Coins(
        Number(len(tosses)),
        Number.mean(tosses, ".2f"),
        Number(0.025),
        Number.draw(luck[0], ".3f"),
        Claim("the coin is about fair", abs(tosses.mean() - 0.5) < 0.2),
        tosses,
    )
"""


class Toy:
    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    @property
    def ledger(self):
        return Project.load(self.folder)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")

    def configure(self, experiments="experiments", published="published", more=""):
        text = f'experiments = "{experiments}"\npublished = "{published}"\n{more}'
        self.write("ensembles.toml", text)

    def edit(self, old="", new="", file="experiments/coins.py"):
        self.write(file, EXPERIMENT.replace(old, new))

    def run(self, *arguments):
        """Run the command here, to save seconds of imports, and forget what it imported."""
        path, modules = sys.path.copy(), set(sys.modules)
        try:
            return main(arguments)
        finally:
            self.out, self.err = self.capsys.readouterr()
            for name in set(sys.modules) - modules:
                if name.partition(".")[0] in {entry.name for entry in self.folder.rglob("*")}:
                    del sys.modules[name]
            sys.path[:] = path
            sys.path_importer_cache.clear()

    def spawn(self, *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
        """Run the command in a process of its own."""
        command = [sys.executable, "-m", "ensembles.ledger", *arguments]
        variables = os.environ | {"PYTHONPATH": str(ROOT)} | variables
        return subprocess.run(command, stdout=stdout, stderr=stderr, env=variables, text=True)


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    """The current folder: a project whose one experiment has been accepted."""
    monkeypatch.chdir(tmp_path)
    # Python would take an edit of the same length, in the same second, for no edit.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    project = Toy(tmp_path, capsys)
    project.configure()
    project.write("experiments/_shared.py", "")
    project.edit()
    assert project.run("accept") == 0
    return project
