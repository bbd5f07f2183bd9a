"""The manual's experiment, in the manual's project, is accepted and checked by the command."""

from tools.checking.examples import examples
from tools.paths import ROOT


def test_coin_tosses_is_accepted_and_checked(project, monkeypatch):
    (experiment,) = [code for code in examples(ROOT / "docs/writing.md") if "def run(" in code]
    project.write("mine/ensembles.toml", examples(ROOT / "docs/checking.md", "toml")[0])
    project.write("mine/experiments/averaging/coin_tosses.py", experiment)
    monkeypatch.chdir("mine")

    accepted = project.spawn("accept", "coin_tosses")
    assert accepted.returncode == 0, accepted.stderr
    assert project.run("check") == 0
    assert project.out == "Nothing moved in 1 experiment (3 entries).\n"
    assert project.run("check", "--seed", "1") == 0

    project.write("mine/experiments/averaging/coin_tosses.py", experiment.replace("1000", "900"))
    assert project.run("check") == 1
    assert "coin_tosses.share" in project.out
