"""The built site prints what the ledger holds, and the ledger holds nothing else."""

import functools
import os

import pytest

from ensembles.experiments import BOOK
from ensembles.ledger.fingerprint import Fingerprint
from tools.cells import pages
from tools.checking.figure_data import figure_functions, keys_drawn
from tools.checking.page_numbers import audit
from tools.paths import ROOT

SITE = ROOT / os.environ.get("SITE", "_book")


def built(page):
    return SITE / page.relative_to(ROOT).with_suffix(".html")


@functools.cache
def ledger():
    return {k: v for name in BOOK.published_names() for k, v in BOOK.read(name).entries.items()}


@functools.cache
def audit_of(page):
    return audit(built(page).read_text("utf-8"), page.read_text("utf-8"), ledger())


@pytest.mark.site
@pytest.mark.parametrize("page", pages(), ids=lambda page: page.stem)
def test_page_agrees_with_the_ledger(page):
    assert built(page).exists(), f"{built(page)} is not built: run make book."
    if faults := audit_of(page).faults:
        pytest.fail("\n".join([str(page.relative_to(ROOT)), *faults]), pytrace=False)


@pytest.mark.site
@pytest.mark.parametrize("name", BOOK.published_names())
def test_everything_published_is_used(name, outcome_of):
    present = [page for page in pages() if built(page).exists()]
    used = {key for page in present for key in audit_of(page).used}
    used |= {value.spread for value in BOOK.source_values()}
    unused = {
        key
        for key, entry in BOOK.read(name).entries.items()
        if not isinstance(entry, Fingerprint) and key not in used
    }
    for figure, (function, owner) in figure_functions().items():
        if owner == name:
            assert any(SITE.rglob(f"{function.__name__}-*.svg")), f"No page shows {figure}."
            if unused:
                unused -= keys_drawn(function, outcome_of(name).result)
    if unused:
        pytest.fail("\n".join(["No page or figure uses:", *sorted(unused)]), pytrace=False)
