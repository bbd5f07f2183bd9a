"""How the command finds a project, and what it says of a bad `ensembles.toml`."""

import pytest


def test_the_nearest_project_is_used_from_any_subfolder(project, monkeypatch):
    project.write("tosses.txt", "400")
    project.edit("random(400)", "random(int(open('tosses.txt').read()))")
    project.write("inner/ensembles.toml", 'experiments = "trials"\npublished = "kept/numbers"')
    project.edit(file="inner/trials/dice.py")

    monkeypatch.chdir(project.folder / "published")
    assert project.run("check", "--markdown", "summary.md") == 0
    assert "Nothing moved" in (project.folder / "published/summary.md").read_text("utf-8")

    monkeypatch.chdir(project.folder / "inner/trials")
    assert project.run("accept") == 0
    assert (project.folder / "inner/kept/numbers/dice.json").exists()
    assert project.ledger.published_names() == ["coins"]


def test_the_book_is_checked_outside_any_project_and_only_there(project):
    assert project.run("check", "bootstrap_draws") == 2
    (project.folder / "ensembles.toml").unlink()
    done = project.spawn("check", "bootstrap_draws")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Nothing moved in 1 experiment")


@pytest.mark.parametrize("folder", ["site-packages", "dist-packages"])
def test_accept_leaves_an_installed_package_alone(project, folder):
    (project.folder / "published").rename(folder)
    project.configure(published=folder)
    before = project.ledger.path_of("coins").read_bytes()
    project.edit("< 0.5", "< 0.6")
    assert project.run("check") == 1
    assert project.run("accept") == 2
    assert "belongs to an installed package" in project.err
    assert project.ledger.path_of("coins").read_bytes() == before


GOOD = b'experiments = "experiments"\npublished = "published"\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", 'needs a line such as: experiments = "experiments"'),
        (b'experiments = "experiments"', "needs a line such as: published"),
        (b"experiments = experiments", "line 1"),
        (GOOD.decode().encode("utf-16"), "Cannot read"),
        (GOOD + b'source = "sources"', "source is no setting"),
        (b"[tool.ensembles]\n" + GOOD, "tool is no setting"),
        (GOOD + b"sources = 3", "sources must be a line of text"),
        (GOOD + b'sources = ""', "sources must be a line of text"),
        (GOOD + b'sources = "data\\tables"', "sources must be a line of text"),
        (GOOD + b'sources = "absent"', "absent, which is not a folder"),
        (GOOD.replace(b'"experiments"', b'"my.package"'), "my.package, which is not a folder"),
        (GOOD.replace(b'"published"', b'"ensembles.toml"'), "published names"),
    ],
)
def test_bad_configuration_is_named(project, content, message):
    path = project.folder / "ensembles.toml"
    path.write_bytes(content)
    for command in ("check", "accept"):
        assert project.run(command) == 2
        assert str(path) in project.err
        assert message in project.err


def test_configuration_saved_on_windows_is_read(project):
    (project.folder / "ensembles.toml").write_bytes(b"\xef\xbb\xbf" + GOOD.replace(b"\n", b"\r\n"))
    assert project.run("check") == 0
