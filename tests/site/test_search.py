"""Readers find what they look for."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.site

QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text("utf-8"))
RANK = """async (questions) => {
  const { searcher } = await import("./assets/search-terms.js");
  const search = searcher(await (await fetch("search.json")).json());
  return questions.map((question) => search(question).slice(0, 3).map(({ href }) => href));
}"""


def ask(page, question):
    page.locator(".search-button:visible").first.click()
    page.get_by_role("searchbox").fill(question)
    return page.locator("#search a")


def test_the_right_section_is_among_the_first_three(visit, site):
    def label(href):
        """A chapter's opening goes by the chapter's label."""
        name, _, anchor = href.partition("#")
        return (
            anchor
            or re.findall(r'identifier" id="(sec-[\w-]+)"|$', (site / name).read_text("utf-8"))[0]
        )

    found = visit("index.html").evaluate(RANK, list(QUESTIONS))
    missed = {
        question: hrefs
        for (question, right), hrefs in zip(QUESTIONS.items(), found, strict=True)
        if set(right.split()).isdisjoint(map(label, hrefs))
    }
    assert len(QUESTIONS) == 40
    assert len(missed) <= 4, missed


@pytest.mark.parametrize("width", [1280, 375])
def test_back_returns_to_the_results(visit, width):
    page = visit("index.html", width)
    ask(page, "ambiguity decomposition").first.click()
    expect(page.locator("h1.title")).to_contain_text("Averaging")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("ambiguity decomposition")
    expect(page.locator("#search a").first).to_be_visible()


def test_the_keyboard_alone_will_do(visit):
    page = visit("chapters/01-one-tree.html")
    page.keyboard.press("/")
    page.keyboard.type("knockoff")
    expect(page.locator("#search mark").first).to_contain_text("knockoff", ignore_case=True)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1.title")).to_contain_text("Selecting")


def test_a_match_in_a_solution_is_unfolded_on_arrival(visit):
    page = visit("index.html")
    ask(page, "weighted geometric mean of prices").first.click()
    expect(page.get_by_text("weighted geometric mean").last).to_be_in_viewport()


def test_nonsense_finds_nothing_and_stays_text(visit):
    page = visit("index.html")
    ask(page, "<zzqx>")
    expect(page.get_by_role("status")).to_have_text("Nothing found.")


def test_the_index_holds_no_tex_and_no_hidden_references(site):
    passages = json.loads((site / "search.json").read_text("utf-8"))
    text = " ".join(p["title"] + " " + p["text"] for p in passages if "chapters/" in p["href"])
    assert "σ²" in text
    assert re.findall(r"\\[a-zA-Z]{2,}|[_^]\{|doi\.org", text) == []
