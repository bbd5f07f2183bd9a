"""The built site, and a browser to read it in."""

import os

import pytest
from playwright.sync_api import expect

from tools.checking import browser as browsing
from tools.paths import ROOT


@pytest.fixture(scope="session")
def site():
    if not (ROOT / "_book/index.html").exists():
        pytest.fail("There is no built site. Run make book, or make test-site.", pytrace=False)
    return ROOT / "_book"


@pytest.fixture(scope="session")
def address(site):
    with browsing.serve(site) as served:
        yield served


@pytest.fixture(scope="session")
def browser():
    if browsing.CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("The browser tests need chromium or google-chrome on PATH.")
    expect.set_options(timeout=30_000)
    with browsing.chromium() as started:
        yield started


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails if it logs an error, misses a file or calls another host."""
    windows, troubles = [], []

    def stay_on_site(route):
        troubles.append(f"request outside the site: {route.request.url}")
        route.abort()

    def open_page(name, width=1280, scheme="light", **options):
        windows.append(window := browsing.window(browser, width, scheme, **options))
        window.route(lambda url: not url.startswith(address), stay_on_site)
        page = window.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("console", lambda note: note.type == "error" and troubles.append(note.text))
        page.on("response", lambda reply: reply.status >= 400 and troubles.append(reply.url))
        page.goto(address + name)
        return page

    yield open_page
    for window in windows:
        window.close()
    assert troubles == []
