"""`ensembles report`, as a user runs it."""

import re
import shutil
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from ensembles.report.project import write_project

COMMAND = [sys.executable, "-m", "ensembles.ledger"]
REPORT = ["report", "table.csv", "--out", "my report"]
MARKUP = [
    "$x^2$ and $\\bad$",
    "<script>alert(1)</script>",
    "{{< env HOME >}} `{python} 1`",
    "a|b *c* [e](f) @fig-x :::",
    '温度 """ a: #123456 \\',
]


def run(*arguments, cwd):
    return subprocess.run([*COMMAND, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")


def report_on(table, folder, *options):
    table.to_csv(folder / "table.csv", index=False)
    done = run(*REPORT, *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    html = (folder / "my report/_site/index.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").main


def test_an_existing_folder_is_left_alone(houses, tmp_path):
    houses.to_csv(tmp_path / "table.csv")
    (tmp_path / "my report").mkdir()
    done = run(*REPORT, "--target", "price", cwd=tmp_path)
    assert (done.returncode, "exists already" in done.stderr) == (2, True)
    assert not any((tmp_path / "my report").iterdir())


def test_a_failure_or_an_interruption_leaves_nothing(houses, tmp_path):
    houses.to_csv(tmp_path / "table.csv")
    done = run(*REPORT, "--target", "prices", cwd=tmp_path)
    assert (done.returncode, "Did you mean 'price'" in done.stderr) == (2, True)
    arguments = [*COMMAND, *REPORT, "--target", "price"]
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Analysing")
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    assert [path.name for path in tmp_path.iterdir()] == ["table.csv"]


def test_check_says_what_a_changed_table_moved(houses, tmp_path):
    houses.to_csv(tmp_path / "table.csv", index=False)
    write_project(
        project := tmp_path / "project", tmp_path / "table.csv", {}, {"target": "price"}, False
    )
    assert [run(command, cwd=project).returncode for command in ("accept", "check")] == [0, 0]
    houses.assign(price=2 * houses.price).to_csv(project / "data/table.csv", index=False)
    done = run("check", cwd=project)
    assert (done.returncode, "analysis.accuracy.scores.forest.miss" in done.stdout) == (1, True)
    pins = (project / "requirements.txt").read_text().splitlines()
    assert f"numpy=={np.__version__}" in pins
    assert (project / pins[0].removesuffix("[report]")).exists()


@pytest.mark.site
def test_the_site_rebuilds_as_it_was_and_holds_no_rows_values(houses, tmp_path):
    houses.loc[:3, "town"] = "Secretville"
    main = report_on(houses, tmp_path, "--target", "price", "--time", "sold")
    assert re.search(r"As\s+age\s+increases, the prediction\s+falls", main.get_text())
    assert len(main.select("h2")) == 7
    assert len(main.select("table")) == 5

    site = tmp_path / "my report/_site"
    pages = {path: path.read_text("utf-8") for path in site.glob("*.html")}
    words = " ".join(BeautifulSoup(html, "html.parser").get_text(" ") for html in pages.values())
    assert "Secretville" not in words + " ".join(pages.values())
    assert not set(words.split()) & {str(noise) for noise in houses.noise if len(str(noise)) > 5}
    assert not list(site.rglob("*.csv"))
    assert str(tmp_path) not in " ".join(pages.values())

    shutil.rmtree(site)
    assert run("render", cwd=site.parent).returncode == 0
    assert {path: path.read_text("utf-8") for path in site.glob("*.html")} == pages
    assert run("check", cwd=site.parent).returncode == 0


@pytest.mark.site
def test_a_shuffled_response_ranks_nothing(houses, tmp_path):
    shuffled = houses.assign(price=np.random.default_rng(0).permutation(houses.price))
    main = report_on(shuffled, tmp_path, "--target", "price")
    assert "Nothing was found" in main.get_text()
    assert "relies" not in main.get_text()
    assert not main.select("img")


@pytest.mark.site
def test_names_and_levels_stay_text(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.choice(MARKUP, 600) for name in MARKUP})
    table["{0} <b>"] = np.where((table == MARKUP[0]).sum(axis=1) > 0, *MARKUP[1:3])
    main = report_on(table, tmp_path, "--target", "{0} <b>", "--show-rows")
    assert {*MARKUP, "{0} <b>"} <= {span.get_text() for span in main.select(".literal")}
    assert not main.select("script, math, b, .citation, .literal *")
    assert "What happened" in main.get_text()
