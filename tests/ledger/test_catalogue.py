"""Which files of a project are its experiments, and how they are imported."""

import pytest


def test_an_experiment_keeps_its_name_in_a_new_folder(project):
    (project.folder / "experiments/coins.py").unlink()
    project.write("experiments/_problems/sizes.py", "N = 400")
    project.write("experiments/.ipynb_checkpoints/coins.py", "")
    project.write("experiments/games/dice.py", "raise SystemExit('A neighbour was imported.')")
    shared = "import experiments._problems.sizes\nimport numpy"
    project.edit("import numpy", shared, "experiments/games/coins.py")
    assert project.run("check", "coins") == 0
    assert project.run("check", "sizes") == 2
    assert "The known ones are: coins, dice." in project.err


def test_experiments_inside_a_package_import_from_it(project):
    project.write("src/study/__init__.py", "")
    project.write("src/study/sizes.py", "N = 400")
    project.edit("import numpy", "import study.sizes\nimport numpy", "src/study/trials/coins.py")
    project.configure(experiments="src/study/trials")
    assert project.run("check") == 0


def test_two_experiments_cannot_share_a_name(project):
    project.edit(file="experiments/games/coins.py")
    for command in ("check", "accept"):
        assert project.run(command) == 2
        for file in ("experiments/coins.py", "experiments/games/coins.py"):
            assert str(project.folder / file) in project.err


def test_a_project_without_experiments_does_not_pass(project):
    (project.folder / "experiments/coins.py").unlink()
    project.ledger.path_of("coins").unlink()
    assert project.run("check") == 2
    assert "holds no experiment" in project.err


@pytest.mark.parametrize(
    ("folder", "message"),
    [("json", "in place of"), ("numbers", "in place of"), ("v1.2", "full stop")],
)
def test_a_folder_that_python_cannot_import_is_named(project, folder, message):
    (project.folder / "experiments").rename(folder)
    project.configure(experiments=folder)
    assert project.run("check") == 2
    assert message in project.err


def test_a_missing_package_gets_the_projects_advice(project):
    project.edit("import numpy", "import absent_package, numpy")
    assert project.run("check") == 2
    assert project.err.endswith("The experiment coins needs absent_package.\n")
    project.configure(more='requires = "coins[all]"')
    assert project.run("check") == 2
    assert project.err.endswith("needs absent_package. Install coins[all].\n")
