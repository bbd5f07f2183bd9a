"""Every page of the built site, as a reader's browser shows it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import ensembles
from tools.cells import pages
from tools.checking.browser import SCHEMES, WIDTHS, unfold
from tools.paths import ROOT

pytestmark = pytest.mark.site

PAGES = [str(page.relative_to(ROOT).with_suffix(".html")) for page in pages()]
MOST_BYTES = 1_500_000


def read(site, name):
    return BeautifulSoup((site / name).read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("name", PAGES)
def test_page_is_sound(visit, name, width, scheme):
    page = visit(name, width, scheme)
    unfold(page)
    assert page.evaluate("getComputedStyle(document.body).colorScheme") == scheme
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if (title := page.locator(".quarto-secondary-nav .breadcrumb-item").last).is_visible():
        assert title.bounding_box()["height"] < 30, "The header's title takes two lines."
    assert page.locator(".katex-error, span.tex:not(:has(.katex))").count() == 0
    assert page.locator(f".drawing:not(.{scheme}-content) img:visible").count() == 0
    unloaded = "images => images.filter(image => !image.naturalWidth).map(image => image.src)"
    assert page.locator("img:visible").evaluate_all(unloaded) == []

    # KaTeX draws each formula with hundreds of hidden spans, which would take most of the time.
    findings = Axe().run(page, context={"exclude": [".katex-html"]}).response["violations"]
    grave = {
        finding["id"]: [node["html"][:150] for node in finding["nodes"][:3]]
        for finding in findings
        if finding["impact"] in ("serious", "critical")
    }
    assert grave == {}


@pytest.mark.parametrize("name", PAGES)
def test_page_is_light(site, name):
    path = site / name
    drawings = [
        max((path.parent / file).stat().st_size for file in (one.img["src"], one.source["srcset"]))
        for one in read(site, name).select(".drawing.light-content")
    ]
    assert path.stat().st_size + sum(drawings) < MOST_BYTES


def test_navigation_leads_to_every_page(site):
    links = {
        link["href"].removeprefix("./")
        for link in read(site, "index.html").select("#quarto-sidebar a[href$='.html']")
    }
    assert links == set(PAGES)


def test_every_solution_is_gathered(site):
    def solutions(names, selector):
        found = [one for name in names for one in read(site, name).select(selector)]
        return [[number["data-key"] for number in one.select(".num")] for one in found]

    in_place = solutions(PAGES, "details.answer")
    assert in_place
    assert solutions(["appendices/solutions.html"], ".gathered") == in_place


def test_every_public_name_is_in_the_reference(site):
    described = {
        entry["id"] for entry in read(site, "appendices/library.html").select(".entry[id]")
    }
    assert {f"api-{name}" for name in ensembles.__all__} <= described


def test_the_reference_has_results_attributes_and_both_kinds_of_prediction(site):
    text = read(site, "appendices/library.html").main.get_text()
    for words in ("ErrorCurve", "Margins", "bias_variance(", "oob_score_", "most probable class"):
        assert words in text
    assert "The mean of the members" in text


def test_opened_from_disk_the_title_leads_to_the_preface(site):
    title = read(site, "chapters/03-bagging.html").select_one(".sidebar-title a")
    assert title["href"] == "../index.html"


def test_an_equation_lands_below_a_phones_menu_bar(visit):
    page = visit("chapters/03-bagging.html", 375, has_touch=True)
    page.locator("main a[href$='#eq-variance-floor']:visible").first.tap()
    page.wait_for_url("**/02-averaging.html#eq-variance-floor")
    page.wait_for_load_state()
    expect(equation := page.locator("#eq-variance-floor")).to_be_in_viewport(ratio=1)
    assert equation.bounding_box()["y"] >= page.locator("#quarto-header").bounding_box()["height"]


def test_the_dark_theme_prints_dark_ink_and_light_figures(visit):
    page = visit("chapters/02-averaging.html", 375, "dark")
    page.emulate_media(media="print")
    for text in ("main p", "main h2", "figcaption", "main .katex", "main td"):
        expect(page.locator(text).first).to_have_css("color", "rgb(31, 35, 40)")
    expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.locator(".drawing.light-content img").first).to_be_visible()
    expect(page.locator(".drawing.dark-content img:visible, #quarto-header:visible")).to_have_count(
        0
    )
    expect(page.locator("figure:has(.drawing)").first).to_have_css("break-inside", "avoid")


def test_switch_overrides_the_system_scheme(visit):
    page = visit("chapters/02-averaging.html", scheme="light")
    page.get_by_label("Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("color-scheme", "dark")
    expect(page.locator(".drawing.dark-content img").first).to_be_visible()
    expect(page.locator(".drawing.light-content img").first).to_be_hidden()
