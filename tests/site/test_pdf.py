"""The PDF has the site's numbers, and numbers its figures and equations as the site does."""

import re
import unicodedata

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from ensembles.experiments import BOOK
from tools.cells import pages
from tools.paths import ROOT

pytestmark = pytest.mark.pdf


def squeezed(text):
    """Drop what differs between a screen and a page: spaces, ligatures and broken words."""
    return re.sub(r"[\s\N{SOFT HYPHEN}-]", "", unicodedata.normalize("NFKC", text))


@pytest.fixture(scope="module")
def printed():
    (path,) = ROOT.glob("_book.pdf/*.pdf")
    return squeezed("".join(page.extract_text() for page in PdfReader(path).pages))


@pytest.fixture(params=pages(), ids=lambda page: page.stem)
def page(request, site):
    built = (site / request.param.relative_to(ROOT)).with_suffix(".html")
    return BeautifulSoup(built.read_text(encoding="utf-8"), "html.parser").main


def test_captions_carry_the_same_labels(page, printed):
    for caption in page.select("figcaption"):
        for formula in caption.select(".tex"):
            formula.replace_with("…")
        label, _, words = caption.get_text().partition(":")
        opening = re.match(r"[A-Za-z ]{0,15}", words)[0]
        assert squeezed(f"{label}:{opening}") in printed


def test_equations_and_exercises_are_numbered_alike(page, printed):
    for label in page.select(".tex.display .tag, .theorem-title"):
        assert squeezed(label.get_text().strip("\N{ZERO WIDTH SPACE}")) in printed


def test_no_equation_has_a_number_that_the_site_lacks(site, printed):
    html = "".join(path.read_text(encoding="utf-8") for path in site.glob("*/*.html"))
    on_site = set(re.findall(r"\\tag\{(\w+\.\d+)\}", html))
    assert on_site
    for chapter in {label.partition(".")[0] for label in on_site}:
        count = sum(label.startswith(f"{chapter}.") for label in on_site)
        assert f"({chapter}.{count + 1})" not in printed


def test_numbers_follow_the_same_words(page, printed):
    missing = []
    for number in page.select("p > .num"):
        before = re.search(
            r"[A-Za-z ]{0,8}$", number.previous_sibling.text if number.previous_sibling else ""
        )[0]
        # A page may end between the two, and then its folio and running head intervene.
        pattern = re.escape(squeezed(before)) + r"(.{1,90})??" + re.escape(squeezed(number.text))
        if not re.search(pattern, printed):
            missing.append(number["data-key"])
    assert missing == []


def test_index_gives_every_estimate_with_its_error(site, printed):
    index = BeautifulSoup((site / "appendices/numbers.html").read_text("utf-8"), "html.parser")
    rows = [row for row in index.select("tr[id]") if row("td")[-1].text == "estimate"]
    assert rows
    missing = []
    for row in rows:
        name, _, field = row["id"].partition(".")
        error = BOOK.read(name).entries[row["id"]].printed_error
        if not re.search(rf"{re.escape(squeezed(field))}[+−\d.,%]+±{re.escape(error)}", printed):
            missing.append(row["id"])
    assert missing == []
