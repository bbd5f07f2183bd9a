"""The `ensembles` command, on a toy project made for each test."""

import os
from pathlib import Path

import pytest

from ensembles.cli import main

SOURCE = """
topic = "Coins"
source = "A textbook"
protocol = "Fair tosses."
[[value]]
quantity = "Share of heads"
"""


def test_an_unchanged_experiment_passes_quietly(project):
    assert project.run("check") == 0
    assert project.out == "Nothing moved in 1 experiment (6 entries).\n"
    assert "[1/1] coins" in project.err
    assert project.run("accept") == 0
    assert project.out == "Nothing to accept.\n"


def test_drift_is_reported_and_then_accepted(project):
    published = project.ledger.read("coins").entries["coins.share"]
    project.edit("< 0.5", "< 0.6")
    summary = project.folder / "summary.md"
    assert project.run("check", "--markdown", str(summary)) == 1
    for report in (project.out, summary.read_text("utf-8")):
        for part in ("coins.share", "chapters/coins.qmd", str(published), "standard errors"):
            assert part in report
        assert "coins.n" not in report
    assert project.run("accept", "coins") == 0
    assert f"now {project.ledger.read('coins').entries['coins.share']}" in project.out
    assert "Reread the wording of: chapters/coins.qmd" in project.out
    assert project.run("check") == 0


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("about fair", "fair", "reworded"),
        ("< 0.2", "< 0", "the claim is false"),
        ("first:", "second:", "gone"),
        ("luck[0],", "luck[0] - 0.0002,", "-0.0002"),
        ("Number.draw", "Number", "was draw, now exact"),
        ("        tosses,", "        tosses[::-1],", "the data changed"),
        ("chapters/coins", "chapters/dice", "moved"),
    ],
)
def test_each_kind_of_change_is_caught(project, old, new, expected):
    project.edit(old, new)
    assert project.run("check") == 1
    assert f"({expected})" in project.out


def generalise(project, wider=""):
    project.edit("Claim(", "Claim.general(")
    text = (project.folder / "experiments/coins.py").read_text("utf-8")
    text = text.replace("seed=0", "seed=0, chance=0.5").replace("luck < 0.5", "luck < chance")
    project.write("experiments/coins.py", text + wider)


def test_wider_designs_try_the_general_claims(project):
    assert project.run("check", "--wider") == 0
    assert "0 general claims in 0 designs" in project.out
    wider = 'WIDER = {"on a worn coin": {"chance": 0.45}, "on a bent one": {"chance": 0.55}}'
    generalise(project, wider)
    assert project.run("check") == 1
    assert "its reach was setting, now general" in project.out
    assert project.run("accept") == 0
    assert project.run("check", "--wider") == 0
    assert project.out == "No failure of 1 general claim in 2 designs.\n"

    generalise(project, wider.replace("0.55", "0.9"))
    assert project.run("check") == 0
    assert project.run("check", "--wider") == 1
    assert "coins.fair" in project.out
    assert "false on a bent one" in project.out
    assert "worn" not in project.out


def test_a_general_claim_needs_wider_designs(project):
    generalise(project)
    assert project.run("accept") == 2
    assert "needs WIDER designs" in project.err


def test_accept_refuses_a_false_claim(project):
    before = project.ledger.path_of("coins").read_bytes()
    project.edit("< 0.5", "< 0.9")
    assert project.run("accept") == 1
    assert "the coin is about fair" in project.out
    assert project.ledger.path_of("coins").read_bytes() == before


def test_a_failed_write_leaves_the_ledger_whole(project, monkeypatch):
    def fill_disk(path, text, *args, **kwargs):
        path.write_bytes(text[:10].encode())
        raise OSError(28, "No space left on device")

    before = project.ledger.read("coins")
    project.edit("< 0.5", "< 0.6")
    monkeypatch.setattr(Path, "write_text", fill_disk)
    assert project.run("accept") == 2
    assert "No space left" in project.err
    assert project.ledger.read("coins") == before


