"""The audit passes a page that agrees with the ledger, and no other."""

import pytest

from ensembles.ledger.entries import ClaimEntry, NumberEntry
from tools.checking.page_numbers import audit

LEDGER = {
    "coins.share": NumberEntry("-0.53", "estimate", -0.5312, "0.02", 0.024),
    "coins.fair": ClaimEntry("the coin's *fair* for $n$"),
    "cards.aces": NumberEntry("0.08", "exact", 0.077),
    "dice.by.10": NumberEntry("3.50", "exact", 3.5),
}
SOURCE = r"cards, coins.share.plain and $\given{0.25}$"


def formula(tex):
    return f'<span class="tex"><math><annotation>{tex}</annotation></math></span>'


def output(text):
    return f'<div class="cell-output"><pre><code>{text}</code></pre></div>'


@pytest.mark.parametrize(
    ("html", "used"),
    [
        ('<span class="num" data-key="coins.share">−0.53</span>', {"coins.share"}),
        ('<span class="num" data-key="coins.share" data-part="error">0.02</span>', {"coins.share"}),
        (
            f'<span class="claim" data-key="coins.fair">The coin’s fair for {formula("n")}</span>',
            {"coins.fair"},
        ),
        (formula(r"x^2 = -0.53 + {0.25} \tag{2.1}"), {"coins.share"}),
        (output("share: -0.531"), {"coins.share"}),
        (
            '<tr><td>10</td><td><b class="num" data-key="dice.by.10">3.50</b></td></tr>',
            {"dice.by.10"},
        ),
        ('<figcaption>Figure 2.1: Friedman 1, <span class="given">0.7</span></figcaption>', set()),
    ],
)
def test_a_true_page_passes(html, used):
    found = audit(f"<main>{html}</main>", SOURCE, LEDGER)
    assert (found.faults, found.used) == ([], used)


@pytest.mark.parametrize(
    "html",
    [
        '<span class="num" data-key="coins.share">−0.54</span>',
        '<span class="num" data-key="coins.share" data-part="error">0.03</span>',
        '<span class="num">−0.53</span>',
        '<span class="claim" data-key="coins.fair">the coin is biased</span>',
        "<td>0.53</td>",
        '<tr><td>20</td><td><b class="num" data-key="dice.by.10">3.50</b></td></tr>',
        formula("x = 0.54"),
        formula("x = 3.50"),
        output("share: 0.53"),
        output("share: -0.533"),
        output("share: -0.53, 0.08"),
    ],
)
def test_a_false_page_fails(html):
    assert len(audit(f"<main>{html}</main>", SOURCE, LEDGER).faults) == 1
