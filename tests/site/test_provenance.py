"""A reader can follow a number to its details, its row in the index and its code."""

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from ensembles.experiments import BOOK
from tools.paths import ROOT

pytestmark = pytest.mark.site

PAGE = "chapters/02-averaging.html"
KEY = "bootstrap_counts.distinct_share"
NUMBER = f".num[data-key='{KEY}']"


def test_hover_leads_to_the_index_and_on_to_the_code(visit):
    page = visit(PAGE)
    page.locator(NUMBER).first.hover()
    expect(page.locator("#provenance")).to_be_visible()
    value, error, seed, experiment = page.locator("#provenance dd").all_inner_texts()
    published = BOOK.read("bootstrap_counts").entries[KEY]
    assert float(value.removesuffix("%")) == pytest.approx(100 * published.value, rel=1e-5)
    assert float(error.removesuffix("%")) == pytest.approx(100 * published.standard_error, rel=0.05)
    assert (seed, experiment) == ("0", "bootstrap_counts")

    page.locator("#provenance a").click()
    expect(page.locator("tr:target")).to_be_in_viewport()
    expect(page.locator("tr:target")).to_contain_text(value)

    expect(page.locator("details[open] thead")).to_be_in_viewport(ratio=1)
    page.locator("details[open] a").click()
    code = page.locator("details.source[open] code").last
    expect(code).to_be_in_viewport()
    file = ROOT / "ensembles/experiments/averaging/bootstrap_counts.py"
    assert code.text_content() == file.read_text()


def test_a_number_in_a_formula_is_traced_too(visit):
    page = visit("chapters/03-bagging.html")
    number = page.locator(".katex .traced[data-key='sine_jump.full.correlation']").first
    number.click()
    value = page.locator("#provenance dd").first.inner_text()
    assert float(value) == pytest.approx(float(number.inner_text()), abs=0.005)


def test_the_index_has_the_digits_of_the_page(site):
    def read(name):
        return BeautifulSoup((site / name).read_text("utf-8"), "html.parser")

    index = read("appendices/numbers.html")
    chapters = [f"chapters/{path.stem}.html" for path in site.glob("chapters/*.ipynb")]
    fuller = [number for name in chapters for number in read(name).select("[data-part=fuller]")]
    assert fuller
    for number in fuller:
        assert number.text in index.find(id=number["data-key"])("td")[1].text.split(" or ")


def test_a_claim_shows_how_far_it_reaches(visit):
    page = visit("chapters/13-selecting-features.html")
    scopes = {
        "boruta_finds_luck": "Seen in 300 rows with three linear causes",
        "elimination_keeps_something": "Proved",
        "tests_keep_their_level": "It also holds on curved effects and with 1,200 rows.",
    }
    for name, scope in scopes.items():
        page.locator(f".claim[data-key='selection_trials.{name}']").first.focus()
        expect(page.locator("#provenance .scope")).to_contain_text(scope)


def test_tap_opens_a_card_that_fits_a_phone(visit):
    page = visit(PAGE, 375, has_touch=True)
    page.locator(NUMBER).first.tap()
    box = page.locator("#provenance").bounding_box()
    assert 0 <= box["x"] <= box["x"] + box["width"] <= 375
    page.locator("h1").first.tap()
    expect(page.locator("#provenance")).to_be_hidden()


def test_keyboard_stops_once_a_section_and_arrows_go_on(visit):
    page = visit(PAGE)
    numbers = page.locator("main :is(.num, .traced, .claim)")
    stops = page.locator("main :is(.num, .claim)[tabindex='0']")
    assert 0 < stops.count() <= page.locator("main h2").count() + 1 < numbers.count()

    stops.first.focus()
    page.keyboard.press("ArrowRight")
    expect(numbers.nth(1)).to_be_focused()
    expect(page.locator("#provenance")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#provenance")).to_be_hidden()
    key = numbers.nth(1).get_attribute("data-key")
    page.keyboard.press("Enter")
    expect(page.locator("tr:target")).to_have_id(key)
