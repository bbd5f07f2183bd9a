"""A value that gains digits to meet its error is still held to the ledger."""

import pytest

from ensembles.ledger.entries import NumberEntry
from tools.checking.page_numbers import audit

LEDGER = {"coins.share": NumberEntry("-53%", "estimate", -0.5312, "0.4%", 0.004)}


@pytest.mark.parametrize(
    ("text", "n_faults"), [("−53.1%", 0), ("−53.2%", 1), ("53.1%", 1), ("−53%", 1), ("−53.12%", 1)]
)
def test_only_the_published_value_passes(text, n_faults):
    span = f'<span class="num" data-key="coins.share" data-part="fuller">{text}</span>'
    assert len(audit(f"<main>{span}</main>", "", LEDGER).faults) == n_faults