@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_honest_estimates_and_draws_pass_on_other_seeds(project, seed):
    assert project.run("check", "--seed", seed) == 0


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Number.draw", "Number", "depends on the seed"),
        ('Number.draw(luck[0], ".3f")', "Number(luck[0], '.3f', 0.001)", "of the difference"),
        ("< 0.2", "< 0.2 and seed == 0", "the claim is false"),
    ],
)
def test_luck_fails_on_another_seed(project, old, new, expected):
    project.edit(old, new)
    assert project.run("accept") == 0
    assert project.run("check", "--seed", "1") == 1
    assert expected in project.out


@pytest.mark.parametrize(
    ("key", "printed", "kind", "rule", "status"),
    [
        ("spread", "0.025", "exact", "", 0),
        ("spread", "2.5%", "exact", "", 0),
        ("spread", "1/40", "exact", "", 0),
        ("spread", "0.026", "exact", "", 1),
        ("spread", "1/41", "exact", "", 1),
        ("spread", "0.030", "reconstructed", "standard_error = 0.002", 0),
        ("spread", "0.032", "reconstructed", "standard_error = 0.002", 1),
        ("spread", "0.030", "reconstructed", "tolerance = 0.006", 0),
        ("spread", "0.030", "reconstructed", "tolerance = 0", 1),
        ("share", "0.50", "reconstructed", "spread = 'coins.spread'", 0),
        ("share", "0.60", "reconstructed", "spread = 'coins.spread'", 1),
        ("spread", "0.030", "different", "", 0),
        ("spread", "0.025", "different", "", 1),
        ("spread", "0.025", "reconstructed", "", 2),
        ("spread", "0.025", "exact", "tolerance = 1", 2),
        ("spread", "a few", "exact", "", 2),
        ("absent", "0.025", "exact", "", 2),
    ],
)
def test_source_values_bind_check_and_accept(project, key, printed, kind, rule, status):
    project.configure(more='sources = "sources"')
    entry = f'key = "coins.{key}"\nprinted = "{printed}"\nkind = "{kind}"\n{rule}'
    project.write("sources/coins.toml", SOURCE + entry)
    assert (project.run("check"), project.run("accept")) == (status, status)


def test_an_unknown_experiment_gets_the_known_ones(project):
    assert project.run("check", "dice") == 2
    assert "dice. The known ones are: coins." in project.err


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:50],
        lambda text: "[]",
        lambda text: text.replace('"value": 400', '"value": "400"'),
        lambda text: text.replace('"printed": "400"', '"printed": "many"'),
        lambda text: text.replace('"kind"', '"sort"'),
    ],
)
def test_a_damaged_file_is_named(project, damage):
    path = project.ledger.path_of("coins")
    path.write_text(damage(path.read_text("utf-8")), "utf-8")
    for command in ("check", "accept"):
        assert project.run(command) == 2
        assert f"{path} is damaged" in project.err


def test_missing_and_stale_files_are_named(project):
    project.ledger.path_of("coins").rename(project.ledger.path_of("dice"))
    assert project.run("check", "coins") == 2
    assert "coins.json is missing" in project.err
    assert project.run("check") == 2
    assert "dice.json has no experiment" in project.err


@pytest.mark.parametrize("arguments", [[], ["check", "--seed", "-1"], ["accept", "--seed", "1"]])
def test_misuse_exits_with_two(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)


@pytest.mark.parametrize(("unbuffered", "both"), [("", False), ("1", False), ("", True)])
def test_a_closed_pipe_is_a_quiet_exit(project, unbuffered, both):
    read, write = os.pipe()
    os.close(read)
    streams = {"stdout": write} | ({"stderr": write} if both else {})
    done = project.spawn(
        "check", "--markdown", "summary.md", PYTHONUNBUFFERED=unbuffered, **streams
    )
    os.close(write)
    assert done.returncode == 141
    if not both:
        assert [line.split()[1] for line in done.stderr.splitlines()] == ["coins"]
        assert "Nothing moved" in Path("summary.md").read_text("utf-8")
