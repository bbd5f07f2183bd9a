"""The report that is built with the book."""

import pytest
from playwright.sync_api import expect

from ensembles.ledger import store
from ensembles.ledger.compare import changes
from tools.checking.browser import SCHEMES
from tools.rendering.example_report import LEDGER

pytestmark = pytest.mark.site


def test_its_numbers_are_the_accepted_ones(site):
    assert changes(store.load(LEDGER), store.load(site / "example-report/numbers.json")) == []


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_last_chapter_leads_to_it_and_its_numbers_to_their_index(visit, scheme):
    page = visit("chapters/18-real-problem.html", 375, scheme)
    page.get_by_role("link", name="Here is that report").click()
    expect(page.locator("main")).to_contain_text("It relies most on")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.locator(".num[data-key='analysis.accuracy.scores.forest.auc']").first.click()
    page.locator("#provenance a").click()
    expect(page.locator("tr:target")).to_be_in_viewport()
