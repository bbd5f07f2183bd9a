"""Mend Quarto's markup for keyboards, screen readers and narrow screens."""

from bs4 import BeautifulSoup

_LABELS = {
    "nav.quarto-secondary-nav": "Menu and search",
    "nav#quarto-sidebar": "Chapters",
    "nav#TOC": "On this page",
    "nav.page-navigation": "Previous and next page",
    "a.quarto-color-scheme-toggle": "Switch between light and dark",
}


def mend(page: BeautifulSoup) -> None:
    assert page.body is not None
    for selector, label in _LABELS.items():
        for element in page.select(selector):
            element["aria-label"] = label
    # Quarto's label leaves out the chapter's number, which someone who speaks the link would say.
    for link in page.select("a.pagination-link[aria-label]"):
        del link["aria-label"]
    for table in page.find_all("table"):
        # The index's headings stay in view, which they could not in a box that scrolls.
        if not table.find_parent(class_="entries"):
            table.wrap(page.new_tag("div", attrs={"class": "scrolls"}))
    # Opened from disk, a folder's address shows its files.
    for home in page.find_all("a", href=["./", "../"]):
        home["href"] = f"{home['href']}index.html"
    # Each line of a listing carries an empty link to itself.
    for anchor in page.select("pre.sourceCode a:empty"):
        anchor.decompose()
    skip = {"class": "skip", "href": "#quarto-document-content"}
    page.body.insert(0, page.new_tag("a", attrs=skip, string="Skip to the text"))
